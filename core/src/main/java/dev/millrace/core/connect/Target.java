package dev.millrace.core.connect;

import dev.millrace.core.batch.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** Where a job writes its rows. They arrive with exactly the target's columns and types. */
public interface Target extends Serializable {
    Writer open(Context context) throws IOException;

    /**
     * Which writer this is. All of a job's writers stop before any of them is opened again, and they open in any order.
     *
     * @param job the same through every restart of the job, and safe in a file name
     * @param restored what every writer returned at the checkpoint that the job resumes from, whatever the parallelism
     *     was then; empty if it starts from its beginning, which it may do more than once
     */
    record Context(String job, int subtask, int parallelism, List<byte[]> restored) {}

    /** Used by one thread. */
    interface Writer extends Closeable {
        /** Rows that the target cannot hold are set aside in {@code findings}. */
        void write(Batch rows, Findings findings) throws IOException;

        /** The job's watermark has reached this writer, behind the rows that it covers. At the end it is the largest long. */
        default void advance(long watermark) {}

        /** Called a few times a second while there are unflushed rows, for flushing by time. True if some remain. */
        boolean flushIfDue() throws IOException;

        /** Makes every row so far visible to Millrace's own queries. */
        void flush() throws IOException;

        /** Makes every row so far durable, and returns the versioned state that recovery needs. */
        byte[] snapshot(long checkpoint) throws IOException;

        /** May be skipped, so it covers earlier checkpoints too. */
        void checkpointCompleted(long checkpoint) throws IOException;

        /**
         * No more rows come, because the input ended or the job is stopping. The next snapshot to complete commits all
         * of them. A writer that is closed without this call has failed.
         */
        void finish() throws IOException;
    }
}
