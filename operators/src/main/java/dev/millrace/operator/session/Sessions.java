package dev.millrace.operator.session;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.flow.Destination;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Routing;
import dev.millrace.operator.sequence.SequenceOperation;
import dev.millrace.operator.sequence.Sequencer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts each key's rows into sessions. When one ends, it yields what it holds, followed by {@link SessionColumns}.
 *
 * @param intake the filters and projections that a row passes once it is known to be in a session. They get the input
 *     with one more BIGINT, which they must keep last, and lead to {@link #HELD}
 * @param heldTypes the columns that they give, without that one
 * @param aggregate if there is one, a session holds its running values, and otherwise the rows. It {@link
 *     SessionAggregate#canRun}, and its keys are the same throughout a session
 */
public record Sessions(
        List<DataType> inputTypes,
        List<Integer> keys,
        SessionRule rule,
        SessionClock clock,
        Flow intake,
        List<DataType> heldTypes,
        @Nullable SessionAggregate aggregate)
        implements SequenceOperation {
    public static final Flow HELD = new Flow.Send(Destination.RESULTS, Routing.LOCAL);

    @Override
    public Sequencer<?> open(Consumer<Batch> results, EvaluationContext context) {
        Contents<?> contents = aggregate == null ? new HeldRows(heldTypes) : new HeldTotals(aggregate, context);
        return new SessionSequencer<>(this, contents, results, context);
    }

    @Override
    public boolean growsWithoutEnd() {
        return rule.expiryMillis() == SessionRule.NO_EXPIRY && (aggregate == null || !keys.isEmpty());
    }

    @Override
    public String describe() {
        return "Sessions (" + (keys.isEmpty() ? "in one subtask" : "hashed by key") + ", each keeps "
                + (aggregate == null ? "its rows" : "running values and no row") + ")";
    }
}
