package dev.millrace.operator.streamjoin;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.time.JobClock;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.state.StateSize;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * One subtask of a regular or an interval join. One thread calls it, and it hands over results before each call returns,
 * except for changes that wait: for the dimension tables to load, for the second half of an update, or for a pass over
 * spilled rows.
 */
public final class StreamJoiner {
    private record Waiting(int port, Batch rows) {}

    private final StreamJoin join;
    private final JobClock jobClock;
    private final List<Side> sides;
    private final Matcher matcher;
    private final JoinState state;
    private final List<Intake> intakes;
    private final Deque<Waiting> waitingForLoad = new ArrayDeque<>();
    private boolean loaded;

    public StreamJoiner(StreamJoin join, JoinHost host, EvaluationContext context, Consumer<Batch> results) {
        this.join = join;
        jobClock = context.clock();
        sides = List.of(new Side(join, 0), new Side(join, 1));
        matcher = new Matcher(join, sides, context, results);
        state = new JoinState(sides, host, matcher);
        intakes = sides.stream().map(side -> new Intake(side, state)).toList();
    }

    /** Takes up the checkpoint that the store holds. Called before anything else. */
    public void restore() {
        state.restore();
    }

    public void accept(int port, Batch rows) {
        if (!loaded
                && join instanceof RegularJoin regular
                && regular.waitsForLoad().get(port)) {
            waitingForLoad.add(new Waiting(port, rows));
        } else {
            take(port, rows);
        }
    }

    /** Says that the rows which the dimension tables had at the start have all come. */
    public void dimensionsLoaded() {
        loaded = true;
        takeWaiting();
    }

    /** A row whose time equals the watermark is still on time. */
    public void advance(long watermark) {
        if (join instanceof IntervalJoin && watermark > state.clock()) {
            state.setClock(watermark);
            state.settleResident();
            matcher.flush();
        }
    }

    /** Called every few milliseconds. It frees expired rows, and works on the changes that wait for about so long. */
    public void tick(Duration work) {
        long start = System.nanoTime();
        intakes.forEach(Intake::tick);
        catchUp(() -> System.nanoTime() - start < work.toNanos());
    }

    /** Yields the results of all changes but those that wait for the dimension tables. */
    public void settle() {
        intakes.forEach(Intake::release);
        catchUp(() -> true);
    }

    /**
     * Lets go of the rows that a checkpoint would not hold. Rows that wait for dimension tables are sent after those
     * tables' rows, so all of these have come when barriers align.
     */
    public void release() {
        takeWaiting();
        intakes.forEach(Intake::release);
        matcher.flush();
    }

    /** Brings the store up to date for a checkpoint, after {@link #release}. */
    public void save() {
        state.save();
    }

    /** The watermark of the results so far, given that of the input. An interval join holds it back by its bounds. */
    public long resultWatermark(long watermark) {
        if (!(join instanceof IntervalJoin)) {
            return watermark;
        }
        long settled = Math.min(watermark, state.settledClock());
        return Math.min(
                settled, Math.min(sides.get(0).horizon(settled), sides.get(1).horizon(settled)));
    }

    public StateSize size() {
        return state.size();
    }

    private void takeWaiting() {
        for (Waiting next = waitingForLoad.poll(); next != null; next = waitingForLoad.poll()) {
            take(next.port, next.rows);
        }
    }

    private void take(int port, Batch rows) {
        if (rows.size() > 0) {
            readJobClock();
            intakes.get(port).accept(rows);
            matcher.flush();
        }
    }

    private void catchUp(BooleanSupplier goOn) {
        readJobClock();
        state.settleResident();
        state.settleSpilled(goOn);
        state.tidy();
        matcher.flush();
    }

    private void readJobClock() {
        if (join instanceof RegularJoin
                && (sides.get(0).forgets() || sides.get(1).forgets())) {
            state.setClock(jobClock.epochMillis());
        }
    }
}
