package dev.millrace.benchmarks.trial;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of one workload on one side: statements of which the last is the INSERT that is timed.
 *
 * @param stopAfterRows zero if the job ends by itself; else it is to be drained and stopped once it has read so many
 * @param databaseStatements what fills {@link #DATABASE} before the run
 * @param updates what changes a table while the job runs. Such a job does not end by itself
 */
public record Trial(
        Map<String, String> settings,
        List<String> statements,
        long stopAfterRows,
        List<String> databaseStatements,
        @Nullable Updates updates) {
    /** A database in the side's own memory, since Flink cannot look rows up in a file. */
    public static final String DATABASE = "jdbc:derby:memory:tables;create=true";

    public Trial(Map<String, String> settings, List<String> statements, long stopAfterRows) {
        this(settings, statements, stopAfterRows, List.of(), null);
    }

    public List<String> definitions() {
        return statements.subList(0, statements.size() - 1);
    }

    public String insert() {
        return statements.get(statements.size() - 1);
    }
}
