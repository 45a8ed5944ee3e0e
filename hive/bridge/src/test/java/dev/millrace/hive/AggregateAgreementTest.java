package dev.millrace.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.expression.Expr;
import dev.millrace.expression.FunctionClass;
import dev.millrace.expression.GroupFunction;
import dev.millrace.expression.aggregate.GroupFunctions;
import dev.millrace.expression.compile.Projection;
import dev.millrace.expression.typing.Literals;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates, with their rows cut into partials at random, against Hive's class given all the rows at once. */
class AggregateAgreementTest {
    private static final DataType DECIMAL = new DataType.Decimal(10, 2);
    private static final DataType WIDE = new DataType.Decimal(30, 2);
    private static final Expr FRACTIONS =
            new Expr.Literal(List.of(0.01, 0.5, 0.9), new DataType.ArrayOf(DataType.DOUBLE));
    private static final Map<String, String> HIVE_CLASSES = Map.of(
            "variance",
            "Variance",
            "var_pop",
            "Variance",
            "var_samp",
            "VarianceSample",
            "std",
            "Std",
            "stddev",
            "Std",
            "stddev_pop",
            "Std",
            "stddev_samp",
            "StdSample",
            "collect_list",
            "CollectList",
            "collect_set",
            "CollectSet",
            "percentile_approx",
            "PercentileApprox");

    static Stream<Arguments> calls() {
        List<Arguments> calls = new ArrayList<>();
        for (DataType number : List.of(DataType.INT, DataType.DOUBLE, DECIMAL, WIDE)) {
            HIVE_CLASSES.keySet().stream()
                    .filter(name -> name.startsWith("var") || name.startsWith("std"))
                    .sorted()
                    .forEach(name -> calls.add(Arguments.of(name, List.of(column(0, number)))));
            calls.add(Arguments.of(
                    "percentile_approx", List.of(column(0, number), new Expr.Literal(0.3, DataType.DOUBLE))));
            calls.add(Arguments.of("percentile_approx", List.of(column(0, number), FRACTIONS, Literals.integer(60))));
        }
        for (DataType type : List.of(
                DataType.BIGINT,
                DataType.DOUBLE,
                DataType.STRING,
                DataType.DATE,
                WIDE,
                RandomValues.STRINGS,
                RandomValues.PAIR)) {
            calls.add(Arguments.of("collect_list", List.of(column(0, type))));
            calls.add(Arguments.of("collect_set", List.of(column(0, type))));
        }
        HiveBuiltIns.names().stream()
                .filter(name -> name.equals("corr") || name.startsWith("covar_") || name.startsWith("regr_"))
                .sorted()
                .forEach(name ->
                        calls.add(Arguments.of(name, List.of(column(0, DataType.DOUBLE), column(1, DataType.INT)))));
        calls.add(Arguments.of("percentile", List.of(column(0, DataType.INT), FRACTIONS)));
        calls.add(Arguments.of(
                "percentile", List.of(column(0, DataType.BIGINT), new Expr.Literal(1.0, DataType.DOUBLE))));
        calls.add(Arguments.of("percentile_cont", List.of(column(0, DataType.DOUBLE), Literals.number("0.3"))));
        calls.add(Arguments.of("percentile_disc", List.of(column(0, DataType.BIGINT), Literals.number("0.3"))));
        return calls.stream();
    }

    @ParameterizedTest
    @MethodSource("calls")
    void agreesWithHive(String name, List<Expr> arguments) throws Exception {
        FunctionClass hives = HiveBuiltIns.find(name).orElse(null);
        if (hives == null) {
            String className =
                    name.equals("percentile") ? "UDAFPercentile" : "generic.GenericUDAF" + HIVE_CLASSES.get(name);
            hives = FunctionClass.builtIn(name, Class.forName("org.apache.hadoop.hive.ql.udf." + className));
            assertAgrees(GroupFunctions.bind(name, arguments, false), hives, arguments);
        }
        // Hive's own estimate depends on where the rows are cut.
        if (!name.equals("percentile_approx")) {
            assertAgrees(
                    new GroupFunctions.Bound(HiveAggregate.of(hives, arguments, ZoneOffset.UTC), arguments, false),
                    hives,
                    arguments);
        }
    }

    private static void assertAgrees(GroupFunctions.Bound bound, FunctionClass hives, List<Expr> arguments)
            throws HiveException {
        Projection casts =
                Projection.compile(bound.arguments(), new EvaluationContext(ZoneOffset.UTC, JobClock.MACHINE));
        HiveCall call = HiveCall.of(hives, arguments);
        HiveAggregate.Phase complete =
                HiveAggregate.phase(call, ZoneOffset.UTC, GenericUDAFEvaluator.Mode.COMPLETE, call.inspectors());
        GroupFunction.Accumulator<?> accumulator = bound.function().open();

        assertThat(bound.function().type()).isEqualTo(Inspectors.typeOf(complete.output()));
        Random random = new Random(hives.name().hashCode());
        for (int count : new int[] {0, 1, 1, 2, 3, 10, 40, 300}) {
            Batch rows = RandomValues.rows(arguments, count, random);
            assertClose(inPartials(accumulator, casts.apply(rows), random), atOnce(call, complete, rows));
        }
    }

    @Test
    void varianceKeepsItsDigitsFarFromZero() {
        Batch rows = doubles(
                IntStream.range(0, 3000).mapToDouble(row -> 1e12 + row % 3).toArray());
        GroupFunction variance = GroupFunctions.bind("var_pop", List.of(column(0, DataType.DOUBLE)), false)
                .function();
        assertThat((Double) inPartials(variance.open(), rows, new Random(1))).isCloseTo(2.0 / 3, within(1e-3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"uniform", "skewed", "ascending"})
    void percentileOfMoreValuesThanBinsIsCloseToTheExactOne(String spread) {
        Random random = new Random(2);
        double[] values = IntStream.range(0, 50_000)
                .mapToDouble(row -> switch (spread) {
                    case "uniform" -> random.nextDouble();
                    case "skewed" -> Math.exp(random.nextGaussian());
                    default -> row;
                })
                .toArray();
        List<Expr> arguments = List.of(column(0, DataType.DOUBLE), FRACTIONS, Literals.integer(2000));
        List<?> estimates = (List<?>) inPartials(
                GroupFunctions.bind("percentile_approx", arguments, false)
                        .function()
                        .open(),
                doubles(values),
                random);

        Iterator<?> estimate = estimates.iterator();
        for (double fraction : List.of(0.01, 0.5, 0.9)) {
            double limit = (Double) estimate.next();
            assertThat(Arrays.stream(values).filter(value -> value <= limit).count() / (double) values.length)
                    .isCloseTo(fraction, within(0.01));
        }
    }

    private static <S> Object inPartials(GroupFunction.Accumulator<S> accumulator, Batch rows, Random random) {
        S whole = accumulator.create();
        S part = accumulator.create();
        for (int row = 0; row < rows.size(); row++) {
            accumulator.add(part, rows, row);
            if (random.nextInt(1 + rows.size() / 8) == 0) {
                accumulator.merge(whole, partial(accumulator, part));
                part = accumulator.create();
                // A checkpoint must leave the state as it is.
                partial(accumulator, whole);
            }
        }
        accumulator.merge(whole, partial(accumulator, part));
        return accumulator.result(partial(accumulator, whole));
    }

    private static <S> Text partial(GroupFunction.Accumulator<S> accumulator, S state) {
        ByteBuilder out = new ByteBuilder();
        out.append("before");
        accumulator.write(state, out);
        return new Text(out.bytes(), "before".length(), out.length());
    }

    private static Object atOnce(HiveCall call, HiveAggregate.Phase complete, Batch rows) throws HiveException {
        var buffer = complete.evaluator().getNewAggregationBuffer();
        HiveCall.RowConverter converter = call.converter();
        for (int row = 0; row < rows.size(); row++) {
            complete.evaluator().iterate(buffer, converter.convert(rows, row));
        }
        return FromHive.of(complete.output()).convert(complete.evaluator().terminate(buffer));
    }

    private static void assertClose(Object actual, Object expected) {
        if (expected instanceof Double number) {
            assertThat((Double) actual).isCloseTo(number, within(1e-9 * (1 + Math.abs(number))));
        } else if (expected instanceof List<?> list) {
            assertThat((List<?>) actual).hasSameSizeAs(list);
            IntStream.range(0, list.size())
                    .forEach(index -> assertClose(((List<?>) actual).get(index), list.get(index)));
        } else {
            assertThat(actual).isEqualTo(expected);
        }
    }

    private static Batch doubles(double[] values) {
        return new Batch(List.of(new DoubleVector(values, null, values.length)), values.length);
    }

    private static Expr column(int index, DataType type) {
        return new Expr.Input(index, type);
    }
}
