package dev.millrace.engine.client;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.RowBuffer;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Secrets;
import dev.millrace.core.error.Span;
import dev.millrace.core.error.SqlState;
import dev.millrace.core.thread.Daemons;
import dev.millrace.engine.Outcome;
import dev.millrace.engine.Result;
import dev.millrace.engine.Session;
import dev.millrace.engine.cluster.FlinkFailures;
import dev.millrace.engine.cluster.Polling;
import dev.millrace.engine.concurrent.Cancellation;
import dev.millrace.engine.job.StreamingQuery;
import dev.millrace.engine.setting.ServerKeys;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.sql.ScriptParser;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A script that runs on a thread of its own, and only a little ahead of whoever fetches its events. Any thread may call
 * it. Jobs that it starts outlive it.
 *
 * <pre>{@code
 * try (Execution execution = client.execute(script, Duration.ZERO)) {
 *     while (show(execution.fetch(1000, Duration.ofSeconds(1)))) {} // until an Event.End
 * }
 * }</pre>
 */
public final class Execution implements AutoCloseable {
    private static final JobNotices NOTICES = new JobNotices("run");

    private final UUID id = UUID.randomUUID();
    private final Script script;
    private final Semaphore streamingQueries;
    private final Consumer<Execution> onClose;
    private final EventQueue events = new EventQueue();
    private final Cancellation cancellation = new Cancellation();
    private final Attention attention = new Attention();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    /** Complete once the timeout no longer applies. */
    private final CompletableFuture<Boolean> answered = new CompletableFuture<>();

    private volatile @Nullable StreamingQuery streaming;
    private volatile @Nullable Thread worker;
    private @Nullable MillraceException cancelledFor;

    Execution(Script script, Semaphore streamingQueries, Consumer<Execution> onClose) {
        this.script = script;
        this.streamingQueries = streamingQueries;
        this.onClose = onClose;
    }

    /** It cannot be guessed. */
    public UUID id() {
        return id;
    }

    /**
     * The events that are ready, with at most {@code maxRows} rows and a few megabytes among them. If there is none it
     * waits for one, and gives an empty list when its patience is over. After the end it gives the end again.
     */
    public List<Event> fetch(int maxRows, Duration patience) {
        attention.begin();
        try {
            return events.take(maxRows, patience);
        } catch (InterruptedException e) {
            throw interrupted(e);
        } finally {
            attention.end();
        }
    }

    /**
     * Returns at once, and frees the rows that were not fetched. The end tells what came of it: a statement that was
     * already committing succeeds, and one that is cancelled has written nothing.
     */
    public void cancel() {
        cancel(new MillraceException("the statement was cancelled").as(SqlState.CANCELLED));
    }

    /** The SELECT on streams that it is running now, for asking how that fares. Its rows come by {@link #fetch}. */
    public Optional<StreamingQuery> streamingQuery() {
        return Optional.ofNullable(streaming);
    }

    /** Cancels it, and has its client forget it. */
    @Override
    public void close() {
        cancel();
        onClose.accept(this);
    }

    /**
     * Begins once the session is free, and returns when it will be free again. That is before the last statement's rows
     * are fetched, so a connection can have several results open.
     */
    CompletableFuture<?> start(
            Consumer<Consumer<Outcome>> statements, CompletableFuture<?> sessionFree, Duration timeout) {
        CompletableFuture<Boolean> leftSession = new CompletableFuture<>();
        if (!timeout.isZero()) {
            var unused = answered.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .exceptionally(late -> {
                        cancel(new MillraceException(
                                        "the statement reached its timeout of " + timeout.toSeconds() + " s",
                                        "The client sets it, or else " + SettingKeys.QUERY_TIMEOUT.key() + " does.")
                                .as(SqlState.TIMED_OUT));
                        return false;
                    });
        }
        Thread thread = Daemons.unstarted(
                "statement", () -> cancellation.govern(() -> work(statements, sessionFree, leftSession)));
        worker = thread;
        thread.start();
        return CompletableFuture.allOf(sessionFree, leftSession);
    }

    synchronized void cancel(MillraceException why) {
        cancelledFor = Objects.requireNonNullElse(cancelledFor, why);
        cancellation.cancel(why);
        // Under the queue's lock, so that no fetch finds a clean end behind rows that were dropped.
        synchronized (events) {
            events.dropRows();
            if (events.hasEnded()) {
                end(Optional.empty());
            }
        }
    }

    /** Cancels it if it has rows to give, or may have at any time, and nobody has asked for so long. */
    void expireAfter(Duration limit) {
        if ((streaming != null || events.holdsRows()) && attention.isAbsentFor(limit)) {
            cancel(new MillraceException(
                            "the result was dropped, since none of it was fetched for " + limit.toSeconds() + " s",
                            "Run the query again. The limit is " + ServerKeys.IDLE_RESULT.key() + ".")
                    .as(SqlState.TIMED_OUT));
        }
    }

    boolean isIdleFor(Duration limit) {
        return ended.isDone() && attention.isAbsentFor(limit);
    }

    /** The id of its thread, while that may be gathering rows in memory and is not just passing them on. */
    OptionalLong gatheringThread() {
        Thread thread = worker;
        return thread == null || streaming != null || answered.isDone()
                ? OptionalLong.empty()
                : OptionalLong.of(thread.getId());
    }

    CompletableFuture<Boolean> ended() {
        return ended;
    }

    private void work(
            Consumer<Consumer<Outcome>> statements,
            CompletableFuture<?> sessionFree,
            CompletableFuture<Boolean> leftSession) {
        Optional<Failure> failure = Optional.empty();
        try {
            List<Outcome> last = new ArrayList<>();
            try {
                cancellation.perform(() -> FlinkFailures.await(sessionFree, Polling.FOR_EVER, "cannot begin"));
                statements.accept(outcome -> {
                    if (hasRows(outcome.result()) && isLast(outcome.statement())) {
                        last.add(outcome);
                    } else {
                        give(outcome, false);
                    }
                });
            } finally {
                leftSession.complete(true);
            }
            last.forEach(outcome -> Session.placing(outcome.statement(), () -> give(outcome, true)));
        } catch (RuntimeException | Error e) {
            failure = Optional.of(Failure.of(e, script));
        } finally {
            answered.complete(true);
            end(failure);
            ended.complete(true);
        }
    }

    private synchronized void end(Optional<Failure> failure) {
        events.end(failure.or(() -> Optional.ofNullable(cancelledFor)
                .filter(why -> events.hasLostRows())
                .map(Failure::of)));
    }

    static boolean hasRows(Result result) {
        return result instanceof Result.Rows || result instanceof Result.Streaming;
    }

    static boolean isLast(Span statement) {
        Script script = statement.script();
        return !new ScriptParser(new Script(script.name(), script.text().substring(statement.end()))).hasNext();
    }

    private void give(Outcome outcome, boolean last) {
        NOTICES.of(outcome).forEach(this::tell);
        Result result = outcome.result();
        if (result instanceof Result.Rows rows) {
            events.add(new Event.Columns(outcome.statement(), rows.columns(), false, false, last));
            cancellation.perform(() -> rows.forEachBatch(batch -> give(batch, last)));
        } else if (result instanceof Result.Streaming running) {
            follow(running.query(), outcome.statement(), last);
        }
        events.add(new Event.Done(outcome.statement(), result));
    }

    private void follow(StreamingQuery query, Span statement, boolean last) {
        try (query) {
            if (!streamingQueries.tryAcquire()) {
                throw new MillraceException(
                                "too many queries on streams are running",
                                "Close one, or raise " + ServerKeys.MAX_STREAMING_QUERIES.key() + ".")
                        .as(SqlState.OVER_LIMIT);
            }
            try {
                streaming = query;
                events.add(new Event.Columns(statement, query.columns(), query.isUpdating(), !query.isBounded(), last));
                cancellation.perform(() -> {
                    for (Optional<Batch> batch = query.next(); batch.isPresent(); batch = query.next()) {
                        give(batch.get(), last && query.isBounded());
                    }
                });
            } finally {
                streaming = null;
                streamingQueries.release();
            }
        }
        NOTICES.atEnd(query).forEach(this::tell);
    }

    /**
     * A producer may reuse its buffers, or hold on to far more bytes than the rows have, so they are copied.
     *
     * @param endsTimeout whether the time from here on is the client's own
     */
    private void give(Batch batch, boolean endsTimeout) {
        cancellation.requireNotCancelled();
        if (batch.size() == 0) {
            return;
        } else if (endsTimeout) {
            answered.complete(true);
        }
        batch.forEachSlice(slice -> {
            RowBuffer copy = new RowBuffer();
            copy.append(slice);
            try {
                events.addRows(copy.view());
            } catch (InterruptedException e) {
                throw interrupted(e);
            }
        });
    }

    private void tell(String notice) {
        events.add(new Event.Notice(Secrets.maskText(notice)));
    }

    private static MillraceException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new MillraceException(null, "interrupted while waiting for rows", null, cause);
    }
}
