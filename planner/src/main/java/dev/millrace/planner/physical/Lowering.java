package dev.millrace.planner.physical;

import dev.millrace.core.error.MillraceException;
import dev.millrace.expression.Expr;
import dev.millrace.operator.aggregate.Aggregation;
import dev.millrace.operator.analytic.WindowAnalytics;
import dev.millrace.operator.flow.Destination;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Receiver;
import dev.millrace.operator.flow.Relay;
import dev.millrace.operator.flow.Routing;
import dev.millrace.operator.flow.SequenceStage;
import dev.millrace.operator.flow.Stage;
import dev.millrace.operator.join.WindowJoin;
import dev.millrace.operator.over.StreamOver;
import dev.millrace.operator.sequence.SequenceOperation;
import dev.millrace.operator.sort.Ordering;
import dev.millrace.operator.sort.Partitioning;
import dev.millrace.operator.sort.WindowRows;
import dev.millrace.operator.table.TableJoin;
import dev.millrace.operator.window.BoundsColumns;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.operator.window.WindowOperation;
import dev.millrace.operator.window.WindowSpec;
import dev.millrace.planner.logical.OverStream;
import dev.millrace.planner.logical.OverWindow;
import dev.millrace.planner.logical.Plan;
import dev.millrace.planner.logical.SessionWindow;
import dev.millrace.planner.logical.TableCall;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a plan into stages. It walks from the results down to the scans, so each relation is lowered knowing the flow
 * that its rows go into.
 *
 * <p>A window is not expanded where it is declared. Its rows travel once, with their time, through filters,
 * projections and map joins to the first aggregate, join or sort, which cuts them into panes. Only rows that must be seen once for
 * each window are held and repeated.
 */
final class Lowering {
    /** A relation with no input, the window that cuts it directly if there is one, and where its rows go. */
    record Origin(Plan.Leaf leaf, @Nullable WindowGrid window, Flow flow) {}

    private static final WindowGrid MILLISECONDS = WindowGrid.onEventTime(new WindowSpec(1, 1, null), ZoneOffset.UTC);

    private final Function<WindowSpec, WindowGrid> grids;
    private final boolean systemTime;
    private final Overwriting overwriting;
    private final TableSteps tables;

    /** The joins to tables whose rows go to a keyed target or a sequence, which must get them in their order. */
    private final List<Plan> orderedJoins;

    private final List<Origin> origins = new ArrayList<>();
    private final Deque<Receiver> receivers = new ArrayDeque<>();
    private final Deque<String> descriptions = new ArrayDeque<>();
    private final Set<WindowGrid> windows = new LinkedHashSet<>();

    Lowering(
            Plan plan,
            Function<WindowSpec, WindowGrid> grids,
            boolean systemTime,
            Overwriting overwriting,
            TableSteps tables) {
        this.grids = grids;
        this.systemTime = systemTime;
        this.overwriting = overwriting;
        this.tables = tables;
        orderedJoins = Stream.concat(
                        overwriting.orderedJoins().stream(),
                        plan.flatten().filter(Plan::isSequence).flatMap(Overwriting::orderedJoins))
                .toList();
        Flow results = new Flow.Send(Destination.RESULTS, Routing.LOCAL);
        if (overwriting.needsShuffle()) {
            descriptions.push("KeepLatest (hashed by the target's key, so that no window overwrites a later one)");
            results = relay("KeepLatest", List.of(0), new Flow.KeepLatest(results));
        }
        boolean byMillisecond = overwriting.needsShuffle() && Cadence.of(plan).isEmpty();
        lowerPerWindow(plan, byMillisecond ? MILLISECONDS : null, results);
    }

    List<Origin> origins() {
        return origins;
    }

    /** Each comes after all that feed it. */
    List<Receiver> receivers() {
        return List.copyOf(receivers);
    }

    /** For EXPLAIN, a line for each stage and each join to a table, in the order in which rows meet them. */
    List<String> descriptions() {
        return List.copyOf(descriptions);
    }

    List<WindowGrid> windows() {
        return List.copyOf(windows);
    }

    /** Lowers a relation so that a row reaches {@code next} once for each window that holds it. */
    void lowerPerWindow(Plan plan, @Nullable WindowGrid above, Flow next) {
        if (Cadence.of(plan).map(Cadence::perWindow).orElse(true)) {
            lower(plan, above, next);
            return;
        }
        WindowRows rows = new WindowRows(gridOf(plan), null, overwriting.shuffleOf(plan));
        if (rows.grid().isInfinite()) {
            throw new MillraceException(
                    "an INFINITE window keeps groups, not rows, and this query needs its rows",
                    "Aggregate it with GROUP BY, or give the window a LENGTH.");
        }
        lower(plan, null, addStage(rows, next).entry(0));
    }

    /** {@code above} is the window that will cut a plain stream. */
    private void lower(Plan plan, @Nullable WindowGrid above, Flow next) {
        if (plan instanceof Plan.Leaf leaf) {
            origins.add(new Origin(leaf, above, next));
        } else if (plan instanceof Plan.Window window) {
            WindowGrid grid = grids.apply(window.window());
            windows.add(grid);
            lowerPerWindow(window.input(), grid, next);
        } else if (plan instanceof Plan.Filter filter) {
            Flow flow = Flow.Filter.of(filter.condition(), filter.types().size(), gridOf(plan), next);
            lowerInput(plan, filter.input(), above, flow);
        } else if (plan instanceof Plan.Project project) {
            Flow flow = Flow.Project.of(
                    project.expressions(), project.input().types().size(), gridOf(plan), next);
            lowerInput(plan, project.input(), above, flow);
        } else if (plan instanceof Plan.Widen widen && widen.operation() instanceof TableCall call) {
            lowerInput(plan, widen.input(), above, TableCallLowering.steps(widen, call, gridOf(plan), next));
        } else if (plan instanceof Plan.Union union) {
            lowerInputs(plan, union.inputs(), above, next);
        } else if (plan instanceof Plan.Aggregate aggregate) {
            lowerAggregate(aggregate, next);
        } else if (plan instanceof Plan.Widen widen && widen.operation() instanceof OverWindow window) {
            OverLowering over = OverLowering.of(widen);
            WindowAnalytics analytics = over.onWindows(window, gridOf(over.input()));
            lowerSorted(over.input(), analytics.partitioning(), addStage(analytics, next));
        } else if (plan instanceof Plan.Widen widen && widen.operation() instanceof OverStream stream) {
            OverLowering over = OverLowering.of(widen);
            StreamOver operation = over.onStream(stream, systemTime, grids);
            Stream.ofNullable(operation.intervals()).forEach(windows::add);
            lowerPerWindow(over.input(), null, addSequence(operation, above, next));
        } else if (plan instanceof Plan.Widen widen && widen.operation() instanceof SessionWindow.Results) {
            new SessionLowering(this, systemTime).lowerResults(widen, above, next);
        } else if (plan instanceof Plan.Match match) {
            lowerPerWindow(match.input(), null, addSequence(match.pattern(), above, next));
        } else if (plan instanceof Plan.Join join) {
            lowerJoin(join, above, next);
        } else {
            lowerSort((Plan.Sort) plan, next);
        }
    }

    private void lowerInput(Plan parent, Plan input, @Nullable WindowGrid above, Flow next) {
        lowerInputs(parent, List.of(input), above, next);
    }

    private void lowerInputs(Plan parent, List<Plan> inputs, @Nullable WindowGrid above, Flow next) {
        if (Cadence.of(parent).map(Cadence::perWindow).orElse(false)) {
            inputs.forEach(input -> lowerPerWindow(input, null, next));
        } else {
            inputs.forEach(input -> lower(input, above, next));
        }
    }

    private void lowerAggregate(Plan.Aggregate aggregate, Flow next) {
        Plan input = aggregate.input();
        WindowGrid grid = gridOf(input);
        boolean onlyChanges = grid.isInfinite() && overwriting.needsOnlyChanges(aggregate);
        Aggregation aggregation =
                new Aggregation(grid, input.types(), aggregate.keys(), aggregate.calls(), systemTime, onlyChanges);
        Stage stage = addStage(aggregation, next);
        lower(input, null, stage.entry(0));
        List<List<Expr>> rows = aggregate.standingGroups().stream()
                .map(keys -> Stream.concat(keys.stream(), aggregation.partialsOfNoRow().stream())
                        .toList())
                .toList();
        if (!rows.isEmpty()) {
            Plan.Values values =
                    new Plan.Values(rows.get(0).stream().map(Expr::type).toList(), rows);
            origins.add(new Origin(values, null, stage.send(0)));
        }
    }

    private void lowerJoin(Plan.Join join, @Nullable WindowGrid above, Flow next) {
        WindowJoin pairing = pairing(join);
        if (join.table() != null) {
            Flow step = tableStep(join, orderedJoins.contains(join), next);
            boolean partitioned = step instanceof Flow.MapJoin mapJoin && mapJoin.partitioned();
            lowerInput(
                    join,
                    join.left(),
                    above,
                    partitioned ? relay("PartitionedJoin", pairing.left().keys(), step) : step);
            return;
        }
        Stage stage = addStage(pairing, next);
        lower(join.left(), null, stage.entry(0));
        lower(join.right(), null, stage.entry(1));
    }

    /** The step that joins a table. It needs no shuffle if it {@code keepsOrder}. */
    Flow tableStep(Plan.Join join, boolean keepsOrder, Flow next) {
        WindowJoin pairing = pairing(join);
        TableJoin operation = new TableJoin(
                join.kind(),
                pairing.left().keys(),
                pairing.right().types(),
                pairing.right().keys(),
                pairing.nullSafe(),
                pairing.condition(),
                pairing.bounds());
        Flow step = tables.step(join, operation, keepsOrder, next);
        describe(TableSteps.describe(join, step));
        return step;
    }

    private WindowJoin pairing(Plan.Join join) {
        WindowJoin.Input left = new WindowJoin.Input(
                gridOf(join.left()),
                join.left().types(),
                join.keys().stream().map(Plan.JoinKey::left).toList());
        WindowJoin.Input right = new WindowJoin.Input(
                gridOf(join.right()),
                join.right().types(),
                join.keys().stream().map(Plan.JoinKey::right).toList());
        List<Boolean> nullSafe =
                join.keys().stream().map(Plan.JoinKey::nullSafe).toList();
        BoundsColumns bounds = BoundsColumns.readBy(
                Stream.ofNullable(join.condition()).toList(),
                left.types().size() + right.types().size(),
                gridOf(join));
        Expr condition = join.condition() == null ? null : bounds.resolve(join.condition());
        return new WindowJoin(join.kind(), left, right, nullSafe, condition, bounds);
    }

    /** Adds a line for EXPLAIN, before those that there are. */
    void describe(String operator) {
        descriptions.push(operator);
    }

    private void lowerSort(Plan.Sort sort, Flow next) {
        if (sort.keys().isEmpty() && Cadence.of(sort).isEmpty()) {
            lower(sort.input(), null, new Flow.Limit(sort.offset(), sort.limit(), next));
            return;
        }
        Ordering ordering = new Ordering(sort.keys(), sort.offset(), sort.limit());
        lowerSorted(
                sort.input(), ordering.partitioning(), addStage(new WindowRows(gridOf(sort.input()), ordering), next));
    }

    /** Lowers the input of a stage that sorts it, and may have a use only for the first rows. */
    private void lowerSorted(Plan input, Partitioning partitioning, Stage stage) {
        Flow entry = stage.entry(0);
        lower(input, null, partitioning.top().isAll() ? entry : new Flow.Preselect(gridOf(input), partitioning, entry));
    }

    /** The grid that puts a relation's rows, as they travel, into their windows. */
    private WindowGrid gridOf(Plan plan) {
        return Cadence.of(plan)
                .map(cadence -> {
                    WindowGrid grid = grids.apply(cadence.window());
                    return cadence.perWindow() ? grid.ofResults() : grid;
                })
                .orElse(WindowGrid.FINITE);
    }

    private Stage addStage(WindowOperation operation, Flow flow) {
        Stage stage = new Stage(receivers.size() + 1, operation, flow);
        receivers.push(stage);
        descriptions.push(operation.describe());
        return stage;
    }

    /** Returns where its input goes. {@code above} is the window that will cut its results. */
    Flow addSequence(SequenceOperation operation, @Nullable WindowGrid above, Flow next) {
        SequenceStage stage = new SequenceStage(
                receivers.size() + 1, operation, above == null ? next : new Flow.Restamp(above, next));
        receivers.push(stage);
        descriptions.push(operation.describe());
        windows.add(SequenceStage.TICKS);
        return stage.entry();
    }

    /** Puts a shuffle before a flow. */
    private Flow relay(String name, List<Integer> keys, Flow flow) {
        Relay relay = new Relay(receivers.size() + 1, name, flow);
        receivers.push(relay);
        return new Flow.Send(new Destination(relay.id(), 0), Routing.by(keys));
    }
}
