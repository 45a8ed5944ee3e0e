package dev.millrace.operator.join;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.RowBuffer;
import dev.millrace.core.batch.RowNumbers;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.function.ObjLongConsumer;

/**
 * One side's rows, each stored once, in the order of their panes. The rows of each key form a chain, oldest first.
 * Expiring a pane only marks its rows: chains drop them when they are next walked.
 */
final class JoinSide {
    static final int NONE = -1;

    /** The rows from {@code start} up to {@code end}, which came from one pane. */
    private record Run(long lastWindow, int start, int end) {}

    final WindowJoin.Input input;
    /** The rows that have found a partner in the current window. */
    final BitSet matched = new BitSet();

    private final RowBuffer rows = new RowBuffer();
    private final BitSet expired = new BitSet();
    private final PriorityQueue<Run> runs = new PriorityQueue<>(Comparator.comparingLong(Run::lastWindow));
    private int[] nextRows = new int[0];
    /** For each key, its first row and then its last. */
    private int[] chains = new int[0];

    private int[] walked = new int[16];
    private int liveRows;
    private int keyedRows;

    JoinSide(WindowJoin.Input input) {
        this.input = input;
    }

    int liveRows() {
        return liveRows;
    }

    int expiredRows() {
        return rows.size() - liveRows;
    }

    /** How many of the rows that it was ever given could find a partner. */
    int keyedRows() {
        return keyedRows;
    }

    long memoryBytes() {
        return rows.memoryBytes() + Integer.BYTES * ((long) nextRows.length + chains.length + walked.length);
    }

    void reserveKeys(int keyCount) {
        int length = chains.length;
        if (2 * keyCount > length) {
            chains = Arrays.copyOf(chains, Math.max(2 * keyCount, 2 * length));
            Arrays.fill(chains, length, chains.length, NONE);
        }
    }

    /** Stores rows under their keys' ids. A row whose key is {@link #NONE} can match nothing, and joins no chain. */
    void add(Batch batch, int[] keys, long lastWindow) {
        int start = rows.size();
        rows.append(batch);
        if (rows.size() > nextRows.length) {
            nextRows = Arrays.copyOf(nextRows, Math.max(rows.size(), 2 * nextRows.length));
        }
        for (int i = 0; i < keys.length; i++) {
            if (keys[i] != NONE) {
                link(keys[i], start + i);
                keyedRows++;
            }
        }
        runs.add(new Run(lastWindow, start, rows.size()));
        liveRows += batch.size();
    }

    boolean mayHave(int key) {
        return chains[2 * key] != NONE;
    }

    /** Lists a key's live rows in {@link #walked}, and returns how many there are. */
    int walk(int key) {
        int count = 0;
        int row = chains[2 * key];
        chains[2 * key] = NONE;
        while (row != NONE) {
            int next = nextRows[row];
            if (!expired.get(row)) {
                if (count == walked.length) {
                    walked = Arrays.copyOf(walked, 2 * count);
                }
                walked[count++] = row;
                link(key, row);
            }
            row = next;
        }
        return count;
    }

    int[] walked() {
        return walked;
    }

    Batch gather(int[] rowNumbers, int count) {
        return rows.view().gather(rowNumbers, count);
    }

    /** Hands over the numbers of the live rows that meet a test, in order. The array is reused. */
    void forEachLive(IntPredicate test, ObjIntConsumer<int[]> consumer) {
        int[] selected = new int[Math.min(liveRows, Batch.PREFERRED_SIZE)];
        int count = 0;
        for (int row = expired.nextClearBit(0); row < rows.size(); row = expired.nextClearBit(row + 1)) {
            if (test.test(row)) {
                selected[count++] = row;
                if (count == selected.length) {
                    consumer.accept(selected, count);
                    count = 0;
                }
            }
        }
        if (count > 0) {
            consumer.accept(selected, count);
        }
    }

    /** Hands over the live rows in order, with their last window. */
    void forEachRun(ObjLongConsumer<Batch> consumer) {
        runs.stream()
                .sorted(Comparator.comparingInt(Run::start))
                .forEach(run -> consumer.accept(
                        gather(RowNumbers.range(run.start(), run.end()), run.end() - run.start()), run.lastWindow()));
    }

    /** Ends a window. */
    void expire(long window) {
        matched.clear();
        while (!runs.isEmpty() && runs.element().lastWindow() <= window) {
            Run run = runs.remove();
            expired.set(run.start(), run.end());
            liveRows -= run.end() - run.start();
        }
    }

    private void link(int key, int row) {
        nextRows[row] = NONE;
        if (chains[2 * key] == NONE) {
            chains[2 * key] = row;
        } else {
            nextRows[chains[2 * key + 1]] = row;
        }
        chains[2 * key + 1] = row;
    }
}
