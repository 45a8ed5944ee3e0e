package dev.millrace.benchmarks.trial;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Changes a table under a job that follows it. They begin once the job has read its snapshot, so each side gets every
 * one from the binlog. The job has no end of its own, and counts as ended when its output is the final one.
 *
 * @param table its name in the job's SQL
 * @param reversal statements that put the table back as it was
 * @param finalOutput what the query gives on the whole stream and the updated table, worked out without either side
 */
public record Updates(
        Database database,
        String table,
        long tableRows,
        long streamRows,
        List<String> statements,
        List<String> reversal,
        Checksum finalOutput) {
    private static final long POLL_MILLIS = 5;
    private static final Duration QUIET_BEFORE_CHECKING = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** The job that follows the table. */
    public interface Follower {
        boolean hasReadSnapshot();

        /** Whether it has read the snapshot and the stream, and has yet to get a first change. */
        boolean hasOnlyTheBinlogToWaitFor();

        /** Throws the cause if it has failed. */
        void requireRunning() throws Exception;
    }

    /** Returns when the output is the final one, with how long the job had nothing to do but wait for the binlog. */
    public Duration applyAndAwaitOutput(Follower job) throws Exception {
        CompletableFuture<Void> applying = null;
        Checksum output = Tally.total();
        long polledAt = System.nanoTime();
        long changedAt = polledAt;
        long idleNanos = 0;
        while (!output.equals(finalOutput)) {
            if (applying == null && job.hasReadSnapshot()) {
                applying = CompletableFuture.runAsync(
                        () -> database.execute(statements), task -> new Thread(task, "updates").start());
            } else if (applying != null && applying.isDone()) {
                applying.join();
            }
            Thread.sleep(POLL_MILLIS);
            Checksum latest = Tally.total();
            long now = System.nanoTime();
            if (!latest.equals(output)) {
                changedAt = now;
            } else if (job.hasOnlyTheBinlogToWaitFor()) {
                idleNanos += now - polledAt;
            }
            if (now - changedAt > PATIENCE.toNanos()) {
                throw new IllegalStateException(
                        "the output has stayed at " + latest + ", and should be " + finalOutput);
            } else if (now - changedAt > QUIET_BEFORE_CHECKING.toNanos()) {
                job.requireRunning();
            }
            output = latest;
            polledAt = now;
        }
        // The last statements may change only rows that the stream does not name.
        requireNonNull(applying).join();
        return Duration.ofNanos(idleNanos);
    }

    public void undo() {
        database.execute(reversal);
    }
}
