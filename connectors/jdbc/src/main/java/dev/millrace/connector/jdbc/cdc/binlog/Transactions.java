package dev.millrace.connector.jdbc.cdc.binlog;

import dev.millrace.connector.jdbc.cdc.schema.FollowedTables;
import dev.millrace.connector.jdbc.cdc.schema.TableName;
import dev.millrace.core.error.MillraceException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches for the transactions whose logged rows may not count. Rows are passed on as they are read, which is right for
 * all others: the server logs those only when they commit.
 */
final class Transactions {
    private static final String XA_START = "XA START ";
    private static final String XA_COMMIT = "XA COMMIT ";
    private static final String XA_ROLLBACK = "XA ROLLBACK ";

    private final boolean followsSnapshot;
    private final Set<String> prepared = new HashSet<>();
    private @Nullable String xid;
    private @Nullable TableName changed;

    Transactions(boolean followsSnapshot) {
        this.followsSnapshot = followsSnapshot;
    }

    /** The XA transactions that are known to have left the followed tables alone, and have not yet ended. */
    Set<String> prepared() {
        return prepared;
    }

    void begin() {
        xid = null;
        changed = null;
    }

    void noteRows(TableName table) {
        changed = table;
        if (xid != null) {
            throw new MillraceException(
                    table + " was changed in an XA transaction, whose rows are logged before it is known to commit",
                    "Write the table in ordinary transactions. " + FollowedTables.START_AFRESH);
        }
    }

    void prepare(boolean commitsAtOnce) {
        if (xid != null && !commitsAtOnce) {
            prepared.add(xid);
        }
    }

    /** Says whether the statement controls a transaction. The server writes those itself, in one spelling. */
    boolean read(String sql, boolean isRepeated) {
        if (sql.startsWith(XA_START)) {
            xid = sql.substring(XA_START.length());
        } else if (sql.startsWith(XA_ROLLBACK)) {
            prepared.remove(sql.substring(XA_ROLLBACK.length()));
        } else if (sql.startsWith(XA_COMMIT)) {
            if (!prepared.remove(sql.substring(XA_COMMIT.length())) && !isRepeated && followsSnapshot) {
                throw new MillraceException(
                        "an XA transaction that was prepared before the snapshot has committed, and may have changed the table",
                        FollowedTables.START_AFRESH);
            }
        } else if (sql.startsWith("ROLLBACK") && changed != null) {
            throw new MillraceException(
                    "changes of " + changed
                            + " were logged in a transaction that was then rolled back, at least in part",
                    "MySQL logs such a transaction only if it also wrote a table that is not InnoDB's, or made a temporary one. "
                            + FollowedTables.START_AFRESH);
        } else {
            return sql.equals("BEGIN");
        }
        return true;
    }
}
