package dev.millrace.connector.flink;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Target;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.LogicalType;

/** A table that can be written. Batches hold its values as {@code FlinkTypes} says. */
public interface TableSink {
    /** The most that it can take. Every table takes APPEND, and one that takes UPSERT has a primary key. */
    Changes accepts();

    /** The type of each key that a METADATA column may write. */
    default Map<String, LogicalType> metadata() {
        return Map.of();
    }

    /** Whether what its writers do depends on event time. */
    default boolean followsWatermark() {
        return false;
    }

    /** Fails if the table cannot be written. Called before a job starts, and it may connect. */
    default void verify() {}

    /**
     * Takes every column, then the given metadata, then kinds unless {@code changes} is APPEND. If the table has a
     * primary key, one writer gets all the rows of a key, in order.
     *
     * @param changes APPEND, or what it accepts
     */
    Target target(List<String> metadata, Changes changes);
}
