package dev.millrace.flinksql.plan;

import dev.millrace.core.batch.Changes;
import dev.millrace.expression.Expr;
import dev.millrace.operator.flow.Destination;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.JoinStage;
import dev.millrace.operator.flow.Routing;
import dev.millrace.operator.streamjoin.IntervalJoin;
import dev.millrace.operator.streamjoin.JoinInput;
import dev.millrace.operator.streamjoin.RegularJoin;
import dev.millrace.operator.streamjoin.StreamJoin;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.flink.table.planner.hint.StateTtlHint;
import org.apache.flink.table.planner.plan.nodes.exec.spec.IntervalJoinSpec;
import org.apache.flink.table.planner.plan.nodes.physical.common.CommonPhysicalJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalIntervalJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalJoin;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;
import scala.collection.JavaConverters;

/** Puts regular joins, and interval joins on event time, on our operators. */
record StreamJoins(Lowering lowering, Dimensions dimensions) {
    /** Returns whether the node is such a join. */
    boolean lower(RelNode rel, Flow next) {
        Optional<StreamJoin> found = Optional.empty();
        if (rel instanceof StreamPhysicalJoin join) {
            found = JoinTerms.of(join).flatMap(terms -> regular(join, terms));
        } else if (rel instanceof StreamPhysicalIntervalJoin join) {
            found = JoinTerms.of(join).flatMap(terms -> interval(join, terms));
        }
        found.ifPresent(join -> {
            JoinStage stage = lowering.stages.add(new JoinStage(lowering.stages.nextId(), join, next));
            lowering.stages.describeOurs(join.describe());
            for (int side = 0; side < 2; side++) {
                lowering.feed(
                        rel.getInput(side),
                        new Flow.Send(new Destination(stage.id(), side), Routing.by(join.keys(side))));
            }
        });
        return found.isPresent();
    }

    private Optional<StreamJoin> regular(StreamPhysicalJoin join, JoinTerms terms) {
        JoinInput left = input(join, terms, 0);
        JoinInput right = input(join, terms, 1);
        if (Stream.of(left, right)
                .anyMatch(input ->
                        input.changes() == Changes.UPSERT && input.uniqueKey().isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(new RegularJoin(
                terms.kind(),
                left,
                right,
                terms.nullSafe(),
                condition(join, terms),
                Rels.changes(join),
                List.of(timeToLive(join, 0), timeToLive(join, 1)),
                List.of(dimensions.waits(join, 0), dimensions.waits(join, 1))));
    }

    private Optional<StreamJoin> interval(StreamPhysicalIntervalJoin join, JoinTerms terms) {
        IntervalJoinSpec.WindowBounds bounds = Internals.field(
                        join.translateToExecNode(), "intervalJoinSpec", IntervalJoinSpec.class)
                .getWindowBounds();
        if (!bounds.isEventTime() || bounds.getLeftLowerBound() > bounds.getLeftUpperBound()) {
            return Optional.empty();
        }
        return Optional.of(new IntervalJoin(
                terms.kind(),
                input(join, terms, 0),
                input(join, terms, 1),
                terms.nullSafe(),
                condition(join, terms),
                List.of(bounds.getLeftTimeIdx(), bounds.getRightTimeIdx()),
                bounds.getLeftLowerBound(),
                bounds.getLeftUpperBound()));
    }

    private static JoinInput input(CommonPhysicalJoin join, JoinTerms terms, int side) {
        RelNode input = join.getInput(side);
        Changes changes = Rels.changes(input);
        int[] keys = terms.keys(side).stream().mapToInt(Integer::intValue).toArray();
        List<List<Integer>> claimed = JavaConverters.seqAsJavaList(join.getUpsertKeys(input, keys)).stream()
                .filter(key -> key.length > 0)
                .map(Rels::list)
                .toList();
        return new JoinInput(Rels.held(input), terms.keys(side), changes, uniqueKey(input, changes, claimed));
    }

    /**
     * Flink's planner claims keys that its operators do not always honour. A top-N moves a row to its new place before it
     * withdraws it from the old, and two padded rows of a full join can both have NULL for a key. Retractions come with
     * all their values, so they are matched on every claimed column, or on the whole row.
     */
    private static List<Integer> uniqueKey(RelNode input, Changes changes, List<List<Integer>> claimed) {
        if (changes == Changes.UPSERT) {
            return claimed.stream()
                    .min(Comparator.<List<Integer>>comparingInt(List::size).thenComparing(Object::toString))
                    .orElse(List.of());
        }
        boolean padsBothSides = Rels.topDown(List.of(input)).stream()
                .anyMatch(node -> node instanceof StreamPhysicalJoin below && below.getJoinType() == JoinRelType.FULL);
        return changes == Changes.APPEND || padsBothSides
                ? List.of()
                : claimed.stream().flatMap(List::stream).distinct().sorted().toList();
    }

    private @Nullable Expr condition(CommonPhysicalJoin join, JoinTerms terms) {
        List<LogicalType> pair = join.getInputs().stream()
                .flatMap(input -> Rels.types(input).stream())
                .toList();
        return terms.condition() == null ? null : lowering.expressions.condition(pair, terms.condition());
    }

    private Duration timeToLive(StreamPhysicalJoin join, int side) {
        return lowering.timeToLive(
                StateTtlHint.getStateTtlFromHintOnBiRel(join.getHints()).get(side));
    }
}
