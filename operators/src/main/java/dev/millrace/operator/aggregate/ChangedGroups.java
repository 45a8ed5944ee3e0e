package dev.millrace.operator.aggregate;

import dev.millrace.core.batch.Batch;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/** The ids of the groups that rows have reached. Listing them costs the same however many other groups there are. */
final class ChangedGroups {
    private boolean[] listed = new boolean[0];
    private int[] ids = new int[0];
    private int size;

    void add(int[] groups) {
        for (int id : groups) {
            if (id >= listed.length) {
                listed = Arrays.copyOf(listed, Fold.grownCapacity(listed.length, id + 1));
                ids = Arrays.copyOf(ids, listed.length);
            }
            if (!listed[id]) {
                listed[id] = true;
                ids[size++] = id;
            }
        }
    }

    long memoryBytes() {
        return (1L + Integer.BYTES) * ids.length;
    }

    boolean isEmpty() {
        return size == 0;
    }

    /** Hands them over, a batch at a time, and forgets them. */
    void drain(ObjIntConsumer<int[]> consumer) {
        for (int start = 0; start < size; start += Batch.PREFERRED_SIZE) {
            int[] part = Arrays.copyOfRange(ids, start, Math.min(size, start + Batch.PREFERRED_SIZE));
            for (int id : part) {
                listed[id] = false;
            }
            consumer.accept(part, part.length);
        }
        size = 0;
    }
}
