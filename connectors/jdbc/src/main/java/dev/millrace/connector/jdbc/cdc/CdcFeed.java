package dev.millrace.connector.jdbc.cdc;

import static java.util.Objects.requireNonNull;

import dev.millrace.connector.flink.PullReader;
import dev.millrace.connector.jdbc.cdc.binlog.Place;
import dev.millrace.connector.jdbc.cdc.binlog.Replica;
import dev.millrace.connector.jdbc.cdc.row.Projection;
import dev.millrace.connector.jdbc.database.Session;
import dev.millrace.connector.jdbc.snapshot.StoredSnapshot;
import dev.millrace.core.connect.Feed;
import dev.millrace.operator.table.BatchFile;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/** One partition: a stored snapshot, and then the binlog. {@link Origin} says what its positions mean. */
record CdcFeed(Replica replica, long maxRetries, Projection projection, StoredSnapshot snapshot) implements Feed {
    /** How late a reader may notice that it is time to connect again. Events wake it at once. */
    private static final Duration REST = Duration.ofMillis(50);

    @Override
    public Survey survey() {
        BatchFile.Summary summary = snapshot.summary();
        Origin origin = Origin.of(summary.note());
        Session session = new Session(replica.database(), Duration.ZERO);
        return new Survey() {
            @Override
            public Map<Integer, Long> startPositions() {
                return Map.of(StoredSnapshot.PARTITION, 0L);
            }

            @Override
            public Map<Integer, Long> endPositions() {
                Place end = session.run(
                        "find the end of the binlog",
                        connection -> new Server(connection, replica.database()).endOfBinlog());
                return Map.of(StoredSnapshot.PARTITION, origin.positionOf(end));
            }

            @Override
            public Map<Integer, Long> loadedPositions() {
                return projection.followsSnapshot() ? Map.of(StoredSnapshot.PARTITION, summary.rows()) : Map.of();
            }

            @Override
            public void close() {
                session.close();
            }
        };
    }

    @Override
    public Reader read() {
        AtomicReference<Reader> reader = new AtomicReference<>();
        Runnable wakeUp = () -> requireNonNull(reader.get()).wakeUp();
        reader.set(new PullReader(
                (partition, position, bookmark) -> new CdcCursor(this, position, bookmark, wakeUp), REST));
        return requireNonNull(reader.get());
    }
}
