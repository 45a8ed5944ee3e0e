package dev.millrace.connector.jdbc;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.flink.TableSource;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Serves {@code 'connector' = 'jdbc'}. A driver is loaded only when a table is first used. */
public final class JdbcConnector implements FlinkConnector {
    @Override
    public String identifier() {
        return "jdbc";
    }

    @Override
    public void check(DeclaredTable table, Consumer<String> notices) {
        JdbcOptions.of(table, notices);
    }

    @Override
    public List<String> hosts(DeclaredTable table) {
        return options(table).table().database().url().hosts();
    }

    @Override
    public Map<String, String> identity(DeclaredTable table) {
        JdbcTable remote = options(table).table();
        return Map.of("url", remote.database().url().toString(), "table-name", remote.name());
    }

    @Override
    public List<String> taskLibraries(DeclaredTable table) {
        return options(table).table().dialect().driverNames().subList(0, 1);
    }

    @Override
    public TableSource source(DeclaredTable table) {
        return new JdbcSource(options(table));
    }

    @Override
    public TableSink sink(DeclaredTable table) {
        JdbcOptions options = options(table);
        return new JdbcSink(options.table(), table.primaryKey(), options.rowsPerTransaction());
    }

    private static JdbcOptions options(DeclaredTable table) {
        return JdbcOptions.of(table, notice -> {});
    }
}
