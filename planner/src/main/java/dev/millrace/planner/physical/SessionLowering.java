package dev.millrace.planner.physical;

import dev.millrace.expression.Expr;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Stage;
import dev.millrace.operator.session.SessionAggregate;
import dev.millrace.operator.session.SessionClock;
import dev.millrace.operator.session.SessionColumns;
import dev.millrace.operator.sort.SortKey;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.planner.logical.Columns;
import dev.millrace.planner.logical.Plan;
import dev.millrace.planner.logical.SessionWindow;
import dev.millrace.planner.logical.TableCall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a session window and the query that runs on each session. The whole of that query follows the sessions in their
 * own subtask, and its rows carry {@link SessionColumns} after their own.
 */
final class SessionLowering {
    private final Lowering lowering;
    private final SessionClock clock;

    SessionLowering(Lowering lowering, boolean systemTime) {
        this.lowering = lowering;
        clock = new SessionClock(systemTime ? SessionClock.Kind.SYSTEM : SessionClock.Kind.EVENT, false);
    }

    /** Lowers {@link SessionWindow.Results}. {@code above} is the window that will cut them. */
    void lowerResults(Plan.Widen results, @Nullable WindowGrid above, Flow next) {
        Plan query = results.input();
        List<Expr> values = new ArrayList<>(Columns.of(query));
        values.add(columnsOf(query).time());
        lower(query, project(values, above == null ? next : new Flow.Restamp(above, next)));
    }

    private void lower(Plan plan, Flow next) {
        Optional<SessionIntake> intake = SessionIntake.of(plan);
        if (intake.isPresent()) {
            addSessions(intake.get(), null, next);
        } else if (plan instanceof Plan.Filter filter) {
            Expr condition = resolved(filter.condition(), filter.input());
            lower(filter.input(), Flow.Filter.of(condition, 0, WindowGrid.FINITE, next));
        } else if (plan instanceof Plan.Project project) {
            lowerProject(project, next);
        } else if (plan instanceof Plan.Aggregate aggregate) {
            lowerAggregate(aggregate, next);
        } else if (plan instanceof Plan.Join join) {
            lowerJoin(join, next);
        } else if (plan instanceof Plan.Sort sort) {
            lowerSort(sort, next);
        } else {
            lowerWiden((Plan.Widen) plan, next);
        }
    }

    /** Where it is the first step after the sessions end, they hold only the columns that it reads. */
    private void lowerProject(Plan.Project project, Flow next) {
        List<Expr> columns = Columns.of(project.input());
        List<Integer> read = List.copyOf(
                Columns.readBy(SessionIntake.of(project.input()).isPresent() ? project.expressions() : columns));
        Plan input =
                Columns.project(project.input(), read.stream().map(columns::get).toList());
        Stream<Expr> values =
                project.expressions().stream().map(value -> resolved(Columns.renumber(value, read::indexOf), input));
        lower(
                input,
                project(Stream.concat(values, columnsOf(input).all().stream()).toList(), next));
    }

    private void lowerAggregate(Plan.Aggregate plan, Flow next) {
        SessionAggregate aggregate = new SessionAggregate(plan.input().types(), plan.keys(), plan.calls());
        Optional<SessionIntake> running = SessionIntake.of(plan.input())
                .filter(intake -> aggregate.canRun() && plan.keys().stream().allMatch(intake::followsFromKeys));
        if (running.isPresent()) {
            addSessions(running.get(), aggregate, next);
        } else {
            lowering.describe(SessionAggregate.ON_ENDED_SESSIONS);
            lower(plan.input(), aggregate.onEndedSessions(next));
        }
    }

    private void lowerJoin(Plan.Join join, Flow next) {
        Plan left = join.left();
        int width = left.types().size();
        Expr condition = join.condition() == null
                ? null
                : resolved(
                        Columns.renumber(
                                join.condition(),
                                column -> column < width ? column : column + SessionColumns.TYPES.size()),
                        left);
        Plan.Join widened = join.with(standIn(left), join.right(), join.keys(), condition);
        lower(left, lowering.tableStep(widened, true, ownColumnsFirst(widened, width, next)));
    }

    private void lowerSort(Plan.Sort sort, Flow next) {
        // Without a key, a LIMIT on a table ends the whole scan.
        List<SortKey> keys = sort.keys().isEmpty()
                ? List.of(new SortKey(columnsOf(sort).number().index(), false, true))
                : sort.keys();
        lowering.describe("SessionSort (as each session ends)");
        Plan sorted = new Plan.Sort(standIn(sort.input()), keys, sort.offset(), sort.limit());
        lower(sort.input(), onEachSession(sorted, sort.input(), next));
    }

    private void lowerWiden(Plan.Widen widen, Flow next) {
        Plan input = widen.input();
        List<Expr> operands =
                widen.operands().stream().map(value -> resolved(value, input)).toList();
        Plan.Widen widened = new Plan.Widen(standIn(input), operands, widen.operation());
        Flow arranged = ownColumnsFirst(widened, input.types().size(), next);
        if (widen.operation() instanceof TableCall call) {
            lower(
                    input,
                    call.function().holdsRows()
                            ? onEachSession(widened, input, arranged)
                            : TableCallLowering.steps(widened, call, WindowGrid.FINITE, arranged));
        } else {
            lowering.describe("SessionAnalytics (as each session ends)");
            lower(input, onEachSession(widened, input, arranged));
        }
    }

    private void addSessions(SessionIntake intake, @Nullable SessionAggregate aggregate, Flow next) {
        lowering.lowerPerWindow(
                intake.input(), null, lowering.addSequence(intake.operation(clock, aggregate), null, next));
    }

    /** Runs an operation on the stand-in for {@code input} as it would run on a table. */
    private static Flow onEachSession(Plan operation, Plan input, Flow next) {
        Lowering finite = FiniteQuery.lower(operation);
        return new Flow.PerSession(
                finite.origins().get(0).flow(),
                finite.receivers().stream().map(Stage.class::cast).toList(),
                columnsOf(input).number().index(),
                1,
                next);
    }

    /** A relation with the columns that a plan's rows have as they travel. */
    private static Plan standIn(Plan plan) {
        return new Plan.Values(SessionColumns.after(plan.types()), List.of());
    }

    /** Moves the session's columns, which stand after the first {@code width} of a plan's, to the end. */
    private static Flow ownColumnsFirst(Plan plan, int width, Flow next) {
        List<Expr> values = new ArrayList<>(Columns.of(plan));
        Collections.rotate(values.subList(width, values.size()), -SessionColumns.TYPES.size());
        // As one projection, it lets the step before see which columns are read.
        return next instanceof Flow.Project above
                ? project(
                        above.expressions().stream()
                                .map(value -> Columns.substitute(value, values))
                                .toList(),
                        above.next())
                : project(values, next);
    }

    private static Expr resolved(Expr value, Plan input) {
        SessionColumns columns = columnsOf(input);
        return value.replaceLeaves(leaf -> leaf.equals(SessionWindow.START)
                ? columns.start()
                : leaf.equals(SessionWindow.END) ? columns.end() : leaf);
    }

    private static SessionColumns columnsOf(Plan plan) {
        return new SessionColumns(plan.types().size());
    }

    private static Flow project(List<Expr> values, Flow next) {
        return Flow.Project.of(values, 0, WindowGrid.FINITE, next);
    }
}
