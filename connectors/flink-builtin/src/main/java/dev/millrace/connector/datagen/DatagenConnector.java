package dev.millrace.connector.datagen;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.connector.flink.WithOptions;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Serves {@code 'connector' = 'datagen'}. */
public final class DatagenConnector implements FlinkConnector {
    @Override
    public String identifier() {
        return "datagen";
    }

    @Override
    public void check(DeclaredTable table, Consumer<String> notices) {
        WithOptions options = new WithOptions(table);
        GeneratedTable.of(table, options);
        options.noteUnknown(notices);
    }

    @Override
    public Map<String, String> identity(DeclaredTable table) {
        Map<String, String> identity = new TreeMap<>(table.options());
        identity.keySet()
                .removeIf(key -> !key.startsWith("fields.")
                        && !key.equals(GeneratedTable.ROWS)
                        && !key.equals(GeneratedTable.PARTITIONS));
        return identity;
    }

    @Override
    public TableSource source(DeclaredTable table) {
        return GeneratedTable.of(table, new WithOptions(table));
    }
}
