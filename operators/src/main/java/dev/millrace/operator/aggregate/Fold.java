package dev.millrace.operator.aggregate;

import dev.millrace.core.batch.Vector;

/**
 * One running value for each group, in flat arrays indexed by group id. A fold's results, given to a fold of its
 * {@link FoldType#merging} type, combine into the result for all their rows. That is all that panes need.
 */
interface Fold {
    /** Makes room for ids below {@code groups}. New groups have seen no value. */
    void reserve(int groups);

    /** Folds row {@code i} of {@code values} into {@code groups[i]}, for each {@code i} below {@code count}. */
    void add(int[] groups, Vector values, int count);

    Vector get(int[] groups, int count);

    /** Puts back what {@link #get} gave. */
    void set(int[] groups, Vector results, int count);

    /** About how much heap it takes. */
    long memoryBytes();

    static int grownCapacity(int capacity, int groups) {
        return Math.max(groups, capacity + (capacity >> 1));
    }
}
