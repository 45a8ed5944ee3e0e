package dev.millrace.connector.jdbc.cdc;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.connector.jdbc.database.PropertyHosts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Flink SQL's {@code mysql-cdc} tables. */
public final class MySqlCdcConnector implements FlinkConnector {
    /** With another way of showing values, a change would withdraw a row that differs from the one that was given. */
    private static final List<String> IDENTITY = List.of(
            "hostname",
            "port",
            "database-name",
            "table-name",
            "server-time-zone",
            "use.legacy.json.format",
            "debezium.binary.handling.mode");

    @Override
    public String identifier() {
        return "mysql-cdc";
    }

    @Override
    public void check(DeclaredTable table, Consumer<String> notices) {
        CdcOptions.parse(table, notices);
    }

    @Override
    public List<String> hosts(DeclaredTable table) {
        List<String> hosts = new ArrayList<>(
                List.of(new WithOptions(table).required("hostname").strip()));
        new TreeMap<>(table.options()).forEach((key, value) -> {
            if (key.startsWith(CdcOptions.JDBC_PREFIX)) {
                hosts.addAll(PropertyHosts.of(key.substring(CdcOptions.JDBC_PREFIX.length()), value));
            }
        });
        return hosts;
    }

    @Override
    public Map<String, String> identity(DeclaredTable table) {
        Map<String, String> identity = new TreeMap<>(table.options());
        identity.keySet().retainAll(IDENTITY);
        return identity;
    }

    @Override
    public List<String> taskLibraries(DeclaredTable table) {
        return List.of(
                "com.mysql.cj.jdbc.Driver",
                "com.github.shyiko.mysql.binlog.BinaryLogClient",
                "com.github.luben.zstd.Zstd",
                "com.fasterxml.jackson.core.JsonFactory");
    }

    @Override
    public TableSource source(DeclaredTable table) {
        return new CdcSource(table, CdcOptions.parse(table, notice -> {}));
    }
}
