package dev.millrace.connector.flink;

import dev.millrace.core.time.JobClock;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.RowType;

/**
 * A table of {@code CREATE TABLE … WITH ('connector' = …)}.
 *
 * @param name its full name, for messages
 * @param columns the physical ones: none is computed or metadata
 * @param primaryKey positions among those columns; empty if it declares none
 * @param partitionKeys the same for PARTITIONED BY
 * @param options those of WITH and of an OPTIONS hint, with environment variables expanded. They may hold secrets
 * @param settings those of SET
 */
public record DeclaredTable(
        String name,
        RowType columns,
        List<Integer> primaryKey,
        List<Integer> partitionKeys,
        Map<String, String> options,
        Map<String, String> settings,
        ZoneId zone,
        JobClock clock) {
    @Override
    public String toString() {
        return name;
    }
}
