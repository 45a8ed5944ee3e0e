package dev.millrace.flinksql.plan;

import dev.millrace.core.batch.Changes;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.flink.table.planner.plan.metadata.FlinkRelMetadataQuery;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalCalc;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalRank;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalSink;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalSortLimit;

/**
 * The upserts of a top-N can have two keys: the place, and the ranked rows' own. An update gives a place to
 * another row, so whatever keeps the results by their own key must also be told to delete the row that had it.
 *
 * @param nodes the whole plan
 */
record RankedKeys(List<RelNode> nodes) {
    /** The columns in which an update must agree with its old row to need no delete. None if no update needs one. */
    List<Integer> of(RelNode rel) {
        if (!(rel instanceof StreamPhysicalRank || rel instanceof StreamPhysicalSortLimit)
                || Rels.changes(rel) != Changes.UPSERT) {
            return List.of();
        }
        Set<ImmutableBitSet> keys = FlinkRelMetadataQuery.reuseOrCreate(
                        rel.getCluster().getMetadataQuery())
                .getUpsertKeys(rel);
        ImmutableBitSet columns = keys == null ? ImmutableBitSet.of() : ImmutableBitSet.union(keys);
        ImmutableBitSet place = rel instanceof StreamPhysicalRank rank
                ? rank.partitionKey().setIf(Rels.width(rel) - 1, rank.outputRankNumber())
                : ImmutableBitSet.of();
        return place.contains(columns) || isOnlyWrittenBy(place, rel) ? List.of() : columns.toList();
    }

    /** Whether calculations bring all a node's rows to tables whose keys are made of these columns. */
    private boolean isOnlyWrittenBy(ImmutableBitSet columns, RelNode rel) {
        return nodes.stream().filter(node -> node.getInputs().contains(rel)).allMatch(user -> {
            if (user instanceof StreamPhysicalCalc calc) {
                List<RexNode> outputs = Calculation.of(calc.getProgram()).outputs();
                int[] derived = IntStream.range(0, outputs.size())
                        .filter(output ->
                                WindowedRows.columnsOf(outputs.get(output)).allMatch(columns::get))
                        .toArray();
                return isOnlyWrittenBy(ImmutableBitSet.of(derived), user);
            } else if (user instanceof StreamPhysicalSink sink) {
                return sink.tableSink() instanceof PlannedSink planned
                        && planned.connected.table().primaryKey().stream().allMatch(columns::get);
            }
            return Rels.passesRowsOn(user) && isOnlyWrittenBy(columns, user);
        });
    }
}
