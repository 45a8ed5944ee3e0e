package dev.millrace.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.cli.print.OutputFormat;
import dev.millrace.cli.print.RowPrinter;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.Column;
import dev.millrace.core.value.Text;
import dev.millrace.engine.client.PresentRows;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the changes of an updating result leave. A row keeps its place when it is updated. */
final class LiveTable {
    private final List<Column> columns;
    private final int maxRows;
    private final PresentRows<List<@Nullable Object>> rows = new PresentRows<>();

    /** Past {@code maxRows} it lets go of the oldest, and only counts them. */
    LiveTable(List<Column> columns, int maxRows) {
        this.columns = columns;
        this.maxRows = maxRows;
    }

    void apply(Batch changes) {
        long[] kinds = Changes.kinds(changes);
        for (int index = 0; index < changes.size(); index++) {
            List<@Nullable Object> row = new ArrayList<>(changes.row(index).subList(0, columns.size()));
            // A view of the batch would keep all of it in memory.
            row.replaceAll(cell -> cell instanceof Text text ? Text.of(text.toByteArray()) : cell);
            rows.apply(kinds[index], row, true);
            if (kept() > maxRows) {
                rows.dropFirst();
            }
        }
    }

    long size() {
        return rows.count();
    }

    int kept() {
        return rows.kept().size();
    }

    /** The header and the last rows, aligned. */
    List<String> lastLines(int count) {
        List<List<@Nullable Object>> last = new ArrayList<>(
                rows.kept().descendingMap().values().stream().limit(count).toList());
        Collections.reverse(last);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        RowPrinter printer = OutputFormat.TABLE.printer(columns, text);
        printer.print(batch(last));
        printer.flush();
        return text.toString(UTF_8).lines().toList();
    }

    /** All the rows that it has kept. */
    Batch batch() {
        return batch(List.copyOf(rows.kept().values()));
    }

    private Batch batch(List<List<@Nullable Object>> some) {
        return Batch.ofRows(columns.stream().map(Column::type).toList(), some);
    }
}
