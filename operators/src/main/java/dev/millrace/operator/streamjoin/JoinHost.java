package dev.millrace.operator.streamjoin;

import dev.millrace.operator.state.ChunkStore;
import java.util.function.LongSupplier;

/**
 * The subtask in which a join runs.
 *
 * @param firstGroup the first key group that it owns
 * @param endGroup the one after its last
 * @param resumable whether checkpoints are taken. If not, the store holds only what has spilled
 * @param memoryBytes how much heap the join may fill at the moment
 * @param pageBytes the size of a page, and of a bucket that is due to be split; at most {@link #PAGE_BYTES}
 */
public record JoinHost(
        ChunkStore store, int firstGroup, int endGroup, boolean resumable, LongSupplier memoryBytes, int pageBytes) {
    public static final int PAGE_BYTES = 1 << PageLog.OFFSET_BITS;
}
