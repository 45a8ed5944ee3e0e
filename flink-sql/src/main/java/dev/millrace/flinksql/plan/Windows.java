package dev.millrace.flinksql.plan;

import dev.millrace.expression.Expr;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.window.Scale;
import dev.millrace.operator.window.WindowGrid;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.planner.plan.logical.CumulativeWindowSpec;
import org.apache.flink.table.planner.plan.logical.HoppingWindowSpec;
import org.apache.flink.table.planner.plan.logical.LogicalWindow;
import org.apache.flink.table.planner.plan.logical.SlidingGroupWindow;
import org.apache.flink.table.planner.plan.logical.TimeAttributeWindowingStrategy;
import org.apache.flink.table.planner.plan.logical.TumblingGroupWindow;
import org.apache.flink.table.planner.plan.logical.TumblingWindowSpec;
import org.apache.flink.table.planner.plan.logical.WindowSpec;
import org.apache.flink.table.planner.plan.logical.WindowingStrategy;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupWindowAggregate;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalLookupJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalUnion;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowAggregate;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowAggregateBase;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowRank;
import org.apache.flink.table.planner.utils.TableConfigUtils;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/**
 * Finds the windows that our operators can cut. The source stamps rows with their windows, and so does each of those
 * operators, so they are the ones that only stateless steps separate from either.
 */
final class Windows {
    /** A node that one of our window operators can run. */
    interface Operation {
        /** Those whose bounds all its results have. Nothing if some are padded with NULLs. */
        Optional<WindowGrid> windowsOfResults();

        void lower(Flow next);
    }

    private final Lowering lowering;
    private final IdentityHashMap<RelNode, Optional<Operation>> operations = new IdentityHashMap<>();

    Windows(Lowering lowering) {
        this.lowering = lowering;
    }

    /** Returns whether the node is an aggregate, a join or a top-N on such windows. */
    boolean lower(RelNode rel, Flow next) {
        Optional<Operation> operation = operation(rel);
        operation.ifPresent(found -> found.lower(next));
        return operation.isPresent();
    }

    /** Nothing if our operators cannot cut the input so. */
    Optional<Cut> cut(WindowingStrategy windowing, RelNode input) {
        Optional<WindowGrid> windows = grid(windowing.getWindow(), zoneOf(windowing.getTimeAttributeType()));
        if (!(windowing instanceof TimeAttributeWindowingStrategy onTime)) {
            return windows.filter(found -> isRecent() && areResultsOf(found, input))
                    .map(found -> new Cut(found, Cut.By.SAME_WINDOWS));
        }
        int timeColumn = windowing.isProctime() ? -1 : onTime.getTimeAttributeIndex();
        if (hasTimeOfSource(input, timeColumn)) {
            return windows.map(found -> new Cut(found, Cut.By.SOURCE));
        }
        return isRecent() && timeColumn >= 0 && comesFrom(input, timeColumn, this::isStampedByWindowTime)
                ? windows.map(found -> new Cut(found, Cut.By.OTHER_WINDOWS))
                : Optional.empty();
    }

    /** Whether a node only appends rows, whose time is the source's. {@code timeColumn} is negative for processing time. */
    boolean hasTimeOfSource(RelNode rel, int timeColumn) {
        return !Rels.changes(rel).hasKinds()
                && !(timeColumn < 0 && lowering.onEventTime)
                && comesFrom(
                        rel,
                        timeColumn,
                        (origin, column) -> Scans.leaf(origin)
                                .filter(leaf -> column < 0 || leaf.timeColumn() == column)
                                .isPresent());
    }

    /** The zone on whose wall clock Flink cuts windows by a time attribute. */
    ZoneId zoneOf(LogicalType attribute) {
        return attribute.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
                ? TableConfigUtils.getLocalTimeZone(
                        lowering.expressions.planner().getTableConfig())
                : ZoneOffset.UTC;
    }

    /** {@code window_start}, {@code window_end} and {@code window_time}, in that order. */
    static List<Expr> bounds(WindowGrid grid) {
        return List.of(grid.windowStart(), grid.windowEnd(), grid.windowTime());
    }

    /** Whether the repertoire has top-N, GROUP BY TUMBLE and HOP, and windows on the results of windows. */
    private boolean isRecent() {
        return lowering.repertoire.includes(Repertoire.CHANGELOGS);
    }

    private Optional<Operation> operation(RelNode rel) {
        Optional<Operation> found = operations.get(rel);
        if (found == null) {
            found = find(rel);
            operations.put(rel, found);
        }
        return found;
    }

    private Optional<Operation> find(RelNode rel) {
        if (rel instanceof StreamPhysicalWindowAggregate aggregate) {
            return cut(aggregate.windowing(), aggregate.getInput())
                    .flatMap(new WindowAggregates(lowering, aggregate)::on);
        } else if (rel instanceof StreamPhysicalWindowJoin join) {
            return WindowJoins.of(lowering, this, join);
        } else if (rel instanceof StreamPhysicalWindowRank rank && isRecent()) {
            return WindowRanks.of(lowering, this, rank);
        } else if (rel instanceof StreamPhysicalGroupWindowAggregate older
                && isRecent()
                && !Rels.changes(rel).hasKinds()) {
            return windowing(older.window())
                    .flatMap(windowing -> cut(windowing, older.getInput()))
                    .flatMap(new WindowAggregates(lowering, older)::on);
        }
        return Optional.empty();
    }

    private boolean areResultsOf(WindowGrid windows, RelNode rel) {
        return comesFrom(
                rel,
                -1,
                (origin, unused) ->
                        operation(origin).flatMap(Operation::windowsOfResults).equals(Optional.of(windows)));
    }

    /** An aggregate has no other time attribute. Where the wall clock is changed, its stamps may not be that instant. */
    private boolean isStampedByWindowTime(RelNode rel, int timeColumn) {
        return rel instanceof StreamPhysicalWindowAggregateBase
                && operation(rel)
                        .flatMap(Operation::windowsOfResults)
                        .filter(windows -> windows.scale() == Scale.ELAPSED)
                        .isPresent();
    }

    /** The older GROUP BY TUMBLE or HOP as a window function. */
    private static Optional<WindowingStrategy> windowing(LogicalWindow window) {
        Optional<WindowSpec> spec = Optional.empty();
        if (window instanceof TumblingGroupWindow tumble) {
            spec = span(tumble.size()).map(size -> new TumblingWindowSpec(size, null));
        } else if (window instanceof SlidingGroupWindow hop) {
            spec = span(hop.size())
                    .flatMap(size -> span(hop.slide()).map(slide -> new HoppingWindowSpec(size, slide, null)));
        }
        FieldReferenceExpression time = window.timeAttribute();
        return spec.map(found -> new TimeAttributeWindowingStrategy(
                found, time.getOutputDataType().getLogicalType(), time.getFieldIndex()));
    }

    private static Optional<Duration> span(ValueLiteralExpression interval) {
        return interval.getValueAs(Duration.class).filter(span -> span.toMillis() > 0);
    }

    private static Optional<WindowGrid> grid(WindowSpec window, ZoneId zone) {
        if (window instanceof TumblingWindowSpec tumble) {
            return grid(tumble.getSize(), tumble.getSize(), tumble.getOffset(), false, zone);
        } else if (window instanceof HoppingWindowSpec hop) {
            return grid(hop.getSize(), hop.getSlide(), hop.getOffset(), false, zone);
        } else if (window instanceof CumulativeWindowSpec cumulate) {
            return grid(cumulate.getMaxSize(), cumulate.getStep(), cumulate.getOffset(), true, zone);
        }
        return Optional.empty();
    }

    private static Optional<WindowGrid> grid(
            Duration size, Duration step, @Nullable Duration offset, boolean cumulative, ZoneId zone) {
        return Optional.of(WindowGrid.ofFlink(
                size.toMillis(), step.toMillis(), offset == null ? 0 : offset.toMillis(), cumulative, zone));
    }

    /** Whether stateless steps bring all a node's rows, and its time unless that is negative, from such origins. */
    private static boolean comesFrom(RelNode rel, int timeColumn, BiPredicate<RelNode, Integer> isOrigin) {
        Optional<Calculation> calculation = Lowering.calculation(rel);
        if (calculation.isPresent()) {
            int below = timeColumn < 0
                    ? -1
                    : Expressions.columnOf(calculation.get().outputs().get(timeColumn))
                            .orElse(-1);
            return (timeColumn < 0 || below >= 0) && comesFrom(rel.getInput(0), below, isOrigin);
        } else if (Rels.passesRowsOn(rel)
                || rel instanceof StreamPhysicalUnion
                || rel instanceof StreamPhysicalLookupJoin) {
            return rel.getInputs().stream()
                    .allMatch(input -> timeColumn < Rels.width(input) && comesFrom(input, timeColumn, isOrigin));
        }
        return isOrigin.test(rel, timeColumn);
    }
}
