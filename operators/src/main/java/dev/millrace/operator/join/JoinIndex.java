package dev.millrace.operator.join;

import dev.millrace.core.batch.Batch;
import dev.millrace.operator.key.KeyTable;
import dev.millrace.operator.key.KeyWords;
import java.util.BitSet;

/**
 * Both sides' rows under one numbering of keys, and the keys that both sides have. Only those are visited when a window
 * fires, so the work follows the results and not the window's length.
 */
final class JoinIndex {
    /** Takes every live row that each side has for one key. The arrays are reused. */
    interface PartnerConsumer {
        void accept(int[] leftRows, int leftCount, int[] rightRows, int rightCount);
    }

    final JoinSide left;
    final JoinSide right;

    private final WindowJoin join;
    private final KeyWords scratch;
    private final KeyTable keys;
    private final BitSet shared = new BitSet();

    JoinIndex(WindowJoin join, KeyWords scratch, int expectedKeys) {
        this.join = join;
        this.scratch = scratch;
        left = new JoinSide(join.left());
        right = new JoinSide(join.right());
        keys = new KeyTable(join.nullSafe().size(), expectedKeys);
    }

    void add(int port, Batch rows, long lastWindow) {
        JoinSide side = port == 0 ? left : right;
        JoinSide other = port == 0 ? right : left;
        Batch keyColumns = rows.select(side.input.keys());
        int[] ids = keys.idsOf(keyColumns, scratch);
        unlistNullKeys(keyColumns, ids);
        side.reserveKeys(keys.size());
        other.reserveKeys(keys.size());
        side.add(rows, ids, lastWindow);
        for (int id : ids) {
            if (id != JoinSide.NONE && other.mayHave(id)) {
                shared.set(id);
            }
        }
    }

    long memoryBytes() {
        return keys.memoryBytes() + left.memoryBytes() + right.memoryBytes();
    }

    void forEachSharedKey(PartnerConsumer consumer) {
        for (int key = shared.nextSetBit(0); key >= 0; key = shared.nextSetBit(key + 1)) {
            int leftCount = left.walk(key);
            int rightCount = leftCount == 0 ? 0 : right.walk(key);
            if (rightCount == 0) {
                shared.clear(key);
            } else {
                consumer.accept(left.walked(), leftCount, right.walked(), rightCount);
            }
        }
    }

    /** Ends a window, and returns the index for the next: this one, or a copy once most of this one has expired. */
    JoinIndex expire(long window) {
        left.expire(window);
        right.expire(window);
        long live = (long) left.liveRows() + right.liveRows();
        if ((long) left.expiredRows() + right.expiredRows() <= 2 * live) {
            return this;
        }
        JoinIndex copy = new JoinIndex(join, scratch, keys.size() / 2);
        left.forEachRun((rows, lastWindow) -> copy.add(0, rows, lastWindow));
        right.forEachRun((rows, lastWindow) -> copy.add(1, rows, lastWindow));
        return copy;
    }

    private void unlistNullKeys(Batch keyColumns, int[] ids) {
        for (int column = 0; column < keyColumns.columns().size(); column++) {
            boolean[] nulls = keyColumns.column(column).nulls();
            if (nulls != null && !join.nullSafe().get(column)) {
                for (int row = 0; row < ids.length; row++) {
                    ids[row] = nulls[row] ? JoinSide.NONE : ids[row];
                }
            }
        }
    }
}
