package dev.millrace.console.query;

import dev.millrace.console.http.ErrorView;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Secrets;
import dev.millrace.core.error.SqlState;
import dev.millrace.core.thread.Daemons;
import dev.millrace.engine.Session;
import dev.millrace.engine.client.Client;
import dev.millrace.engine.client.Event;
import dev.millrace.engine.client.Execution;
import dev.millrace.engine.client.Failure;
import dev.millrace.engine.status.Diagnosis;
import dev.millrace.engine.status.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A running script. A thread of its own takes its rows as fast as they come, so that a viewer who asks a few times a
 * second sees the present. Any thread may call it.
 */
public final class Query implements AutoCloseable {
    private static final Duration FETCH_PATIENCE = Duration.ofSeconds(10);
    /** Tasks report no more often. */
    private static final long DIAGNOSIS_NANOS = Duration.ofSeconds(2).toNanos();

    private final Client client;
    private final Execution execution;
    private final String maskedSql;
    private final Transcript transcript;
    private final Consumer<UUID> onClose;
    private final long startNanos = System.nanoTime();

    private volatile long askedNanos = startNanos;
    private volatile long diagnosedNanos = startNanos;
    private volatile List<Reason> reasons = List.of();
    private long endNanos;
    private String database;

    Query(Client client, String sql, int limit, Consumer<UUID> onClose) {
        this.client = client;
        this.onClose = onClose;
        Session session = client.session();
        maskedSql = Secrets.maskText(sql);
        transcript = new Transcript(limit);
        database = session.database();
        execution = client.execute(new Script("query", sql), Duration.ZERO);
        Daemons.start("console-query", () -> read(session));
    }

    /** Its state once it has ended, or shows a live result, or the patience is over. */
    public QueryView awaitEnd(Duration patience) {
        return view(transcript::isLive, -1, patience);
    }

    /** Its state once that is no longer the version that was seen, or the patience is over. */
    public QueryView awaitChange(int seen, Duration patience) {
        diagnoseIfDue();
        return view(() -> transcript.version() != seen, seen, patience);
    }

    /** The rows of its last result. It throws if the script fails, or has not ended in time. */
    public synchronized List<List<@Nullable String>> awaitRows(Duration patience) {
        await(() -> false, patience);
        if (!transcript.hasEnded()) {
            throw new MillraceException("the query has not ended after " + patience.toSeconds() + " s")
                    .as(SqlState.TIMED_OUT);
        }
        transcript.failure().ifPresent(failure -> {
            throw new MillraceException(failure.message(), failure.remedy().orElse(null)).as(failure.state());
        });
        List<ResultView> results = transcript.results();
        return results.get(results.size() - 1).rows();
    }

    /** Its rows so far stay, for one more look. */
    public void cancel() {
        execution.cancel();
    }

    @Override
    public void close() {
        execution.close();
        onClose.accept(id());
    }

    UUID id() {
        return execution.id();
    }

    Client client() {
        return client;
    }

    boolean isUnaskedFor(Duration lease) {
        return System.nanoTime() - askedNanos > lease.toNanos();
    }

    private void read(Session session) {
        try {
            readToEnd(session);
        } catch (RuntimeException e) {
            execution.cancel();
            synchronized (this) {
                transcript.add(new Event.End(Optional.of(Failure.of(e))));
                notifyAll();
            }
        }
    }

    private void readToEnd(Session session) {
        boolean ended = false;
        while (!ended) {
            List<Event> events = execution.fetch(Integer.MAX_VALUE, FETCH_PATIENCE);
            boolean hasEnough;
            synchronized (this) {
                events.forEach(transcript::add);
                database = session.database();
                ended = transcript.hasEnded();
                hasEnough = transcript.hasEnough();
                endNanos = System.nanoTime();
                notifyAll();
            }
            if (hasEnough) {
                execution.cancel();
            }
        }
    }

    private QueryView view(BooleanSupplier ready, int seen, Duration patience) {
        QueryView view;
        synchronized (this) {
            await(ready, patience);
            view = new QueryView(
                    id(),
                    seen < 0 ? maskedSql : null,
                    transcript.state(),
                    transcript.version(),
                    TimeUnit.NANOSECONDS.toMillis((transcript.hasEnded() ? endNanos : System.nanoTime()) - startNanos),
                    database,
                    transcript.statements(),
                    transcript.notices(),
                    transcript.version() == seen ? null : transcript.results(),
                    transcript.isLive() ? reasons : List.of(),
                    transcript.failure().map(ErrorView::of).orElse(null));
        }
        if (!view.state().equals(Transcript.RUNNING)) {
            close();
        }
        return view;
    }

    private synchronized void await(BooleanSupplier ready, Duration patience) {
        askedNanos = System.nanoTime();
        long deadline = askedNanos + patience.toNanos();
        try {
            while (!transcript.hasEnded() && !ready.getAsBoolean() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void diagnoseIfDue() {
        if (System.nanoTime() - diagnosedNanos >= DIAGNOSIS_NANOS) {
            diagnosedNanos = System.nanoTime();
            try {
                reasons = execution
                        .streamingQuery()
                        .map(query -> Diagnosis.of(query.report()))
                        .orElse(List.of());
            } catch (MillraceException e) {
                // Its cluster does not answer, which the query's own failure will tell.
                reasons = List.of();
            }
        }
    }
}
