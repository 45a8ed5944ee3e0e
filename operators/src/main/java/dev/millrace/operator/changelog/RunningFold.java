package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.Storage;

/** Keeps one call's value in each group. */
interface RunningFold {
    /**
     * Takes a batch, and marks the steps that change the value.
     *
     * @param signs for each row, 1 to add its value, -1 to withdraw it and 0 to leave it out
     * @return two values for each row: its group's before it, and after
     */
    Vector run(Steps steps, int[] signs, Batch rows);

    static boolean isBoxed(RunningCall call) {
        return call.type().storage() == Storage.BYTES || call.type().storage() == Storage.OBJECT;
    }
}
