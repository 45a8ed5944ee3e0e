package dev.millrace.operator.streamjoin;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.operator.key.KeyGroups;
import dev.millrace.operator.key.KeyWords;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns one side's batches into changes, and gives each to its key group.
 *
 * <p>An UPDATE_BEFORE and the UPDATE_AFTER that follows it with the same key are one change. One that ends a batch is
 * therefore held. Batches of other senders may come before the rest of its own sender's, so it waits for a row with its
 * key, or until it is released.
 */
final class Intake {
    /** Rows are taken in runs of this many, whose slots and records all stay in the nearest caches. */
    private static final int RUN_ROWS = 256;

    private static final int GROUP_SHIFT = Long.SIZE - Integer.numberOfTrailingZeros(KeyGroups.COUNT);
    private static final int MICROS_PER_MILLI = 1000;

    private record Held(int group, Row row, long tick) {}

    private final Side side;
    private final JoinState state;
    private final Prefetcher prefetcher;
    private final KeyWords keys = new KeyWords();
    private final ByteBuilder records = new ByteBuilder();
    private final int[] starts = new int[RUN_ROWS + 1];
    private final Change change;
    private final Row view;

    /** By the hash of their keys. */
    private final Map<Long, Held> held = new LinkedHashMap<>();

    private long ticks;

    Intake(Side side, JoinState state) {
        this.side = side;
        this.state = state;
        prefetcher = new Prefetcher(side, RUN_ROWS + 1);
        change = new Change(side);
        view = new Row(side);
    }

    void accept(Batch rows) {
        keys.load(rows.select(side.input.keys()));
        Vector[] columns = side.codec.arrange(rows);
        long[] kinds = side.updating ? Changes.kinds(rows) : null;
        long[] micros = side.isSliced() ? ((LongVector) rows.column(side.timeColumn)).values() : null;
        for (int first = 0; first < rows.size(); ) {
            int end = Math.min(first + RUN_ROWS, rows.size());
            if (kinds != null && end < rows.size() && kinds[end] == Changes.UPDATE_AFTER) {
                end++;
            }
            encode(columns, micros, first, end);
            prefetcher.fetch();
            if (kinds == null) {
                addAll(first, end);
            } else {
                changeAll(kinds, first, end, rows.size());
            }
            if (end / Batch.PREFERRED_SIZE > first / Batch.PREFERRED_SIZE || end == rows.size()) {
                state.tidy();
            }
            first = end;
        }
    }

    /** Releases what has been held since before the last tick. */
    void tick() {
        releaseBefore(ticks++);
    }

    void release() {
        releaseBefore(Long.MAX_VALUE);
    }

    private void encode(Vector[] columns, long @Nullable [] micros, int first, int end) {
        records.clear();
        for (int row = first; row < end; row++) {
            int start = records.length();
            starts[row - first] = start;
            records.reserve(side.valuesAt);
            records.setLength(start + side.valuesAt);
            side.codec.encode(columns, row, records);
            long time = micros == null ? state.clock() : Math.floorDiv(micros[row], MICROS_PER_MILLI);
            view.at(records.bytes(), start).initialize(records.length() - start, (int) keys.hash(row), time);
            prefetcher.add(state.group(group(row)), view);
        }
    }

    private void addAll(int first, int end) {
        for (int row = first; row < end; row++) {
            change.after.at(records.bytes(), starts[row - first]);
            deliver(group(row), false, true);
        }
    }

    private void changeAll(long[] kinds, int first, int end, int size) {
        byte[] bytes = records.bytes();
        int row = first;
        while (row < end) {
            int start = starts[row - first];
            change.after.at(bytes, start);
            Held waiting = held.isEmpty() ? null : held.remove(keys.hash(row));
            if (waiting != null) {
                boolean completes = kinds[row] == Changes.UPDATE_AFTER && side.haveSameKey(waiting.row, change.after);
                deliver(waiting, completes);
                if (completes) {
                    row++;
                    continue;
                }
            }
            change.before.at(bytes, start);
            if (kinds[row] != Changes.UPDATE_BEFORE) {
                deliver(group(row), Changes.withdraws(kinds[row]), !Changes.withdraws(kinds[row]));
            } else if (row == size - 1) {
                Row copy = new Row(side).at(Arrays.copyOfRange(bytes, start, change.before.end()), 0);
                held.put(keys.hash(row), new Held(group(row), copy, ticks));
            } else {
                boolean paired = kinds[row + 1] == Changes.UPDATE_AFTER
                        && side.haveSameKey(change.before, change.after.at(bytes, change.before.end()));
                deliver(group(row), true, paired);
                row += paired ? 1 : 0;
            }
            row++;
        }
    }

    private void releaseBefore(long tick) {
        for (Iterator<Held> all = held.values().iterator(); all.hasNext(); ) {
            Held waiting = all.next();
            if (waiting.tick < tick) {
                all.remove();
                deliver(waiting, false);
            }
        }
    }

    private void deliver(Held waiting, boolean adds) {
        change.before.at(waiting.row.bytes(), 0);
        deliver(waiting.group, true, adds);
    }

    private void deliver(int group, boolean withdraws, boolean adds) {
        change.withdraws = withdraws;
        change.adds = adds;
        change.clock = state.clock();
        state.group(group).accept(change);
    }

    private int group(int row) {
        return (int) (keys.hash(row) >>> GROUP_SHIFT);
    }
}
