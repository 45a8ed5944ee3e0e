package dev.millrace.flinksql.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.value.Text;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.expression.Expr;
import dev.millrace.expression.compile.Projection;
import dev.millrace.rowdata.FlinkTypes;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.expressions.RexNodeExpression;
import org.apache.flink.table.planner.plan.utils.FlinkRexUtil;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares translated expressions with Flink's generated code, on seeded random rows that are full of edge cases. */
class TranslationTest {
    private static final ZoneId ZONE = ZoneId.of("America/St_Johns");
    private static final RowType COLUMNS = (RowType) LogicalTypeParser.parse(
            "ROW<t TINYINT, i INT, n BIGINT, d DECIMAL(6, 2), w DECIMAL(25, 4), f DOUBLE, b BOOLEAN, s STRING, u STRING,"
                    + " ts TIMESTAMP(3), us TIMESTAMP(6), z TIMESTAMP_LTZ(3), dt DATE,"
                    + " a ARRAY<ROW<x INT, y STRING>>, m MAP<STRING, ARRAY<DECIMAL(6, 2)>>, k MAP<INT, STRING>>",
            TranslationTest.class.getClassLoader());
    private static final List<String> PIECES =
            List.of("a", "B", "/", "//", "&", "id=", "7", " ", "é", "İ", "😀", "\n", ".");

    private static TableEnvironmentImpl environment;
    private static Expressions expressions;
    private static Batch rows;

    @BeforeAll
    static void makeRows() {
        environment = FlinkPlanner.environment(
                new Configuration().set(TableConfigOptions.LOCAL_TIME_ZONE, ZONE.getId()),
                table -> {
                    throw new IllegalStateException("an expression reads no table");
                },
                TranslationTest.class.getClassLoader());
        PlannerBase planner = (PlannerBase) environment.getPlanner();
        planner.beforeTranslation();
        expressions = new Expressions(planner, planner.createRelBuilder().getRexBuilder());
        List<Function<Random, Object>> values = List.of(
                random -> (long) (byte) whole(random),
                random -> (long) (int) whole(random),
                TranslationTest::whole,
                random -> whole(random) % 1_000_000,
                random -> BigDecimal.valueOf(whole(random), random.nextInt(5)).setScale(4),
                Random::nextGaussian,
                random -> (long) random.nextInt(2),
                TranslationTest::text,
                TranslationTest::text,
                random -> millis(random) * 1000,
                random -> millis(random) * 1000 + (random.nextBoolean() ? 0 : random.nextInt(1000)),
                random -> millis(random) * 1000,
                random -> whole(random) % 30_000,
                random -> some(
                        random,
                        () -> Arrays.asList((long) random.nextInt(9), random.nextBoolean() ? null : text(random))),
                random -> Map.of(Text.of("a"), some(random, () -> whole(random) % 1_000_000), Text.of(""), List.of()),
                random -> Map.of((long) random.nextInt(3), text(random)));
        Random random = new Random(1);
        rows = Batch.ofRows(
                FlinkTypes.held(COLUMNS),
                Stream.generate(() -> values.stream()
                                .map(value -> random.nextInt(8) == 0 ? null : value.apply(random))
                                .toList())
                        .limit(3000)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "i = 2; t <> n; n < i; i <= 0; d > 1; d >= w; w = n; 0.908 * n > 1000000; s = u; s <> 'a'; b = (i > 0)",
                "a[1]; a[i]; a[2].y; a[i].x + 1; m['a']; m['a'][2]; m[s][i]; m['a ']; k[i]; k[2]; k[a[1].x]",
                "ts < us; us >= TIMESTAMP '1970-01-01 00:00:00.001'; dt > DATE '1970-01-02'; z = z + INTERVAL '0' SECOND",
                "b AND i > 0; b OR i > 0 OR s = 'a'; NOT (b AND n < 0); s IS NULL; i + n IS NOT NULL",
                "i IN (1, 2, 3, 4, 5, -1); n NOT IN (0, 2); s IN ('a', 'a/', '', 'id='); LOWER(s) NOT IN ('b', 'aa')",
                "n BETWEEN -1 AND 2; i < -2 OR i > 1; d BETWEEN 0.01 AND 5; d IN (0.01, 0.02); t IN (1, 2)",
                "t + t; t * i; i + i; i - n; n * n; i * 3; n / 7; i / -1; MOD(n, 123); MOD(i, -2); MOD(t, 1000); n % 2",
                "0.908 * n; 0.908 * i; d * d; d + i; d - 0.001; w + d; w * d; CAST(i AS DECIMAL(12, 2)); CAST(t AS BIGINT)",
                "CASE WHEN i = 0 THEN ts WHEN i = 1 THEN us END; CASE i WHEN 0 THEN n WHEN 1 THEN t ELSE i END",
                "CASE WHEN b THEN 'dayTime' WHEN NOT b THEN 'nightTime' ELSE s END; CASE WHEN b THEN d ELSE i END",
                "CASE WHEN b THEN 'x' ELSE 'yy' END; COALESCE(s, u, 'none'); COALESCE(i, n); COALESCE(d, 0)",
                "ts - INTERVAL '10' SECOND; us + INTERVAL '2' DAY; z - INTERVAL '0.5' SECOND; CAST(ts AS TIMESTAMP(6))",
                "HOUR(ts); MINUTE(us); SECOND(us); HOUR(z); MINUTE(z); SECOND(z); HOUR(z) >= 8 AND HOUR(z) <= 18",
                "DATE_FORMAT(ts, 'yyyy-MM-dd'); DATE_FORMAT(us, 'HH:mm:ss.SSS'); DATE_FORMAT(z, 'yyyyMMdd HHmmss')",
                "TO_TIMESTAMP_LTZ(n, 3); TO_TIMESTAMP_LTZ(n, 0); TO_TIMESTAMP_LTZ(i, 0); TO_TIMESTAMP_LTZ(n)",
                "LOWER(s); UPPER(s); s || u; CONCAT(s, '-', u); SPLIT_INDEX(s, '/', i); SPLIT_INDEX(s, '//', 1)",
                "REGEXP_EXTRACT(s, '(&|^)id=([^&]*)', 2); REGEXP_EXTRACT(s, '.?.?/(a)?', 1); REGEXP_EXTRACT(s, '..id=?')",
                "REGEXP_EXTRACT(s, '\\w*/\\.'); REGEXP_EXTRACT(s, 'a/|7'); REGEXP_EXTRACT(s, '(?i)A/'); REGEXP_EXTRACT(s, '')",
                "REGEXP_EXTRACT(s, '[^a]{2}7'); REGEXP_EXTRACT(s, '[]a]/'); REGEXP_EXTRACT(s, '^a'); REGEXP_EXTRACT(s, '\\b7+$')"
            })
    void givesWhatFlinkDoes(String list) {
        List<String> texts = List.of(list.split("; "));
        List<RexNode> parsed = texts.stream().map(TranslationTest::parse).toList();
        EvaluationContext context = new EvaluationContext(ZoneOffset.UTC, JobClock.MACHINE);
        Findings findings = new Findings();
        Batch flinks = expressions
                .generate(COLUMNS.getChildren(), parsed)
                .open(context)
                .apply(rows, findings);
        assertThat(findings.byRow()).isEmpty();
        for (int index = 0; index < texts.size(); index++) {
            Optional<Expr> translated = Translation.of(parsed.get(index), expressions.rex(), ZONE);
            assertThat(translated).as("%s", parsed.get(index)).isPresent();
            Batch ours = Projection.compile(List.of(translated.get()), context).apply(rows);
            for (int row = 0; row < rows.size(); row++) {
                assertThat(ours.column(0).boxed(row))
                        .as("%s of %s", texts.get(index), rows.row(row))
                        .isEqualTo(
                                flinks.column(COLUMNS.getFieldCount() + index).boxed(row));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "i / n; MOD(i, 0); d / 3; w * w; f > 0; s < u; CAST(n AS INT); CAST(d AS DECIMAL(6, 1))",
                "CAST(s AS VARCHAR(2)); CAST(us AS TIMESTAMP(3)); CAST(z AS TIMESTAMP(3)); ts < z; ts + INTERVAL '1' MONTH",
                "DATE_FORMAT(ts, 'MMM'); DATE_FORMAT(ts, s); SPLIT_INDEX(s, '', 0); SPLIT_INDEX(s, 47, 0); YEAR(ts)",
                "REGEXP_EXTRACT(s, '(', 0); REGEXP_EXTRACT(s, 'a', 1); REGEXP_EXTRACT(s, u); TO_TIMESTAMP_LTZ(f, 3)"
            })
    void leavesToFlinkWhatMayDiffer(String list) {
        for (String text : List.of(list.split("; "))) {
            assertThat(Translation.of(parse(text), expressions.rex(), ZONE))
                    .as(text)
                    .isEmpty();
        }
    }

    /** Simplified as the optimizer does, which makes ranges of comparisons. */
    private static RexNode parse(String text) {
        RexNode parsed =
                ((RexNodeExpression) environment.getParser().parseSqlExpression(text, COLUMNS, null)).getRexNode();
        return FlinkRexUtil.simplify(
                expressions.rex(),
                parsed,
                expressions
                        .planner()
                        .createRelBuilder()
                        .getCluster()
                        .getPlanner()
                        .getExecutor());
    }

    private static List<Object> some(Random random, Supplier<Object> element) {
        return Stream.generate(() -> random.nextInt(6) == 0 ? null : element.get())
                .limit(random.nextInt(4))
                .toList();
    }

    private static long whole(Random random) {
        return switch (random.nextInt(6)) {
            case 0 ->
                List.of(Long.MIN_VALUE, Long.MAX_VALUE, (long) Integer.MIN_VALUE, 253402300799999L, -62167219201L)
                        .get(random.nextInt(5));
            case 1, 2 -> random.nextLong() >> random.nextInt(64);
            default -> random.nextInt(7) - 3;
        };
    }

    /** From before the year 0 to after 9999. */
    private static long millis(Random random) {
        return random.nextInt(4) == 0 ? random.nextInt(3) - 1 : random.nextLong() >> (15 + random.nextInt(12));
    }

    private static Text text(Random random) {
        List<String> pieces = new ArrayList<>();
        for (int count = random.nextInt(random.nextBoolean() ? 3 : 30); count > 0; count--) {
            pieces.add(PIECES.get(random.nextInt(PIECES.size())));
        }
        return Text.of(String.join("", pieces));
    }
}
