package dev.millrace.operator.sequence;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.EvaluationContext;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/** An operation on each key's rows in time order, as the planner describes it. */
public interface SequenceOperation extends Serializable {
    /** The last is each row's time, a BIGINT of epoch milliseconds. */
    List<DataType> inputTypes();

    /** With none, all rows have one key. NULL is a value like any other. */
    List<Integer> keys();

    /** The first of the keys, or all of them. Rows that agree in these meet in one subtask, in their order. */
    default List<Integer> shuffleKeys() {
        return keys();
    }

    /**
     * Whether its rows' times are readings of the job's clock, which also passes its deadlines. It then takes rows as they
     * arrive and has no use for the watermark, and its results are passed on as they are, with or without a time.
     */
    default boolean runsOnClock() {
        return false;
    }

    /**
     * Makes the logic for one subtask.
     *
     * @param results takes batches whose last column is each result's time. One before the last watermark is moved up to it
     */
    Sequencer<?> open(Consumer<Batch> results, EvaluationContext context);

    /** Whether some states have no deadline, and so pile up as long as new keys come. */
    boolean growsWithoutEnd();

    /** For EXPLAIN. Its first word is part of the operator's identity in checkpoints. */
    String describe();

    /** The last column of an input or a result. */
    static long[] times(Batch rows) {
        return ((LongVector) rows.column(rows.columns().size() - 1)).values();
    }
}
