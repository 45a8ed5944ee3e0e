package dev.millrace.expression;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import java.io.Serializable;

/** Code from outside this module that maps batches, such as the code that Flink generates for its dialect. */
public interface BatchFunction extends Serializable {
    Running open(EvaluationContext context);

    /** Used by one thread. */
    interface Running {
        /** Gives a row for each row. Those that must not go on are skipped or set aside in {@code findings}. */
        Batch apply(Batch rows, Findings findings);

        /** One of the rows that it is given, for the record of a problem. */
        String show(Batch rows, int row);
    }
}
