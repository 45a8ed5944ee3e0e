package dev.millrace.core.connect;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.RowNumbers;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive messages of one partition. Message {@code i} is {@code bytes} from {@code starts[i]} up to
 * {@code ends[i]}; a tombstone is empty. Nobody changes the arrays afterwards. There may be no message at all, when only
 * the position has moved.
 *
 * @param timestamps in epoch milliseconds
 * @param nextPosition where reading goes on after these
 * @param expired how many positions just before these were deleted unread
 * @param details what else the feed gives its decoder, a row for each message: keys and headers, say, or rows that were
 *     never bytes
 * @param bookmark what the reader needs besides {@code nextPosition} to go on, in a versioned form; often empty
 */
public record Messages(
        int partition,
        byte[] bytes,
        int[] starts,
        int[] ends,
        long[] positions,
        long[] timestamps,
        int count,
        long nextPosition,
        long expired,
        @Nullable Batch details,
        byte[] bookmark) {
    /** Messages that are only bytes. */
    public Messages(
            int partition,
            byte[] bytes,
            int[] starts,
            int[] ends,
            long[] positions,
            long[] timestamps,
            int count,
            long nextPosition,
            long expired) {
        this(partition, bytes, starts, ends, positions, timestamps, count, nextPosition, expired, null, new byte[0]);
    }

    /** Messages that are only rows. */
    public static Messages ofRows(
            int partition, Batch rows, long[] positions, long[] timestamps, long nextPosition, byte[] bookmark) {
        int[] none = new int[rows.size()];
        return new Messages(
                partition,
                new byte[0],
                none,
                none,
                positions,
                timestamps,
                rows.size(),
                nextPosition,
                0,
                rows,
                bookmark);
    }

    /** A position in this partition, as a person would read it. */
    public String place(long position) {
        return "partition " + partition + " offset " + position;
    }

    /** Those that lie before a position, at which reading then stops for good. */
    public Messages before(long end) {
        if (nextPosition <= end) {
            return this;
        }
        int kept = 0;
        while (kept < count && positions[kept] < end) {
            kept++;
        }
        Batch keptDetails = details == null ? null : details.gather(RowNumbers.range(0, kept), kept);
        return new Messages(
                partition, bytes, starts, ends, positions, timestamps, kept, end, expired, keptDetails, bookmark);
    }
}
