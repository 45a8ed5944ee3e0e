package dev.millrace.planner.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.value.ValueText;
import dev.millrace.planner.logical.Plan;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What queries give where Hive's meaning is its own, or random queries do not go. */
class QueryMeaningTest {
    private final TestTables tables = new TestTables()
            .table("t", "k STRING, n INT", "('a', 1), ('a', 2), ('b', 5), (NULL, 7), ('c', NULL)")
            .table("u", "k STRING, d DECIMAL(5,2)", "('a', 1), ('a', 0.01), ('a', 1), ('z', 2.5)")
            .table("empty", "n INT", "");

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            SELECT 7 / 2, 7 DIV 2, '1' + 1 => 3.5|3|2.0
            SELECT n FROM t ORDER BY n LIMIT 2 => NULL; 1
            SELECT n FROM t ORDER BY n DESC LIMIT 3, 5 => 1; NULL
            SELECT k FROM t ORDER BY -n NULLS LAST LIMIT 2 OFFSET 1 => b; a
            SELECT -n AS n FROM t WHERE n < 3 ORDER BY n => -2; -1
            SELECT n % 2 AS odd, sum(n) AS n FROM t GROUP BY odd HAVING n > 2 => 1|13
            SELECT upper(k) || '!', count(*) FROM t GROUP BY upper(k) ORDER BY count(*) DESC LIMIT 1 => A!|2
            SELECT * FROM u GROUP BY 1, 2 ORDER BY 2 => a|0.01; a|1.00; z|2.50
            SELECT DISTINCT n > 1 FROM t ORDER BY NOT (n > 1) => NULL; true; false
            SELECT sum(d), avg(d), avg(DISTINCT d), count(DISTINCT k, d) FROM u WHERE k = 'a' => 2.01|0.670000|0.505000|2
            SELECT avg(v) FROM (VALUES (9223372036854775807), (9223372036854775807)) big (v) => 9.223372036854776E18
            SELECT sum(v), avg(v), count(v) FROM (VALUES ('1'), ('2.5'), ('x')) s (v) => 3.5|1.75|3
            SELECT count(*), count(DISTINCT n), sum(n), avg(n) FROM empty => 0|0|NULL|NULL
            SELECT count(DISTINCT n) FROM empty => 0
            SELECT 1 FROM (SELECT count(*) FROM empty) => 1
            SELECT k, n, d FROM t FULL JOIN u USING (k) WHERE k > 'a' ORDER BY k => b|5|NULL; c|NULL|NULL; z|NULL|2.50
            SELECT t.k FROM t LEFT SEMI JOIN u ON n = d => a
            SELECT n FROM t JOIN (SELECT '5.0' AS s) ON s = n => 5
            SELECT count(*) FROM t x JOIN t y ON x.k <=> y.k => 7
            SELECT 1 UNION ALL SELECT 1 UNION SELECT 2 UNION ALL SELECT 2 ORDER BY 1 => 1; 2; 2
            SELECT NULL IN (SELECT n FROM empty), 3 IN (SELECT n FROM t), 1 IN (SELECT k FROM u) => false|NULL|NULL
            SELECT (SELECT d FROM u WHERE u.k = t.k) FROM t WHERE k = 'b' => NULL
            SELECT (SELECT d FROM u WHERE k = 'z'), (SELECT n FROM empty) => 2.50|NULL
            SELECT (SELECT count(*) + (SELECT max(n) FROM t) FROM empty) => 7
            SELECT k, (SELECT count(*) + 1 FROM u WHERE u.k = t.k) FROM t WHERE n < 6 GROUP BY k ORDER BY k => a|4; b|1
            SELECT k FROM t WHERE 0 IN (SELECT count(*) FROM u WHERE u.k = t.k GROUP BY d WITH ROLLUP) ORDER BY k => NULL; b; c
            SELECT k FROM t WHERE 0 NOT IN (SELECT count(*) FROM u WHERE u.k = t.k GROUP BY CUBE (d)) => a; a
            SELECT count(*) FROM t WHERE EXISTS (SELECT d FROM u WHERE u.k = t.k GROUP BY ROLLUP (d)) => 5
            SELECT n FROM t WHERE NOT EXISTS (SELECT 1 FROM u WHERE u.k = t.k GROUP BY ROLLUP (d) HAVING count(*) < 1) ORDER BY n => 1; 2
            SELECT n, 3 IN (SELECT DISTINCT sum(d) FROM u WHERE u.k = t.k GROUP BY ROLLUP (d)) FROM t WHERE n IN (1, 5) ORDER BY n => 1|false; 5|NULL
            SELECT (SELECT count(*) FROM u WHERE u.k = t.k GROUP BY ROLLUP (d) HAVING grouping(d) = 1) FROM t ORDER BY n => 0; 3; 3; 0; 0
            SELECT count(*) FROM t WHERE EXISTS (SELECT d FROM u WHERE u.k = t.k GROUP BY GROUPING SETS (d, k)) => 2
            SELECT CASE n WHEN 1 THEN 'one' WHEN NULL THEN 'null' ELSE 'other' END FROM t ORDER BY n LIMIT 2 => other; one
            SELECT CASE floor(rand() * 2) WHEN 0 THEN 'x' WHEN 1 THEN 'x' END c, count(*) FROM t, t t2, t t3 GROUP BY c => x|125
            SELECT count(*) FROM (SELECT rand() r FROM t) WHERE r = r => 5
            SELECT DATE '2024-03-31' - INTERVAL '1' MONTH, INTERVAL 2 HOURS + TIMESTAMP '2024-01-01 23:00:00' => 2024-02-29|2024-01-02 01:00:00
            INSERT INTO t VALUES (1, '2'), (2.5, 'x') => 1|2; 2.5|NULL
            INSERT INTO t (n, k) SELECT 3.9, count(*) FROM u => 4|3
            """)
    void gives(String sql, String expected) {
        Plan plan = tables.bind(sql).plan();
        assertThat(text(plan, tables.run(plan))).isEqualTo(expected);
        assertThat(text(plan, tables.runOptimized(plan))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT (SELECT n FROM t)", "SELECT k FROM t WHERE n = (SELECT d FROM u WHERE u.k = t.k)"})
    void aScalarSubqueryOfSeveralRowsFails(String sql) {
        Plan plan = tables.bind(sql).plan();
        assertThatThrownBy(() -> tables.runOptimized(plan))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining("more than one row");
    }

    @Test
    void longAndDeepQueriesRun() {
        String terms =
                IntStream.range(5, 2_005).mapToObj(value -> "n = " + value).collect(Collectors.joining(" OR "));
        assertThat(rowCount("SELECT n FROM t WHERE " + terms)).isEqualTo(2);
        assertThat(rowCount("INSERT INTO t VALUES ('a', 0)" + ", ('b', -1)".repeat(9_999)))
                .isEqualTo(10_000);
        assertThat(rowCount("SELECT n" + " + 1".repeat(190) + ", count(*) FROM t GROUP BY n"))
                .isEqualTo(5);
        assertThat(rowCount("SELECT n + n AS n FROM (".repeat(45) + "t" + ") WHERE n IS NOT NULL".repeat(45)))
                .isEqualTo(4);
        String steps = IntStream.range(0, 72)
                .mapToObj(step -> ", q%d AS (SELECT n + 1 AS n FROM q%d WHERE n > 1)".formatted(step + 1, step))
                .collect(Collectors.joining());
        assertThat(rowCount("WITH q0 AS (SELECT n FROM t)" + steps + " SELECT * FROM q72"))
                .isEqualTo(3);
        String joins = IntStream.range(0, 145)
                .mapToObj(join -> " JOIN t t%d ON t%d.n = t.n + 0L".formatted(join, join))
                .collect(Collectors.joining());
        assertThat(rowCount("SELECT t.k FROM t" + joins)).isEqualTo(4);
    }

    private int rowCount(String sql) {
        return tables.runOptimized(tables.bind(sql).plan()).size();
    }

    private static String text(Plan plan, List<List<Object>> rows) {
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(column -> ValueText.of(plan.types().get(column), row.get(column)))
                        .collect(Collectors.joining("|")))
                .collect(Collectors.joining("; "));
    }
}
