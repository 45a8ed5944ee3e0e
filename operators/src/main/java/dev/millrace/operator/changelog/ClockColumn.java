package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.connect.Findings;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.EvaluationContext;
import java.util.Arrays;
import java.util.List;

/** Appends the job's clock, in epoch milliseconds. Stages that share this one reading agree on what has expired. */
public record ClockColumn() implements BatchFunction {
    @Override
    public Running open(EvaluationContext context) {
        return new Running() {
            @Override
            public Batch apply(Batch rows, Findings findings) {
                long[] times = new long[rows.size()];
                Arrays.fill(times, context.clock().epochMillis());
                return rows.beside(List.of(new LongVector(times, null, times.length)));
            }

            @Override
            public String show(Batch rows, int row) {
                return rows.row(row).toString();
            }
        };
    }
}
