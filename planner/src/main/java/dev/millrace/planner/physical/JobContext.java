package dev.millrace.planner.physical;

import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.key.KeyGroups;
import java.time.Duration;

/**
 * What a job's graph needs besides its plan.
 *
 * @param job its id, which is safe in a file name
 * @param firstStartMillis the origin of its windows on system time
 * @param bounded whether its streams have end positions
 * @param futureTolerance how far ahead of the clock an event time may be and still move the watermark
 * @param problems {@code system.stream_errors}
 */
public record JobContext(
        String job,
        EvaluationContext evaluation,
        long firstStartMillis,
        boolean bounded,
        int parallelism,
        Duration futureTolerance,
        Target problems) {
    public JobContext {
        if (parallelism < 1 || parallelism > KeyGroups.COUNT) {
            throw new MillraceException(
                    "the parallelism is " + parallelism, "Set it to a number from 1 to " + KeyGroups.COUNT + ".");
        }
    }
}
