package dev.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.error.ErrorReport;
import dev.millrace.core.error.MillraceException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Correct statements with words dropped, swapped and borrowed from one another. Each must give a result or an error with
 * a place. {@code -Dmillrace.effort} and {@code -Dmillrace.seed} make a longer or another run.
 */
class DamagedStatementsIT {
    private static final int ROUNDS = 500 * Integer.getInteger("millrace.effort", 1);
    private static final Pattern WORD = Pattern.compile("'[^']*'|\\d+\\.\\d+|\\w+|<>|\\|\\||\\S");
    private static final List<String> VALUES = List.of(
            "a",
            "s",
            "d",
            "ts",
            "m",
            "r",
            "xs",
            "NULL",
            "TRUE",
            "0",
            "-1",
            "2147483648",
            "1.50",
            "1e308",
            "''",
            "'x'",
            "count(*)",
            "max(s)",
            "(SELECT max(a) FROM t)",
            "rank() OVER (ORDER BY a)",
            "rand()",
            "window_end",
            "xs[1]");

    private static final String SLIPSTREAM_TABLES = """
            CREATE TABLE t (a INT, s STRING, d DECIMAL(7,2), ts TIMESTAMP, m MAP<STRING,INT>, r STRUCT<q:INT>, xs ARRAY<INT>);
            INSERT INTO t SELECT 1, 'x', 1.5, '2024-01-01 00:00:00', map('x', 1), named_struct('q', 1), array(1, 2);
            INSERT INTO t (a) VALUES (2), (NULL);
            CREATE TABLE o (a INT, s STRING) PARTITIONED BY (p STRING);
            CREATE STREAM e (a INT, s STRING, d DOUBLE, ts TIMESTAMP, xs ARRAY<INT>) TBLPROPERTIES ('topic'='e', 'timefield'='ts');
            CREATE STREAM w AS SELECT * FROM e STREAMWINDOW (LENGTH '10' SECOND SLIDE '5' SECOND);
            SET millrace.dialect=slipstream""";

    private static final List<String> SLIPSTREAM = """
            SELECT a + 1, s || 'x', -d / 2, ts + INTERVAL '1' DAY, m['x'], r.q, CAST(s AS INT) FROM t WHERE a IN (1, 2) AND s LIKE 'x%' ORDER BY 1 DESC LIMIT 2
            SELECT s, count(DISTINCT a), sum(d), avg(a), collect_set(s) FROM t GROUP BY s HAVING max(a) BETWEEN 0 AND 2 ORDER BY min(ts)
            SELECT a, s, grouping(a), percentile(a, 0.5) FROM t GROUP BY a, s WITH ROLLUP
            SELECT DISTINCT x.a, y.s FROM t x LEFT JOIN t y ON x.a = y.a AND x.d < y.d FULL JOIN (SELECT ts FROM t) z ON z.ts = y.ts JOIN (SELECT 1 AS k) u ON TRUE JOIN (SELECT 1 AS k) v USING (k)
            SELECT a, (SELECT count(*) FROM t y WHERE y.a = t.a) FROM t WHERE a NOT IN (SELECT a FROM t) OR EXISTS (SELECT 1 FROM t y WHERE y.s = t.s)
            WITH q (a, s) AS (SELECT a, s FROM t UNION ALL VALUES (1, 'x')) SELECT * FROM q UNION SELECT d, NULL FROM t
            SELECT lag(a, 1, 0) OVER (PARTITION BY s ORDER BY ts), sum(d) OVER (ORDER BY a RANGE BETWEEN 1 PRECEDING AND CURRENT ROW), ntile(2) OVER (ORDER BY a) FROM t
            SELECT CASE a WHEN 1 THEN s ELSE d END, coalesce(a, 0), substr(s, 1, 2), round(d, 1), date_format(ts, 'yyyy'), if(a > 0, xs, NULL), decode(a, 1, 'x', s) FROM t
            SELECT a, v, k FROM t LATERAL VIEW OUTER explode(xs) x AS v LATERAL VIEW explode(m) y AS k, n WHERE v IS NOT NULL
            EXPLAIN INSERT INTO o PARTITION (p = 'x') SELECT count(*), s FROM w GROUP BY s ORDER BY 1 LIMIT 1
            EXPLAIN SELECT /*+ MAPJOIN(t) */ w.a, t.s, window_end FROM w JOIN t ON w.a = t.a JOIN w y ON y.s = w.s WHERE w.d > (SELECT avg(d) FROM w)
            EXPLAIN SELECT s, sum(a) FROM e STREAMWINDOW (SEPARATED BY ts LENGTH INFINITE SLIDE '1' SECOND) GROUP BY s
            EXPLAIN SELECT s, count(*), max(a) FROM e SESSIONWINDOW (INIT [a = 1] END [a > 1] KEYEDBY (s) EXPIRE (1 MINUTE)) GROUP BY s
            EXPLAIN SELECT x.a, y.s FROM PATTERN (x = e[a > 0] FOLLOWEDBY y = e[y.s = x.s] NOTNEXT z = e[z.a < 0]) WITHIN (1 MINUTE)
            EXPLAIN SELECT a, sum(d) OVER (PARTITION BY s ORDER BY ts ROWS 2 PRECEDING) FROM e
            EXPLAIN SELECT a, v FROM e LATERAL VIEW explode(xs) x AS v WHERE a IN (SELECT a FROM t) UNION ALL SELECT a, d FROM e
            EXPLAIN INSERT OVERWRITE TABLE o PARTITION (p) SELECT a + 1, 'x', s FROM t WHERE d > (SELECT min(d) FROM t)
            """.lines().toList();

    private static final String FLINK_TABLES = """
            CREATE TABLE t (a INT, s STRING, d DECIMAL(7,2), ts TIMESTAMP(3), m MAP<STRING,INT>, r ROW<q INT>, xs ARRAY<INT>,
              p AS PROCTIME(), WATERMARK FOR ts AS ts) WITH ('connector' = 'datagen');
            CREATE TABLE o (a BIGINT, s STRING) WITH ('connector' = 'blackhole');
            SET millrace.dialect=flink""";

    private static final List<String> FLINK = """
            EXPLAIN SELECT a + 1, s || 'x', -d / 2, ts + INTERVAL '1' DAY, m['x'], r.q, CAST(s AS INT) FROM t WHERE a IN (1, 2) AND s LIKE 'x%'
            EXPLAIN INSERT INTO o SELECT count(DISTINCT a), s FROM t GROUP BY s HAVING max(d) BETWEEN 0 AND 2
            EXPLAIN SELECT s, window_end, sum(a) FROM TABLE(HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '2' SECOND)) GROUP BY s, window_start, window_end
            EXPLAIN SELECT x.a, y.s FROM t x LEFT JOIN t y ON x.a = y.a AND x.ts BETWEEN y.ts AND y.ts + INTERVAL '1' MINUTE
            EXPLAIN SELECT a, s FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY s ORDER BY d DESC) AS n FROM t) WHERE n < 3
            EXPLAIN SELECT a, v FROM t CROSS JOIN UNNEST(xs) AS u (v) WHERE a IN (SELECT a FROM t) UNION ALL VALUES (1, 2)
            EXPLAIN SELECT CASE a WHEN 1 THEN s END, coalesce(a, 0), sum(d) OVER (PARTITION BY s ORDER BY ts ROWS 2 PRECEDING) FROM t
            """.lines().toList();

    private final Random random = new Random(Long.getLong("millrace.seed", 1));

    @TempDir
    private Path home;

    @Test
    void slipstream() {
        fuzz(SLIPSTREAM_TABLES, SLIPSTREAM, ROUNDS);
    }

    @Test
    void flinkSql() {
        fuzz(FLINK_TABLES, FLINK, ROUNDS / 20);
    }

    private void fuzz(String tables, List<String> statements, int rounds) {
        Map<String, String> faults = new TreeMap<>();
        int results = 0;
        try (User user = new User(EngineOptions.of(home).withSandbox(true))) {
            user.run(tables);
            for (String statement : statements) {
                List<String> clean = user.run(statement);
                assertThat(user.run("\uFEFF" + pasted(statement) + "；；"))
                        .as(statement)
                        .hasSameSizeAs(clean);
            }
            for (int round = 0; round < rounds; round++) {
                String statement = damaged(any(statements), any(statements));
                try {
                    user.run(statement);
                    results++;
                } catch (MillraceException e) {
                    String report = ErrorReport.render(e);
                    if (!report.startsWith("test.sql:1:") || report.contains("unexpected failure")) {
                        faults.putIfAbsent(e.getMessage(), statement);
                    }
                } catch (RuntimeException | StackOverflowError | AssertionError e) {
                    faults.putIfAbsent(
                            e.getClass() + " at "
                                    + List.of(e.getStackTrace()).stream()
                                            .limit(3)
                                            .toList(),
                            statement);
                }
            }
        }
        assertThat(faults).isEmpty();
        assertThat(results).isPositive();
    }

    private static String pasted(String statement) {
        return statement
                .replaceAll("'([^']*)'", "‘$1’")
                .replace(", ", "，\r\n")
                .replace(" (", "\u3000（")
                .replace(" ", "\u00A0\u200B")
                .replace("SELECT", "select");
    }

    /** It keeps its first word, so that it starts no job and changes no table. */
    private String damaged(String statement, String donor) {
        List<String> words = words(statement);
        List<String> borrowed = words(donor);
        for (int damage = random.nextInt(2); damage >= 0; damage--) {
            int place = 1 + random.nextInt(words.size() - 1);
            int from = 1 + random.nextInt(borrowed.size() - 1);
            switch (random.nextInt(8)) {
                case 0 -> words.remove(place);
                case 1 -> Collections.swap(words, place, 1 + random.nextInt(words.size() - 1));
                case 2 -> words.set(place, borrowed.get(from));
                case 3 ->
                    words.addAll(place, borrowed.subList(from, Math.min(borrowed.size(), from + random.nextInt(9))));
                default -> replaceAValue(words, place);
            }
        }
        return String.join(" ", words);
    }

    /** Most other damage stops at the parser. */
    private void replaceAValue(List<String> words, int from) {
        for (int place = from; place < words.size(); place++) {
            String word = words.get(place);
            if (VALUES.contains(word) || word.matches("['\\d].*")) {
                boolean qualified = words.get(place - 1).equals(".");
                words.set(place, any(qualified ? VALUES.subList(0, VALUES.indexOf("NULL")) : VALUES));
                return;
            }
        }
    }

    private static List<String> words(String statement) {
        return new ArrayList<>(
                WORD.matcher(statement).results().map(MatchResult::group).toList());
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
