package dev.millrace.planner.bind;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded random queries with OVER give the same rows before optimisation, after it, and in SQLite. */
class AnalyticAgreementTest {
    private static final int QUERIES_PER_SEED = 12;

    private Random random;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 8));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agrees(int seed) throws SQLException {
        random = new Random(seed);
        String rows = IntStream.range(0, 20 + random.nextInt(60))
                .mapToObj(id -> "(%d, %s, %s, %s)".formatted(id, pick("'p'", "'q'", "'r'", "NULL"), number(), number()))
                .collect(Collectors.joining(", "));
        TestTables tables = new TestTables().table("t", "id INT, k STRING, a INT, b INT", rows);
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement sqlite = connection.createStatement()) {
            sqlite.execute("CREATE TABLE t (id INT, k TEXT, a INT, b INT)");
            sqlite.execute("INSERT INTO t VALUES " + rows);
            for (int query = 0; query < QUERIES_PER_SEED; query++) {
                SqliteAgreementTest.assertAgreement(tables, sqlite, query());
            }
        }
    }

    private String query() {
        return switch (random.nextInt(6)) {
            case 0 ->
                "SELECT k, a, %s FROM t GROUP BY k, a HAVING count(*) < 4"
                        .formatted(call("sum(b)", "count(*)", "k, a"));
            case 1 -> "SELECT id FROM t ORDER BY %s, id LIMIT 7".formatted(call());
            case 2, 3 -> {
                String ranking = pick(
                                "row_number() OVER (%s ORDER BY a, id)",
                                "rank() OVER (%s ORDER BY a DESC)", "dense_rank() OVER (%s ORDER BY a)")
                        .formatted(pick("", "PARTITION BY k"));
                yield "SELECT * FROM (SELECT id, %s AS place, %s AS other FROM t) WHERE %s"
                        .formatted(
                                ranking,
                                pick(
                                        "b",
                                        call(),
                                        ranking.replaceFirst("\\w+\\(\\)", pick("count(*)", "cume_dist()", "rank()"))),
                                pick(
                                        "place <= 3",
                                        "place = 2",
                                        "4 > place",
                                        "place IN (1, 3)",
                                        "place BETWEEN 2 AND 4 AND id > 9",
                                        "place > 2",
                                        "place < 3 OR id = 7",
                                        "place < 1",
                                        "place < 2.5"));
            }
            default ->
                "SELECT %s %s, %s, %s FROM t WHERE id <> 3".formatted(pick("id,", "DISTINCT"), call(), call(), call());
        };
    }

    private String call() {
        return call(pick("a", "b", "a - b"), "a", "id");
    }

    /** {@code unique} completes the order for the functions that tell peers apart. */
    private String call(String value, String key, String unique) {
        String window = " OVER (" + pick("", "PARTITION BY k", "PARTITION BY k, a > 4");
        String order = " ORDER BY " + key + pick("", " DESC", " NULLS LAST", " DESC NULLS FIRST");
        String total = order + ", " + unique;
        String aggregate = pick("count(*)", pick("count(", "sum(", "min(", "max(", "avg(") + value + ")");
        return switch (random.nextInt(8)) {
                    case 0 -> pick("rank()", "dense_rank()", "percent_rank()", "cume_dist()") + window + order;
                    case 1 -> pick("row_number()", "ntile(4)", "ntile(50)") + window + total;
                    case 2 ->
                        pick("lag(", "lead(") + value + pick("", ", 0", ", 2", ", 3, -1", ", 1, a") + ")" + window
                                + total;
                    case 3 ->
                        pick("first_value(", "last_value(") + value + ")" + window + total + pick("", frame("ROWS"));
                    case 4 -> aggregate + window + pick("", order);
                    case 5 -> aggregate + window + total + frame("ROWS");
                    default -> aggregate + window + order + frame("RANGE");
                }
                + ")";
    }

    private String frame(String unit) {
        List<String> bounds = List.of(
                "UNBOUNDED PRECEDING",
                "5 PRECEDING",
                "1 PRECEDING",
                "CURRENT ROW",
                "2 FOLLOWING",
                "3 FOLLOWING",
                "UNBOUNDED FOLLOWING");
        int start = random.nextInt(bounds.size() - 1);
        int end = random.nextInt(Math.max(1, start), bounds.size());
        return " " + unit + " BETWEEN " + bounds.get(start) + " AND " + bounds.get(end);
    }

    private String number() {
        return random.nextInt(7) == 0 ? "NULL" : Integer.toString(random.nextInt(12));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
