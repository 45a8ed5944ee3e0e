package dev.millrace.connector.flink;

import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Messages;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.IOUtils;

/** A feed's reader for partitions whose messages are made on demand. It asks those that are not paused, in turn. */
public final class PullReader implements Feed.Reader {
    /** A place in one partition. */
    public interface Cursor extends Closeable {
        /** The next messages, if there are any now. */
        Optional<Messages> next() throws IOException;

        @Override
        default void close() throws IOException {}
    }

    /** Makes a cursor, given the arguments of {@link Feed.Reader#resume}. */
    public interface Opener {
        Cursor open(int partition, long position, byte[] bookmark);
    }

    private final Opener opener;
    private final Duration rest;
    private final Map<Integer, Cursor> cursors = new TreeMap<>();
    private final Set<Integer> paused = new HashSet<>();
    private final Semaphore wakeUps = new Semaphore(0);

    /** @param rest how long to wait before asking again, when no cursor has anything */
    public PullReader(Opener opener, Duration rest) {
        this.opener = opener;
        this.rest = rest;
    }

    @Override
    public void assign(int partition, long position) {
        resume(partition, position, new byte[0]);
    }

    @Override
    public void resume(int partition, long position, byte[] bookmark) {
        cursors.put(partition, opener.open(partition, position == EARLIEST ? 0 : position, bookmark));
    }

    @Override
    public void setPaused(int partition, boolean pause) {
        if (pause) {
            paused.add(partition);
        } else {
            paused.remove(partition);
        }
    }

    @Override
    public List<Messages> poll(Duration timeout) {
        List<Messages> polled = new ArrayList<>();
        try {
            for (Map.Entry<Integer, Cursor> entry : cursors.entrySet()) {
                if (!paused.contains(entry.getKey())) {
                    entry.getValue().next().ifPresent(polled::add);
                }
            }
            if (polled.isEmpty()
                    && wakeUps.tryAcquire(Math.min(timeout.toNanos(), rest.toNanos()), TimeUnit.NANOSECONDS)) {
                wakeUps.drainPermits();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
        return polled;
    }

    @Override
    public void commit(Map<Integer, Long> positions) {}

    @Override
    public void wakeUp() {
        wakeUps.release();
    }

    @Override
    public void close() {
        try {
            IOUtils.closeAll(cursors.values());
        } catch (Exception e) {
            throw new IllegalStateException("cannot close a table that was being read", e);
        }
    }
}
