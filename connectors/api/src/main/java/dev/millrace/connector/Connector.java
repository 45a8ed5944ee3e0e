package dev.millrace.connector;

import dev.millrace.catalog.Definition;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.connect.Target;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives access to the streams or tables that one outside system keeps. Definitions arrive resolved: environment
 * variables are expanded, and a Kafka stream names its brokers. What cannot work is a {@code MillraceException}.
 */
public interface Connector {
    boolean serves(Definition.Stored definition);

    /** Checks a definition at CREATE, without connecting, and returns the property keys that it does not know. */
    Set<String> check(Definition.Stored definition);

    /** The property keys that it knows, for suggesting the nearest. */
    Set<String> knownProperties();

    /** One class of each library that its code needs in the tasks of a job on this definition, for a remote cluster. */
    default List<String> taskLibraries(Definition.Stored definition) {
        return List.of();
    }

    /** A target for a job. {@code settings} are those of SET. */
    Target target(Definition.Stored definition, Map<String, String> settings);

    /** A connector for streams. */
    interface ForStreams extends Connector {
        Feed feed(Definition.Stream stream);

        /**
         * A decoder of the given columns, in the given order.
         *
         * @param timePatterns the Java date pattern of each TIMESTAMP column that has one, by index in the stream
         */
        Decoder.Factory decoder(
                Definition.Stream stream, List<Integer> columns, Map<Integer, String> timePatterns, ZoneId zone);
    }

    /** A connector for tables. */
    interface ForTables extends Connector {
        void create(Definition.Table table) throws IOException;

        /** Deletes the rows, unless the table is EXTERNAL. */
        void drop(Definition.Table table) throws IOException;

        /** Deletes the rows and keeps the table, also while a job writes it. */
        void truncate(Definition.Table table) throws IOException;

        /**
         * A target for one INSERT of finitely many rows, with a single writer and a job name never used before: open,
         * write, finish, snapshot, checkpointCompleted, close. All of its rows appear at {@code checkpointCompleted}.
         * None does if it is closed or killed before that.
         */
        Target insertion(Definition.Table table);

        /** Hands over the given columns of every visible row. The consumer may throw to end the scan. */
        void scan(Definition.Table table, List<Integer> columns, ZoneId zone, Consumer<Batch> consumer)
                throws IOException;
    }

    /** A connector for tables of files. A partition is the boxed values of the table's partition columns. */
    interface ForFiles extends ForTables {
        /** Like the other {@code scan}, but it opens only the partitions that pass a test. */
        void scan(
                Definition.Table table,
                List<Integer> columns,
                ZoneId zone,
                Predicate<List<@Nullable Object>> partitions,
                Consumer<Batch> consumer)
                throws IOException;

        /**
         * An {@link #insertion} whose rows replace those of the table. In a partitioned table they replace those of each
         * partition that gets rows, and of {@code partition} even if it gets none.
         */
        Target replacement(Definition.Table table, Optional<List<@Nullable Object>> partition);

        /** Whether the job with this key has rows in the table that it has not published. */
        boolean hasLogs(Definition.Table table, String job) throws IOException;

        /** LOAD DATA of a file or a directory of files. A LOCAL source is copied, and any other is moved. */
        void load(
                Definition.Table table,
                List<@Nullable Object> partition,
                String source,
                boolean local,
                boolean overwrite)
                throws IOException;

        List<List<@Nullable Object>> partitions(Definition.Table table) throws IOException;
    }

    /** A connector for keyed tables. Its targets replace rows by key, and an insertion that fails may have written some. */
    interface ForKeyedTables extends ForTables {
        /** A lookup that gives the chosen columns, in the given order. */
        Lookup lookup(Definition.Table table, List<Integer> columns);

        /** The same for a statement that somebody waits for, so it soon gives up on a server that is down. */
        Lookup statementLookup(Definition.Table table, List<Integer> columns);

        /**
         * An {@link #insertion} that sets only the given columns, of rows that exist. There is at least one, and the key is
         * not among them. Batches still have every column.
         */
        Target update(Definition.Table table, List<Integer> columns);

        /** A job's target whose batches have one more column, of kinds, as {@code Changes.UPSERT} has them. */
        Target upsertTarget(Definition.Table table, Map<String, String> settings);

        /** Deletes the rows with the keys that {@code keys} hands over. */
        void delete(Definition.Table table, Consumer<Consumer<Vector>> keys) throws IOException;
    }
}
