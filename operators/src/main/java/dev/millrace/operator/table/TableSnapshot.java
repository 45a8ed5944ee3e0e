package dev.millrace.operator.table;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BatchWriter;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.core.fs.Path;

/**
 * The rows of a map join's table side, in a {@link BatchFile} that the engine writes before it submits the job.
 *
 * @param submission tells it from what the same file held when an earlier submission of the job read it
 */
public record TableSnapshot(String file, List<DataType> types, String submission) implements Serializable {
    private static final int FRAMING_BYTES = 1 + 2 * Integer.BYTES;

    /** Ends a scan whose answer is known. */
    private static final class TooLarge extends RuntimeException {
        TooLarge() {
            super(null, null, false, false);
        }
    }

    /** Whether a snapshot of some rows would take fewer bytes than a limit. It reads no further than that. */
    public static boolean wouldBeUnder(long limit, Consumer<Consumer<Batch>> rows) {
        BatchWriter writer = new BatchWriter();
        long[] bytes = {FRAMING_BYTES};
        try {
            rows.accept(batch -> {
                bytes[0] += Integer.BYTES + writer.write(batch).length();
                if (bytes[0] >= limit) {
                    throw new TooLarge();
                }
            });
        } catch (TooLarge e) {
            return false;
        }
        return bytes[0] < limit;
    }

    /** Replaces the file, durably, with the rows that {@code rows} hands over. */
    public void write(Consumer<Consumer<Batch>> rows) throws IOException {
        new BatchFile(file, types).write(batches -> {
            rows.accept(batches);
            return new byte[0];
        });
    }

    /** The size of the file. */
    public long bytes() throws IOException {
        Path path = new Path(file);
        return path.getFileSystem().getFileStatus(path).getLen();
    }

    public MillraceException unreadable(IOException cause) {
        return new MillraceException(
                "cannot read the snapshot of a joined table in " + file + ": " + cause,
                "Stop the job and start it again, which takes a new snapshot.");
    }

    void read(Consumer<Batch> consumer) throws IOException {
        try (BatchFile.Cursor cursor = new BatchFile(file, types).open(0)) {
            for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
                consumer.accept(batch);
            }
        }
    }
}
