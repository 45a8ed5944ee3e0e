package dev.millrace.connector.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.DirectWriter;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Target;
import dev.millrace.rowdata.BatchRow;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.List;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.TypeConversions;

/**
 * Prints rows as Flink does: {@code identifier:2> +I[1, a]}. It writes to the process's own descriptors, because the
 * command line turns {@code System.out} aside to keep what libraries print out of the results.
 */
record PrintSink(RowType columns, String identifier, boolean standardError) implements TableSink, Target {
    private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);
    private static final OutputStream ERROR = new FileOutputStream(FileDescriptor.err);

    static PrintSink of(DeclaredTable table, WithOptions options) {
        return new PrintSink(
                table.columns(), options.text("print-identifier").orElse(""), options.flag("standard-error", false));
    }

    @Override
    public Changes accepts() {
        return Changes.RETRACT;
    }

    @Override
    public Target target(List<String> metadata, Changes changes) {
        return this;
    }

    @Override
    public Writer open(Context context) {
        return open(context, standardError ? ERROR : OUT);
    }

    DirectWriter open(Context context, OutputStream out) {
        String prefix = prefix(context);
        BatchRow view = new BatchRow(columns.getChildren());
        DataStructureConverter<Object, Object> converter =
                DataStructureConverters.getConverter(TypeConversions.fromLogicalToDataType(columns));
        converter.open(PrintSink.class.getClassLoader());
        return (rows, findings) -> {
            view.load(rows);
            StringBuilder lines = new StringBuilder();
            for (int row = 0; row < rows.size(); row++) {
                lines.append(prefix).append(converter.toExternal(view.at(row))).append('\n');
            }
            // A pipe takes a long write in pieces, between which another subtask's would cut a line in two.
            synchronized (PrintSink.class) {
                out.write(lines.toString().getBytes(UTF_8));
            }
        };
    }

    private String prefix(Context context) {
        String label = context.parallelism() == 1
                ? identifier
                : (identifier.isEmpty() ? "" : identifier + ":") + (context.subtask() + 1);
        return label.isEmpty() ? "" : label + "> ";
    }
}
