package dev.millrace.connector.jdbc.cdc;

import dev.millrace.connector.jdbc.cdc.binlog.Collations;
import dev.millrace.connector.jdbc.cdc.binlog.Place;
import dev.millrace.connector.jdbc.cdc.schema.MySqlCharsets;
import dev.millrace.connector.jdbc.database.Database;
import dev.millrace.connector.jdbc.database.Fault;
import dev.millrace.core.error.MillraceException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Questions to a server about itself and its binlog, on one connection. They need only REPLICATION CLIENT. */
record Server(Connection connection, Database database) {
    private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(12);
    private static final long COMMIT_POLL_NANOS = 500_000;

    /** A variable that must have a value, if the server has the variable at all. */
    private record Requirement(String variable, String value, String reason) {}

    private static final List<Requirement> REQUIREMENTS = List.of(
            new Requirement("binlog_format", "ROW", "does not log rows"),
            new Requirement("binlog_row_image", "FULL", "does not log whole rows"),
            new Requirement("binlog_row_value_options", "", "logs only the changed parts of JSON values"));

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** NULL is given as an empty text. */
    List<List<String>> rows(String query) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            List<List<String>> rows = new ArrayList<>();
            try (ResultSet results = statement.executeQuery(query)) {
                while (results.next()) {
                    List<String> row = new ArrayList<>();
                    while (row.size() < results.getMetaData().getColumnCount()) {
                        row.add(Objects.toString(results.getString(row.size() + 1), ""));
                    }
                    rows.add(row);
                }
            }
            return rows;
        }
    }

    String value(String expression) throws SQLException {
        return rows("SELECT " + expression).get(0).get(0);
    }

    /** Fails unless the binlog will have every change, whole. */
    void checkBinlog() throws SQLException {
        DatabaseMetaData about = connection.getMetaData();
        if (about.getDatabaseProductVersion().contains("MariaDB") || version() < 507) {
            throw new MillraceException(
                    database + " is version " + about.getDatabaseProductVersion()
                            + ", whose binlog Millrace cannot read",
                    "Use MySQL 5.7 or later.");
        }
        endOfBinlog();
        Map<String, String> variables = new HashMap<>();
        rows("SHOW GLOBAL VARIABLES LIKE 'binlog%'").forEach(row -> variables.put(row.get(0), row.get(1)));
        for (Requirement needed : REQUIREMENTS) {
            String value = variables.getOrDefault(needed.variable(), needed.value());
            if (!value.equalsIgnoreCase(needed.value())) {
                throw new MillraceException(
                        database + " " + needed.reason() + ": its " + needed.variable() + " is " + value,
                        "Run SET GLOBAL " + needed.variable() + " = '" + needed.value()
                                + "', put that in its configuration too, and have its clients connect again.");
            }
        }
    }

    /** Fails if the server's filters keep a database out of the binlog. */
    void checkLogged(Collection<String> databases) throws SQLException {
        List<String> status = binlogStatus();
        List<String> logged = List.of(status.get(2).split(","));
        List<String> ignored = List.of(status.get(3).split(","));
        for (String name : databases) {
            if (status.get(2).isEmpty() ? ignored.contains(name) : !logged.contains(name)) {
                throw new MillraceException(
                        database + " leaves the database " + name + " out of its binlog",
                        "Change its options binlog-do-db and binlog-ignore-db, and restart it.");
            }
        }
    }

    Place endOfBinlog() throws SQLException {
        List<String> status = binlogStatus();
        return new Place(status.get(0), Long.parseLong(status.get(1)));
    }

    /**
     * A place before which every transaction can be seen by a query from now on. The end of the binlog alone is not one,
     * since a transaction is logged first and committed after, which a slow disk or replica can delay for long.
     *
     * <p>Transactions commit in the order of the log. So once no more of them are under way than have been logged since
     * the place, none of those under way is from before it. Each move of the log's end stands for at least one.
     */
    Place committedPlace() throws SQLException {
        Place place = endOfBinlog();
        long deadline = System.nanoTime() + COMMIT_TIMEOUT.toNanos();
        Place end = place;
        for (int loggedSince = 0; committingTransactions() > loggedSince; ) {
            if (System.nanoTime() - deadline > 0) {
                throw new MillraceException(
                        "transactions that " + database + " has logged have not committed in "
                                + COMMIT_TIMEOUT.toSeconds() + " s",
                        "Check its disk and its semi-synchronous replicas, and try again.");
            }
            LockSupport.parkNanos(COMMIT_POLL_NANOS);
            Place now = endOfBinlog();
            loggedSince += now.equals(end) ? 0 : 1;
            end = now;
        }
        return place;
    }

    /** From being logged until it has committed, a transaction owns a GTID or counts as anonymous. */
    private long committingTransactions() throws SQLException {
        long anonymous = rows("SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'").stream()
                .mapToLong(row -> Long.parseLong(row.get(1)))
                .sum();
        return anonymous
                + value("@@GLOBAL.gtid_owned")
                        .chars()
                        .filter(character -> character == '#')
                        .count();
    }

    /** Oldest first. */
    List<String> binlogFiles() throws SQLException {
        return rows("SHOW BINARY LOGS").stream().map(row -> row.get(0)).toList();
    }

    Collations collations() throws SQLException {
        return new Collations(rows("SELECT ID, COLLATION_NAME FROM information_schema.COLLATIONS").stream()
                .collect(Collectors.toMap(
                        row -> Integer.valueOf(row.get(0)), row -> MySqlCharsets.ofCollation(row.get(1)))));
    }

    /**
     * The server's zone. The name of its system's is an abbreviation that may stand for several, so then it is the
     * likely one if that has the server's offset now, and otherwise that offset.
     */
    ZoneId zone(ZoneId likely) throws SQLException {
        String name = value("@@GLOBAL.time_zone");
        if (ZoneId.getAvailableZoneIds().contains(name)) {
            return ZoneId.of(name);
        }
        ZoneOffset offset = ZoneOffset.ofTotalSeconds(Integer.parseInt(value(
                "TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @@GLOBAL.time_zone))")));
        boolean mayChange =
                name.equals("SYSTEM") && !value("@@system_time_zone").equals("UTC");
        return mayChange && likely.getRules().getOffset(Instant.now()).equals(offset) ? likely : offset;
    }

    private List<String> binlogStatus() throws SQLException {
        List<List<String>> status;
        try {
            status = rows(version() < 802 ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS");
        } catch (SQLException e) {
            if (Fault.of(e) != Fault.PRIVILEGE) {
                throw e;
            }
            throw new MillraceException(
                    "cannot find the end of the binlog of " + database + ": " + database.reason(e),
                    "Run GRANT REPLICATION CLIENT, REPLICATION SLAVE ON *.* TO the user.");
        }
        if (status.isEmpty()) {
            throw new MillraceException(
                    "the binlog of " + database + " is off",
                    "Start it with log_bin and a server_id, and without skip-log-bin. A 'jdbc' table needs no binlog.");
        }
        return status.get(0);
    }

    /** Such as 804 for 8.4. */
    int version() throws SQLException {
        DatabaseMetaData about = connection.getMetaData();
        return about.getDatabaseMajorVersion() * 100 + about.getDatabaseMinorVersion();
    }
}
