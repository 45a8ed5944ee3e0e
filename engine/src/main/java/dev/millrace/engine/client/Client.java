package dev.millrace.engine.client;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Span;
import dev.millrace.core.error.SqlState;
import dev.millrace.engine.Outcome;
import dev.millrace.engine.Result;
import dev.millrace.engine.Session;
import dev.millrace.engine.access.User;
import dev.millrace.engine.setting.SettingKeys;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** One connection: a user, a session, and the scripts that it has sent, which run in order. Any thread may call it. */
public final class Client implements AutoCloseable {
    private static final int MAX_OPEN_EXECUTIONS = 200;

    private final UUID id = UUID.randomUUID();
    private final Clients clients;
    private final User user;
    private final Session session;
    private final Map<UUID, Execution> executions = new ConcurrentHashMap<>();
    private final Attention attention = new Attention();
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private CompletableFuture<?> sessionFree = CompletableFuture.completedFuture(true);

    Client(Clients clients, User user, Session session) {
        this.clients = clients;
        this.user = user;
        this.session = session;
    }

    /** It cannot be guessed. */
    public UUID id() {
        return id;
    }

    public User user() {
        return user;
    }

    /** For its database, settings and catalog. Statements go through {@link #execute}. */
    public Session session() {
        requireUsable();
        return session;
    }

    /**
     * Returns at once. The caller closes the execution.
     *
     * @param timeout how long it may take to end, or to give its last statement's first rows if those are of tables.
     *     Zero leaves that to {@code hive.query.timeout.seconds}
     */
    public Execution execute(Script script, Duration timeout) {
        return start(script, outcomes -> session.execute(script, outcomes), orDefault(timeout));
    }

    /**
     * The same, for a protocol that has room for one result. A query that is not the script's last is an error, since
     * nobody would see its rows.
     *
     * @param settings for this script alone
     */
    public Execution executeForLastResult(Script script, Map<String, String> settings, Duration timeout) {
        Consumer<Consumer<Outcome>> statements = outcomes -> session.with(
                settings,
                () -> session.execute(script, outcome -> {
                    if (Execution.hasRows(outcome.result()) && !Execution.isLast(outcome.statement())) {
                        if (outcome.result() instanceof Result.Streaming running) {
                            running.query().close();
                        }
                        throw new MillraceException(
                                        "only the last statement of a request can give rows",
                                        "Send each query by itself.")
                                .as(SqlState.NOT_SUPPORTED);
                    }
                    outcomes.accept(outcome);
                }));
        return start(script, statements, orDefault(timeout));
    }

    /** Gives rows that are no statement's, such as a list of tables, as if a query had. */
    public Execution give(Result.Rows rows) {
        Script none = new Script("", "");
        return start(
                none, outcomes -> outcomes.accept(new Outcome(new Span(none, 0, 0), List.of(), rows)), Duration.ZERO);
    }

    /** Runs an action once it is closed, by its owner or for being idle. */
    public void onClose(Runnable action) {
        var unused = closed.thenRun(action);
    }

    /** Cancels its scripts, and does not wait for them. Its jobs go on. */
    @Override
    public void close() {
        synchronized (this) {
            clients.forget(this);
            executions.values().forEach(Execution::close);
        }
        closed.complete(true);
    }

    /** Keeps it from being closed as idle. */
    public void touch() {
        attention.touch();
    }

    void expire(Duration idleConnection, Duration idleResult) {
        executions.values().forEach(execution -> execution.expireAfter(idleResult));
        if (attention.isAbsentFor(idleConnection)
                && executions.values().stream().allMatch(execution -> execution.isIdleFor(idleConnection))) {
            close();
        }
    }

    private synchronized Execution start(Script script, Consumer<Consumer<Outcome>> statements, Duration timeout) {
        requireUsable();
        if (executions.size() >= MAX_OPEN_EXECUTIONS) {
            throw new MillraceException(
                            "this connection has " + MAX_OPEN_EXECUTIONS + " statements open",
                            "Close each statement when you have read its result.")
                    .as(SqlState.OVER_LIMIT);
        }
        Execution execution = new Execution(script, clients.streamingQueries(), done -> executions.remove(done.id()));
        sessionFree = execution.start(statements, sessionFree, timeout);
        executions.put(execution.id(), execution);
        clients.track(execution);
        return execution;
    }

    private Duration orDefault(Duration timeout) {
        return timeout.isZero()
                ? session.settings().get(SettingKeys.QUERY_TIMEOUT).orElse(Duration.ZERO)
                : timeout;
    }

    private void requireUsable() {
        attention.touch();
        clients.requireAdmitted(this);
    }
}
