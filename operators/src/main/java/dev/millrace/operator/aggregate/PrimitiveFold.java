package dev.millrace.operator.aggregate;

import dev.millrace.core.batch.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What folds over primitives share: they know which groups have seen a value, and their loops never meet a NULL. */
abstract class PrimitiveFold implements Fold {
    private boolean[] seen = new boolean[0];

    @Override
    public final void reserve(int groups) {
        if (groups > seen.length) {
            seen = Arrays.copyOf(seen, Fold.grownCapacity(seen.length, groups));
            resize(seen.length);
        }
    }

    @Override
    public final void add(int[] groups, Vector values, int count) {
        boolean[] nulls = values.nulls();
        if (nulls == null) {
            fold(groups, values, count, seen);
            return;
        }
        int[] rows = new int[count];
        int[] presentGroups = new int[count];
        int present = 0;
        for (int row = 0; row < count; row++) {
            rows[present] = row;
            presentGroups[present] = groups[row];
            present += nulls[row] ? 0 : 1;
        }
        fold(presentGroups, values.gather(rows, present), present, seen);
    }

    @Override
    public final void set(int[] groups, Vector results, int count) {
        for (int i = 0; i < count; i++) {
            seen[groups[i]] = false;
        }
        reset(groups, count);
        add(groups, results, count);
    }

    @Override
    public long memoryBytes() {
        return (1L + Long.BYTES) * seen.length;
    }

    /** Which of the groups have seen no value, or null if all have. */
    final boolean @Nullable [] unseen(int[] groups, int count) {
        boolean[] unseen = new boolean[count];
        boolean any = false;
        for (int i = 0; i < count; i++) {
            unseen[i] = !seen[groups[i]];
            any |= unseen[i];
        }
        return any ? unseen : null;
    }

    abstract void resize(int capacity);

    abstract void reset(int[] groups, int count);

    /** Like {@link #add}, with no NULL among the values. It marks their groups in {@code seen}. */
    abstract void fold(int[] groups, Vector values, int count, boolean[] seen);
}
