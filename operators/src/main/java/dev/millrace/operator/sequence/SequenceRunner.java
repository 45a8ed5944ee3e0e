package dev.millrace.operator.sequence;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.LongVector;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.state.StateSize;
import dev.millrace.operator.window.Stamp;
import dev.millrace.operator.window.Watermarks;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs a {@link SequenceOperation} on the key groups of one subtask. */
public final class SequenceRunner {
    private final SequenceOperation operation;
    private final SequenceHost host;
    private final List<GroupShelf> shelves;
    private final WaitingRows waiting;
    private final KeyStates<?> states;

    /** The last that it has finished with. */
    private long watermark = Watermarks.NONE;

    /** No row is taken at an earlier time than this. */
    private long clock = Watermarks.NONE;

    public SequenceRunner(
            SequenceOperation operation, SequenceHost host, EvaluationContext context, Consumer<Batch> results) {
        this.operation = operation;
        this.host = host;
        shelves = IntStream.range(host.firstGroup(), host.endGroup())
                .mapToObj(group -> new GroupShelf(host, group))
                .toList();
        waiting = new WaitingRows(shelves, operation.keys());
        Sequencer<?> sequencer = operation.open(
                rows -> {
                    if (rows.size() > 0) {
                        results.accept(
                                operation.runsOnClock()
                                        ? rows
                                        : withoutLast(rows).beside(List.of(timesFrom(watermark, rows))));
                    }
                },
                context);
        states = new KeyStates<>(sequencer, operation, shelves, host.bounded());
    }

    public void accept(Stamp stamp, Batch rows) {
        if (rows.size() == 0) {
            return;
        }
        LongVector due = timesFrom(Math.max(clock, stamp.closedUpTo()), rows);
        if (host.sorts()) {
            waiting.add(rows.beside(List.of(due)));
        } else {
            // Readers stamp rows on their own, so one's may arrive after another's later ones.
            long[] times = due.values();
            for (int row = 0; row < rows.size(); row++) {
                clock = Math.max(clock, times[row]);
                times[row] = clock;
            }
            states.accept(rows, times);
        }
        spillIfLarge();
    }

    /** Takes the rows before a watermark, and passes the deadlines up to it. */
    public void advance(long newWatermark) {
        if (newWatermark <= watermark) {
            return;
        }
        waiting.release(newWatermark, rows -> {
            states.accept(withoutLast(rows), SequenceOperation.times(rows));
            spillStatesIfLarge();
        });
        states.advance(newWatermark, this::spillStatesIfLarge);
        watermark = newWatermark;
        clock = Math.max(clock, newWatermark);
    }

    public void spillIfLarge() {
        // Sorting copies the waiting rows, so they get less than half.
        if (waiting.memoryBytes() > host.memoryBytes().getAsLong() / 3) {
            waiting.spill();
        }
        spillStatesIfLarge();
    }

    /** Brings the stores up to date, and returns the clock. With the greatest of the subtasks' clocks, they are the whole state. */
    public long save() {
        waiting.save();
        states.save();
        shelves.forEach(GroupShelf::save);
        return clock;
    }

    public void restore(long savedClock) throws IOException {
        for (GroupShelf shelf : shelves) {
            shelf.restore();
        }
        clock = savedClock;
        if (host.sorts()) {
            watermark = savedClock;
            waiting.resumeAt(savedClock);
            states.resumeAt(savedClock);
        }
    }

    public StateSize size() {
        long coldBytes = 0;
        long rows = 0;
        for (GroupShelf shelf : shelves) {
            coldBytes += shelf.coldBytes();
            rows += shelf.rows;
        }
        return waiting.size().plus(new StateSize(states.memoryBytes(), coldBytes, rows, operation.growsWithoutEnd()));
    }

    private void spillStatesIfLarge() {
        long budget = host.memoryBytes().getAsLong();
        long allowed = Math.max(budget - waiting.memoryBytes(), budget / 2);
        if (states.memoryBytes() > allowed) {
            states.spillDownTo(allowed - allowed / 8);
        }
    }

    /** A copy of the last column, with no time before {@code least}. */
    private static LongVector timesFrom(long least, Batch rows) {
        long[] times = Arrays.copyOf(SequenceOperation.times(rows), rows.size());
        for (int row = 0; row < times.length; row++) {
            times[row] = Math.max(times[row], least);
        }
        return new LongVector(times, null, times.length);
    }

    private static Batch withoutLast(Batch rows) {
        return new Batch(rows.columns().subList(0, rows.columns().size() - 1), rows.size());
    }
}
