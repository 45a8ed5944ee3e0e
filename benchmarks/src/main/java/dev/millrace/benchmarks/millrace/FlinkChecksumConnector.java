package dev.millrace.benchmarks.millrace;

import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Target;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The connector {@code checksum} for the tables that Millrace is given in Flink SQL. */
public final class FlinkChecksumConnector implements FlinkConnector {
    @Override
    public String identifier() {
        return "checksum";
    }

    @Override
    public void check(DeclaredTable table, Consumer<String> notices) {}

    @Override
    public Map<String, String> identity(DeclaredTable table) {
        return Map.of();
    }

    @Override
    public TableSink sink(DeclaredTable table) {
        return new TableSink() {
            @Override
            public Changes accepts() {
                return Changes.RETRACT;
            }

            @Override
            public Target target(List<String> metadata, Changes changes) {
                int countColumn = Checksum.countColumn(table.options());
                return context -> new ChecksumWriter(changes, countColumn);
            }
        };
    }
}
