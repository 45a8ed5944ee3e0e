package dev.millrace.benchmarks.trial;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * One run of one workload on one side: statements of which the last is the INSERT that is timed.
 *
 * @param stopAfterRows zero if the job ends by itself; else it is to be drained and stopped once it has read so many
 * @param databaseStatements what fills {@link #DATABASE} before the run
 * @param updates what changes a table while the job runs. Such a job does not end by itself
 * @param stopFile if there is one, the job runs until that file exists
 * @param awaitedRows if not zero, the job's time ends when it has read {@code stopAfterRows}. It then goes on until its
 *     output, which waits for the clock, has this many rows
 */
public record Trial(
        Map<String, String> settings,
        List<String> statements,
        long stopAfterRows,
        List<String> databaseStatements,
        @Nullable Updates updates,
        @Nullable String stopFile,
        long awaitedRows) {
    /** A database in the side's own memory, since Flink cannot look rows up in a file. */
    public static final String DATABASE = "jdbc:derby:memory:tables;create=true";

    private static final long STOP_POLL_MILLIS = 1000;

    public Trial(Map<String, String> settings, List<String> statements, long stopAfterRows) {
        this(settings, statements, stopAfterRows, List.of(), null, null, 0);
    }

    public Trial until(Path file) {
        return new Trial(
                settings, statements, stopAfterRows, databaseStatements, updates, file.toString(), awaitedRows);
    }

    public Trial awaiting(long rows) {
        return new Trial(settings, statements, stopAfterRows, databaseStatements, updates, stopFile, rows);
    }

    /** Waits for {@link #stopFile}, while a check that throws finds the job running. */
    public void awaitStop(ThrowingRunnable<Exception> requireRunning) throws Exception {
        while (!Files.exists(Path.of(requireNonNull(stopFile)))) {
            requireRunning.run();
            Thread.sleep(STOP_POLL_MILLIS);
        }
    }

    public List<String> definitions() {
        return statements.subList(0, statements.size() - 1);
    }

    public String insert() {
        return statements.get(statements.size() - 1);
    }
}
