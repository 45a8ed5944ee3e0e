package dev.millrace.connector.files;

import dev.millrace.connector.files.store.FileStore;
import dev.millrace.core.value.ByteBuilder;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One hidden file, from its first row until it is published. It holds a file handle only between its use and {@link
 * #release}. TRUNCATE, INSERT OVERWRITE or a size cap may delete it at any time, which is no failure.
 */
final class Log {
    private final TableDirectory directory;
    private final String partition;
    private final TableFile file;
    private final String relative;
    private final long openedNanos = System.nanoTime();
    private FileStore.@Nullable Output output;
    private long length;
    private long forcedLength;
    private long appendedNanos = openedNanos;

    /** A log that holds {@code length} durable bytes. With none, its first append creates it. */
    Log(TableDirectory directory, String partition, TableFile file, String relative, long length) {
        this.directory = directory;
        this.partition = partition;
        this.file = file;
        this.relative = relative;
        this.length = length;
        this.forcedLength = length;
    }

    String partition() {
        return partition;
    }

    TableFile file() {
        return file;
    }

    /** Its path below the table's directory. */
    String relative() {
        return relative;
    }

    long length() {
        return length;
    }

    long ageMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - openedNanos);
    }

    long idleMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - appendedNanos);
    }

    boolean exists() throws IOException {
        return directory.store().exists(path());
    }

    /** Makes more rows visible, after the header if they are the first. False if the log has been deleted. */
    boolean append(byte[] header, ByteBuilder rows) throws IOException {
        if (length == 0) {
            directory.store().createDirectories(directory.path(TableDirectory.parent(relative)));
            output = directory.store().create(path());
        }
        unlessDeleted(() -> {
            FileStore.Output end = output();
            if (length == 0) {
                end.write(header);
                length = header.length;
            }
            end.write(rows.bytes(), 0, rows.length());
            end.flush();
            length += rows.length();
        });
        appendedNanos = System.nanoTime();
        return exists();
    }

    void force() throws IOException {
        if (forcedLength < length) {
            boolean held = output != null;
            unlessDeleted(() -> output().force());
            forcedLength = length;
            if (!held) {
                release();
            }
        }
    }

    void release() throws IOException {
        FileStore.Output held = output;
        output = null;
        if (held != null) {
            unlessDeleted(held::close);
        }
    }

    /** A deleted file fails in many ways on HDFS, and in none on a local disk. */
    void unlessDeleted(Action action) throws IOException {
        try {
            action.run();
        } catch (IOException e) {
            if (mayExist(e)) {
                throw e;
            }
        }
    }

    private boolean mayExist(IOException failure) {
        try {
            return exists();
        } catch (IOException e) {
            failure.addSuppressed(e);
            return true;
        }
    }

    private FileStore.Output output() throws IOException {
        if (output == null) {
            output = directory.store().append(path());
        }
        return output;
    }

    private String path() {
        return directory.path(relative);
    }

    /** Something done to the file. */
    interface Action {
        void run() throws IOException;
    }
}
