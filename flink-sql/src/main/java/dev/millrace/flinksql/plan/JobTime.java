package dev.millrace.flinksql.plan;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalCorrelate;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupAggregate;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupWindowAggregate;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalLookupJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalSink;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalUnion;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWatermarkAssigner;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowAggregate;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * Chooses the one kind of time that a job's source keeps. It is event time if a table has a watermark, unless the job has
 * windows on processing time and nothing that reads the watermark.
 */
final class JobTime {
    private JobTime() {}

    static boolean isEventTime(List<RelNode> nodes, Repertoire repertoire) {
        boolean onlyProcessingTime = repertoire.includes(Repertoire.CHANGELOGS)
                && nodes.stream().anyMatch(JobTime::isWindowOnProcessingTime)
                && nodes.stream().allMatch(JobTime::ignoresWatermark);
        return !onlyProcessingTime && nodes.stream().anyMatch(StreamPhysicalWatermarkAssigner.class::isInstance);
    }

    private static boolean isWindowOnProcessingTime(RelNode rel) {
        if (rel instanceof StreamPhysicalGroupWindowAggregate older) {
            return LogicalTypeChecks.isProctimeAttribute(
                    older.window().timeAttribute().getOutputDataType().getLogicalType());
        }
        return rel instanceof StreamPhysicalWindowAggregate aggregate
                && aggregate.windowing().isProctime();
    }

    private static boolean ignoresWatermark(RelNode rel) {
        if (rel instanceof StreamPhysicalSink sink) {
            return !(sink.tableSink() instanceof PlannedSink table && table.sink.followsWatermark());
        }
        return isWindowOnProcessingTime(rel)
                || Scans.leaf(rel).isPresent()
                || Lowering.calculation(rel).isPresent()
                || Rels.passesRowsOn(rel)
                || rel instanceof StreamPhysicalUnion
                || rel instanceof StreamPhysicalLookupJoin
                || rel instanceof StreamPhysicalCorrelate
                || rel instanceof StreamPhysicalJoin
                || rel instanceof StreamPhysicalGroupAggregate;
    }
}
