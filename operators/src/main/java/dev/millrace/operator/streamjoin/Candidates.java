package dev.millrace.operator.streamjoin;

import dev.millrace.core.batch.Batch;
import dev.millrace.expression.compile.Selection;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some records of one table that have a change's key and time, and which of them meet the join's condition. */
final class Candidates {
    static final int CAPACITY = 1024;

    private final @Nullable Selection condition;
    private final PairBuffer pairs;
    private final int[] addresses = new int[CAPACITY];
    private final int[] kept = new int[CAPACITY];
    private int size;

    Candidates(List<Side> sides, @Nullable Selection condition) {
        this.condition = condition;
        pairs = new PairBuffer(sides);
    }

    boolean allMatch() {
        return condition == null;
    }

    int size() {
        return size;
    }

    int address(int index) {
        return addresses[index];
    }

    void add(int address) {
        addresses[size++] = address;
    }

    void clear() {
        size = 0;
    }

    /** Sets, for each candidate, whether it is a partner of a row. {@code view} is moved. */
    void test(Row row, RowTable table, Row view, boolean[] matches) {
        Arrays.fill(matches, 0, size, condition == null);
        for (int first = 0; condition != null && first < size; ) {
            int end = first;
            while (end < size && !pairs.isFull()) {
                pairs.add(row, table.read(addresses[end++], view));
            }
            int count = condition.select(new Batch(pairs.take(), end - first), kept);
            for (int index = 0; index < count; index++) {
                matches[first + kept[index]] = true;
            }
            first = end;
        }
    }
}
