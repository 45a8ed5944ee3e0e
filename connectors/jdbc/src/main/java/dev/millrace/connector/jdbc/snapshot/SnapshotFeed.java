package dev.millrace.connector.jdbc.snapshot;

import dev.millrace.connector.flink.PullReader;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Messages;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Replays a stored snapshot, and ends. Joins wait for all of it. */
public record SnapshotFeed(StoredSnapshot snapshot) implements Feed {
    @Override
    public Survey survey() {
        return new Extent(snapshot.summary().rows());
    }

    @Override
    public Reader read() {
        return new PullReader(
                (partition, position, bookmark) -> new Cursor(snapshot.replay(position)), Duration.ofDays(1));
    }

    private record Extent(long rows) implements Survey {
        @Override
        public Map<Integer, Long> startPositions() {
            return Map.of(StoredSnapshot.PARTITION, 0L);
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
    }

    private record Cursor(StoredSnapshot.Replay replay) implements PullReader.Cursor {
        @Override
        public Optional<Messages> next() {
            return Optional.ofNullable(replay.next());
        }

        @Override
        public void close() {
            replay.close();
        }
    }
}
