package dev.millrace.connector.jdbc.snapshot;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import dev.millrace.operator.table.BatchFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a scan stored in its directory. As messages they are partition 0, and a row's position is its number. */
public record StoredSnapshot(String directory, List<DataType> types) implements Serializable {
    public static final int PARTITION = 0;

    /** The content's note may hold what belongs to exactly these rows, such as a place in a log. An interrupt ends it at the next batch. */
    public void write(BatchFile.Content content) throws IOException {
        file().write(batches -> content.writeTo(batch -> {
            if (Thread.currentThread().isInterrupted()) {
                throw new MillraceException("the snapshot was interrupted");
            }
            batches.accept(batch);
        }));
    }

    public BatchFile.Summary summary() {
        try {
            return file().summary();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public Replay replay(long position) {
        try {
            return new Replay(file().open(position), position);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** Used by one thread. */
    public final class Replay implements AutoCloseable {
        private final BatchFile.Cursor cursor;
        private long position;

        private Replay(BatchFile.Cursor cursor, long position) {
            this.cursor = cursor;
            this.position = position;
        }

        /** The next rows, as the details of messages with no time and no bookmark. Null after the last. */
        public @Nullable Messages next() {
            try {
                Batch rows = cursor.next();
                if (rows == null) {
                    return null;
                }
                long first = position;
                long[] positions = new long[rows.size()];
                Arrays.setAll(positions, row -> first + row);
                position += rows.size();
                return Messages.ofRows(PARTITION, rows, positions, new long[rows.size()], position, new byte[0]);
            } catch (IOException e) {
                throw unreadable(e);
            }
        }

        @Override
        public void close() {
            try {
                cursor.close();
            } catch (IOException e) {
                throw unreadable(e);
            }
        }
    }

    private BatchFile file() {
        return new BatchFile(directory + "/snapshot", types);
    }

    private MillraceException unreadable(IOException cause) {
        return new MillraceException(
                "cannot read the snapshot of a table in " + directory + ": " + cause,
                "Start the job without its checkpoint, which takes a new snapshot.");
    }
}
