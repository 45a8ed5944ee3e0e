package dev.millrace.benchmarks.chart;

import java.util.List;
import java.util.Locale;

/**
 * A bar for each ratio, in two columns. The scale is logarithmic and bars begin at 1, so a loss points left, and is as long
 * as the equal win.
 */
final class RatioChart {
    private static final int COLUMN_WIDTH = 440;
    private static final int MARGIN = 16;
    private static final int LABEL_WIDTH = 165;
    private static final int PLOT_WIDTH = 215;
    private static final int LINE_HEIGHT = 19;
    private static final int TITLE_HEIGHT = 40;

    /** Each table takes these beside its rows: its heading, its scale and a gap. */
    private static final int EXTRA_LINES = 3;

    // It has a background of its own, since the page's theme need not be the one that the system prefers.
    private static final String STYLE_AND_BACKGROUND = """
            <style>
            svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --grid: #d1d9e0; --win: #0969da; --loss: #bc4c00 }
            @media (prefers-color-scheme: dark) {
              svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --grid: #3d444d; --win: #4493f8; --loss: #f0883e }
            }
            text { font: 12px system-ui, sans-serif; fill: var(--ink) }
            .title { font-size: 15px; font-weight: 600 } .heading { font-weight: 600 } .label { text-anchor: end }
            .tick { fill: var(--faint); font-size: 11px; text-anchor: middle }
            .ratio { stroke: var(--paper); stroke-width: 4px; paint-order: stroke }
            .paper { fill: var(--paper) } .grid { fill: var(--grid) } .even { fill: var(--faint) }
            .win { fill: var(--win) } .loss { fill: var(--loss) }
            </style>
            <rect class="paper" width="100%" height="100%" rx="6"/>
            """;

    private final StringBuilder shapes = new StringBuilder();

    // The ends of the scale, as powers of two.
    private final int lowest;
    private final int highest;

    private RatioChart(List<RatioTable> tables) {
        double[] powers = tables.stream()
                .flatMap(table -> table.rows().stream())
                .mapToDouble(row -> power(row.value()))
                .sorted()
                .toArray();
        lowest = (int) Math.min(0, Math.floor(powers[0]));
        highest = (int) Math.max(1, Math.ceil(powers[powers.length - 1]));
    }

    static String svg(List<RatioTable> tables) {
        RatioChart chart = new RatioChart(tables);
        chart.text("title", MARGIN, 26, "Millrace's speed as a multiple of Flink SQL's, on a logarithmic scale");
        int split = evenSplit(tables);
        int bottom = Math.max(
                chart.column(tables.subList(0, split), MARGIN),
                chart.column(tables.subList(split, tables.size()), MARGIN + COLUMN_WIDTH));
        return String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" role="img">
                %3$s%4$s</svg>
                """, 2 * COLUMN_WIDTH, bottom, STYLE_AND_BACKGROUND, chart.shapes);
    }

    /** How many tables go in the first column, for the least height. */
    private static int evenSplit(List<RatioTable> tables) {
        int best = tables.size();
        for (int split = best - 1; split > 0; split--) {
            if (lines(tables.subList(split, tables.size())) < lines(tables.subList(0, split + 1))) {
                best = split;
            }
        }
        return best;
    }

    private static int lines(List<RatioTable> tables) {
        return tables.stream()
                .mapToInt(table -> table.rows().size() + EXTRA_LINES)
                .sum();
    }

    /** Returns where it ends. */
    private int column(List<RatioTable> tables, int left) {
        int top = TITLE_HEIGHT;
        for (RatioTable table : tables) {
            table(table, left, top);
            top += lines(List.of(table)) * LINE_HEIGHT;
        }
        return top;
    }

    private void table(RatioTable table, int left, int top) {
        text("heading", left, top + 13, table.heading());
        int y = top + LINE_HEIGHT;
        int height = table.rows().size() * LINE_HEIGHT;
        for (int power = lowest; power <= highest; power++) {
            box(power == 0 ? "even" : "grid", left + x(power), y, 1, height);
            text("tick", left + x(power), y + height + 13, power < 0 ? "1/" + (1 << -power) : (1 << power) + "×");
        }
        int even = left + x(0);
        for (RatioTable.Row row : table.rows()) {
            int end = left + x(power(row.value()));
            text("label", left + LABEL_WIDTH - 8, y + 14, row.label());
            box(row.value() < 1 ? "loss" : "win", Math.min(even, end), y + 3, Math.abs(end - even), 13);
            text("ratio", Math.max(even, end) + 5, y + 14, row.ratio());
            y += LINE_HEIGHT;
        }
    }

    private int x(double power) {
        return LABEL_WIDTH + (int) Math.round(PLOT_WIDTH * (power - lowest) / (highest - lowest));
    }

    /** StrictMath gives the same picture on every machine. */
    private static double power(double ratio) {
        return StrictMath.log(ratio) / StrictMath.log(2);
    }

    private void box(String style, int x, int y, int width, int height) {
        shapes.append(String.format(
                Locale.ROOT,
                "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>\n",
                style,
                x,
                y,
                width,
                height));
    }

    private void text(String style, int x, int y, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
        shapes.append(
                String.format(Locale.ROOT, "<text class=\"%s\" x=\"%d\" y=\"%d\">%s</text>\n", style, x, y, escaped));
    }
}
