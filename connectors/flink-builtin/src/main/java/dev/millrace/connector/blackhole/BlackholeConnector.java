package dev.millrace.connector.blackhole;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.DirectWriter;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Target;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Serves {@code 'connector' = 'blackhole'}. */
public final class BlackholeConnector implements FlinkConnector {
    @Override
    public String identifier() {
        return "blackhole";
    }

    @Override
    public void check(DeclaredTable table, Consumer<String> notices) {
        new WithOptions(table).noteUnknown(notices);
    }

    @Override
    public Map<String, String> identity(DeclaredTable table) {
        return Map.of();
    }

    @Override
    public TableSink sink(DeclaredTable table) {
        return new Blackhole();
    }

    private record Blackhole() implements TableSink, Target {
        @Override
        public Changes accepts() {
            return Changes.RETRACT;
        }

        @Override
        public Target target(List<String> metadata, Changes changes) {
            return this;
        }

        @Override
        public DirectWriter open(Context context) {
            return (rows, findings) -> {};
        }
    }
}
