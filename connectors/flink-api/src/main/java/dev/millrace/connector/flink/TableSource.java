package dev.millrace.connector.flink;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.operator.table.LookupTable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.flink.table.types.logical.LogicalType;

/** A table that can be read. Batches hold its values as {@code FlinkTypes} says. */
public interface TableSource {
    Changes changes();

    /** Whether its feed has final positions. */
    boolean ends();

    /** Whether its feed has loaded positions, so that joins wait for it. */
    default boolean loadsFirst() {
        return false;
    }

    /** The type of each key that a METADATA column may name. */
    default Map<String, LogicalType> metadata() {
        return Map.of();
    }

    /**
     * The same table, for a scan that uses only some fields of its ROW columns. It may leave the others NULL.
     *
     * @param types of such columns by name, with the type NULL for each field that is not used
     */
    default TableSource narrowed(Map<String, LogicalType> types) {
        return this;
    }

    /**
     * A way to read some columns, then some metadata, then kinds unless it only appends. Either list may be empty.
     *
     * @param limit how many rows will be used at most; giving more does no harm
     */
    Scan scan(List<Integer> columns, List<String> metadata, OptionalLong limit);

    /**
     * For {@code FOR SYSTEM_TIME AS OF} processing time: finds the given columns of the rows with given values in the
     * key columns, which are among them.
     */
    default Optional<LookupTable> lookup(List<Integer> keys, List<Integer> columns) {
        return Optional.empty();
    }

    /**
     * One job's reading of a table. The directory is this scan's own for the job's whole life, and its tasks see it
     * too. It is a path or a URL for Flink's file systems.
     */
    interface Scan {
        /** Called once before the job first starts, and before any survey. It may store a snapshot in the directory. */
        default void prepare(String directory) throws IOException {}

        Feed feed(String directory);

        Decoder.Factory decoder();
    }
}
