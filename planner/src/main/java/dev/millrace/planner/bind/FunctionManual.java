package dev.millrace.planner.bind;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.expression.FunctionClass;
import dev.millrace.hive.HiveBuiltIns;
import dev.millrace.hive.HiveClasses;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Explains functions. What it says of a built-in one is that function's row in the manual, so the two cannot differ. */
public final class FunctionManual {
    private static final List<String> PAGES =
            List.of("functions.md", "aggregates.md", "table-functions.md", "analytics.md", "moving-from-slipstream.md");

    private static final Pattern CELL_BORDER = Pattern.compile("\\s*(?<!\\\\)\\|\\s*");
    private static final Pattern CODE = Pattern.compile("`([^`( ]+)[^`]*`");
    private static final Pattern LINK = Pattern.compile("\\[([^\\[\\]]+)]\\([\\w.#-]+\\)");

    /** A row of a table, with the headings of its columns. */
    private record Row(String page, List<String> headings, List<String> cells) {
        /** Whether some code in its first cell starts with the name. */
        boolean isAbout(String name) {
            return CODE.matcher(cells.get(0))
                    .results()
                    .anyMatch(code -> plain(code.group(1)).equalsIgnoreCase(name));
        }
    }

    private FunctionManual() {}

    /** Lines about a built-in function or an operator, or none if there is no such thing. */
    public static List<String> describe(String name, boolean extended) {
        List<Row> rows = PAGES.stream()
                .flatMap(page -> rowsOf(page).stream())
                .filter(row -> row.isAbout(name))
                .toList();
        List<Row> definitions = rows.stream()
                .filter(row -> row.headings().get(0).matches("Function|Operator")
                        && row.headings().get(1).matches("Result|Meaning|Gives|Yields"))
                .toList();
        List<String> lines = new ArrayList<>();
        definitions.forEach(
                row -> lines.add(plain(row.cells().get(0) + ": " + row.cells().get(1))));
        if (extended && !definitions.isEmpty()) {
            for (Row row : rows) {
                if (definitions.contains(row) && row.cells().size() > 2) {
                    lines.add(plain(row.headings().get(2) + ": " + row.cells().get(2)));
                } else if (row.headings().contains("Hive 4")) {
                    lines.add(plain("Differs from Hive in %s. Hive: %s. Millrace: %s"
                            .formatted(row.cells().toArray())));
                }
            }
            HiveBuiltIns.find(name).ifPresent(function -> lines.addAll(describe(function, true)));
            lines.add("See docs/" + definitions.get(0).page() + ".");
        }
        return lines;
    }

    /** What a class says of itself, and which class it is. */
    public static List<String> describe(FunctionClass function, boolean extended) {
        List<String> lines =
                new ArrayList<>(function.isFlinks() ? List.of() : HiveClasses.description(function, extended));
        if (extended || lines.isEmpty()) {
            lines.add("%s is %s %s function, of the class %s."
                    .formatted(
                            function.name(),
                            function.isBuiltIn() ? "Hive's own" : "a user's",
                            function.kind().name().toLowerCase(Locale.ROOT),
                            function.className()));
        }
        return lines;
    }

    private static List<Row> rowsOf(String page) {
        List<Row> rows = new ArrayList<>();
        List<String> headings = List.of();
        for (String line : read(page).lines().toList()) {
            List<String> cells = line.startsWith("| ") ? List.of(CELL_BORDER.split(line.substring(2))) : List.of();
            if (cells.isEmpty() || headings.isEmpty()) {
                headings = cells;
            } else {
                rows.add(new Row(page, headings, cells));
            }
        }
        return rows;
    }

    private static String read(String page) {
        try (InputStream text = requireNonNull(FunctionManual.class.getResourceAsStream(page), page)) {
            return new String(text.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String plain(String markdown) {
        return LINK.matcher(markdown)
                .replaceAll("$1")
                .replace("`", "")
                .replace(" †", "")
                .replace("\\|", "|");
    }
}
