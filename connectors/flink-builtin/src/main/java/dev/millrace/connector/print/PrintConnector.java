package dev.millrace.connector.print;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.flink.WithOptions;
import java.util.Map;
import java.util.function.Consumer;

/** Serves {@code 'connector' = 'print'}. */
public final class PrintConnector implements FlinkConnector {
    @Override
    public String identifier() {
        return "print";
    }

    @Override
    public void check(DeclaredTable table, Consumer<String> notices) {
        WithOptions options = new WithOptions(table);
        PrintSink.of(table, options);
        options.noteIgnored("sink.parallelism", "a job has one parallelism", notices);
        options.noteUnknown(notices);
    }

    @Override
    public Map<String, String> identity(DeclaredTable table) {
        return Map.of();
    }

    @Override
    public TableSink sink(DeclaredTable table) {
        return PrintSink.of(table, new WithOptions(table));
    }
}
