package dev.millrace.operator.source;

import dev.millrace.core.time.ManualClock;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.window.WindowGrid;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * All that a job's source does.
 *
 * @param windows every window of the job, at whose ends system time must be told
 * @param futureTolerance how far ahead of the clock an event time may be and still move the watermark
 */
public record SourceSpec(
        String job,
        List<SourceStream> streams,
        TimeKind time,
        List<WindowGrid> windows,
        boolean bounded,
        Duration futureTolerance,
        EvaluationContext context)
        implements Serializable {
    /** What gives rows their time. */
    public enum TimeKind {
        /** The job has no use for time. */
        NONE,
        SYSTEM,
        EVENT;

        /** A bounded job takes its messages' timestamps for system time, and treats them as event time. */
        public static TimeKind of(boolean hasEventTime, boolean hasWindows, boolean bounded) {
            return hasEventTime || (hasWindows && bounded) ? EVENT : hasWindows ? SYSTEM : NONE;
        }
    }

    long now() {
        return context.clock().epochMillis();
    }

    boolean hasManualClock() {
        return context.clock() instanceof ManualClock;
    }

    StreamAccess access(PartitionId partition) {
        return streams.get(partition.stream()).access();
    }

    /** Where reading of a partition stops. */
    long endPosition(PartitionId partition) {
        Map<Integer, Long> ends = access(partition).endPositions();
        return ends == null ? Long.MAX_VALUE : ends.getOrDefault(partition.partition(), 0L);
    }

    boolean isTimed(PartitionId partition) {
        return streams.get(partition.stream()).isTimed();
    }

    boolean loadsFirst(PartitionId partition) {
        return !access(partition).loadedPositions().isEmpty();
    }

    boolean isLoaded(PartitionId partition, long position) {
        return position >= access(partition).loadedPositions().getOrDefault(partition.partition(), Long.MIN_VALUE);
    }
}
