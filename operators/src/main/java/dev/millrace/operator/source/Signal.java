package dev.millrace.operator.source;

import dev.millrace.operator.exchange.Progress;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;
import org.jspecify.annotations.Nullable;

/** What readers and their coordinator tell each other. Flink delivers these exactly once with respect to checkpoints. */
sealed interface Signal extends SourceEvent {
    /** From a reader that has started, with the partitions that a checkpoint gave it. It reads none of them yet. */
    record Started(List<PartitionState> restored) implements Signal {}

    /** From a reader: how far it has come, and the last probe that it has caught up with. */
    record Report(List<PartitionState> partitions, long probe) implements Signal {}

    /** To a reader: partitions to read. The first one replaces those that it restored. */
    record Assign(List<PartitionState> partitions, int timedPartitions, Progress progress) implements Signal {}

    /** To every reader: progress to pass on. */
    record Advance(Progress progress) implements Signal {}

    /** To every reader, for the job's status: where partitions end, and which one the watermark waits for. */
    record Surveyed(Map<PartitionId, Long> ends, @Nullable PartitionId slowest) implements Signal {}

    /** To every reader: report once these positions are reached. */
    record Probe(long number, Map<PartitionId, Long> ends) implements Signal {}
}
