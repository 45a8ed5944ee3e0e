package dev.millrace.connector.jdbc.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A connection that is opened when it is first needed, and again when it drops. One thread uses it, and any may close it. */
public final class Session implements AutoCloseable {
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    /** It is run again from its start after a failure that may pass, so running it twice must do no harm. */
    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final Database database;
    private final Duration patience;
    private volatile @Nullable Connection connection;
    private volatile boolean closed;
    private volatile boolean idle = true;

    /**
     * Does not connect yet.
     *
     * @param patience for how long it tries again: zero for a statement's own checks, tens of seconds in a job
     */
    public Session(Database database, Duration patience) {
        this.database = database;
        this.patience = patience;
    }

    /**
     * Throws a {@code MillraceException} that names the cause and the remedy.
     *
     * @param action completes "cannot …", such as "read orders"
     */
    public <T> T run(String action, Work<T> work) {
        long failingSince = 0;
        for (long pause = 0; ; pause = Math.min(Math.max(2 * pause, FIRST_PAUSE_MILLIS), LONGEST_PAUSE_MILLIS)) {
            boolean reused = connection != null;
            try {
                idle = false;
                T result = work.run(open());
                idle = true;
                return result;
            } catch (SQLException e) {
                drop();
                failingSince = pause == 0 ? System.nanoTime() : failingSince;
                // The server may have dropped an idle connection, so that always earns another attempt.
                boolean patient = reused || System.nanoTime() - failingSince < patience.toNanos();
                if (closed || !patient || !Fault.of(e).passes() || !sleep(pause)) {
                    throw database.explain(action, e);
                }
            } catch (RuntimeException e) {
                drop();
                throw e;
            }
        }
    }

    /** Also ends a request that is under way. */
    @Override
    public void close() {
        closed = true;
        drop();
    }

    private Connection open() throws SQLException {
        Connection open = connection;
        if (open == null) {
            open = database.connect();
            connection = open;
        }
        if (closed) {
            throw new SQLException("the job is stopping");
        }
        return open;
    }

    /** Aborts one that is in use, since closing would first read the rest of a result. */
    private void drop() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            try {
                if (idle) {
                    open.close();
                } else {
                    open.abort(Runnable::run);
                }
            } catch (SQLException e) {
                // It is gone already.
            }
        }
    }

    private static boolean sleep(long millis) {
        try {
            Thread.sleep(millis);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
