package dev.millrace.connector.jdbc.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connector.jdbc.cdc.binlog.Place;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where each startup mode begins, and what keeps a scan from starting. */
class StartupIT extends OnMySql {
    private static final String COLUMNS = "id INT, name STRING";
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9))";
    private static final String MODE = "scan.startup.mode";

    @Test
    void startsWhereEachModeSays() throws Exception {
        sql(TABLE, "INSERT INTO t VALUES (1, 'a')", "ALTER TABLE t MODIFY name VARCHAR(20)");
        String[] status = binlogStatus();
        long second = Long.parseLong(sorted("SELECT UNIX_TIMESTAMP() + 1").get(0));
        sql("DO SLEEP(GREATEST(" + second + " - UNIX_TIMESTAMP(NOW(6)) + 0.01, 0))");
        sql(
                "INSERT INTO t VALUES (2, 'b')",
                "FLUSH BINARY LOGS",
                "ALTER TABLE t ADD n INT FIRST",
                "INSERT INTO t VALUES (0, 3, 'c')");
        Follower earliest = follow(COLUMNS, MODE, "earliest-offset");
        Follower specific =
                follow(COLUMNS, MODE, "specific-offset", Startup.FILE, status[0], Startup.POSITION, status[1]);
        Follower timed = follow(COLUMNS, MODE, "timestamp", Startup.TIME, second + "000");
        Follower latest = follow(COLUMNS, MODE, "latest-offset");
        Follower snapshot = follow(COLUMNS, MODE, "snapshot");
        sql("DELETE FROM t WHERE id = 1");

        assertThat(earliest.catchUp()).containsExactly("+I 1,a", "+I 2,b", "+I 3,c", "-D 1,a");
        assertThat(specific.catchUp()).containsExactly("+I 2,b", "+I 3,c", "-D 1,a");
        assertThat(timed.catchUp()).containsExactly("+I 2,b", "+I 3,c", "-D 1,a");
        assertThat(latest.catchUp()).containsExactly("-D 1,a");
        assertThat(latest.survey.loadedPositions()).isEmpty();
        assertThat(snapshot.catchUp()).containsExactly("+I 1,a", "+I 2,b", "+I 3,c");
        assertThat(snapshot.survey.finalPositions()).contains(Map.of(0, 3L));

        sql("ALTER TABLE t DROP n");
        assertThatError(() -> follow(COLUMNS, MODE, "timestamp", Startup.TIME, second + "000"))
                .contains("after the startup position");
        assertThatError(() ->
                        follow(COLUMNS, MODE, "specific-offset", Startup.FILE, "binlog.999999", Startup.POSITION, "4"))
                .contains("binlog.999999", "never there");
    }

    @Test
    void namesWhatIsMissing() {
        sql(TABLE, "CREATE TABLE student (id INT)");

        assertThatError(() -> follow(COLUMNS, "password", "not-" + PASSWORD)).contains("Access denied", "'password'");
        assertThatError(() -> follow(COLUMNS, "table-name", "studnet"))
                .contains("has no table", "Did you mean " + database + ".student?");
        assertThatError(() -> follow("id INT, nmae STRING")).contains("has no column nmae", "Did you mean name?");
        assertThatError(() -> follow(COLUMNS, "jdbc.properties.sslMode", "VERIFY_CA"))
                .contains("TLS");
        sql("REVOKE REPLICATION SLAVE ON *.* FROM " + user);
        assertThatError(() -> follow(COLUMNS)).contains("GRANT REPLICATION SLAVE");
        sql("REVOKE REPLICATION CLIENT ON *.* FROM " + user);
        assertThatError(() -> follow(COLUMNS)).contains("GRANT REPLICATION CLIENT");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "pässwört-密码"})
    void logsInToTheBinlogWithAPasswordThatTheServerHasNotCached(String password) throws IOException {
        sql(TABLE, "ALTER USER " + user + " IDENTIFIED BY '" + password + "'");
        Follower follower = follow(COLUMNS, "password", password);
        follower.survey.endPositions();
        sql("FLUSH PRIVILEGES", "INSERT INTO t VALUES (1, 'a')");

        assertThat(follower.catchUp()).containsExactly("+I 1,a");
    }

    @Test
    void readsTheBinlogOverTlsWithTheDriversTrustStore() throws Exception {
        sql(TABLE, "ALTER USER " + user + " REQUIRE SSL");
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        Path store = directory.resolve("trusted.jks");
        try (InputStream authority =
                        Files.newInputStream(Path.of(sorted("SELECT @@datadir").get(0), "ca.pem"));
                OutputStream output = Files.newOutputStream(store)) {
            trusted.setCertificateEntry(
                    "mysql", CertificateFactory.getInstance("X.509").generateCertificate(authority));
            trusted.store(output, PASSWORD.toCharArray());
        }
        Follower follower = follow(
                COLUMNS,
                "jdbc.properties.sslMode",
                "VERIFY_CA",
                "jdbc.properties.trustCertificateKeyStoreUrl",
                store.toUri().toString(),
                "jdbc.properties.trustCertificateKeyStorePassword",
                PASSWORD);
        sql("INSERT INTO t VALUES (1, 'a')");
        assertThat(follower.catchUp()).containsExactly("+I 1,a");

        trusted.deleteEntry("mysql");
        try (OutputStream output = Files.newOutputStream(store)) {
            trusted.store(output, PASSWORD.toCharArray());
        }
        follower.restart();
        sql("INSERT INTO t VALUES (2, 'b')");
        assertThatError(follower::catchUp).contains("cannot read the binlog", "TLS");
    }

    @ParameterizedTest
    @CsvSource({
        "binlog_format, MIXED, 'ROW'",
        "binlog_row_image, MINIMAL, FULL",
        "binlog_row_value_options, PARTIAL_JSON, ''"
    })
    void refusesABinlogWithoutWholeRows(String variable, String value, String needed) {
        sql(TABLE, "SET GLOBAL " + variable + " = " + "'" + value + "'");
        try {
            assertThatError(() -> follow(COLUMNS))
                    .contains(variable + " is " + value, "SET GLOBAL " + variable + " = '" + needed + "'");
        } finally {
            sql("SET GLOBAL " + variable + " = DEFAULT");
        }
    }

    @Test
    void ridesOutACrashAndKnowsGtidsAResetAndABinlogThatIsOff() throws Exception {
        sql(TABLE, "INSERT INTO t VALUES (1, 'a')");
        Follower follower = follow(COLUMNS);
        follower.catchUp();
        try {
            server.stop();
            assertThatError(() -> follow(COLUMNS)).contains("127.0.0.1:" + server.port(), "server is running");
            follower.poll();
            server.restart(
                    "--gtid-mode=ON",
                    "--enforce-gtid-consistency",
                    "--binlog-checksum=NONE",
                    "--binlog-row-metadata=FULL");
            sql("INSERT INTO t VALUES (2, 'b')");
            String gtids = sorted("SELECT @@gtid_executed").get(0);
            Follower fromEnd = follow(COLUMNS, MODE, "specific-offset", Startup.GTIDS, gtids);
            sql("INSERT INTO t VALUES (3, 'c')");

            assertThat(follower.catchUp()).containsExactly("+I 2,b", "+I 3,c");
            assertThat(fromEnd.catchUp()).containsExactly("+I 3,c");
            assertThat(follow(COLUMNS, MODE, "specific-offset", Startup.GTIDS, gtids)
                            .catchUp())
                    .containsExactly("+I 3,c");

            Follower stale = follow(COLUMNS);
            String[] status = binlogStatus();
            sql("DO SLEEP(1)", "RESET BINARY LOGS AND GTIDS TO " + new Place(status[0], 0).fileNumber());
            while (Long.parseLong(binlogStatus()[1]) < Long.parseLong(status[1])) {
                sql("UPDATE t SET id = id + 10");
            }
            assertThatError(stale::catchUp).contains("is not the file that the job was reading", "reset");

            server.restart("--skip-log-bin");
            assertThatError(() -> follow(COLUMNS)).contains("binlog of MySQL at", "is off", "log_bin");
            assertThat(follow(COLUMNS, MODE, "snapshot").catchUp()).hasSize(3);
        } finally {
            server.restart();
            // A server without GTIDs cannot send the transactions that have them.
            sql("RESET BINARY LOGS AND GTIDS");
        }
    }

    private String[] binlogStatus() {
        return server.query("", "SHOW BINARY LOG STATUS").get(0).split(",");
    }
}
