package dev.millrace.expression;

import dev.millrace.core.time.JobClock;
import java.io.Serializable;
import java.time.ZoneId;

/**
 * What an expression's value may depend on besides its row: the time zone and the time of day.
 *
 * @param failures hears of the rows on which a {@link BatchFunction} fails
 */
public record EvaluationContext(ZoneId zone, JobClock clock, RowFailures failures) implements Serializable {
    public EvaluationContext(ZoneId zone, JobClock clock) {
        this(zone, clock, RowFailures.FATAL);
    }

    public EvaluationContext reportingTo(RowFailures listener) {
        return new EvaluationContext(zone, clock, listener);
    }
}
