package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.LongVector;
import dev.millrace.operator.sequence.Backlog;
import dev.millrace.operator.sequence.Sequencer;
import java.io.IOException;
import java.util.List;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** What the operations share: the kinds of a batch's rows, and states that expire. */
abstract class ChangelogSequencer<S extends ChangelogSequencer.State> implements Sequencer<S> {
    /** One key's. */
    abstract static class State {
        long expiry = NEVER;
        boolean changed;
    }

    final ChangelogInput input;

    /** The batch that was begun last. */
    Batch rows = new Batch(List.of(), 0);

    private final long millisToLive;
    private long @Nullable [] kinds;

    ChangelogSequencer(ChangelogInput input) {
        this.input = input;
        millisToLive = input.timeToLive().toMillis();
    }

    /** Takes a row, and returns whether it changed the state. */
    abstract boolean take(S state, int row, long time);

    /** Leaves a state empty. */
    abstract void clear(S state);

    abstract void writeContents(S state, DataOutputView out) throws IOException;

    abstract void readContents(S state, DataInputView in) throws IOException;

    @Override
    public void begin(Batch batch) {
        rows = batch;
        kinds = input.changes().hasKinds()
                ? ((LongVector) batch.column(input.types().size())).values()
                : null;
    }

    @Override
    public final void accept(S state, int row, long time) {
        state.changed |= take(state, row, time);
    }

    @Override
    public final boolean wasChanged(S state) {
        boolean changed = state.changed;
        state.changed = false;
        return changed;
    }

    final boolean withdraws(int row) {
        return kinds != null && Changes.withdraws(kinds[row]);
    }

    /** Starts a state's time to live again. */
    final void renew(S state, long time) {
        state.expiry = millisToLive == 0 || millisToLive >= NEVER - time ? NEVER : time + millisToLive;
    }

    @Override
    public final long deadline(S state) {
        return state.expiry;
    }

    @Override
    public final void expire(S state, long deadline) {
        clear(state);
    }

    @Override
    public final void write(S state, DataOutputView out) throws IOException {
        out.writeLong(state.expiry);
        writeContents(state, out);
    }

    @Override
    public final S read(DataInputView in, Backlog.Disk disk) throws IOException {
        S state = create(disk);
        state.expiry = in.readLong();
        readContents(state, in);
        return state;
    }
}
