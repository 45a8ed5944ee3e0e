package dev.millrace.benchmarks.chart;

import dev.millrace.core.error.MillraceException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown table that has a column {@code Ratio}, and the heading above it. */
record RatioTable(String heading, List<Row> rows) {
    private static final Pattern HEADING_OR_TABLE = Pattern.compile("(?m)^```(?s:.*?)^```|^#+ (.*)|((?:^\\|.*\n?)+)");

    /** The ratio is as it was written. */
    record Row(String label, String ratio) {
        double value() {
            return Double.parseDouble(ratio);
        }
    }

    static List<RatioTable> in(String page) {
        List<RatioTable> tables = new ArrayList<>();
        String heading = "";
        for (Matcher part = HEADING_OR_TABLE.matcher(page); part.find(); ) {
            if (part.group(1) != null) {
                heading = plain(part.group(1));
            } else if (part.group(2) != null) {
                List<Row> rows =
                        rows(part.group(2).lines().map(RatioTable::cells).toList());
                if (!rows.isEmpty()) {
                    tables.add(new RatioTable(heading, rows));
                }
            }
        }
        return tables;
    }

    /** A row with an empty ratio is left out. If first cells repeat, the second column is part of the label. */
    private static List<Row> rows(List<List<String>> lines) {
        List<String> header = lines.get(0);
        int column = header.indexOf("Ratio");
        if (column < 0) {
            return List.of();
        }
        List<List<String>> body = lines.subList(2, lines.size());
        boolean repeats = body.stream().map(cells -> cells.get(0)).distinct().count() < body.size();
        List<Row> rows = new ArrayList<>();
        for (List<String> cells : body) {
            String label = repeats ? cells.get(0) + ", " + cells.get(1) : cells.get(0);
            String ratio = column < cells.size() ? cells.get(column) : "";
            if (ratio.matches("(?=.*[1-9])\\d+(\\.\\d+)?")) {
                rows.add(new Row(label, ratio));
            } else if (!ratio.isEmpty()) {
                throw new MillraceException(
                        "the ratio of " + label + " is '" + ratio + "'", "Write a number above zero, or nothing.");
            }
        }
        return rows;
    }

    private static List<String> cells(String line) {
        return Stream.of(line.substring(1).split("(?<!\\\\)\\|"))
                .map(RatioTable::plain)
                .toList();
    }

    private static String plain(String markdown) {
        return markdown.replaceAll("[`*]", "").strip();
    }
}
