package dev.millrace.flinksql.plan;

import dev.millrace.connector.flink.TableSource;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One of the streams of a job's source.
 *
 * @param table null for the rows of VALUES
 * @param updates whether its rows have kinds
 * @param loadsFirst whether the job's other streams wait for its loaded positions
 */
public record Reading(
        @Nullable Connected table,
        TableSource.Scan scan,
        boolean ends,
        boolean updates,
        boolean loadsFirst,
        Duration watermarkDelay) {
    public String name() {
        return table == null ? "VALUES" : table.table().name();
    }
}
