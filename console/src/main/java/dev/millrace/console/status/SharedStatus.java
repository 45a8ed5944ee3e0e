package dev.millrace.console.status;

import dev.millrace.console.http.Reply;
import dev.millrace.engine.cluster.FlinkFailures;
import dev.millrace.engine.status.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The status of all jobs, taken at most every two seconds however many ask, and not at all while nobody does. A job that
 * is slow to answer, as it is while it stops, leaves viewers with the last status and its time. Any thread may call it.
 */
public final class SharedStatus {
    /** Tasks report no more often. */
    private static final int SHORTEST_PAUSE_SECONDS = 2;

    private static final int JOBS_A_SECOND = 10;
    private static final int LONGEST_PAUSE_SECONDS = 10;
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** The jobs at one moment, and the API's answer that tells of them, which is written once for all viewers. */
    public record Snapshot(Instant takenAt, List<JobStatus> jobs, Reply json) {}

    private final Supplier<List<JobStatus>> source;
    private volatile @Nullable Snapshot latest;
    private @Nullable CompletableFuture<Snapshot> taking;
    private long takenNanos;
    private boolean invalid;

    public SharedStatus(Supplier<List<JobStatus>> source) {
        this.source = source;
    }

    public Snapshot get() {
        CompletableFuture<Snapshot> answer = current().copy();
        Snapshot last = latest;
        if (last != null) {
            var unused = answer.completeOnTimeout(last, PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        }
        return FlinkFailures.await(answer, Duration.ofSeconds(25), "cannot get the status of the jobs");
    }

    /** The next viewer gets a status that was taken after this call. */
    public synchronized void invalidate() {
        invalid = true;
    }

    private synchronized CompletableFuture<Snapshot> current() {
        if (taking == null || invalid || (taking.isDone() && System.nanoTime() - takenNanos >= pauseNanos())) {
            invalid = false;
            takenNanos = System.nanoTime();
            taking = CompletableFuture.supplyAsync(this::take, task -> {
                Thread thread = new Thread(task, "console-status");
                thread.setDaemon(true);
                thread.start();
            });
        }
        return taking;
    }

    private Snapshot take() {
        Instant now = Instant.now();
        List<JobStatus> jobs = source.get();
        Snapshot taken = new Snapshot(now, jobs, Reply.ok(JobView.of(now, jobs)));
        latest = taken;
        return taken;
    }

    /** Each running job costs a few questions to Flink, so with many the status is taken less often. */
    private long pauseNanos() {
        Snapshot last = latest;
        long running = last == null
                ? 0
                : last.jobs().stream().filter(job -> job.figures() != null).count();
        return TimeUnit.SECONDS.toNanos(
                Math.min(SHORTEST_PAUSE_SECONDS + running / JOBS_A_SECOND, LONGEST_PAUSE_SECONDS));
    }
}
