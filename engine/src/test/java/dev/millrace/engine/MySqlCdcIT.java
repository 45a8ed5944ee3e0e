package dev.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connector.jdbc.server.MySqlServer;
import dev.millrace.connector.jdbc.server.TestDatabases;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.job.StreamingQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A stream of payments is joined to a MySQL table of members, which changes. */
class MySqlCdcIT extends JobFixture {
    private static final String JOIN =
            "SELECT p.amount, m.name FROM payments p LEFT JOIN members m ON m.id = p.member_id";
    private static final String INTO_TABLE = "CREATE TABLE paid (amount INT, name STRING) STORED AS ES;";

    private static int databases;

    private final MySqlServer mysql = TestDatabases.mysql();
    private String database;

    @BeforeEach
    void createMembers() {
        database = "club" + ++databases;
        mysql.execute("", "CREATE DATABASE " + database);
        sql(
                "CREATE TABLE members (id INT PRIMARY KEY, name VARCHAR(20))",
                "INSERT INTO members VALUES (1, '林夏'), (2, 'Ben')");
    }

    @Test
    void factsWaitForALargeSnapshotAndEachQuerySeesAnUpdateWithNoPaddedRow() {
        sql(
                "SET cte_max_recursion_depth = 100000",
                "INSERT INTO members WITH RECURSIVE n (id) AS (SELECT 3 UNION ALL SELECT id + 1 FROM n WHERE id < 100000) SELECT id, id FROM n");
        produce("payments", "100000,10", "1,20");
        try (User user = new User(options())) {
            user.run(definitions());
            try (StreamingQuery first = user.watch(JOIN);
                    StreamingQuery second = user.watch(JOIN)) {
                assertThat(changes(user, first)).containsExactlyInAnyOrder("+10|100000", "+20|林夏");
                second.drain();

                sql("ALTER TABLE members ADD joined DATE AFTER id", "UPDATE members SET name = '林秋' WHERE id = 1");
                assertThat(changes(user, first)).containsExactly("-20|林夏", "+20|林秋");
                assertThat(changes(user, second)).containsExactly("-20|林夏", "+20|林秋");

                sql("DELETE FROM members WHERE id = 1");
                assertThat(changes(user, first)).containsExactly("-20|林秋", "+20|NULL");
            }
        }
    }

    @Test
    void aRestoredJobHasItsDimensionAndItsPlaceInABinlogThatWasPurgedBehindIt() {
        createTopic("payments", 1);
        try (User user = new User(options())) {
            user.start(definitions() + INTO_TABLE + "INSERT INTO paid " + JOIN);
            user.engine.settle();
            user.engine.checkpointJobs();
            user.crashAndResume(2);
            produce("payments", "2,30");
            assertThat(user.settled("SELECT * FROM paid")).containsExactly("30|Ben");

            sql("CREATE TABLE other (n INT)", "FLUSH BINARY LOGS", "INSERT INTO other VALUES (1)");
            user.engine.settle();
            user.engine.checkpointJobs();
            user.reopen(Engine::abandon);
            String last = mysql.query("", "SHOW BINARY LOG STATUS").get(0).split(",")[0];
            while (!mysql.query("", "SHOW BINARY LOGS").get(0).startsWith(last)) {
                sql("PURGE BINARY LOGS TO '" + last + "'", "INSERT INTO other VALUES (2)");
            }
            sql("UPDATE members SET name = 'Benno' WHERE id = 2");
            user.engine.resumeJobs(OptionalInt.of(1));

            assertThat(user.settled("SELECT * FROM paid")).containsExactly("30|Benno");
        }
    }

    @Test
    void timesAreTheServersInTheSnapshotAndInTheBinlog() {
        sql("SET GLOBAL time_zone = '+08:00'");
        try (User user = new User(options())) {
            sql(
                    "CREATE TABLE visits (id INT, wall DATETIME(3), instant TIMESTAMP(3))",
                    "INSERT INTO visits VALUES (1, '2026-05-01 09:30:00.5', '2026-05-01 09:30:00.5')");
            user.run(cdcTable("visits", "id INT, wall TIMESTAMP(3), instant TIMESTAMP(3)"));
            try (StreamingQuery visits =
                    user.watch("SELECT id, CAST(wall AS STRING), CAST(instant AS STRING) FROM visits")) {
                sql("UPDATE visits SET id = 2");
                String times = "|2026-05-01 09:30:00.500|2026-05-01 09:30:00.500";

                assertThat(changes(user, visits)).containsExactly("+1" + times, "-1" + times, "+2" + times);
            }
        } finally {
            sql("SET GLOBAL time_zone = DEFAULT");
        }
    }

    @Test
    void aTableWithADeclaredKeyIsCopiedAndCounted() {
        try (User user = new User(options())) {
            user.run(
                    cdcTable(
                            "members",
                            "id INT, name STRING, origin STRING METADATA FROM 'table_name' VIRTUAL, PRIMARY KEY (id) NOT ENFORCED"));
            user.start(
                    "CREATE TABLE copies (id INT, name STRING, origin STRING) STORED AS ES; INSERT INTO copies SELECT * FROM members");
            try (StreamingQuery count = user.watch("SELECT count(*) FROM members")) {
                sql(
                        "UPDATE members SET id = 3 WHERE id = 1",
                        "UPDATE members SET name = 'Bo' WHERE id = 2",
                        "INSERT INTO members VALUES (4, NULL)");

                assertThat(changes(user, count)).last().isEqualTo("+3");
                assertThat(user.settled("SELECT * FROM copies ORDER BY id"))
                        .containsExactly("2|Bo|members", "3|林夏|members", "4|NULL|members");
            }
        }
    }

    @Test
    void aWrongPasswordFailsTheStatementAndATruncateTheQuery() {
        try (User user = new User(options())) {
            user.run(definitions());
            assertThat(user.error("SELECT * FROM members /*+ OPTIONS('password' = 'guessed-wrong') */"))
                    .contains("Access denied", "'password'")
                    .doesNotContain("guessed-wrong");
            try (StreamingQuery members = user.watch("SELECT * FROM members")) {
                sql("TRUNCATE members");

                assertThatThrownBy(() -> {
                            while (members.next().isPresent()) {
                                members.drain();
                            }
                        })
                        .isInstanceOf(MillraceException.class)
                        .hasMessageContaining(database + ".members was truncated");
            }
        }
    }

    private String definitions() {
        return cdcTable("members", "id INT, name STRING") + """
                CREATE TABLE payments (member_id INT, amount INT) WITH (
                  'connector' = 'kafka', 'topic' = '${prefix}payments',
                  'format' = 'csv', 'scan.startup.mode' = 'earliest-offset');
                """;
    }

    private String cdcTable(String name, String columns) {
        return """
                CREATE TABLE %s (%s) WITH ('connector' = 'mysql-cdc', 'hostname' = '%s', 'port' = '%d',
                  'username' = '%s', 'password' = '%s', 'database-name' = '%s', 'table-name' = '%1$s');
                """.formatted(name, columns, MySqlServer.HOST, mysql.port(), mysql.user(), mysql.password(), database);
    }

    private void sql(String... statements) {
        mysql.execute(database, statements);
    }

    /** The rows that a query has added and withdrawn since it was last asked. */
    private static List<String> changes(User user, StreamingQuery query) {
        user.engine.settle();
        List<String> changes = new ArrayList<>();
        for (Batch batch : query.drain()) {
            List<String> rows = User.show(query.columns(), batch);
            for (int row = 0; row < batch.size(); row++) {
                changes.add((Changes.withdraws(Changes.kinds(batch)[row]) ? "-" : "+") + rows.get(row));
            }
        }
        return changes;
    }
}
