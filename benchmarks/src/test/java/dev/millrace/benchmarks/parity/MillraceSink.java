package dev.millrace.benchmarks.parity;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Target;
import dev.millrace.rowdata.BatchRow;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.table.types.logical.RowType;

/** Gives Millrace the connector that writes a {@link FinalTable}. The table goes back to its checkpoint with the job. */
public final class MillraceSink implements FlinkConnector {
    private static final ObjectMapper JSON = new ObjectMapper();

    @Override
    public String identifier() {
        return StockSinkFactory.CONNECTOR;
    }

    @Override
    public void check(DeclaredTable table, Consumer<String> notices) {}

    @Override
    public Map<String, String> identity(DeclaredTable table) {
        return Map.of();
    }

    @Override
    public TableSink sink(DeclaredTable table) {
        return new Table(
                table.options().get("name"), table.columns(), table.primaryKey().size());
    }

    private record Table(String name, RowType type, int keyColumns) implements TableSink, Serializable {
        @Override
        public Changes accepts() {
            return keyColumns > 0 ? Changes.UPSERT : Changes.RETRACT;
        }

        @Override
        public Target target(List<String> metadata, Changes changes) {
            return context -> {
                List<Map<String, Integer>> shares = new ArrayList<>();
                for (byte[] share : context.restored()) {
                    shares.add(JSON.readValue(share, new TypeReference<>() {}));
                }
                return new SinkTask(
                        FinalTable.named(name).new Writer(type, keyColumns, shares), new BatchRow(type.getChildren()));
            };
        }
    }

    private record SinkTask(FinalTable.Writer table, BatchRow view) implements Target.Writer {
        @Override
        public void write(Batch rows, Findings findings) {
            view.load(rows);
            for (int row = 0; row < rows.size(); row++) {
                table.write(view.at(row));
            }
        }

        @Override
        public boolean flushIfDue() {
            return false;
        }

        @Override
        public void flush() {}

        @Override
        public byte[] snapshot(long checkpoint) throws IOException {
            return JSON.writeValueAsBytes(table.share());
        }

        @Override
        public void checkpointCompleted(long checkpoint) {}

        @Override
        public void finish() {}

        @Override
        public void close() {}
    }
}
