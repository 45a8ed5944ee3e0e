package dev.millrace.engine.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.error.Script;
import dev.millrace.core.error.SqlState;
import dev.millrace.engine.Engine;
import dev.millrace.engine.EngineOptions;
import dev.millrace.engine.access.ServerOptions;
import dev.millrace.engine.access.User;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ClientsTest {
    private static final Duration WAIT = Duration.ofSeconds(1);
    private static final User READER = new User("reader", true, User.Proof.OWNS_HOME);

    private static final String MILLION = "WITH million AS (SELECT a.n FROM thousand a, thousand b) ";

    @TempDir
    static Path home;

    private static Engine engine;
    private static Clients clients;

    private record Ended(List<String> rows, Optional<Failure> failure) {
        SqlState state() {
            return failure.orElseThrow().state();
        }
    }

    @BeforeAll
    static void open() {
        engine = Engine.open(EngineOptions.of(home)
                .withSettings(Map.of("millrace.es.password", "hunter2", "millrace.server.tls.password", "sesame")));
        clients = new Clients(engine, ServerOptions.read(home, Map.of(), Map.of()));
        rows(
                clients.connect(User.OWNER),
                "CREATE TABLE thousand (n INT); INSERT INTO thousand VALUES "
                        + IntStream.range(0, 1000).mapToObj(n -> "(" + n + ")").collect(Collectors.joining(",")));
    }

    @AfterAll
    static void close() {
        clients.close();
        engine.close();
    }

    @Test
    void rowsComeInPagesAndOtherStatementsRunWhileAResultIsOpen() {
        try (Client client = clients.connect(User.OWNER);
                Execution endless = start(client, "SELECT a.n FROM thousand a, thousand b, thousand c")) {
            for (int page = 0; page < 5; page++) {
                assertThat(awaitRows(endless, 7)).isBetween(1, 7);
            }
            assertThat(rows(client, "SELECT count(*) FROM thousand")).containsExactly("[1000]");
            assertThat(awaitRows(endless, Integer.MAX_VALUE)).isLessThan(200_000);
            endless.cancel();
            assertThat(finish(endless).state()).isEqualTo(SqlState.CANCELLED);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                MILLION + "SELECT count(*) FROM million a, million b",
                MILLION + "SELECT a.n FROM million a JOIN million b ON a.n + b.n < 0"
            })
    void aTimeoutEndsAQueryThatYieldsNothing(String sql) {
        try (Client client = clients.connect(User.OWNER)) {
            assertThat(finish(client.execute(new Script("test", sql), Duration.ofMillis(300)))
                            .state())
                    .isEqualTo(SqlState.TIMED_OUT);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TEXTFILE", "ES"})
    void aCancelledWriteLeavesNothing(String storage) {
        try (Client client = clients.connect(User.OWNER)) {
            String table = "kept_" + storage;
            rows(
                    client,
                    "CREATE TABLE %1$s (n INT) STORED AS %2$s; INSERT INTO %1$s VALUES (-1)".formatted(table, storage));
            for (String write :
                    List.of("INSERT INTO " + table, "INSERT OVERWRITE TABLE " + table, "CREATE TABLE half AS")) {
                Script script = new Script(
                        "test", write + " SELECT a.n FROM thousand a, thousand b, thousand c; DROP TABLE " + table);
                assertThat(finish(client.execute(script, Duration.ofMillis(150)))
                                .state())
                        .isEqualTo(SqlState.TIMED_OUT);
            }
            assertThat(rows(client, "SELECT * FROM " + table + "; SHOW TABLES 'half'"))
                    .containsExactly("[-1]");
        }
    }

    @Test
    void aResultThatLostRowsNeverEndsCleanly() {
        try (Client client = clients.connect(User.OWNER)) {
            Execution execution = start(client, "SELECT n FROM thousand");
            execution.ended().join();
            awaitRows(execution, 1);
            execution.cancel();
            assertThat(execution.fetch(10, WAIT))
                    .singleElement()
                    .matches(event -> ((Event.End) event).failure().isPresent());
        }
    }

    @Test
    void whatIsIdleIsFreed() {
        Map<String, String> limits = Map.of(
                "millrace.server.idle.result.timeout", "100 ms", "millrace.server.idle.connection.timeout", "200 ms");
        try (Clients strict = new Clients(engine, ServerOptions.read(home, limits, Map.of()))) {
            Client client = strict.connect(User.OWNER);
            Execution unread = start(client, "SELECT a.n FROM thousand a, thousand b, thousand c");
            CompletableFuture<Boolean> closed = new CompletableFuture<>();
            client.onClose(() -> closed.complete(true));
            closed.join();
            assertThat(finish(unread).failure().orElseThrow().report()).contains("idle.result.timeout");
            assertThatThrownBy(() -> start(client, "SELECT 1")).hasMessage("the connection is closed");
        }
    }

    @Test
    void aClientIsFoundOnlyByItsUserAndHasItsOwnSettings() {
        try (Client one = clients.connect(User.OWNER);
                Client other = clients.connect(User.OWNER)) {
            assertThat(clients.find(one.id(), User.OWNER)).contains(one);
            assertThat(clients.find(one.id(), READER)).isEmpty();
            assertThat(rows(one, "SET x=1; SET x")).containsExactly("[x, 1]");
            assertThat(rows(other, "SET x; SET millrace.server.tls.password")).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "SELEC 1, 42000, SELEC",
        "SELECT m FROM thousand, 42S22, m",
        "SELECT n FROM nothing, 42S02, nothing",
        "USE nowhere, 3F000, nowhere",
        "CREATE TABLE thousand (m INT), 42S01, thousand",
        "LOAD DATA INPATH '' INTO TABLE thousand, HY000, LOAD DATA INPATH '' INTO TABLE thousand"
    })
    void aFailureHasAStateAndAPlace(String sql, String state, String place) {
        try (Client client = clients.connect(User.OWNER)) {
            Failure failure = finish(start(client, sql)).failure().orElseThrow();
            assertThat(failure.state().code()).isEqualTo(state);
            assertThat(failure.place().map(at -> sql.substring(at.start(), at.end())))
                    .contains(place);
        }
    }

    @Test
    void sessionsThatRaceForOneNameTakeTurns() {
        List<Execution> creators = IntStream.range(0, 8)
                .mapToObj(session -> start(clients.connect(User.OWNER), """
                        CREATE DATABASE IF NOT EXISTS raced;
                        CREATE TABLE IF NOT EXISTS raced.once AS SELECT n FROM thousand;
                        CREATE TABLE IF NOT EXISTS raced.each (n INT);
                        INSERT INTO raced.each VALUES (1);
                        CREATE TABLE IF NOT EXISTS raced.replaced (n INT);
                        INSERT OVERWRITE TABLE raced.replaced SELECT n FROM thousand"""))
                .toList();
        assertThat(creators)
                .allSatisfy(each -> assertThat(finish(each).failure()).isEmpty());
        assertThat(
                        rows(
                                clients.connect(User.OWNER),
                                "USE raced; SELECT count(*) FROM once; SELECT count(*) FROM each; SELECT count(*) FROM replaced"))
                .containsExactly("[1000]", "[8]", "[1000]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE EXTERNAL TABLE t (line STRING) LOCATION '/etc'",
                "CREATE TEMPORARY TABLE t (line STRING) WITH ('connector'='filesystem', 'path'='/etc', 'format'='raw')",
                "CREATE STREAM s (n INT) TBLPROPERTIES ('topic'='${env:HOME}')",
                "CREATE DATABASE d",
                "CREATE APPLICATION a",
                "CREATE STREAMJOB j AS ('INSERT INTO thousand SELECT 1')",
                "LOAD DATA LOCAL INPATH '/etc/hosts' INTO TABLE thousand",
                "INSERT INTO thousand VALUES (1)",
                "WITH w AS (SELECT 1) INSERT INTO thousand SELECT * FROM w",
                "TRUNCATE TABLE thousand",
                "DROP TABLE thousand",
                "ADD JAR /etc/a.jar",
                "CREATE TEMPORARY FUNCTION f AS 'a.B'",
                "START STREAMJOBS",
                "STOP STREAMJOB ALL",
                "SET millrace.warehouse.dir=/etc",
                "SET hiveconf:kafka.broker.list=127.0.0.1:1",
                "SET 'table.dynamic-table-options.enabled'='true'",
                "SET millrace.hadoop.fs.file.impl=a.B",
                "SET millrace.dialect=flink; EXECUTE STATEMENT SET BEGIN INSERT INTO thousand VALUES (1); END"
            })
    void aReadOnlyUserIsRefused(String sql) {
        try (Client client = clients.connect(READER)) {
            assertThat(finish(start(client, sql)).state()).isEqualTo(SqlState.NOT_PERMITTED);
        }
    }

    @Test
    void aReadOnlyUserReadsButNoSecret() {
        try (Client client = clients.connect(READER)) {
            assertThat(rows(client, """
                            SET table.local-time-zone=UTC; SET token=mine; USE default; LIST STREAMJOBS;
                            SELECT max(n), '${token}', '${millrace.es.password}', '${env:HOME}' FROM thousand""")).containsExactly("[999, mine, ******, ${env:HOME}]");
        }
    }

    private static Execution start(Client client, String sql) {
        return client.execute(new Script("test", sql), Duration.ZERO);
    }

    private static List<String> rows(Client client, String sql) {
        Ended ended = finish(start(client, sql));
        assertThat(ended.failure()).isEmpty();
        return ended.rows();
    }

    private static int awaitRows(Execution execution, int maxRows) {
        int count = 0;
        while (count == 0) {
            for (Event event : execution.fetch(maxRows, WAIT)) {
                assertThat(event).isNotInstanceOf(Event.End.class);
                count += event instanceof Event.Rows rows ? rows.batch().size() : 0;
            }
        }
        return count;
    }

    private static Ended finish(Execution execution) {
        List<String> rows = new ArrayList<>();
        while (true) {
            for (Event event : execution.fetch(100, WAIT)) {
                if (event instanceof Event.Rows more) {
                    IntStream.range(0, more.batch().size())
                            .forEach(row -> rows.add(more.batch().row(row).toString()));
                } else if (event instanceof Event.End end) {
                    return new Ended(rows, end.failure());
                }
            }
        }
    }
}
