package dev.millrace.connector.jdbc.snapshot;

import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Messages;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Replays a stored snapshot, and ends. Joins wait for all of it. */
public record SnapshotFeed(StoredSnapshot snapshot) implements Feed {
    @Override
    public Survey survey() {
        return new Extent(snapshot.summary().rows());
    }

    @Override
    public Reader read() {
        return new Replayer(snapshot);
    }

    private record Extent(long rows) implements Survey {
        @Override
        public Map<Integer, Long> startPositions() {
            return Map.of(StoredSnapshot.PARTITION, 0L);
        }

        @Override
        public Map<Integer, Long> earliestPositions() {
            return startPositions();
        }

        @Override
        public Map<Integer, Long> endPositions() {
            return Map.of(StoredSnapshot.PARTITION, rows);
        }

        @Override
        public Optional<Map<Integer, Long>> finalPositions() {
            return Optional.of(endPositions());
        }

        @Override
        public Map<Integer, Long> loadedPositions() {
            return endPositions();
        }

        @Override
        public void close() {}
    }

    private static final class Replayer implements Reader {
        private final StoredSnapshot snapshot;
        private final Semaphore wakeUps = new Semaphore(0);
        private StoredSnapshot.@Nullable Replay replay;
        private boolean paused;

        Replayer(StoredSnapshot snapshot) {
            this.snapshot = snapshot;
        }

        @Override
        public void assign(int partition, long position) {
            close();
            replay = snapshot.replay(position == EARLIEST ? 0 : position);
        }

        @Override
        public void setPaused(int partition, boolean pause) {
            paused = pause;
        }

        @Override
        public List<Messages> poll(Duration timeout) {
            Messages messages = paused || replay == null ? null : replay.next();
            if (messages != null) {
                return List.of(messages);
            }
            try {
                if (wakeUps.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
                    wakeUps.drainPermits();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            return List.of();
        }

        @Override
        public void commit(Map<Integer, Long> positions) {}

        @Override
        public void wakeUp() {
            wakeUps.release();
        }

        @Override
        public void close() {
            if (replay != null) {
                replay.close();
                replay = null;
            }
        }
    }
}
