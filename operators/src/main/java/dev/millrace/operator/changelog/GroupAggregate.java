package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.sequence.Sequencer;
import java.util.List;
import java.util.function.Consumer;

/**
 * GROUP BY with no window. Each row that changes its group's values yields the change, as in Flink. A result is the
 * keys, the calls and a kind.
 */
public record GroupAggregate(ChangelogInput input, List<RunningCall> calls, Changes yields)
        implements ChangelogOperation {
    @Override
    public Sequencer<?> open(Consumer<Batch> results, EvaluationContext context) {
        return new GroupAggregator(this, results);
    }

    @Override
    public String describe() {
        return "RunningAggregate (" + input.describe() + ")";
    }
}
