package dev.millrace.operator.aggregate;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.operator.key.KeyTable;
import dev.millrace.operator.key.KeyWords;
import java.util.function.Consumer;

/** A hash aggregate: one row for each distinct key of the rows added. */
final class GroupTable {
    private final GroupLayout layout;
    private final KeyTable keys;
    private final Folds folds;
    private long rowsAdded;

    GroupTable(GroupLayout layout, int expectedGroups) {
        this.layout = layout;
        keys = new KeyTable(layout.keyCount(), expectedGroups);
        folds = new Folds(layout.folds(), expectedGroups);
    }

    void add(Batch rows, KeyWords scratch) {
        int[] groups = keys.idsOf(layout.keys(rows), scratch);
        folds.reserve(keys.size());
        folds.add(groups, layout.values(rows), rows.size());
        rowsAdded += rows.size();
    }

    int size() {
        return keys.size();
    }

    long memoryBytes() {
        return keys.memoryBytes() + folds.memoryBytes();
    }

    long rowsAdded() {
        return rowsAdded;
    }

    void forEachBatch(Consumer<Batch> consumer) {
        for (int start = 0; start < size(); start += Batch.PREFERRED_SIZE) {
            int count = Math.min(Batch.PREFERRED_SIZE, size() - start);
            int[] groups = RowNumbers.range(start, start + count);
            consumer.accept(keys.keys(groups, count).beside(folds.get(groups, count)));
        }
    }
}
