package dev.millrace.operator.source;

import dev.millrace.operator.window.Watermarks;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/**
 * The rule for event time. The watermark is the least, over partitions, of the latest time seen less the delay. A
 * partition that is caught up and silent for the idle timeout does not count; if none counts, it is the greatest.
 */
final class EventWatermark {
    /** Later than any row. It closes every window, and unlike {@link Watermarks#END} it does not end the job. */
    private static final long AFTER_ALL_ROWS =
            Instant.parse("+11000-01-01T00:00:00Z").toEpochMilli();

    private EventWatermark() {}

    /**
     * @param ends the partitions' ends, asked for <em>after</em> their states were taken. So a partition that got
     *     messages while its reader was stalled is not taken for idle. One that is missing here counts.
     */
    static long of(SourceSpec spec, Collection<PartitionState> partitions, Map<PartitionId, Long> ends, long now) {
        long least = Watermarks.END;
        long greatest = Watermarks.NONE;
        boolean allEnded = spec.streams().stream()
                .allMatch(stream -> !stream.isTimed() || stream.access().endPositions() != null);
        for (PartitionState partition : partitions) {
            if (!spec.isTimed(partition.id())) {
                continue;
            }
            allEnded &= hasEnded(spec, partition);
            long own = ofPartition(spec, partition.id(), partition.latest());
            greatest = Math.max(greatest, own);
            if (counts(spec, partition, ends, now)) {
                least = Math.min(least, own);
            }
        }
        if (allEnded) {
            return AFTER_ALL_ROWS;
        }
        return least == Watermarks.END ? greatest : least;
    }

    /** The partition that the watermark waits for, unless all are idle. */
    static Optional<PartitionId> slowest(
            SourceSpec spec, Collection<PartitionState> partitions, Map<PartitionId, Long> ends, long now) {
        return partitions.stream()
                .filter(partition -> spec.isTimed(partition.id()) && counts(spec, partition, ends, now))
                .min(Comparator.comparingLong(partition -> ofPartition(spec, partition.id(), partition.latest())))
                .map(PartitionState::id);
    }

    static long ofPartition(SourceSpec spec, PartitionId partition, long latest) {
        return latest == Watermarks.NONE
                ? latest
                : latest - spec.access(partition).watermarkDelay().toMillis();
    }

    private static boolean counts(SourceSpec spec, PartitionState partition, Map<PartitionId, Long> ends, long now) {
        boolean idle = isSilent(spec, partition, now)
                && partition.position() >= ends.getOrDefault(partition.id(), Long.MAX_VALUE);
        return !idle && !hasEnded(spec, partition);
    }

    private static boolean hasEnded(SourceSpec spec, PartitionState partition) {
        return partition.position() >= spec.endPosition(partition.id());
    }

    private static boolean isSilent(SourceSpec spec, PartitionState partition, long now) {
        return now - partition.activeAt()
                >= spec.access(partition.id()).idleTimeout().toMillis();
    }
}
