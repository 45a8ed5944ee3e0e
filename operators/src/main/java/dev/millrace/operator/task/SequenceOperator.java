package dev.millrace.operator.task;

import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.exchange.GroupKeys;
import dev.millrace.operator.exchange.Parcel;
import dev.millrace.operator.exchange.SenderProgress;
import dev.millrace.operator.flow.SequenceStage;
import dev.millrace.operator.sequence.SequenceHost;
import dev.millrace.operator.sequence.SequenceRunner;
import dev.millrace.operator.state.StateSize;
import dev.millrace.operator.table.JoinedTables;
import dev.millrace.operator.window.Stamp;
import dev.millrace.operator.window.Watermarks;
import java.io.Serializable;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs one subtask of a session window, a pattern or an OVER. Its checkpoint is keyed state and a clock. */
@SuppressWarnings("NullAway.Init")
public final class SequenceOperator extends SpillingOperator {
    /** What feeds it. {@code senders} counts the subtasks of all those stages. See {@link SequenceHost} for the rest. */
    public record Input(int senders, boolean sorts, boolean bounded) implements Serializable {}

    /** A row that reaches an expired state finds it gone at once. Others are freed later, when no row can be under way. */
    private static final long CLOCK_LAG_MILLIS = 60_000;

    private final SequenceStage stage;
    private final Input input;

    private transient SenderProgress progress;
    private transient SequenceRunner runner;
    private transient ListState<Long> clocks;

    public SequenceOperator(SequenceStage stage, Input input, JoinedTables tables, EvaluationContext context) {
        super(stage.id(), tables, context);
        this.stage = stage;
        this.input = input;
    }

    @Override
    public void initializeState(StateInitializationContext state) throws Exception {
        progress = new SenderProgress(input.senders);
        openFlows(List.of(stage.flow()));
        SequenceHost host = new SequenceHost(
                new KeyedChunkStore(getKeyedStateBackend()),
                new KeyedValueStore(getKeyedStateBackend()),
                GroupKeys.firstGroup(subtask(), parallelism()),
                GroupKeys.firstGroup(subtask() + 1, parallelism()),
                input.sorts,
                input.bounded,
                claimMemory(),
                SequenceHost.CHUNK_BYTES);
        runner = new SequenceRunner(stage.operation(), host, context, sink(0).slicesAt(Stamp.NONE));
        clocks = state.getOperatorStateStore()
                .getUnionListState(new ListStateDescriptor<>("clock", LongSerializer.INSTANCE));
        if (state.isRestored()) {
            runner.restore(StreamSupport.stream(clocks.get().spliterator(), false)
                    .max(Long::compare)
                    .orElse(Watermarks.NONE));
        }
    }

    @Override
    public void processElement(StreamRecord<Parcel> record) {
        if (record.getValue() instanceof Parcel.Rows rows) {
            runner.accept(stage.operation().runsOnClock() ? Stamp.NONE : rows.stamp(), rows.batch());
        } else {
            progress.update((Parcel.Notice) record.getValue()).ifPresent(common -> {
                if (!stage.operation().runsOnClock()) {
                    runner.advance(common.watermark());
                }
                release(common.watermark());
                notifyProgress(common);
            });
        }
        reportSize();
    }

    @Override
    public void snapshotState(StateSnapshotContext snapshot) throws Exception {
        clocks.update(List.of(runner.save()));
    }

    @Override
    StateSize size() {
        return runner.size();
    }

    @Override
    void spillIfLarge() {
        if (stage.operation().runsOnClock()) {
            runner.advance(context.clock().epochMillis() - CLOCK_LAG_MILLIS);
        }
        runner.spillIfLarge();
    }
}
