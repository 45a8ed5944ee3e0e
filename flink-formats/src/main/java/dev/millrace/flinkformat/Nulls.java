package dev.millrace.flinkformat;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Which values of a column are NULL. Each is until it is found. */
final class Nulls {
    private boolean[] flags = {};

    void begin(int capacity) {
        flags = new boolean[capacity];
        Arrays.fill(flags, true);
    }

    void grow(int capacity) {
        int before = flags.length;
        flags = Arrays.copyOf(flags, capacity);
        Arrays.fill(flags, before, capacity, true);
    }

    void found(int row) {
        flags[row] = false;
    }

    /** As a vector of {@code count} rows wants them. */
    boolean @Nullable [] flags(int count) {
        for (int row = 0; row < count; row++) {
            if (flags[row]) {
                Arrays.fill(flags, count, flags.length, false);
                return flags;
            }
        }
        return null;
    }
}
