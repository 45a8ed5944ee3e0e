package dev.millrace.engine.client;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.SqlState;
import dev.millrace.core.thread.Daemons;
import dev.millrace.engine.Engine;
import dev.millrace.engine.Session;
import dev.millrace.engine.access.ServerOptions;
import dev.millrace.engine.access.User;
import dev.millrace.engine.setting.ServerKeys;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** All of an engine's connections, of every protocol. It closes those that idle. Any thread may call it. */
public final class Clients implements AutoCloseable {
    private static final Duration LONGEST_SWEEP_PAUSE = Duration.ofSeconds(5);
    private static final Duration CLOSING_PATIENCE = Duration.ofSeconds(10);

    private final Engine engine;
    private final Consumer<User> requireCurrent;
    private final int maxConnections;
    private final Semaphore streamingQueries;
    private final Map<UUID, Client> open = new ConcurrentHashMap<>();
    private final Set<Execution> running = ConcurrentHashMap.newKeySet();
    private final HeapGuard heapGuard = new HeapGuard(running);
    private final ScheduledExecutorService sweeper =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("idle-clients"));

    /** For a server. */
    public Clients(Engine engine, ServerOptions options) {
        Settings settings = options.settings();
        this.engine = engine;
        this.requireCurrent = options.users()::requireCurrent;
        this.maxConnections = settings.get(ServerKeys.MAX_CONNECTIONS).orElse(500);
        this.streamingQueries =
                new Semaphore(settings.get(ServerKeys.MAX_STREAMING_QUERIES).orElse(50));
        Duration idleConnection = settings.get(ServerKeys.IDLE_CONNECTION).orElse(Duration.ofHours(8));
        Duration idleResult = settings.get(ServerKeys.IDLE_RESULT).orElse(Duration.ofMinutes(10));
        long pauseMillis = Collections.min(
                        List.of(LONGEST_SWEEP_PAUSE, idleConnection.dividedBy(4), idleResult.dividedBy(4)))
                .toMillis();
        var unused = sweeper.scheduleWithFixedDelay(
                () -> open.values().forEach(client -> client.expire(idleConnection, idleResult)),
                pauseMillis,
                pauseMillis,
                TimeUnit.MILLISECONDS);
    }

    /** The caller closes the client when its peer goes away. */
    public synchronized Client connect(User user) {
        if (sweeper.isShutdown()) {
            throw new MillraceException("Millrace is shutting down").as(SqlState.CONNECTION_CLOSED);
        } else if (open.size() >= maxConnections) {
            throw new MillraceException(
                            "the server has " + maxConnections + " connections, which is its limit",
                            "Close one, or raise " + ServerKeys.MAX_CONNECTIONS.key() + ".")
                    .as(SqlState.OVER_LIMIT);
        }
        Client client = new Client(this, user, user.readOnly() ? engine.newReadOnlySession() : engine.newSession());
        open.put(client.id(), client);
        return client;
    }

    /** Runs a small query in the background, so that the first client finds the parser and the compiler loaded. */
    public void rehearse() {
        Script query = new Script("rehearsal", "SELECT w, count(*) FROM (SELECT 'a' w) t WHERE w <> '' GROUP BY w");
        Session session = engine.newSession();
        session.set(SettingKeys.DIALECT.key(), "slipstream");
        Execution execution = new Execution(query, streamingQueries, done -> {});
        var unused = execution.start(
                outcomes -> session.execute(query, outcomes), CompletableFuture.completedFuture(true), Duration.ZERO);
        track(execution);
    }

    /** Finds only this user's own, and counts as a use of it. */
    public Optional<Client> find(UUID id, User user) {
        Optional<Client> found =
                Optional.ofNullable(open.get(id)).filter(client -> client.user().equals(user));
        found.ifPresent(Client::touch);
        return found;
    }

    public int connections() {
        return open.size();
    }

    /** Scripts that have not ended, cancelled ones included. */
    public int runningScripts() {
        return running.size();
    }

    /** Closes every client, and gives their statements a few seconds to end. Call it before closing the engine. */
    @Override
    public void close() {
        synchronized (this) {
            sweeper.shutdownNow();
        }
        heapGuard.close();
        open.values().forEach(Client::close);
        CompletableFuture.allOf(running.stream().map(Execution::ended).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, CLOSING_PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    Semaphore streamingQueries() {
        return streamingQueries;
    }

    void track(Execution execution) {
        running.add(execution);
        var unused = execution.ended().thenRun(() -> running.remove(execution));
    }

    void forget(Client client) {
        open.remove(client.id());
    }

    void requireAdmitted(Client client) {
        if (!open.containsKey(client.id())) {
            throw new MillraceException("the connection is closed", "Connect again.").as(SqlState.CONNECTION_CLOSED);
        }
        requireCurrent.accept(client.user());
    }
}
