package dev.millrace.planner.bind;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.expression.typing.Literals;
import dev.millrace.operator.window.WindowSpec;
import dev.millrace.planner.logical.DurationText;
import dev.millrace.planner.logical.Plan;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.WindowClause;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Binds one STREAMWINDOW clause, and tells the streams below it where their rows get their time. */
final class WindowBinder {
    private final Environment environment;
    private final WindowClause clause;

    WindowBinder(Environment environment, WindowClause clause) {
        this.environment = environment;
        this.clause = clause;
    }

    Rows bind(Rows read, Scope scope) {
        Rows input = SessionBinder.results(read);
        Flow flow = input.flow();
        flow.requireStream("STREAMWINDOW", clause.span());
        flow.requireBounded("put into another window");
        Plan plan = input.plan();
        Expression separatedBy = clause.separatedBy();
        if (flow instanceof Flow.Plain) {
            String format = clause.format() == null ? null : clause.format().value();
            plan = separatedBy == null
                    ? new StreamClock(environment, format, clause.span()).put(plan, null)
                    : new StreamClock(environment, format, separatedBy.span())
                            .put(
                                    plan,
                                    ExpressionBinder.simple(environment.functions(), scope, scope, "SEPARATED BY")
                                            .bind(separatedBy));
        } else if (separatedBy != null) {
            throw new MillraceException(
                    separatedBy.span(),
                    "a window on the results of another window cannot have SEPARATED BY",
                    "Each result already has the time of its own window. Put SEPARATED BY on the first window.");
        }
        WindowSpec window =
                new WindowSpec(clause.lengthMillis().orElse(WindowSpec.INFINITE), clause.slideMillis(), startTime());
        environment.batchMillis().ifPresent(batch -> requireWholeBatches(window, batch));
        return new Rows(plan, flow).windowed(window);
    }

    private void requireWholeBatches(WindowSpec window, long batchMillis) {
        if (window.slideMillis() % batchMillis != 0
                || (!window.isInfinite() && window.lengthMillis() % batchMillis != 0)) {
            throw new MillraceException(
                    clause.span(),
                    "in micro-batch mode, LENGTH and SLIDE must be multiples of the batch duration, "
                            + DurationText.of(batchMillis),
                    "Change the window or stream.batch.duration.ms, or SET ngmr.engine.mode=morphling.");
        }
    }

    private @Nullable LocalDateTime startTime() {
        Expression.StringLiteral text = clause.startTime();
        if (text == null) {
            return null;
        }
        long micros = (Long) requireNonNull(
                Scalars.at(text.span(), () -> Literals.timestamp(text.value())).value());
        return LocalDate.EPOCH.atStartOfDay().plus(micros, ChronoUnit.MICROS);
    }
}
