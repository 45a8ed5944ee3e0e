package dev.millrace.connector.files;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Takes a writer's closed logs, and makes visible files of them when a checkpoint completes. */
interface Publisher extends Closeable {
    /** Where a new log goes, below the table's directory. */
    String place(String partition, TableFile file);

    /** Told of a log that someone has deleted, before its writer begins another. */
    void lost(Log log) throws IOException;

    void add(Log closed) throws IOException;

    /** See {@code Target.Writer}. */
    default void advance(long watermark) {}

    /** Slows the writer down while logs close faster than they are converted. */
    void keepPace() throws IOException;

    /** Notes that a checkpoint holds all the logs so far, and returns those that recovery would have to publish. */
    List<Log> cover(long checkpoint) throws IOException;

    /** With {@code wait}, the files are visible when it returns. */
    void checkpointCompleted(long checkpoint, boolean wait) throws IOException;
}
