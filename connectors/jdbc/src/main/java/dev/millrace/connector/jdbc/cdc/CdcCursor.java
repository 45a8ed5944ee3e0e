package dev.millrace.connector.jdbc.cdc;

import dev.millrace.connector.flink.PullReader;
import dev.millrace.connector.jdbc.cdc.binlog.ChangeReader;
import dev.millrace.connector.jdbc.cdc.binlog.Event;
import dev.millrace.connector.jdbc.cdc.binlog.EventStream;
import dev.millrace.connector.jdbc.cdc.row.ChangeBuffer;
import dev.millrace.connector.jdbc.cdc.row.Projection;
import dev.millrace.connector.jdbc.snapshot.StoredSnapshot;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.connect.Messages;
import dev.millrace.operator.table.BatchFile;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gives the rest of the snapshot, and then the binlog's changes, on as many connections as that takes. */
final class CdcCursor implements PullReader.Cursor {
    /** How long a batch waits for more events. A busy server's small transactions would otherwise each make one. */
    private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    /** How long it may go on taking events that are there, most of which may be other tables'. */
    private static final long FILL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long HEALTHY_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long PAUSE_STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long MOST_PAUSE_STEPS = 20;

    private final CdcFeed feed;
    private final Runnable wakeUp;
    private final Origin origin;
    private final ChangeReader reader;
    private final ChangeBuffer buffer;
    private LongVector positions = new LongVector(0);
    private LongVector times = new LongVector(0);
    private StoredSnapshot.@Nullable Replay replay;
    private @Nullable EventStream stream;
    private long position;
    private boolean wasAnswered;
    private long failures;
    private long failingSince;
    private long connectAt = System.nanoTime();

    CdcCursor(CdcFeed feed, long position, byte[] bookmark, Runnable wakeUp) {
        this.feed = feed;
        this.position = position;
        this.wakeUp = wakeUp;
        BatchFile.Summary summary = feed.snapshot().summary();
        origin = Origin.of(summary.note());
        if (bookmark.length == 0 && position > summary.rows()) {
            throw new IllegalArgumentException("a place in the binlog needs its bookmark");
        }
        Projection projection = feed.projection().onServer(origin.serverZone(), origin.serverVersion());
        reader = ChangeReader.resume(
                projection, origin.collations(), bookmark.length == 0 ? origin.bookmark() : bookmark);
        buffer = new ChangeBuffer(projection);
        replay = position < summary.rows() ? feed.snapshot().replay(position) : null;
    }

    @Override
    public Optional<Messages> next() {
        if (replay != null) {
            Messages stored = replay.next();
            if (stored != null) {
                return Optional.of(stored);
            }
            close();
        }
        if (stream == null && System.nanoTime() - connectAt >= 0) {
            stream = EventStream.from(feed.replica(), reader.reconnect(), wakeUp);
        }
        long before = position;
        if (stream != null) {
            fill(stream);
        }
        if (position == before && buffer.size() == 0) {
            return Optional.empty();
        }
        Messages messages = Messages.ofRows(
                StoredSnapshot.PARTITION,
                buffer.take(),
                positions.values(),
                times.values(),
                position,
                reader.bookmark());
        positions = new LongVector(0);
        times = new LongVector(0);
        return Optional.of(messages);
    }

    /** Takes whole events, so the two halves of an update are never parted. */
    private void fill(EventStream events) {
        long start = System.nanoTime();
        try {
            for (Event event = events.poll(0); event != null; ) {
                read(event);
                long elapsed = System.nanoTime() - start;
                event = buffer.isFull() || elapsed > FILL_NANOS ? null : events.poll(LINGER_NANOS - elapsed);
            }
        } catch (IOException e) {
            retryLater(events, e);
        }
    }

    private void read(Event event) {
        reader.read(event, buffer);
        while (positions.size() < buffer.size()) {
            positions.append(origin.positionOf(event.start()));
            times.append(event.seconds() * 1000);
        }
        position = Math.max(position, origin.positionOf(event.end()));
        wasAnswered = true;
    }

    private void retryLater(EventStream failed, IOException cause) {
        close();
        long now = System.nanoTime();
        // A connection that has served for a while ends an outage. One that drops at once may do so every time.
        failures = wasAnswered && now - connectAt > HEALTHY_NANOS ? 0 : failures;
        wasAnswered = false;
        failingSince = failures == 0 ? now : failingSince;
        if (!feed.replica().mayPass(cause) || (failures >= feed.maxRetries() && now - failingSince > PATIENCE_NANOS)) {
            throw failed.explain(cause);
        }
        connectAt = now + Math.min(failures++, MOST_PAUSE_STEPS) * PAUSE_STEP_NANOS;
    }

    @Override
    public void close() {
        if (replay != null) {
            replay.close();
            replay = null;
        }
        if (stream != null) {
            stream.close();
            stream = null;
        }
    }
}
