package dev.millrace.flinksql.plan;

import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Times;
import dev.millrace.expression.Expr;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.SequenceStage;
import dev.millrace.operator.session.SessionAggregate;
import dev.millrace.operator.session.SessionClock;
import dev.millrace.operator.session.SessionColumns;
import dev.millrace.operator.session.SessionRule;
import dev.millrace.operator.session.Sessions;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.rowdata.FlinkTypes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.planner.plan.logical.SessionGroupWindow;
import org.apache.flink.table.planner.plan.logical.SessionWindowSpec;
import org.apache.flink.table.planner.plan.logical.TimeAttributeWindowingStrategy;
import org.apache.flink.table.planner.plan.logical.WindowingStrategy;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupWindowAggregate;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowAggregate;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowAggregateBase;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowTableFunction;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Puts Flink's SESSION on our operator: the table function, an aggregate on it, and the older GROUP BY SESSION. */
final class SessionWindows {
    /** Flink measures gaps on the wall clock, and we in elapsed time. They agree unless the clock is ever changed. */
    private static final Instant STEADY_SINCE = Instant.parse("2000-01-01T00:00:00Z");

    /** {@code timeColumn} is negative for processing time. */
    private record Spec(Duration gap, List<Integer> keys, int timeColumn, LogicalType timeType) {
        Spec {
            timeColumn = LogicalTypeChecks.isProctimeAttribute(timeType) ? -1 : timeColumn;
        }
    }

    private final Lowering lowering;
    private final Windows windows;

    SessionWindows(Lowering lowering, Windows windows) {
        this.lowering = lowering;
        this.windows = windows;
    }

    static boolean isSession(RelNode rel) {
        return spec(rel).isPresent();
    }

    /** Returns whether the node is a session window that our operator can run. */
    boolean lower(RelNode rel, Flow next) {
        Spec spec = spec(rel).orElse(null);
        if (spec == null || Rels.changes(rel).hasKinds()) {
            return false;
        }
        RelNode input = rel.getInput(0);
        if (!windows.hasTimeOfSource(input, spec.timeColumn)
                || windows.zoneOf(spec.timeType).getRules().nextTransition(STEADY_SINCE) != null) {
            return false;
        }
        SessionClock clock = new SessionClock(
                spec.timeColumn < 0 ? SessionClock.Kind.SYSTEM : SessionClock.Kind.EARLY_EVENT,
                !spec.timeType.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE));
        if (rel instanceof StreamPhysicalWindowAggregateBase aggregate) {
            Optional<WindowAggregates.Translated> translated = new WindowAggregates(lowering, aggregate).translate();
            translated.ifPresent(parts -> lowerAggregate(input, spec, clock, parts, next));
            return translated.isPresent();
        }
        List<Expr> results = new ArrayList<>(Expressions.columns(Rels.held(input)));
        results.addAll(bounds(results.size()));
        List<RexNode> columns = List.copyOf(lowering.expressions.rex().identityProjects(input.getRowType()));
        add(input, columns, spec, clock, null, Expressions.project(results, next));
        return true;
    }

    private void lowerAggregate(
            RelNode input, Spec spec, SessionClock clock, WindowAggregates.Translated translated, Flow next) {
        SessionAggregate aggregate = new SessionAggregate(translated.types(), translated.keys(), translated.calls());
        Flow results = translated.results(bounds(translated.width()), WindowGrid.FINITE, next);
        Spec overArguments = new Spec(spec.gap, translated.keys(), spec.timeColumn, spec.timeType);
        if (aggregate.canRun()) {
            add(input, translated.arguments(), overArguments, clock, aggregate, results);
        } else {
            lowering.stages.describeOurs(SessionAggregate.ON_ENDED_SESSIONS);
            add(input, translated.arguments(), overArguments, clock, null, aggregate.onEndedSessions(results));
        }
    }

    /** The sessions hold {@code values}, which the spec's keys are positions of. Its time is a column of the input. */
    private void add(
            RelNode input,
            List<RexNode> values,
            Spec spec,
            SessionClock clock,
            @Nullable SessionAggregate aggregate,
            Flow next) {
        List<DataType> held =
                values.stream().map(Rels::type).map(FlinkTypes::heldAs).toList();
        List<Expr> timed = new ArrayList<>(Expressions.columns(held));
        boolean proctime = clock.kind() == SessionClock.Kind.SYSTEM;
        timed.add(
                proctime
                        ? new Expr.WindowBound(Expr.WindowBound.Kind.EPOCH_MILLIS, 1)
                        : arithmetic("-", Scans.millis(new Expr.Input(held.size(), DataType.BIGINT)), 1));
        List<Expr> intake = new ArrayList<>(Expressions.columns(held));
        intake.add(new Expr.Input(timed.size(), DataType.BIGINT));
        Sessions sessions = new Sessions(
                timed.stream().map(Expr::type).toList(),
                spec.keys,
                SessionRule.ofGap(spec.gap.toMillis()),
                clock,
                Expressions.project(intake, Sessions.HELD),
                held,
                aggregate);
        SequenceStage stage = lowering.stages.add(new SequenceStage(lowering.stages.nextId(), sessions, next));
        lowering.stages.describeOurs(sessions.describe());
        List<RexNode> read = new ArrayList<>(values);
        if (!proctime) {
            read.add(lowering.expressions.rex().makeInputRef(input, spec.timeColumn));
        }
        // On a grid of milliseconds, the last instant of a row's window is the time of its stamp.
        Flow entry = Flow.Project.of(timed, read.size(), WindowGrid.FINITE, stage.entry());
        lowering.scans.takeInOrder(input, proctime);
        lowering.feed(input, lowering.expressions.steps(Rels.types(input), false, new Calculation(null, read), entry));
    }

    /** {@code window_start}, {@code window_end} and {@code window_time}, in that order. */
    private static List<Expr> bounds(int width) {
        SessionColumns columns = new SessionColumns(width);
        return List.of(columns.start(), columns.end(), arithmetic("*", columns.time(), Times.MICROS_PER_MILLI));
    }

    private static Expr arithmetic(String operator, Expr value, long constant) {
        return new Expr.Call(operator, List.of(value, new Expr.Literal(constant, DataType.BIGINT)), DataType.BIGINT);
    }

    private static Optional<Spec> spec(RelNode rel) {
        if (rel instanceof StreamPhysicalWindowTableFunction function) {
            return spec(function.windowing());
        } else if (rel instanceof StreamPhysicalWindowAggregate aggregate) {
            return spec(aggregate.windowing());
        } else if (rel instanceof StreamPhysicalGroupWindowAggregate aggregate
                && aggregate.window() instanceof SessionGroupWindow session) {
            return session.gap()
                    .getValueAs(Duration.class)
                    .filter(gap -> gap.toMillis() > 0)
                    .map(gap -> new Spec(
                            gap,
                            Rels.list(aggregate.grouping()),
                            session.timeField().getFieldIndex(),
                            session.timeField().getOutputDataType().getLogicalType()));
        }
        return Optional.empty();
    }

    private static Optional<Spec> spec(WindowingStrategy windowing) {
        return windowing instanceof TimeAttributeWindowingStrategy onTime
                        && onTime.getWindow() instanceof SessionWindowSpec session
                ? Optional.of(new Spec(
                        session.getGap(),
                        Rels.list(session.getPartitionKeyIndices()),
                        onTime.getTimeAttributeIndex(),
                        onTime.getTimeAttributeType()))
                : Optional.empty();
    }
}
