package dev.millrace.operator.sequence;

import dev.millrace.core.batch.Batch;
import dev.millrace.operator.window.Watermarks;
import java.io.IOException;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * The logic of a {@link SequenceOperation} in one subtask. For each key, the times of its rows and deadlines never go
 * back, and a deadline comes before the rows of its own time. On event time, all the rows of a time come before the
 * deadline a millisecond later, with no checkpoint in between.
 *
 * <p>A late row is taken at the watermark that it met. Its last column still has its own time.
 *
 * @param <S> one key's state. It shares no bytes with a batch, which it would keep alive
 */
public interface Sequencer<S> {
    /** A deadline that only the end of bounded input reaches. */
    long NEVER = Watermarks.END;

    /** An empty state, whose {@link Backlog}s use this disk. */
    S create(Backlog.Disk disk);

    /** Comes before the rows of a batch. */
    void begin(Batch rows);

    /** Takes a row of the batch that was begun last. */
    void accept(S state, int row, long time);

    /** Asked after each batch that had rows for a state. If they all left it as it was, it need not be stored again. */
    default boolean wasChanged(S state) {
        return true;
    }

    /** When a state that is not empty must next {@link #expire}. It is after the time of its last row or deadline. */
    long deadline(S state);

    /** Leaves the state empty, or with a later deadline. After {@link #NEVER} it is dropped in any case. */
    void expire(S state, long deadline);

    /** Whether it is as good as a new one, and can be dropped. Its backlogs are then empty. */
    boolean isEmpty(S state);

    /** Yields the results that it has held back. It may also yield at any other time, and should before they grow large. */
    void flush();

    /** About how much heap a state takes. It is asked after each batch that changed the state. */
    long memoryBytes(S state);

    /** How many rows, sessions or partial matches it stands for, in the job's status. */
    long rows(S state);

    /** Checkpoints hold these bytes, so a change needs a new {@code GroupShelf.VERSION}. */
    void write(S state, DataOutputView out) throws IOException;

    S read(DataInputView in, Backlog.Disk disk) throws IOException;
}
