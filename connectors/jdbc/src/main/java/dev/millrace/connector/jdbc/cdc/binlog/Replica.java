package dev.millrace.connector.jdbc.cdc.binlog;

import com.github.shyiko.mysql.binlog.network.ServerException;
import dev.millrace.connector.jdbc.cdc.schema.FollowedTables;
import dev.millrace.connector.jdbc.database.Database;
import dev.millrace.connector.jdbc.database.Fault;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.io.Serializable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/**
 * How to connect to a server as its replica.
 *
 * @param database has the credentials and the TLS properties
 * @param heartbeat how often a silent server should show that it is there; zero for never
 */
public record Replica(
        Database database, String host, int port, long serverId, Duration connectTimeout, Duration heartbeat)
        implements Serializable {
    /** Completes "cannot …". */
    private static final String ACTION = "read the binlog";

    private static final int UNREADABLE_BINLOG = 1236;
    private static final String CONNECTION_FAILURE = "08S01";

    public Replica withHeartbeat(Duration interval) {
        return new Replica(database, host, port, serverId, connectTimeout, interval);
    }

    Optional<String> property(String name) {
        return Optional.ofNullable(database.properties().get(name));
    }

    /** Whether a new connection may do better. */
    public boolean mayPass(IOException failure) {
        SQLException cause = asSql(failure);
        return cause.getErrorCode() != UNREADABLE_BINLOG && Fault.of(cause).passes();
    }

    public MillraceException explain(IOException failure, String from) {
        SQLException cause = asSql(failure);
        String message = "cannot " + ACTION + " of " + database + " from " + from + ": " + database.reason(cause);
        if (cause.getErrorCode() == UNREADABLE_BINLOG) {
            return new MillraceException(
                    message,
                    "That part of the binlog has been purged or reset, or was never there, or is damaged. "
                            + FollowedTables.START_AFRESH
                            + " Keep binlog_expire_logs_seconds longer than a job may be stopped.");
        }
        return Fault.of(cause) == Fault.PRIVILEGE
                ? new MillraceException(message, "Run GRANT REPLICATION SLAVE ON *.* TO the user.")
                : database.explain(ACTION, cause);
    }

    private static SQLException asSql(IOException failure) {
        return failure instanceof ServerException refusal
                ? new SQLException(refusal.getMessage(), refusal.getSqlState(), refusal.getErrorCode())
                : new SQLException("the connection was closed", CONNECTION_FAILURE, failure);
    }
}
