package dev.millrace.operator.task;

import dev.millrace.operator.state.StateSize;
import java.util.Map;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.RuntimeContext;

/**
 * Publishes one subtask's {@link StateSize} through Flink's accumulators, which Flink sums over the subtasks and
 * operators of a job. Reporting costs a few additions, so it can follow every batch.
 */
public final class StateGauge {
    private static final String MEMORY_BYTES = "millrace.state.memory-bytes";
    private static final String SPILLED_BYTES = "millrace.state.spilled-bytes";
    private static final String ROWS = "millrace.state.rows";
    private static final String UNBOUNDED = "millrace.state.unbounded";

    private final LongCounter memoryBytes;
    private final LongCounter spilledBytes;
    private final LongCounter rows;
    private final LongCounter unbounded;
    private StateSize reported = StateSize.NONE;

    public StateGauge(RuntimeContext task) {
        memoryBytes = task.getLongCounter(MEMORY_BYTES);
        spilledBytes = task.getLongCounter(SPILLED_BYTES);
        rows = task.getLongCounter(ROWS);
        unbounded = task.getLongCounter(UNBOUNDED);
    }

    /** The state of a whole job, from its accumulators. */
    public static StateSize read(Map<String, Object> accumulators) {
        return new StateSize(
                count(accumulators, MEMORY_BYTES),
                count(accumulators, SPILLED_BYTES),
                count(accumulators, ROWS),
                count(accumulators, UNBOUNDED) > 0);
    }

    /** Adds only the difference, since operators that are chained into one task share its counters. */
    public void report(StateSize size) {
        memoryBytes.add(size.memoryBytes() - reported.memoryBytes());
        spilledBytes.add(size.spilledBytes() - reported.spilledBytes());
        rows.add(size.rows() - reported.rows());
        unbounded.add((long) Boolean.compare(size.unbounded(), reported.unbounded()));
        reported = size;
    }

    private static long count(Map<String, Object> accumulators, String name) {
        return accumulators.get(name) instanceof Long count ? count : 0;
    }
}
