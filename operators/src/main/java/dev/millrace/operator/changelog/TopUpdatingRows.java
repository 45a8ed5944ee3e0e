package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.sequence.Sequencer;
import java.util.List;
import java.util.function.Consumer;

/**
 * Top-N of rows that update. It yields what each batch changes in the end, and rows that tie are in a fixed order of their
 * other values. An input that retracts is kept whole. In one that upserts, a row must only ever move up, and so only the
 * first are kept.
 *
 * @param identity columns that no two of a key's rows agree in. Only an input that retracts may lack them
 */
public record TopUpdatingRows(TopRows top, List<Integer> identity) implements ChangelogOperation {
    @Override
    public ChangelogInput input() {
        return top.input();
    }

    boolean keepsAll() {
        return input().changes() == Changes.RETRACT;
    }

    @Override
    public Sequencer<?> open(Consumer<Batch> results, EvaluationContext context) {
        return new UpdatingRowKeeper(this, results);
    }

    @Override
    public String describe() {
        return "TopUpdatingRows (the first " + top.limit() + " of each key, "
                + (keepsAll() ? "from all its rows, " : "") + input().describe() + ")";
    }
}
