package dev.millrace.connector.jdbc.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The snapshot and the changes after it add up to the table, whatever happens meanwhile. */
class ChangelogIT extends OnMySql {
    private static final String COLUMNS = "id INT, name STRING";
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(200))";

    @Test
    void givesTheRowsAndThenTheirChanges() throws IOException {
        sql(TABLE, "INSERT INTO t VALUES (1, 'a'), (2, NULL)");
        Follower follower = follow(COLUMNS, "jdbc.properties.useSSL", "true");
        sql("UPDATE t SET name = 'b' WHERE id = 2", "UPDATE t SET id = 3 WHERE id = 1", "DELETE FROM t WHERE id = 2");

        assertThat(follower.survey.loadedPositions()).isEqualTo(Map.of(0, 2L));
        assertThat(follower.catchUp())
                .containsExactly("+I 1,a", "+I 2,NULL", "-U 2,NULL", "+U 2,b", "-D 1,a", "+I 3,a", "-D 2,b");
    }

    @Test
    void leavesOutWhatASavepointTookBack() throws IOException {
        sql(TABLE, "CREATE TABLE plain (id INT) ENGINE MyISAM");
        Follower follower = follow(COLUMNS);
        sql(
                "BEGIN",
                "INSERT INTO t VALUES (1, 'a')",
                "SAVEPOINT s",
                "DELETE FROM t",
                "INSERT INTO plain VALUES (1)",
                "CREATE TEMPORARY TABLE scratch (id INT)",
                "ROLLBACK TO s",
                "COMMIT");

        assertThat(follower.catchUp()).containsExactly("+I 1,a");
    }

    @ParameterizedTest
    @ValueSource(strings = {", PRIMARY KEY (part, id))", ")", ", PRIMARY KEY (id)) ENGINE MyISAM"})
    void staysExactUnderConcurrentWritesAndRestarts(String ending) throws Exception {
        sql(
                "CREATE TABLE t (id INT, part CHAR(2) DEFAULT 'p', name VARCHAR(20)" + ending,
                "CREATE TABLE other (id INT)");
        sql("INSERT INTO t (id, name) " + numbers(300, "n, 'first'"));
        if (!ending.contains("part")) {
            sql("GRANT LOCK TABLES ON " + database + ".* TO " + user);
        }
        Random random = new Random(ending.hashCode());
        List<Follower> followers = new ArrayList<>();
        try (Writers writers = new Writers(random.nextLong())) {
            while (followers.size() < 4) {
                followers.add(follow(COLUMNS));
            }
        }

        for (Follower follower : followers) {
            follower.catchUp(() -> {
                if (random.nextInt(2) == 0) {
                    follower.restart();
                }
            });
            assertThat(follower.rows()).isEqualTo(sorted("SELECT id, name FROM t"));
        }
        assertThat(followers.get(0).changes).anyMatch(change -> change.startsWith("-U"));
    }

    @Test
    void waitsForATransactionThatIsLoggedButNotYetCommitted() throws Exception {
        sql(TABLE, "INSERT INTO t VALUES (1, 'old')");
        Follower earlier = follow(COLUMNS);
        long before = earlier.survey.endPositions().get(0);
        sql("SET GLOBAL sync_binlog = 1, binlog_group_commit_sync_delay = 1000000");
        try {
            CompletableFuture<Void> update = CompletableFuture.runAsync(() -> sql("UPDATE t SET name = 'new'"));
            while (earlier.survey.endPositions().get(0) == before) {
                Thread.sleep(1);
            }
            Follower follower = follow(COLUMNS);
            update.join();
            follower.catchUp();

            assertThat(follower.rows()).containsExactly("1,new");
        } finally {
            sql("SET GLOBAL sync_binlog = 0, binlog_group_commit_sync_delay = 0");
        }
    }

    @Test
    void needsNoLockForAQuietTableWithoutAKeyButNamesItForABusyOne() throws Exception {
        sql(
                "CREATE TABLE t (id INT, name VARCHAR(20))",
                "CREATE TABLE other (id INT)",
                "INSERT INTO t VALUES (1, 'a'), (1, 'a')");
        Follower follower = follow(COLUMNS);
        sql("UPDATE t SET id = 2 LIMIT 1");

        assertThat(follower.catchUp()).containsExactly("+I 1,a", "+I 1,a", "-U 1,a", "+U 2,a");
        try (Writers writers = new Writers(1)) {
            assertThatError(() -> {
                        for (int attempt = 0; attempt < 100; attempt++) {
                            follow(COLUMNS).close();
                        }
                    })
                    .contains("no primary key", "LOCK TABLES");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"OFF", "ON"})
    void resumesInsideALargeTransaction(String compression) throws IOException {
        sql(TABLE);
        Follower follower = follow(COLUMNS);
        sql(
                "SET binlog_transaction_compression = " + compression,
                "BEGIN",
                "INSERT INTO t " + numbers(12_000, "n, 'a'"),
                "UPDATE t SET name = id",
                "COMMIT");

        assertThat(follower.catchUp(follower::restart)).hasSize(36_000);
        assertThat(follower.rows()).isEqualTo(sorted("SELECT * FROM t"));
        assertThat(follower.largestBatch()).isLessThan(2 * Batch.PREFERRED_SIZE);
    }

    @Test
    void readsARowLargerThanAPacket() throws IOException {
        sql("CREATE TABLE t (id INT PRIMARY KEY, name LONGTEXT)");
        Follower follower = follow(COLUMNS);
        sql("INSERT INTO t VALUES (1, REPEAT('x', 17000000))", "INSERT INTO t VALUES (2, 'y')");

        assertThat(follower.catchUp().stream().map(String::length)).containsExactly(17_000_005, 6);
    }

    @Test
    void reopensADroppedConnectionInTheMiddleOfATransaction() throws IOException {
        sql(TABLE);
        Follower follower = follow(COLUMNS);
        sql("INSERT INTO t " + numbers(100_000, "n, REPEAT('x', 200)"));
        int[] kills = {0};

        follower.catchUp(() -> {
            if (kills[0] < 2 && follower.changes.size() > 10_000 * (kills[0] + 1)) {
                kills[0]++;
                for (String id : sorted("SELECT id FROM performance_schema.processlist WHERE user = '" + user + "'")) {
                    killIfThere(id);
                }
            }
        });

        assertThat(kills[0]).isEqualTo(2);
        assertThat(follower.changes).hasSize(100_000);
        assertThat(new HashSet<>(follower.changes).size()).isEqualTo(100_000);
    }

    @Test
    void givesEveryChangeToTwoReadersEvenWithOneServerId() throws IOException {
        sql(TABLE);
        List<Follower> followers = List.of(
                follow(COLUMNS, "server-id", "5400"), follow(COLUMNS, "server-id", "5400-5408"), follow(COLUMNS));
        followers.forEach(Follower::catchUp);
        sql("INSERT INTO t VALUES (1, 'a')");

        followers.forEach(follower -> assertThat(follower.catchUp()).containsExactly("+I 1,a"));
    }

    @Test
    void resumesAfterAPurgeOfWhatItHasPassedAndOnlyThen() throws IOException {
        sql(TABLE, "CREATE TABLE other (id INT)");
        Follower current = follow(COLUMNS);
        Follower behind = follow(COLUMNS);
        sql("INSERT INTO other VALUES (1)", "FLUSH BINARY LOGS", "INSERT INTO other VALUES (2)", "FLUSH BINARY LOGS");
        assertThat(current.catchUp()).isEmpty();
        current.stop();
        // The server keeps a file while a connection reads it, and sees that one has closed only when it writes to it.
        String last = server.query("", "SHOW BINARY LOG STATUS").get(0).split(",")[0];
        while (!server.query("", "SHOW BINARY LOGS").get(0).startsWith(last)) {
            sql("PURGE BINARY LOGS TO '" + last + "'", "INSERT INTO other VALUES (3)");
        }
        sql("INSERT INTO t VALUES (1, 'a')");
        current.restart();

        assertThat(current.catchUp()).containsExactly("+I 1,a");
        assertThatError(behind::catchUp).contains("purged", "binlog_expire_logs_seconds", "afresh");
        assertThatError(() ->
                        follow(COLUMNS, "scan.startup.mode", "timestamp", "scan.startup.timestamp-millis", "1000"))
                .contains("purged");
    }

    @Test
    void readsSeveralTablesAndLaterOnesWithTheirMetadata() throws IOException {
        sql(
                "CREATE TABLE t1 (id INT PRIMARY KEY, name TEXT)",
                "CREATE TABLE t2 (ID BIGINT PRIMARY KEY)",
                "CREATE TABLE t1x (id INT)");
        sql("INSERT INTO t1 VALUES (1, 'a')", "INSERT INTO t2 VALUES (2)", "INSERT INTO t1x VALUES (9)");
        Follower follower =
                follow(COLUMNS, List.of("table_name", "database_name", "op_ts", "row_kind"), "table-name", "t\\d");
        sql(
                "SET timestamp = 1700000000",
                "CREATE TABLE t3 LIKE t1",
                "INSERT INTO t3 VALUES (3, 'c')",
                "CREATE TABLE t4 AS SELECT 'd' AS name, 4 AS id",
                "DELETE FROM t2",
                "DELETE FROM t1x");

        assertThat(follower.catchUp())
                .containsExactly(
                        "+I 1,a,t1," + database + ",0,+I",
                        "+I 2,NULL,t2," + database + ",0,+I",
                        "+I 3,c,t3," + database + ",1700000000000000,+I",
                        "+I 4,d,t4," + database + ",1700000000000000,+I",
                        "-D 2,NULL,t2," + database + ",1700000000000000,-D");
    }

    private void killIfThere(String connection) {
        try {
            sql("KILL " + connection);
        } catch (IllegalStateException e) {
            assertThat(e).hasMessageContaining("Unknown thread id");
        }
    }

    private static String numbers(int count, String values) {
        return "WITH RECURSIVE small (k) AS (SELECT 0 UNION ALL SELECT k + 1 FROM small WHERE k < 399) SELECT " + values
                + " FROM (SELECT a.k * 400 + b.k AS n FROM small a, small b) numbers WHERE n < " + count;
    }

    /** Three connections that run seeded random transactions, as fast as they can. */
    private final class Writers implements AutoCloseable {
        private final AtomicBoolean stopped = new AtomicBoolean();
        private final List<CompletableFuture<Void>> runs;

        Writers(long seed) {
            runs = LongStream.range(seed, seed + 3)
                    .mapToObj(each ->
                            CompletableFuture.runAsync(() -> write(new Random(each)), task -> new Thread(task).start()))
                    .toList();
        }

        private void write(Random random) {
            try (Connection connection = server.connect(database);
                    Statement statement = connection.createStatement()) {
                connection.setAutoCommit(false);
                while (!stopped.get()) {
                    try {
                        statement.execute(change(random));
                        switch (random.nextInt(8)) {
                            case 0 -> connection.rollback();
                            case 1, 2 -> {}
                            default -> connection.commit();
                        }
                    } catch (java.sql.SQLTransactionRollbackException deadlock) {
                        connection.rollback();
                    }
                }
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        private static String change(Random random) {
            int id = random.nextInt(400);
            String name = "'" + random.nextInt(1000) + "'";
            return switch (random.nextInt(7)) {
                case 0, 1 -> "REPLACE INTO t (id, name) VALUES (" + id + ", " + name + ")";
                case 2 -> "DELETE FROM t WHERE id = " + id;
                case 3 -> "UPDATE IGNORE t SET id = " + random.nextInt(400) + " WHERE id = " + id;
                case 4 -> "INSERT INTO other VALUES (" + id + ")";
                default -> "UPDATE t SET name = " + name + " WHERE id BETWEEN " + id + " AND " + (id + 5);
            };
        }

        @Override
        public void close() {
            stopped.set(true);
            runs.forEach(CompletableFuture::join);
        }
    }
}
