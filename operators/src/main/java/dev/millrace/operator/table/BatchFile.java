package dev.millrace.operator.table;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BatchReader;
import dev.millrace.core.batch.BatchWriter;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Rows in a file on one of Flink's file systems, which can be read from any row on.
 *
 * <p>The file is a version byte, a hash of the columns' types, packed batches that each follow their length, a length of
 * zero, and its writer's note.
 */
public record BatchFile(String file, List<DataType> types) implements Serializable {
    private static final byte VERSION = 1;

    /** Hands over the rows, and then returns a note to keep with them, which may be empty. */
    public interface Content {
        byte[] writeTo(Consumer<Batch> batches);
    }

    public record Summary(long rows, byte[] note) {}

    /** Replaces the file durably. A failure leaves no part of a file under its name. */
    public void write(Content content) throws IOException {
        Path path = new Path(file);
        Path partial = new Path(file + ".partial");
        FileSystem files = path.getFileSystem();
        try {
            try (FSDataOutputStream stream = files.create(partial, FileSystem.WriteMode.OVERWRITE)) {
                DataOutputStream output = new DataOutputStream(new BufferedOutputStream(stream));
                output.writeByte(VERSION);
                output.writeInt(typesHash());
                BatchWriter writer = new BatchWriter();
                byte[] note = content.writeTo(batch -> writeFrame(writer.write(batch), output));
                output.writeInt(0);
                output.write(note);
                output.flush();
                stream.sync();
            }
            files.delete(path, false);
            if (!files.rename(partial, path)) {
                throw new IOException("cannot rename " + partial + " to " + path);
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } finally {
            files.delete(partial, false);
        }
    }

    /** Reads only the head of each batch. */
    public Summary summary() throws IOException {
        try (Cursor cursor = open(Long.MAX_VALUE)) {
            cursor.next();
            return new Summary(cursor.rowsPassed, cursor.input.readAllBytes());
        }
    }

    public Cursor open(long firstRow) throws IOException {
        Path path = new Path(file);
        DataInputStream input =
                new DataInputStream(new BufferedInputStream(path.getFileSystem().open(path)));
        try {
            if (input.readByte() != VERSION || input.readInt() != typesHash()) {
                throw new IOException("it is damaged, or another release wrote it");
            }
            return new Cursor(input, firstRow);
        } catch (IOException e) {
            input.close();
            throw e;
        }
    }

    /** Used by one thread. */
    public static final class Cursor implements Closeable {
        private final DataInputStream input;
        private final long firstRow;
        private long rowsPassed;
        private boolean ended;

        private Cursor(DataInputStream input, long firstRow) {
            this.input = input;
            this.firstRow = firstRow;
        }

        /** Null after the last batch. */
        public @Nullable Batch next() throws IOException {
            while (!ended) {
                int length = input.readInt();
                ended = length <= 0;
                if (!ended) {
                    long unwanted = Math.max(0, firstRow - rowsPassed);
                    int size = peekSize();
                    rowsPassed += size;
                    if (unwanted < size) {
                        return read(length, (int) unwanted);
                    }
                    input.skipNBytes(length);
                }
            }
            return null;
        }

        @Override
        public void close() throws IOException {
            input.close();
        }

        /** A packed batch begins with its number of rows, little-endian. */
        private int peekSize() throws IOException {
            input.mark(Integer.BYTES);
            int size = Integer.reverseBytes(input.readInt());
            input.reset();
            return size;
        }

        private Batch read(int length, int from) throws IOException {
            byte[] packed = new byte[length];
            input.readFully(packed);
            Batch batch = BatchReader.read(packed, 0);
            return from == 0 ? batch : batch.gather(RowNumbers.range(from, batch.size()), batch.size() - from);
        }
    }

    private int typesHash() {
        return types.toString().hashCode();
    }

    private static void writeFrame(Text packed, DataOutputStream output) {
        try {
            output.writeInt(packed.length());
            output.write(packed.bytes(), packed.start(), packed.length());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
