package dev.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.engine.job.StreamingQuery;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Statements of the size that programs write, and those past the limits of {@code docs/limits.md}. */
class LargeStatementsIT {
    private static final long LAUNCHERS_STACK_BYTES = 16 << 20;

    private static User user;

    @BeforeAll
    static void open(@TempDir Path home) {
        user = new User(EngineOptions.of(home));
        user.run("""
                CREATE TABLE t (a INT, s STRING); INSERT INTO t VALUES (1, 'v1'), (2, 'b'), (NULL, NULL);
                CREATE TABLE digits (n INT) WITH (
                  'connector' = 'datagen', 'fields.n.kind' = 'sequence', 'fields.n.start' = '0', 'fields.n.end' = '2');
                CREATE VIEW f AS SELECT NULLIF(n, 0) AS a, 'v' || CAST(NULLIF(n, 0) AS STRING) AS s FROM digits""");
    }

    @AfterAll
    static void close() {
        user.close();
    }

    private static String list(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }

    private static List<String> flink(String select) {
        return CompletableFuture.supplyAsync(
                        () -> {
                            List<String> rows = new ArrayList<>();
                            try (StreamingQuery query = user.watch(select)) {
                                for (Optional<Batch> batch = query.next(); batch.isPresent(); batch = query.next()) {
                                    rows.addAll(User.show(query.columns(), batch.get()));
                                }
                            }
                            return rows;
                        },
                        task -> new Thread(null, task, "flink-statement", LAUNCHERS_STACK_BYTES).start())
                .join();
    }

    @Test
    void longListsAndChainsGiveTheirResults() {
        assertThat(user.run("SELECT a FROM t WHERE a IN (" + list(50_000, ",", n -> "" + 2 * n) + ")"))
                .containsExactly("2");
        assertThat(user.run("SELECT a FROM t WHERE " + list(1_000, " OR ", n -> "a = " + n + " AND s = 'v" + n + "'")))
                .containsExactly("1");
        assertThat(user.run("SELECT length(" + list(1_000, " || ", n -> "s") + ") FROM t"))
                .containsExactly("2000", "1000", "NULL");
        assertThat(user.run("SELECT CASE a + 1 " + list(1_000, " ", n -> "WHEN " + (999 - n) + " THEN " + n)
                        + " END FROM t"))
                .containsExactly("997", "996", "NULL");
        assertThat(user.run("SELECT greatest(" + list(400, ",", n -> "a * " + n % 100) + ") FROM t"))
                .containsExactly("99", "198", "NULL");
        assertThat(user.run("SELECT sum(n) FROM (" + list(2_000, " UNION ALL ", n -> "SELECT " + n + " n") + ") u"))
                .containsExactly("1999000");
    }

    @Test
    void aLongSumGoesFromLeftToRight() {
        double expected = 1e16;
        for (int n = 0; n < 1_000; n++) {
            expected = expected + 3 - n;
        }
        String terms = list(1_000, "", n -> " + 3 * X - " + n);
        for (String one : List.of("a", "1")) {
            assertThat(user.run("SELECT CAST(1e16" + terms.replace("X", one) + " AS BIGINT) FROM t WHERE a = 1"))
                    .containsExactly(Long.toString((long) expected));
        }
    }

    @Test
    void longSumsThatEndAlikeAreNotConfused() {
        String terms = " + CAST(a AS DECIMAL(30, 1))".repeat(100);
        assertThat(user.run("SELECT 1" + terms + ", 2" + terms + " FROM t WHERE a = 1"))
                .containsExactly("101.0|102.0");
        assertThat(user.run("SELECT " + list(100, " + ", n -> "sum(a + " + n + ")") + " FROM t"))
                .containsExactly("10200");
    }

    @Test
    void aCaseComputesItsValueOnce() {
        assertThat(user.run("SELECT " + "CASE ".repeat(40) + "a" + " WHEN 1 THEN 2 WHEN 2 THEN 1 END".repeat(40)
                        + " FROM t"))
                .containsExactly("1", "2", "NULL");
        assertThat(user.run("SELECT CASE floor(rand() * 2) WHEN 0 THEN 'x' WHEN a / a THEN 'x' END FROM t WHERE a > 0"))
                .containsExactly("x", "x");
    }

    @Test
    void wideTablesAndLongValuesAreWritten() {
        String columns = list(2_000, ",", n -> "c" + n);
        user.run("CREATE TABLE wide (" + list(2_000, ",", n -> "c" + n + " INT") + ");" + "INSERT INTO wide (" + columns
                + ") VALUES (" + list(2_000, ",", Integer::toString) + ")");
        assertThat(user.run("SELECT DISTINCT " + columns + " FROM wide"))
                .containsExactly(list(2_000, "|", Integer::toString));

        user.run("CREATE TABLE notes (n INT, note STRING); INSERT INTO notes VALUES "
                + list(50_000, ",", n -> "(" + n + ", '" + "x".repeat(90) + "')"));
        assertThat(user.run("SELECT count(*), max(n) FROM notes")).containsExactly("50000|49999");
    }

    @Test
    void flinkSqlLooksUpLongLists() {
        String even = list(5_000, ",", n -> "" + 2 * n);
        String numbers = list(600, ",", n -> "" + 2 * n);
        String strings = list(600, ",", n -> "'v" + 2 * n + "'");
        assertThat(flink("SELECT a FROM f WHERE a IN (" + even + ") AND s NOT IN (" + strings.replace("'v2'", "'v2 '")
                        + ")"))
                .containsExactly("2");
        assertThat(flink("SELECT a, a IN (%1$s), s NOT IN (%2$s), a IN (NULL, %1$s), a IS NULL OR a IN (%1$s) FROM f"
                        .formatted(numbers, strings)))
                .containsExactlyInAnyOrder(
                        "NULL|NULL|NULL|NULL|true", "1|false|true|NULL|false", "2|true|false|true|true");
    }

    @Test
    void flinkSqlTakesLongChains() {
        String arms = list(97, " ", n -> "WHEN SHA1(s) = SHA1('v" + (97 - n) + "') THEN " + n);
        assertThat(flink("SELECT a, CASE " + arms + " ELSE -1 END FROM f"))
                .containsExactlyInAnyOrder("NULL|-1", "1|96", "2|95");
        assertThat(flink("SELECT a FROM f WHERE " + list(1_000, " OR ", n -> "a = " + 2 * n)))
                .containsExactly("2");
    }

    @Test
    void whatIsPastALimitIsRefusedWithItsPlace() {
        refuses("SELECT a" + " + a".repeat(15_001) + " FROM t", "has more than 30000 operators and operands");
        refuses("SELECT CASE a" + " WHEN 1 THEN 1".repeat(5_001) + " END FROM t", "has more than 5000 arms");
        refuses("SELECT *, * FROM (".repeat(40) + "SELECT * FROM t" + ") x".repeat(40), "more than 10000 columns");
        refuses("SELECT " + list(1_000, ",", n -> "rank() OVER (ORDER BY a + " + n + ")") + " FROM t", "150 in a row");
        refuses("SELECT 1 FROM PATTERN (" + list(201, ",", n -> "e" + n + " = t") + ")", "up to 200 events");
        refuses("SELECT a" + ", a".repeat(10_000) + " FROM f", "more than 10000 columns");
        refuses("SELECT a" + " + a".repeat(2_501) + " FROM f", "chains more than 2500 operators");
        refuses(
                "SELECT " + "(".repeat(100) + "a" + (" + a".repeat(30) + ")").repeat(100) + " FROM f",
                "2500 operators");
        refuses("SELECT a FROM f" + " UNION ALL SELECT a FROM f".repeat(501), "more than 500 unions and joins");
        refuses("SELECT (TRUE" + " OR a = 1".repeat(1_001) + ") FROM f", "more than 1000 ORs in a select list");
        refuses("SELECT TRUE" + " OR s LIKE 'a'".repeat(501) + " FROM f", "more than 500 of LIKE and BETWEEN");
        refuses(
                "SELECT a FROM f WHERE a / 2e0 IN (" + list(3_000, ",", n -> n + "e0") + ")",
                "an IN list of more than 2500 values");
    }

    private static void refuses(String statement, String cause) {
        assertThat(user.error(statement)).startsWith("test.sql:1:").contains(cause);
    }
}
