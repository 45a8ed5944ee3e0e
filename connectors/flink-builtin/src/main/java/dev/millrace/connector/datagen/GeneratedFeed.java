package dev.millrace.connector.datagen;

import dev.millrace.connector.flink.PullReader;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.time.ManualClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes rows as they fall due. A position counts the rows of its partition. */
record GeneratedFeed(List<Generator> generators, Schedule schedule, String directory) implements Feed {
    private static final Duration REST = Duration.ofMillis(5);
    private static final long BATCH_BYTES = 2 << 20;

    /** Time that a job was stopped or held back for is not made up for with a burst, beyond this much. */
    private static final long MAX_BACKLOG_MILLIS = 1000;

    @Override
    public Survey survey() {
        return new Survey() {
            private final Origin origin = Origin.read(directory);

            @Override
            public Map<Integer, Long> startPositions() {
                return schedule.shares(0);
            }

            @Override
            public Map<Integer, Long> endPositions() {
                return finalPositions()
                        .orElseGet(() -> schedule.shares(
                                schedule.dueAfter(schedule.clock().epochMillis() - origin.startMillis())));
            }

            @Override
            public Optional<Map<Integer, Long>> finalPositions() {
                return schedule.ends() ? Optional.of(schedule.shares(schedule.rows())) : Optional.empty();
            }
        };
    }

    @Override
    public boolean isPaced() {
        return true;
    }

    @Override
    public Reader read() {
        Origin origin = Origin.read(directory);
        return new PullReader((partition, position, bookmark) -> new Cursor(origin, partition, position), REST);
    }

    private final class Cursor implements PullReader.Cursor {
        private final boolean manual = schedule.clock() instanceof ManualClock;
        private final long batchRows =
                (long) Math.max(1, Math.min(Batch.PREFERRED_SIZE, BATCH_BYTES / Generator.rowBytes(generators)));
        private final long seed;
        private final int partition;
        private long position;

        /** When the table's first row would have been due, had the pace been kept since. */
        private long startMillis;

        Cursor(Origin origin, int partition, long position) {
            this.seed = origin.seed();
            this.partition = partition;
            this.position = position;
            startMillis = manual ? origin.startMillis() : schedule.clock().epochMillis() - nextRowMillis();
        }

        @Override
        public Optional<Messages> next() {
            long now = schedule.clock().epochMillis();
            if (!manual) {
                startMillis = Math.max(startMillis, now - nextRowMillis() - MAX_BACKLOG_MILLIS);
            }
            long due = schedule.share(partition, schedule.dueAfter(now - startMillis));
            int count = (int) Math.min(batchRows, Math.max(0, due - position));
            if (count == 0) {
                return Optional.empty();
            }
            long[] positions = new long[count];
            long[] rows = new long[count];
            long[] times = new long[count];
            for (int i = 0; i < count; i++) {
                positions[i] = position++;
                rows[i] = schedule.rowAt(partition, positions[i]);
                // A manual clock jumps, and tests must not depend on when a reader noticed.
                times[i] = manual ? startMillis + schedule.millisUntil(rows[i]) : now;
            }
            Draws draws = new Draws(seed, rows, times);
            Batch batch = new Batch(
                    generators.stream()
                            .map(generator -> generator.generate(draws))
                            .toList(),
                    count);
            return Optional.of(Messages.ofRows(partition, batch, positions, times, position, new byte[0]));
        }

        private long nextRowMillis() {
            return schedule.millisUntil(schedule.rowAt(partition, position));
        }
    }
}
