package dev.millrace.engine.job;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.thread.Daemons;
import dev.millrace.core.type.Column;
import dev.millrace.engine.cluster.FlinkFailures;
import dev.millrace.engine.cluster.FlinkJob;
import dev.millrace.planner.physical.CollectedResults;
import dev.millrace.planner.physical.JobOutline;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.flink.api.common.JobStatus;
import org.jspecify.annotations.Nullable;

/** A running SELECT on streams. A thread of its own fetches its rows, and waits when the receiver falls behind. */
public final class StreamingQuery implements AutoCloseable {
    /** What a query gives. If it is updating, its batches have one more column, of kinds. */
    record Shape(List<Column> columns, boolean isUpdating, OptionalLong rowLimit, boolean bounded) {}

    private final Shape shape;
    private final FlinkJob flink;
    private final CollectedResults results;

    private final int maxWaitingBatches;
    private final JobOutline outline;
    private final ZoneId zone;

    private final Deque<Batch> waiting = new ArrayDeque<>();
    private boolean closed;
    private boolean ended;
    private @Nullable MillraceException failure;
    private ProblemCounts finalProblems = ProblemCounts.NONE;

    StreamingQuery(
            Shape shape,
            FlinkJob flink,
            CollectedResults results,
            int maxWaitingBatches,
            JobOutline outline,
            ZoneId zone) {
        this.shape = shape;
        this.flink = flink;
        this.results = results;
        this.maxWaitingBatches = maxWaitingBatches;
        this.outline = outline;
        this.zone = zone;
    }

    public List<Column> columns() {
        return shape.columns();
    }

    /** Whether its batches have one more column after those, with the kind of each change. */
    public boolean isUpdating() {
        return shape.isUpdating();
    }

    /** Waits for more rows. Gives none at its LIMIT, at the end of bounded input, or once closed. Throws if it failed. */
    public synchronized Optional<Batch> next() {
        while (waiting.isEmpty() && !ended) {
            pause();
        }
        if (waiting.isEmpty() && failure != null) {
            throw failure;
        }
        notifyAll();
        return Optional.ofNullable(waiting.poll());
    }

    /** The rows that have arrived and were not taken yet. After {@code settle()} those are all that are due. */
    public synchronized List<Batch> drain() {
        List<Batch> batches = List.copyOf(waiting);
        waiting.clear();
        notifyAll();
        return batches;
    }

    /** Whether its input has an end, so that it reaches it with nothing more to happen. */
    public boolean isBounded() {
        return shape.bounded();
    }

    /** Whether it has a LIMIT or bounded input. */
    public boolean endsByItself() {
        return shape.bounded() || shape.rowLimit().isPresent();
    }

    /** How many rows of each kind it has recorded in {@code system.stream_errors}; no zeros. */
    public synchronized ProblemCounts problems() {
        return ended ? finalProblems : ProblemCounts.of(flink);
    }

    /** What its tasks last said. */
    public TaskReport report() {
        return TaskReport.of(outline, zone, flink.accumulators());
    }

    /** Returns once it has ended. Any thread may call it. */
    @Override
    public void close() {
        synchronized (this) {
            if (ended) {
                return;
            }
            closed = true;
            notifyAll();
        }
        flink.cancel();
        synchronized (this) {
            while (!ended) {
                pause();
            }
        }
    }

    /** {@code cleanUp} runs once its job has ended. */
    void startFetching(Runnable cleanUp) {
        Daemons.start("streaming-select", () -> fetch(cleanUp));
    }

    synchronized boolean hasEnded() {
        return ended;
    }

    synchronized Optional<MillraceException> failure() {
        return Optional.ofNullable(failure);
    }

    CollectedResults results() {
        return results;
    }

    private void fetch(Runnable cleanUp) {
        MillraceException cause = null;
        ProblemCounts problems = ProblemCounts.NONE;
        try {
            try {
                fetchRows();
            } catch (RuntimeException e) {
                // Flink reports a cancelled query as a failed one.
                if (!isClosed()) {
                    cause = flink.status() == JobStatus.FAILED
                            ? flink.failure()
                            : FlinkFailures.explain("the query failed", e);
                }
            }
            flink.cancel();
            problems = ProblemCounts.of(flink);
            cleanUp.run();
        } catch (MillraceException e) {
            cause = cause != null ? cause : e;
        } finally {
            end(cause, problems);
        }
    }

    private void fetchRows() {
        long wanted = shape.rowLimit().orElse(Long.MAX_VALUE);
        while (wanted > 0 && !isClosed()) {
            Batch batch = results.next().orElse(null);
            if (batch == null) {
                return;
            }
            int count = (int) Math.min(wanted, batch.size());
            offer(
                    count == batch.size()
                            ? batch
                            : batch.gather(IntStream.range(0, count).toArray(), count));
            wanted -= count;
        }
    }

    private synchronized void offer(Batch batch) {
        while (waiting.size() >= maxWaitingBatches && !closed) {
            pause();
        }
        if (batch.size() > 0) {
            waiting.add(batch);
            notifyAll();
        }
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    private synchronized void end(@Nullable MillraceException cause, ProblemCounts problems) {
        failure = cause;
        finalProblems = problems;
        ended = true;
        notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // Every caller loops.
    private synchronized void pause() {
        try {
            wait();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MillraceException(null, "interrupted while waiting for a query", null, e);
        }
    }
}
