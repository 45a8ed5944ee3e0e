package dev.millrace.operator.task;

import static java.util.Objects.requireNonNull;

import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.exchange.GroupKeys;
import dev.millrace.operator.exchange.Parcel;
import dev.millrace.operator.exchange.Progress;
import dev.millrace.operator.exchange.SenderProgress;
import dev.millrace.operator.flow.JoinStage;
import dev.millrace.operator.state.MemoryBudget;
import dev.millrace.operator.state.StateSize;
import dev.millrace.operator.streamjoin.JoinHost;
import dev.millrace.operator.streamjoin.StreamJoiner;
import dev.millrace.operator.table.JoinedTables;
import dev.millrace.operator.window.Stamp;
import dev.millrace.operator.window.Watermarks;
import java.time.Duration;
import java.util.List;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Runs one subtask of a regular or interval join. Its checkpoint is keyed state alone. */
@SuppressWarnings("NullAway.Init")
public final class JoinOperator extends FlowOperator {
    /** Long enough for a backlog to bring more rows than one tick's work takes away, so that passes grow with the load. */
    private static final long TICK_MILLIS = 25;

    private static final Duration WORK_PER_TICK = Duration.ofMillis(50);

    /** After a few ticks with no input and no work left, all that ticks do is to free expired rows. */
    private static final int TICKS_BEFORE_REST = 8;

    private static final long RESTING_TICK_MILLIS = 1000;

    private final JoinStage stage;
    private final int senders;
    private final boolean resumable;

    private transient SenderProgress progress;
    private transient Progress heard;
    private transient Progress passedOn;
    private transient MemoryBudget.@Nullable Share memory;
    private transient StateGauge gauge;
    private transient StreamJoiner joiner;
    private transient int quietTicks;
    private transient long latestTimer;

    /** {@code senders} counts the subtasks of all the stages that feed this one. */
    public JoinOperator(
            JoinStage stage, int senders, boolean resumable, JoinedTables tables, EvaluationContext context) {
        super(stage.id(), tables, context);
        this.stage = stage;
        this.senders = senders;
        this.resumable = resumable;
    }

    @Override
    public void initializeState(StateInitializationContext state) {
        progress = new SenderProgress(senders);
        heard = Progress.NONE;
        passedOn = Progress.NONE;
        openFlows(List.of(stage.flow()));
        gauge = new StateGauge(getRuntimeContext());
        memory = MemoryBudget.PROCESS.claim();
        JoinHost host = new JoinHost(
                new KeyedChunkStore(getKeyedStateBackend()),
                GroupKeys.firstGroup(subtask(), parallelism()),
                GroupKeys.firstGroup(subtask() + 1, parallelism()),
                resumable,
                memory::bytes,
                JoinHost.PAGE_BYTES);
        joiner = new StreamJoiner(stage.join(), host, context, rows -> sink(0).accept(Stamp.NONE, rows));
        if (state.isRestored()) {
            joiner.restore();
        }
    }

    @Override
    public void open() {
        scheduleTick();
    }

    @Override
    public void processElement(StreamRecord<Parcel> record) {
        boolean resting = quietTicks == TICKS_BEFORE_REST;
        quietTicks = 0;
        if (resting) {
            tick();
        }
        if (record.getValue() instanceof Parcel.Rows rows) {
            joiner.accept(rows.port(), rows.batch());
        } else {
            progress.update((Parcel.Notice) record.getValue()).ifPresent(this::advance);
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        joiner.release();
        if (!heard.loaded()) {
            // A join further on takes the barrier to mean that it has all that the dimension tables yield.
            joiner.settle();
        }
        super.prepareSnapshotPreBarrier(checkpoint);
    }

    @Override
    public void snapshotState(StateSnapshotContext snapshot) {
        joiner.save();
    }

    @Override
    public void finish() {
        joiner.release();
        joiner.settle();
        release(Watermarks.END);
    }

    @Override
    public void close() throws Exception {
        if (memory != null) {
            memory.close();
        }
        super.close();
    }

    private void advance(Progress common) {
        boolean ended = common.watermark() == Watermarks.END;
        if (common.loaded() || ended) {
            joiner.dimensionsLoaded();
        }
        joiner.advance(common.watermark());
        // Each of these tells the receivers that all the results so far have been sent.
        if (ended || common.probe() != heard.probe() || common.loaded() != heard.loaded()) {
            joiner.settle();
        }
        heard = common;
        passOn();
    }

    /** The task fails if a tick throws, so there is no use for the timer's future. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void scheduleTick() {
        long now = getProcessingTimeService().getCurrentProcessingTime();
        long timer = ++latestTimer;
        getProcessingTimeService()
                .registerTimer(now + (quietTicks == TICKS_BEFORE_REST ? RESTING_TICK_MILLIS : TICK_MILLIS), time -> {
                    if (timer == latestTimer) {
                        tick();
                    }
                });
    }

    private void tick() {
        long start = System.nanoTime();
        joiner.tick(WORK_PER_TICK);
        boolean workIsLeft = System.nanoTime() - start >= WORK_PER_TICK.toNanos();
        quietTicks = workIsLeft ? 0 : Math.min(TICKS_BEFORE_REST, quietTicks + 1);
        passOn();
        scheduleTick();
    }

    private void passOn() {
        StateSize size = joiner.size();
        gauge.report(size);
        requireNonNull(memory).use(size.memoryBytes());
        Progress reached = heard.withWatermark(joiner.resultWatermark(heard.watermark()));
        if (!reached.equals(passedOn)) {
            passedOn = reached;
            release(reached.watermark());
            notifyProgress(reached);
        }
    }
}
