package dev.millrace.flinksql.plan;

import dev.millrace.core.batch.Changes;
import dev.millrace.operator.changelog.ChangelogInput;
import dev.millrace.operator.changelog.ChangelogOperation;
import dev.millrace.operator.changelog.ClockColumn;
import dev.millrace.operator.changelog.DistinctMarks;
import dev.millrace.operator.changelog.TopRows;
import dev.millrace.operator.changelog.TopUpdatingRows;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.SequenceStage;
import dev.millrace.operator.sort.SortKey;
import dev.millrace.rowdata.task.Upserts;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.flink.table.planner.hint.StateTtlHint;
import org.apache.flink.table.planner.plan.metadata.FlinkRelMetadataQuery;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalChangelogNormalize;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupAggregate;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalRank;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalSortLimit;
import org.apache.flink.table.planner.plan.utils.RankUtil;
import org.apache.flink.table.planner.plan.utils.SortUtil;
import org.apache.flink.table.runtime.operators.rank.ConstantRankRange;
import org.apache.flink.table.runtime.operators.rank.RankType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Puts GROUP BY with no window, top-N, deduplication and the latest rows of an upsert table on our operators. */
record Changelogs(Lowering lowering, RankedKeys rankedKeys) {
    /** Returns whether the node is one of these that we can run. */
    boolean lower(RelNode rel, Flow next) {
        List<ChangelogOperation> operations = operations(rel);
        if (operations.isEmpty()) {
            return false;
        }
        List<Integer> key = rankedKeys.of(rel);
        Flow entry = key.isEmpty() ? next : new Flow.Apply(new Upserts(Rels.held(rel), key), next);
        for (int position = operations.size() - 1; position >= 0; position--) {
            ChangelogOperation operation = operations.get(position);
            entry = lowering.stages
                    .add(new SequenceStage(lowering.stages.nextId(), operation, entry))
                    .entry();
            lowering.stages.describeOurs(operation.describe());
            // Only DISTINCT's stages pass the clock on.
            if (position == 0 || !(operations.get(position - 1) instanceof DistinctMarks)) {
                entry = new Flow.Apply(new ClockColumn(), entry);
            }
        }
        lowering.feed(rel.getInput(0), entry);
        return true;
    }

    /** In the order in which rows meet them. */
    private List<ChangelogOperation> operations(RelNode rel) {
        if (rel instanceof StreamPhysicalGroupAggregate aggregate) {
            Duration timeToLive = lowering.timeToLive(StateTtlHint.getStateTtlFromHintOnSingleRel(aggregate.hints()));
            return GroupAggregates.operations(aggregate, input(rel, Rels.list(aggregate.grouping()), timeToLive));
        } else if (rel instanceof StreamPhysicalRank rank
                && rank.rankType() == RankType.ROW_NUMBER
                && rank.rankRange() instanceof ConstantRankRange range) {
            boolean newestWins =
                    RankUtil.canConvertToDeduplicate(rank) && RankUtil.keepLastDeduplicateRow(rank.orderKey());
            return top(rel, rank.partitionKey().asList(), rank.orderKey(), newestWins, range, rank.outputRankNumber());
        } else if (rel instanceof StreamPhysicalSortLimit limit) {
            Sort sort = limit;
            ConstantRankRange range = new ConstantRankRange(
                    SortUtil.getLimitStart(sort.offset) + 1, SortUtil.getLimitEnd(sort.offset, sort.fetch));
            return top(rel, List.of(), sort.getCollation(), false, range, false);
        } else if (rel instanceof StreamPhysicalChangelogNormalize normalize && normalize.filterCondition() == null) {
            ChangelogInput input = input(rel, Rels.list(normalize.uniqueKeys()), lowering.timeToLive(null));
            return List.of(latestRows(input, Rels.changes(rel)));
        }
        return List.of();
    }

    private List<ChangelogOperation> top(
            RelNode rel,
            List<Integer> keys,
            RelCollation collation,
            boolean newestWins,
            ConstantRankRange range,
            boolean numbered) {
        ChangelogInput input = input(rel, keys, lowering.timeToLive(null));
        List<LogicalType> types = Rels.types(rel.getInput(0));
        // Processing time has no value here. It orders rows by their arrival, as ties do.
        List<SortKey> order = collation.getFieldCollations().stream()
                .filter(field -> !LogicalTypeChecks.isProctimeAttribute(types.get(field.getFieldIndex())))
                .map(field -> new SortKey(
                        field.getFieldIndex(),
                        field.getDirection().isDescending(),
                        field.nullDirection == RelFieldCollation.NullDirection.FIRST))
                .toList();
        boolean comparable = order.stream().allMatch(key -> Rels.isOrderedAsHeld(types.get(key.column())));
        long skipped = Math.max(0, range.getRankStart() - 1);
        if (!comparable || range.getRankEnd() > TopRows.MAX_LIMIT || skipped >= range.getRankEnd()) {
            return List.of();
        }
        Changes yields = rankedKeys.of(rel).isEmpty() ? Rels.changes(rel) : Changes.RETRACT;
        TopRows top = new TopRows(input, order, newestWins, (int) skipped, (int) range.getRankEnd(), numbered, yields);
        if (input.changes().hasKinds()) {
            List<Integer> identity = identity(rel.getInput(0), keys);
            boolean byArrival = order.size() < collation.getFieldCollations().size();
            boolean upserts = input.changes() == Changes.UPSERT;
            if (byArrival || (identity.isEmpty() && upserts)) {
                return List.of();
            }
            return upserts && canFall(rel.getInput(0), order, identity)
                    ? withOldRows(top, identity)
                    : List.of(new TopUpdatingRows(top, identity));
        }
        // The first row by event time is planned as one that never changes, for an operator that waits for the
        // watermark.
        return top.displaces() && !top.yields().hasKinds() ? List.of() : List.of(top);
    }

    /**
     * Flink's planner gives upserts to a top-N whose rows it takes to only move up. It overlooks deletes, and that an
     * aggregate is NULL before it has a value.
     */
    private static boolean canFall(RelNode rows, List<SortKey> order, List<Integer> identity) {
        List<LogicalType> types = Rels.types(rows);
        return Rels.deletes(rows)
                || order.stream()
                        .anyMatch(key -> key.nullsFirst()
                                && types.get(key.column()).isNullable()
                                && !identity.contains(key.column()));
    }

    /** Keeps each upserted row, so that the top-N is told of the one that it replaces. */
    private static List<ChangelogOperation> withOldRows(TopRows top, List<Integer> identity) {
        ChangelogInput input = top.input();
        List<Integer> rowKey = Stream.concat(input.keys().stream(), identity.stream())
                .distinct()
                .toList();
        ChangelogInput upserts = new ChangelogInput(input.types(), Changes.UPSERT, rowKey, input.timeToLive());
        ChangelogInput retractions =
                new ChangelogInput(input.types(), Changes.RETRACT, input.keys(), input.timeToLive());
        TopRows ofAll = new TopRows(
                retractions, top.order(), top.newestWins(), top.skipped(), top.limit(), top.numbered(), top.yields());
        return List.of(latestRows(upserts, Changes.RETRACT), new TopUpdatingRows(ofAll, identity));
    }

    private static TopRows latestRows(ChangelogInput upserts, Changes yields) {
        return new TopRows(upserts, List.of(), true, 0, 1, false, yields);
    }

    /** Columns by which rows replace each other, if there are any. */
    private static List<Integer> identity(RelNode rows, List<Integer> keys) {
        Set<ImmutableBitSet> upsertKeys = FlinkRelMetadataQuery.reuseOrCreate(
                        rows.getCluster().getMetadataQuery())
                .getUpsertKeysInKeyGroupRange(
                        rows, keys.stream().mapToInt(Integer::intValue).toArray());
        return upsertKeys == null || upsertKeys.isEmpty()
                ? List.of()
                : Collections.min(upsertKeys).toList();
    }

    private static ChangelogInput input(RelNode rel, List<Integer> keys, Duration timeToLive) {
        RelNode input = rel.getInput(0);
        return new ChangelogInput(Rels.held(input), Rels.changes(input), List.copyOf(keys), timeToLive);
    }
}
