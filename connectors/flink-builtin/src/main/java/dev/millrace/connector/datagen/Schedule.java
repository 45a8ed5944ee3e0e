package dev.millrace.connector.datagen;

import dev.millrace.core.time.JobClock;
import dev.millrace.core.time.ManualClock;
import java.io.Serializable;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How many rows there are, how fast they come, and which partition has which: they are dealt out in turn. */
record Schedule(long rows, long rowsPerSecond, int partitions, JobClock clock) implements Serializable {
    static final long ENDLESS = Long.MAX_VALUE;

    private static final double MILLIS_PER_SECOND = 1000;

    boolean ends() {
        return rows != ENDLESS;
    }

    Schedule limitedTo(long limit) {
        return new Schedule(Math.min(rows, limit), rowsPerSecond, partitions, clock);
    }

    /** How many rows are due so long after the first. A table that ends does not wait for a clock that stands still. */
    long dueAfter(long millis) {
        return ends() && clock instanceof ManualClock
                ? rows
                : Math.min(rows, (long) (Math.max(0, millis) * (double) rowsPerSecond / MILLIS_PER_SECOND + 1));
    }

    /** How long after the first row this one is due. */
    long millisUntil(long row) {
        return ends() && clock instanceof ManualClock
                ? 0
                : (long) Math.ceil(row * MILLIS_PER_SECOND / (double) rowsPerSecond);
    }

    long rowAt(int partition, long position) {
        return position * partitions + partition;
    }

    /** How many of the first rows are in a partition. */
    long share(int partition, long firstRows) {
        return firstRows / partitions + (partition < firstRows % partitions ? 1 : 0);
    }

    Map<Integer, Long> shares(long firstRows) {
        return IntStream.range(0, partitions)
                .boxed()
                .collect(Collectors.toMap(partition -> partition, partition -> share(partition, firstRows)));
    }
}
