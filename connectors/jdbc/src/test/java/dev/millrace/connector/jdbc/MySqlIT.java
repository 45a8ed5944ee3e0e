package dev.millrace.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connector.jdbc.server.DatabaseServer;
import dev.millrace.connector.jdbc.server.TestDatabases;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.connect.Target;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class MySqlIT extends JdbcContract {
    @Override
    DatabaseServer server() {
        return TestDatabases.mysql();
    }

    @Override
    void dropConnections() {
        for (String id : connections()) {
            server.execute("", "KILL " + id);
        }
    }

    @Override
    String createUser(String name, String password) {
        return "CREATE USER " + name + " IDENTIFIED WITH caching_sha2_password BY '" + password + "'";
    }

    @Test
    void aUserWhoHasNeverLoggedInNeedsNoTlsUnlessTheUrlObjects() throws IOException {
        sql(
                "CREATE TABLE t (id INT)",
                "INSERT INTO t VALUES (1)",
                createUser(database, "pass-1"),
                "GRANT SELECT ON t TO " + database);
        String plain = server.url(database).split("\\?")[0];
        String url = plain + "?useUnicode=true&characterEncoding=utf-8&useSSL=false";
        Function<String, Declared> at = each -> declare(
                "id INT",
                NO_KEY,
                "url",
                each,
                "username",
                database,
                "password",
                "pass-1",
                "driver",
                "com.mysql.jdbc.Driver");
        assertThat(error(() -> at.apply(url + "&allowPublicKeyRetrieval=false").scan(directory)))
                .contains("serverRSAPublicKeyFile");
        assertThat(error(() -> at.apply(plain + "?sslMode=VERIFY_IDENTITY").scan(directory)))
                .contains("TLS parameters");
        assertThat(at.apply(url).scan(directory)).containsExactly("1");
        assertThat(at.apply(plain).scan(directory)).containsExactly("1");
    }

    @Test
    void everyTypeComesBackAsItWas() throws IOException {
        sql(
                "CREATE TABLE t (a TINYINT(1), b BIGINT UNSIGNED, c FLOAT, d DOUBLE, e DECIMAL(9, 2), f DATE, g TIME(3), h DATETIME(6),"
                        + " i TIMESTAMP(3) NULL, j VARBINARY(9), k JSON, l ENUM('x', 'y'), m YEAR, n BIT(1), o TEXT CHARSET gbk, `p``?{` TINYINT(1))",
                "INSERT INTO t VALUES (1, 18446744073709551615, 1.5, 0.1, -3.25, '1000-01-01', '01:00:00.5', '2024-03-10 02:30:00.000001',"
                        + " '2024-03-10 02:30:00', 'raw', '[\"é\"]', 'y', 2024, 1, '林夏', 9)",
                "INSERT INTO t VALUES ()");
        assertRoundTrip(
                "a BOOLEAN, b DECIMAL(20, 0), c FLOAT, d DOUBLE, e DECIMAL(9, 2), f DATE, g TIME(3), h TIMESTAMP(6), i TIMESTAMP(3),"
                        + " j BYTES, k STRING, l STRING, m INT, n BOOLEAN, o STRING, `p``?{` TINYINT",
                "1|18446744073709551615|1.5|0.1|-325|-354285|3600500|1710037800000001|1710037800000000|raw|[\"é\"]|y|2024|1|林夏|9");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            VARCHAR(30)|BIGINT|9007199254740993|9007199254740992
            VARBINARY(30)|BIGINT|9007199254740993|9007199254740992
            VARCHAR(30)|DECIMAL(18, 0)|9007199254740993|9007199254740992
            BIGINT|BIGINT|9007199254740993|9007199254740992
            BIT(8)|INT|5|53
            """)
    void aDeleteRemovesOnlyItsOwnKey(String actual, String declared, String deleted, String kept) throws IOException {
        sql(
                "CREATE TABLE t (id " + actual + " PRIMARY KEY, n INT)",
                "INSERT INTO t VALUES (" + deleted + ", 1), (" + kept + ", 2)");
        Declared table = declare("id " + declared + ", n INT", FIRST);
        try (Target.Writer writer = table.writer()) {
            table.write(writer, deleted + "|1|" + Changes.DELETE);
        }
        assertThat(server.query(database, "SELECT n FROM t")).containsExactly("2");
    }

    @Test
    void aZeroDateNamesItsColumnAndTheWayOut() throws IOException {
        sql("SET sql_mode = ''", "CREATE TABLE t (born DATETIME)", "INSERT INTO t VALUES ('0000-00-00')");
        assertThat(error(() -> declare("born TIMESTAMP", NO_KEY).scan(directory)))
                .contains("column born", "CONVERT_TO_NULL");
        assertThat(declare(
                                "born TIMESTAMP",
                                NO_KEY,
                                "url",
                                server.url(database) + "&zeroDateTimeBehavior=CONVERT_TO_NULL")
                        .scan(directory))
                .containsExactly("NULL");
    }

    /** TEXT is asked with a SELECT for each key, and VARCHAR with a joined list. */
    @ParameterizedTest
    @CsvSource({
        "VARCHAR(9) COLLATE utf8mb4_0900_ai_ci, a|1, '', a|1",
        "VARCHAR(9) COLLATE utf8mb4_general_ci, a|1, a|1, a|1",
        "VARCHAR(9) COLLATE utf8mb4_0900_bin, '', '', ''",
        "VARCHAR(9) COLLATE latin1_general_ci, a|1, a|1, ''",
        "CHAR(9) COLLATE utf8mb3_bin, '', a|1, ''",
        "TEXT COLLATE latin1_general_ci, a|1, a|1, ''"
    })
    void theColumnsCollationDecidesWhatAKeyFinds(String type, String capital, String padded, String accented)
            throws IOException {
        sql("CREATE TABLE t (id " + type + ", n INT, KEY (id(5)))", "INSERT INTO t VALUES ('a', 1), ('?', 2)");
        Declared table = declare("id STRING, n INT", NO_KEY);
        try (Lookup.Client client = table.lookup(0).connect()) {
            assertThat(table.find(client, "a", "A", "a ", "á", "😀"))
                    .containsExactly("a|1", capital, padded, accented, "");
        }
    }

    @Test
    void aConnectionThatTheServerTimedOutIsReopened() throws IOException, InterruptedException {
        sql("CREATE TABLE t (id INT)", "INSERT INTO t VALUES (1)");
        Declared table = declare("id INT", NO_KEY, "url", server.url(database) + "&sessionVariables=wait_timeout=2");
        try (Lookup.Client client = table.lookup(0).connect()) {
            assertThat(table.find(client, "1")).containsExactly("1");
            assertThat(connections()).isNotEmpty();
            while (!connections().isEmpty()) {
                Thread.sleep(100);
            }
            assertThat(table.find(client, "1")).containsExactly("1");
        }
    }

    @Test
    void aLookupWaitsForAServerThatRestartsAndGivesUpOnOneThatStaysDown() throws Exception {
        try (DatabaseServer own = TestDatabases.newMysql()) {
            server = own;
            server.execute("", "CREATE DATABASE " + database);
            sql("CREATE TABLE t (id BIGINT UNSIGNED)", "INSERT INTO t VALUES (1)");
            Declared patient = declare("id BIGINT", NO_KEY);
            Declared hasty = declare("id BIGINT", NO_KEY, "connection.max-retry-timeout", "100 ms");
            try (Lookup.Client waiting = patient.lookup(0).connect();
                    Lookup.Client givingUp = hasty.lookup(0).connect()) {
                assertThat(patient.find(waiting, "1")).containsExactly("1");
                own.stop();
                FutureTask<List<String>> answer = new FutureTask<>(() -> patient.find(waiting, "-1", "1"));
                new Thread(answer).start();
                assertThat(error(() -> hasty.find(givingUp, "1"))).contains(":" + own.port(), "Connection refused");
                own.restart();
                assertThat(answer.get()).containsExactly("", "1");
            }
        }
    }

    @Test
    void aUserWhoMayOnlyInsertCanAppendAndNaNIsSetAside() throws IOException {
        sql("CREATE TABLE t (x DOUBLE)", createUser(database, "pass-1"), "GRANT INSERT ON t TO " + database);
        Declared table =
                declare("x DOUBLE", NO_KEY, "username", database, "password", "pass-1", "table-name", database + ".t");
        try (Target.Writer writer = table.writer()) {
            assertThat(table.write(writer, "1.5", "NaN").byRow()).containsOnlyKeys(1);
        }
        assertThat(server.query(database, "SELECT x FROM t")).containsExactly("1.5");
    }

    private List<String> connections() {
        return server.query(
                "",
                "SELECT id FROM information_schema.processlist WHERE db = '" + database
                        + "' AND command = 'Sleep' AND state = ''");
    }
}
