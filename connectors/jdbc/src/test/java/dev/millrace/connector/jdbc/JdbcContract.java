package dev.millrace.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.connector.jdbc.server.DatabaseServer;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.ErrorReport;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds for a table in either database. Each test has a database of its own. */
abstract class JdbcContract {
    static final List<Integer> NO_KEY = List.of();
    static final List<Integer> FIRST = List.of(0);

    private static int databases;

    @TempDir
    Path directory;

    DatabaseServer server;
    String database;

    abstract DatabaseServer server();

    /** Ends every other connection to this test's database. */
    abstract void dropConnections();

    abstract String createUser(String name, String password);

    @BeforeEach
    final void createDatabase() {
        server = server();
        database = "jdbc" + ++databases;
        server.execute("", "CREATE DATABASE " + database);
    }

    final void sql(String... statements) {
        server.execute(database, statements);
    }

    final Declared declare(String columns, List<Integer> key, String... options) {
        List<String> all = new ArrayList<>(List.of(
                "url",
                server.url(database),
                "table-name",
                "t",
                "username",
                server.user(),
                "password",
                server.password()));
        all.addAll(List.of(options));
        return Declared.of(columns, key, all);
    }

    static String error(ThrowingCallable action) {
        Throwable failure = catchThrowable(action);
        assertThat(failure).isInstanceOf(MillraceException.class).hasNoCause();
        return ErrorReport.render((MillraceException) failure);
    }

    @Test
    final void aScanReadsOnlyWhatIsAskedFor() throws IOException {
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, userName VARCHAR(20))",
                "INSERT INTO t VALUES (1, '林夏'), (2, NULL), (3, ''), (4, 'd')");
        Declared table = declare("id INT, userName STRING, absent INT", NO_KEY);
        assertThat(Declared.text(table.batches(directory, List.of(1, 0), OptionalLong.empty())))
                .containsExactly("林夏|1", "NULL|2", "|3", "d|4");
        assertThat(Declared.text(table.batches(directory, List.of(), OptionalLong.of(3))))
                .hasSize(3);
        assertThat(error(() -> table.scan(directory))).contains("absent", "Declare only columns");
        assertThat(declare(
                                "id INT",
                                NO_KEY,
                                "scan.partition.column",
                                "id",
                                "scan.partition.num",
                                "2",
                                "scan.partition.lower-bound",
                                "2",
                                "scan.partition.upper-bound",
                                "3")
                        .scan(directory))
                .containsExactly("2", "3");
    }

    @Test
    final void aTypeMayDifferIfNothingIsLost() throws IOException {
        sql(
                "CREATE TABLE t (id BIGINT, age VARCHAR(5), price DECIMAL(9, 2))",
                "INSERT INTO t VALUES (15001000010, '22', 3.50)");
        assertThat(declare("id STRING, age INT, price DOUBLE", NO_KEY).scan(directory))
                .containsExactly("15001000010|22|3.5");
        assertThat(error(() -> declare("id INT", NO_KEY).scan(directory)))
                .contains("column id of t is declared INT", "15001000010");
        assertThat(error(() -> declare("price BIGINT", NO_KEY).scan(directory))).contains("column price", "3.50");
        assertThat(error(() -> declare("age DATE", NO_KEY).scan(directory))).contains("column age");
    }

    /** Writes what was scanned back, and scans both copies, with the JVM in a zone that skips one of the times. */
    final void assertRoundTrip(String columns, String expected) throws IOException {
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        Declared table = declare(columns, NO_KEY);
        try (Target.Writer writer = table.writer()) {
            Findings findings = new Findings();
            writer.write(
                    table.batches(directory, table.all(), OptionalLong.empty()).get(0), findings);
            assertThat(findings.byRow()).isEmpty();
            String nulls = String.join("|", Collections.nCopies(table.all().size(), "NULL"));
            assertThat(table.scan(directory)).containsExactly(expected, nulls, expected, nulls);
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @Test
    final void lookupsAgreeWithAReferenceForEachShapeOfKey() throws IOException {
        sql("CREATE TABLE t (a INT, b VARCHAR(9), c DATE, n INT)");
        Random random = new Random(7);
        List<String> rows = IntStream.range(0, 600)
                .mapToObj(n ->
                        (random.nextInt(200) - 50) + "|k'?\\" + random.nextInt(3) + "|" + random.nextInt(2) + "|" + n)
                .toList();
        Declared table = declare("a INT, b STRING, c DATE, n INT", NO_KEY);
        try (Target.Writer writer = table.writer()) {
            table.write(writer, rows.toArray(String[]::new));
        }
        for (int width = 1; width <= 3; width++) {
            long parts = width;
            String[] keys = Stream.generate(
                            () -> Stream.of(random.nextInt(260) - 80, "k'?\\" + random.nextInt(4), random.nextInt(2))
                                    .limit(parts)
                                    .map(String::valueOf)
                                    .collect(Collectors.joining("|")))
                    .limit(300)
                    .distinct()
                    .toArray(String[]::new);
            try (Lookup.Client client = table.lookup(
                            table.all().subList(0, width).toArray(Integer[]::new))
                    .connect()) {
                assertThat(table.find(client, keys))
                        .isEqualTo(Stream.of(keys)
                                .map(key -> rows.stream()
                                        .filter(row -> row.startsWith(key + "|"))
                                        .sorted()
                                        .collect(Collectors.joining(" ")))
                                .toList());
            }
        }
    }

    @Test
    final void eachProbeSeesTheCurrentValueAlsoAfterADrop() throws IOException {
        sql("CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9))");
        Declared table = declare("id STRING, name STRING", NO_KEY);
        try (Lookup.Client client = table.lookup(0).connect()) {
            assertThat(table.find(client, "7")).containsExactly("");
            sql("INSERT INTO t VALUES (7, 'new'), (0, 'zero')");
            assertThat(table.find(client, "x", "07", "7", "")).containsExactly("", "", "7|new", "");
            sql("UPDATE t SET name = 'newer'");
            dropConnections();
            assertThat(table.find(client, "7")).containsExactly("7|newer");
            assertThat(table.find(client, "x")).containsExactly("");
        }
    }

    @Test
    final void textFindsANumberOnlyIfItSpellsIt() throws IOException {
        sql("CREATE TABLE t (a INT, b DECIMAL(22, 1))", "INSERT INTO t VALUES (0, 0), (7, 100000000000000000000.5)");
        Declared table = declare("a STRING, b STRING", NO_KEY);
        String large = "7|100000000000000000000.5";
        try (Lookup.Client client = table.lookup(0, 1).connect()) {
            assertThat(table.find(client, "x|x", "0|0.0", "0" + large, large, "7|100000000000000000000.4"))
                    .containsExactly("", "0|0.0", "", large, "");
            assertThat(table.find(client, "x|x")).containsExactly("");
        }
    }

    @Test
    final void randomChangesEndAsAMapDoes() throws IOException {
        sql("CREATE TABLE t (id INT, part VARCHAR(9), n INT, PRIMARY KEY (id, part))");
        Declared table = declare("id INT, part STRING, n INT", List.of(0, 1), "sink.buffer-flush.max-rows", "70");
        Random random = new Random(11);
        Map<String, String> expected = new HashMap<>();
        try (Target.Writer writer = table.writer()) {
            for (int round = 0; round < 8; round++) {
                String[] rows = new String[1 + random.nextInt(200)];
                for (int row = 0; row < rows.length; row++) {
                    String key = random.nextInt(30) + "|p" + random.nextInt(2);
                    String values = key + "|" + random.nextInt();
                    boolean deletes = random.nextInt(3) == 0;
                    expected.compute(key, (same, old) -> deletes ? null : values);
                    rows[row] = values + "|" + (deletes ? Changes.DELETE : Changes.UPDATE_AFTER);
                }
                assertThat(table.write(writer, rows).byRow()).isEmpty();
                assertThat(table.scan(directory)).containsExactlyInAnyOrderElementsOf(expected.values());
                if (round == 3) {
                    dropConnections();
                }
            }
        }
    }

    @Test
    final void anUpdatedKeyIsNeverDeletedOnTheWay() throws IOException {
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT)",
                "INSERT INTO t VALUES (1, 0)",
                "CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)",
                "INSERT INTO child VALUES (1)");
        Declared table = declare("id INT, n INT", FIRST);
        try (Target.Writer writer = table.writer()) {
            table.write(writer, "1|1|2");
            table.write(writer, "1|1|3", "1|2|0");
        }
        assertThat(server.query(database, "SELECT n FROM t JOIN child USING (id)"))
                .containsExactly("2");
    }

    @Test
    final void rejectedRowsAreSetAsideAndTheOthersKeptOnce() throws IOException {
        sql("CREATE TABLE t (id INT UNIQUE, name VARCHAR(3) NOT NULL, CHECK (id > 0))");
        Declared table = declare("id INT, name STRING", NO_KEY);
        try (Target.Writer writer = table.writer()) {
            Findings findings = table.write(writer, "1|a", "2|too long", "3|');", "4|NULL", "1|b", "-1|c", "5|e");
            assertThat(findings.byRow()).containsOnlyKeys(1, 3, 4, 5);
            assertThat(findings.byRow().get(1).kind()).isEqualTo(ProblemKind.UNWRITABLE);
            assertThat(findings.byRow().get(1).reason()).contains("too long");
        }
        assertThat(table.scan(directory)).containsExactlyInAnyOrder("1|a", "3|');", "5|e");
    }

    @Test
    final void aDeclaredKeyMustBeUniqueInTheDatabase() {
        sql("CREATE TABLE t (id INT, n INT, PRIMARY KEY (id, n))");
        assertThat(error(declare("id INT, n INT", FIRST).sink()::verify)).contains("no primary or unique key on id");
    }

    @Test
    final void errorsNameTheCauseAndNeverThePassword() throws IOException {
        sql("CREATE TABLE t (id INT)", createUser(database, "s3cret-word"));
        int closedPort;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closedPort = socket.getLocalPort();
        }
        String url = server.url(database);
        Map<List<String>, String> causes = Map.of(
                List.of("password", "s3cret-wrong"), "Check 'username' and 'password'",
                List.of("username", database, "password", "s3cret-word"), "Have the privilege granted",
                List.of("table-name", "nowhere"), "correct 'table-name'",
                List.of("url", server.url("nowhere")), "Create the database",
                List.of(
                                "url",
                                url.replace(":" + server.port(), ":" + closedPort) + (url.contains("?") ? "&" : "?")
                                        + "password=s3cret"),
                        "Connection refused");
        causes.forEach((options, cause) -> {
            Declared table = declare("id INT", NO_KEY, options.toArray(String[]::new));
            for (ThrowingCallable use : List.<ThrowingCallable>of(
                    () -> table.scan(directory), table.lookup(0)::verify, table.sink()::verify)) {
                assertThat(error(use)).contains(cause, DatabaseServer.HOST).doesNotContain("s3cret", server.password());
            }
        });
    }
}
