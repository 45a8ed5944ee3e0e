package dev.millrace.connector.datagen;

import dev.millrace.core.error.MillraceException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** What is chosen when a job first starts and must stay the same through its restarts. It is kept in the scan's directory. */
record Origin(long seed, long startMillis) {
    private static final int VERSION = 1;
    private static final String FILE = "origin";

    static Origin read(String directory) {
        Path path = new Path(directory, FILE);
        try (DataInputStream in = new DataInputStream(path.getFileSystem().open(path))) {
            if (in.readByte() != VERSION) {
                throw new MillraceException(
                        path + " was written by a newer Millrace", "Resume the job with that version.");
            }
            return new Origin(in.readLong(), in.readLong());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void write(String directory) throws IOException {
        Path path = new Path(directory, FILE);
        try (DataOutputStream out =
                new DataOutputStream(path.getFileSystem().create(path, FileSystem.WriteMode.OVERWRITE))) {
            out.writeByte(VERSION);
            out.writeLong(seed);
            out.writeLong(startMillis);
        }
    }
}
