package dev.millrace.connector.files;

import dev.millrace.connector.files.TableFile.Stage;
import dev.millrace.connector.files.format.RowLogging;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.core.connect.Target;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A table as its writers see it, with the two steps from a closed log to a visible file. */
public record FileTable(TableDirectory directory, RowLogging format, TableOptions options) implements Serializable {
    /** A capped table is made of about this many files for each writer, so that deleting one loses little. */
    private static final int FILES_PER_CAP = 8;

    private static final int BUFFER_BYTES = 64 << 10;

    /** The size at which each of a job's writers closes a log. */
    long rollBytes(int parallelism) {
        return Math.min(options.rollBytes(), Math.max(1, options.maxBytes() / FILES_PER_CAP / parallelism));
    }

    boolean isCapped() {
        return options.maxBytes() != TableOptions.NO_CAP;
    }

    void keepUnderCap(Set<TableFile> closedLogs) throws IOException {
        if (isCapped()) {
            // Room is left for the open logs, each of which grows to twice the rolling size at most.
            directory.shrinkTo(options.maxBytes() - 2 * (options.maxBytes() / FILES_PER_CAP), closedLogs);
        }
    }

    /**
     * Returns the hidden, durable file that only needs renaming: the log itself, or one made from it. If the log has been
     * deleted, that is the log too.
     */
    String finish(Log log, Target.Context writer) throws IOException {
        Optional<RowLogging.Conversion> conversion = format.conversion();
        if (conversion.isEmpty()) {
            return log.relative();
        }
        FileStore store = directory.store();
        String staged = directory
                .newFile(writer, format.extension())
                .madeFrom(log.file())
                .name(Stage.STAGED);
        log.unlessDeleted(() -> {
            try (FileStore.Input input = store.open(directory.path(log.relative()));
                    FileStore.Output output = store.create(directory.path(staged))) {
                conversion.get().convert(input, new BufferedOutputStream(output, BUFFER_BYTES) {
                    @Override
                    public void close() throws IOException {
                        flush();
                    }
                });
                output.force();
            }
        });
        if (log.exists()) {
            return staged;
        }
        store.delete(directory.path(staged));
        return log.relative();
    }

    /**
     * Gives a job's finished file its visible name, durably: later checkpoints forget the log, and recovery deletes a
     * log that its checkpoint does not know. For a moment both may exist, and a scan reads only one of them.
     *
     * <p>It never deletes a visible file: a log that has vanished may have been published by another run of this task.
     * Whoever removes a log's rows sees to that, as {@link TableDirectory#deleteCopiesOf} says.
     */
    void publish(Log log, String finished) throws IOException {
        FileStore store = directory.store();
        if (!log.exists()) {
            store.delete(directory.path(finished));
            return;
        }
        String published = log.partition() + log.file().name(Stage.PUBLISHED);
        if (!store.rename(directory.path(finished), directory.path(published)) && log.exists()) {
            throw new NoSuchFileException(directory.show(finished));
        }
        directory.force(List.of(log.partition()));
        store.delete(directory.path(log.relative()));
    }
}
