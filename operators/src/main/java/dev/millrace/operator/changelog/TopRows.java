package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.sequence.Sequencer;
import dev.millrace.operator.sort.SortKey;
import java.util.List;
import java.util.function.Consumer;

/**
 * The first rows of each key in some order: top-N, deduplication, and the latest row of an upsert table. Only that last
 * has an input that withdraws, and a withdrawal takes the key's one row away, whatever its values.
 *
 * @param order of the boxed types, only on decimals. With none, all rows tie
 * @param newestWins whether a row comes before those that it ties with, or after them
 * @param skipped how many of the first places are not yielded
 * @param limit the last place, at most {@link #MAX_LIMIT}
 * @param numbered whether a result has its place, from 1, after its columns
 */
public record TopRows(
        ChangelogInput input,
        List<SortKey> order,
        boolean newestWins,
        int skipped,
        int limit,
        boolean numbered,
        Changes yields)
        implements ChangelogOperation {
    /** A key's rows are one array, which a checkpoint writes whole. */
    public static final int MAX_LIMIT = 1000;

    /** Whether a row can lose its place. If not, only the number of rows is kept. */
    public boolean displaces() {
        return newestWins || !order.isEmpty();
    }

    @Override
    public Sequencer<?> open(Consumer<Batch> results, EvaluationContext context) {
        return new TopRowKeeper(this, results);
    }

    @Override
    public String describe() {
        return "TopRows (" + (order.isEmpty() && newestWins ? "the latest" : "the first " + limit) + " of each key, "
                + input.describe() + ")";
    }
}
