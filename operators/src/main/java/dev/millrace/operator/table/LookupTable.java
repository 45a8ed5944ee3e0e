package dev.millrace.operator.table;

import dev.millrace.core.connect.Lookup;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A table that finds rows by key, and how it is asked.
 *
 * @param keysPerRequest the most that one request holds
 * @param cache null if every row is to see the table as it is now
 */
public record LookupTable(
        Lookup lookup, int keysPerRequest, @Nullable Cache cache) implements Serializable {
    /**
     * For how long each subtask may use an answer again.
     *
     * @param timeToIdle an answer also goes when it has not been used for so long
     * @param rows how many it keeps at most. "No such row" counts as one
     * @param keepsMisses whether "no such row" is kept at all
     */
    public record Cache(Duration timeToLive, Duration timeToIdle, int rows, boolean keepsMisses)
            implements Serializable {
        public Cache(Duration timeToLive, int rows) {
            this(timeToLive, timeToLive, rows, true);
        }
    }
}
