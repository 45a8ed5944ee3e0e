package dev.millrace.connector.kafka;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.core.time.JobClock;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.util.InstantiationUtil;

/** Declares tables for tests. */
final class TestTables {
    private TestTables() {}

    /** Options are written {@code key=value}, with blanks between them. The first column is an upsert table's key. */
    static DeclaredTable declare(String columns, String options) {
        Map<String, String> named = new HashMap<>();
        for (String option : options.strip().split("\\s+")) {
            String[] parts = option.split("=", 2);
            named.put(parts[0], parts[1]);
        }
        return new DeclaredTable(
                "t",
                (RowType) LogicalTypeParser.parse("ROW<" + columns + ">", TestTables.class.getClassLoader()),
                "upsert-kafka".equals(named.get("connector")) ? List.of(0) : List.of(),
                List.of(),
                named,
                Map.of(),
                ZoneOffset.UTC,
                JobClock.MACHINE);
    }

    static FlinkConnector connector(DeclaredTable table) {
        return ServiceLoader.load(FlinkConnector.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(each -> each.identifier().equals(table.options().getOrDefault("connector", "kafka")))
                .findFirst()
                .orElseThrow();
    }

    /** A copy such as a task gets. */
    static <T extends Serializable> T shipped(T value) throws Exception {
        return InstantiationUtil.clone(value);
    }
}
