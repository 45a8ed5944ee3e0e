package dev.millrace.console.query;

import dev.millrace.console.http.Refusal;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.SqlState;
import dev.millrace.core.thread.Daemons;
import dev.millrace.engine.access.User;
import dev.millrace.engine.client.Client;
import dev.millrace.engine.client.Clients;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * The console's sessions and running scripts. A page closes its own as it goes away, and those of a browser that
 * vanished are closed once their leases end. Any thread may call it.
 */
public final class Queries implements AutoCloseable {
    /** How long each may go without a request. */
    public record Leases(Duration query, Duration session) {
        /** A browser may wake a hidden tab only once a minute. */
        public static final Leases DEFAULT = new Leases(Duration.ofSeconds(90), Duration.ofMinutes(30));
    }

    private static final int MAX_QUERIES = 200;
    private static final int SWEEPS_IN_A_LEASE = 10;

    private record Lease(Client session, long renewedNanos) {}

    private final Clients clients;
    private final Leases leases;
    private final Map<UUID, Lease> sessions = new ConcurrentHashMap<>();
    private final Map<UUID, Query> queries = new ConcurrentHashMap<>();
    private final ScheduledExecutorService sweeper =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("console-leases"));

    public Queries(Clients clients, Leases leases) {
        this.clients = clients;
        this.leases = leases;
        long pause = leases.query().toMillis() / SWEEPS_IN_A_LEASE;
        var unused = sweeper.scheduleWithFixedDelay(this::sweep, pause, pause, TimeUnit.MILLISECONDS);
    }

    public Client openSession(User user) {
        Client session = clients.connect(user);
        sessions.put(session.id(), new Lease(session, System.nanoTime()));
        session.onClose(() -> sessions.remove(session.id()));
        return session;
    }

    /** Finds only the user's own, and renews its lease. */
    public Client session(UUID id, User user) {
        return clients.find(id, user).filter(this::renew).orElseThrow(() -> Refusal.missing("session " + id));
    }

    /**
     * Returns at once.
     *
     * @param session null for one of its own, which ends with it
     * @param limit how many rows of each result to keep
     */
    public synchronized Query start(String sql, @Nullable UUID session, User user, int limit) {
        if (queries.size() >= MAX_QUERIES) {
            throw new MillraceException(
                            "the console has " + MAX_QUERIES + " queries open", "Fetch each one's end, or delete it.")
                    .as(SqlState.OVER_LIMIT);
        }
        Client client = session == null ? clients.connect(user) : session(session, user);
        Runnable leaveSession = session == null ? client::close : () -> {};
        try {
            Query query = new Query(client, sql, limit, id -> {
                queries.remove(id);
                leaveSession.run();
            });
            queries.put(query.id(), query);
            return query;
        } catch (RuntimeException e) {
            leaveSession.run();
            throw e;
        }
    }

    /** Finds only the user's own, and renews the lease of its session. */
    public Query find(UUID id, User user) {
        Query found = Optional.ofNullable(queries.get(id))
                .filter(query -> query.client().user().equals(user))
                .orElseThrow(() -> new Refusal(
                        HttpStatus.NOT_FOUND_404,
                        "there is no query " + id,
                        "A query is forgotten once its end has been fetched, or when nobody has asked for it for "
                                + leases.query().toSeconds() + " s."));
        renew(found.client());
        return found;
    }

    @Override
    public void close() {
        sweeper.shutdownNow();
        queries.values().forEach(Query::close);
        sessions.values().forEach(lease -> lease.session().close());
    }

    /** Whether it is one of the console's sessions. */
    private boolean renew(Client session) {
        return sessions.replace(session.id(), new Lease(session, System.nanoTime())) != null;
    }

    private void sweep() {
        queries.values().stream()
                .filter(query -> query.isUnaskedFor(leases.query()))
                .forEach(Query::close);
        sessions.values().stream()
                .filter(lease -> System.nanoTime() - lease.renewedNanos()
                        > leases.session().toNanos())
                .forEach(lease -> lease.session().close());
    }
}
