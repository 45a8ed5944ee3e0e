package dev.millrace.benchmarks.trial;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * What one sink task has written so far. Only that task adds to it, and any thread may read it while the job runs. Each
 * side runs its tasks in its own process, one job at a time.
 */
public final class Tally {
    private static final List<Tally> OPEN = new CopyOnWriteArrayList<>();

    // The unused cells keep two tasks' tallies out of one cache line.
    private static final int ROWS = 16;
    private static final int SUM = ROWS + 1;

    private final AtomicLongArray cells = new AtomicLongArray(2 * ROWS);

    private Tally() {}

    public static Tally open() {
        Tally tally = new Tally();
        OPEN.add(tally);
        return tally;
    }

    /** The output of the present trial so far. */
    public static Checksum total() {
        return new Checksum(total(ROWS), total(SUM));
    }

    /** The output of the trial that has just ended. The next one starts from nothing. */
    public static Checksum take() {
        Checksum total = total();
        OPEN.clear();
        return total;
    }

    public void add(long rows, long sum) {
        cells.setOpaque(ROWS, cells.getPlain(ROWS) + rows);
        cells.setOpaque(SUM, cells.getPlain(SUM) + sum);
    }

    private static long total(int cell) {
        return OPEN.stream().mapToLong(tally -> tally.cells.getOpaque(cell)).sum();
    }
}
