package dev.millrace.hive;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.expression.GroupFunction;
import dev.millrace.hive.HiveAggregate.Phase;
import java.time.ZoneId;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationBuffer;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.jspecify.annotations.Nullable;

/**
 * Drives evaluators as Hive does: one takes rows (PARTIAL1), one merges (PARTIAL2), and one gives results (FINAL). The last
 * has a new buffer each time, so {@code terminate} may spoil it.
 */
@SuppressWarnings("deprecation")
final class HiveAccumulator implements GroupFunction.Accumulator<HiveAccumulator.State> {
    /** A buffer, once it is needed, and the evaluator that last changed it. */
    static final class State {
        private @Nullable AggregationBuffer buffer;
        private @Nullable Phase phase;
    }

    private final HiveCall call;
    private final HiveCall.RowConverter rows;
    private final HivePartials partials;
    private final Phase adding;
    private final Phase merging;
    private final Phase finishing;
    private final FromHive results;

    HiveAccumulator(HiveCall call, ZoneId zone) {
        this.call = call;
        rows = call.converter();
        adding = HiveAggregate.phase(call, zone, Mode.PARTIAL1, call.inspectors());
        partials = new HivePartials(adding.output());
        Phase second = HiveAggregate.phase(call, zone, Mode.PARTIAL2, partials.inspector());
        // Hive seldom uses this mode, so many classes take it for FINAL and describe their result instead.
        boolean describesPartials =
                second.output().getTypeName().equals(adding.output().getTypeName());
        merging = describesPartials ? second : new Phase(second.evaluator(), adding.output());
        finishing = HiveAggregate.phase(call, zone, Mode.FINAL, partials.inspector());
        results = FromHive.of(finishing.output());
    }

    @Override
    public State create() {
        return new State();
    }

    @Override
    public void add(State state, Batch arguments, int row) {
        call.running(() -> adding.evaluator().iterate(buffer(state, adding), rows.convert(arguments, row)));
    }

    @Override
    public void merge(State state, Text partial) {
        call.running(() -> merging.evaluator().merge(buffer(state, merging), partials.read(partial)));
    }

    @Override
    public void write(State state, ByteBuilder out) {
        Phase phase = state.phase == null ? adding : state.phase;
        call.running(
                () -> partials.write(phase.evaluator().terminatePartial(buffer(state, phase)), phase.output(), out));
    }

    @Override
    public @Nullable Object result(Text partial) {
        @Nullable Object[] result = new Object[1];
        call.running(() -> {
            AggregationBuffer buffer = finishing.evaluator().getNewAggregationBuffer();
            finishing.evaluator().merge(buffer, partials.read(partial));
            result[0] = results.convert(finishing.evaluator().terminate(buffer));
        });
        return result[0];
    }

    private static AggregationBuffer buffer(State state, Phase phase) throws HiveException {
        if (state.buffer == null) {
            state.buffer = phase.evaluator().getNewAggregationBuffer();
        }
        state.phase = phase;
        return state.buffer;
    }
}
