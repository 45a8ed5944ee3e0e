package dev.millrace.operator.source;

import dev.millrace.core.value.Text;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A reader's view of one partition. It remembers how many rows ago each event time was reached, which tells how far the
 * partition has run ahead of the watermark, in rows and so in memory, whatever the pace of event time.
 */
final class PartitionCursor {
    /** After {@code rows} rows, the latest time was {@code latest}. */
    private record Mark(long rows, long latest) {}

    final PartitionId id;
    long position;
    Text bookmark;
    long latest;
    long activeAt;
    boolean fetching;
    boolean paused;

    private final Deque<Mark> unreported = new ArrayDeque<>();
    private final Deque<Mark> aheadOfWatermark = new ArrayDeque<>();
    private long reportedLatest;
    private long rows;
    private long rowsBehindWatermark;

    PartitionCursor(PartitionState state) {
        id = state.id();
        position = state.position();
        bookmark = state.bookmark();
        latest = state.latest();
        reportedLatest = state.latest();
        activeAt = state.activeAt();
    }

    /** Notes rows that have been read. The time that they reached counts once {@code lagRows} more have been. */
    void countRows(long count, long lagRows) {
        rows += count;
        unreported.add(new Mark(rows, latest));
        while (!unreported.isEmpty() && unreported.getFirst().rows() <= rows - lagRows) {
            Mark mark = unreported.removeFirst();
            reportedLatest = mark.latest();
            if (!aheadOfWatermark.isEmpty() && aheadOfWatermark.getLast().latest() == mark.latest()) {
                aheadOfWatermark.removeLast();
            }
            aheadOfWatermark.add(new Mark(rows, mark.latest()));
        }
    }

    /** How many rows have been read since the watermark last depended on this partition. */
    long rowsAhead(SourceSpec spec, long watermark) {
        while (!aheadOfWatermark.isEmpty()
                && EventWatermark.ofPartition(
                                spec, id, aheadOfWatermark.getFirst().latest())
                        <= watermark) {
            rowsBehindWatermark = aheadOfWatermark.removeFirst().rows();
        }
        return aheadOfWatermark.isEmpty() ? 0 : rows - rowsBehindWatermark;
    }

    PartitionState state(long watermark) {
        return new PartitionState(id.stream(), id.partition(), position, reportedLatest, activeAt, watermark, bookmark);
    }
}
