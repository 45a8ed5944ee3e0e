package dev.millrace.cli.slt;

import dev.millrace.cli.print.Cells;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.core.value.ValueText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A result's rows, spelt as test scripts spell them. Those of an updating result are what its changes leave. */
final class ActualRows {
    private static final int ROWS_SHOWN = 50;

    private final List<Column> columns;
    private final boolean updating;
    private final List<String> rows = new ArrayList<>();

    ActualRows(List<Column> columns, boolean updating) {
        this.updating = updating;
        this.columns = columns;
    }

    void add(Batch batch) {
        for (int row = 0; row < batch.size(); row++) {
            StringJoiner cells = new StringJoiner("|");
            for (int column = 0; column < columns.size(); column++) {
                String cell = Cells.harmless(ValueText.of(
                        columns.get(column).type(), batch.column(column).boxed(row)));
                cells.add(cell.isEmpty() ? "(empty)" : cell);
            }
            if (updating && Changes.withdraws(Changes.kinds(batch)[row])) {
                withdraw(cells.toString());
            } else {
                rows.add(cells.toString());
            }
        }
    }

    private void withdraw(String row) {
        int index = rows.lastIndexOf(row);
        if (index < 0) {
            throw new MillraceException("the query retracted a row that it had not given: " + row);
        }
        rows.remove(index);
    }

    /** Throws unless these are the expected rows. A row that differs is marked, as in a diff. */
    void check(List<String> expectedRows, boolean anyOrder) {
        List<String> written = expectedRows.stream().map(Cells::harmless).toList();
        List<String> expected = anyOrder ? sorted(written) : written;
        List<String> actual = anyOrder ? sorted(rows) : rows;
        if (!expected.equals(actual)) {
            throw new MillraceException(
                    difference(expected, actual),
                    listing("expected", expected, actual, "- ") + listing("actual", actual, expected, "+ "));
        }
    }

    private static String difference(List<String> expected, List<String> actual) {
        if (sorted(expected).equals(sorted(actual))) {
            return "the rows came in another order; add ORDER BY, or rowsort if it does not matter";
        }
        return stripped(expected).equals(stripped(actual))
                ? "the rows differ only in blanks at their ends"
                : "the rows are not the expected ones";
    }

    /** Past the first rows, only those that differ are listed. */
    private static String listing(String title, List<String> rows, List<String> others, String mark) {
        Map<String, Integer> unmatched = new HashMap<>();
        others.forEach(row -> unmatched.merge(row, 1, Integer::sum));
        List<String> shown = new ArrayList<>();
        for (String row : rows) {
            boolean differs = unmatched.merge(row, -1, Integer::sum) < 0;
            if (shown.size() < (differs ? 2 * ROWS_SHOWN : ROWS_SHOWN)) {
                shown.add((differs ? mark : "  ") + row + "\n");
            }
        }
        return title + " (" + rows.size() + "):\n" + String.join("", shown)
                + (shown.size() < rows.size() ? "  and " + (rows.size() - shown.size()) + " more\n" : "");
    }

    private static List<String> sorted(List<String> rows) {
        return rows.stream().sorted().toList();
    }

    private static List<String> stripped(List<String> rows) {
        return rows.stream().map(String::strip).sorted().toList();
    }
}
