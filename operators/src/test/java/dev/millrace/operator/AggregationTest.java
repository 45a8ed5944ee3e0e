package dev.millrace.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.BoxedOrder;
import dev.millrace.operator.aggregate.AggregateCall;
import dev.millrace.operator.aggregate.AggregateCall.Kind;
import dev.millrace.operator.aggregate.Aggregation;
import dev.millrace.operator.window.Scale;
import dev.millrace.operator.window.Stamp;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.operator.window.WindowSpec;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AggregationTest {
    private static final AggregateCall COUNT_ROWS = call(Kind.COUNT, false, DataType.BIGINT);
    private static final List<AggregateCall> CALLS = List.of(
            COUNT_ROWS,
            call(Kind.COUNT, false, DataType.BIGINT, 0),
            call(Kind.SUM, false, DataType.BIGINT, 2),
            call(Kind.SUM, false, DataType.DOUBLE, 3),
            call(Kind.SUM, false, RandomHistory.WIDE, 4),
            call(Kind.SUM, false, RandomHistory.WIDE, 2),
            call(Kind.MIN, false, DataType.BIGINT, 2),
            call(Kind.MAX, false, DataType.BIGINT, 2),
            call(Kind.MIN, false, DataType.DOUBLE, 3),
            call(Kind.MAX, false, DataType.DOUBLE, 3),
            call(Kind.MIN, false, DataType.STRING, 0),
            call(Kind.MAX, false, RandomHistory.NARROW, 4),
            call(Kind.COUNT, true, DataType.BIGINT, 1),
            call(Kind.COUNT, true, DataType.BIGINT, 0, 2),
            call(Kind.SUM, true, DataType.BIGINT, 2),
            call(Kind.SUM, true, RandomHistory.WIDE, 4));
    private static final List<List<Integer>> KEYS =
            List.of(List.of(), List.of(0), List.of(1), List.of(1), List.of(0, 1), List.of(3, 5));

    static IntStream seeds() {
        return IntStream.range(0, 150);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithTheNaiveReferenceThroughRestores(int seed) {
        RandomHistory history = new RandomHistory(seed);
        WindowGrid grid = seed % 5 == 0 ? history.grid(WindowSpec.INFINITE) : history.randomGrid();
        List<Integer> keys = KEYS.get(history.random.nextInt(KEYS.size()));
        List<AggregateCall> calls = new ArrayList<>(CALLS);
        Collections.shuffle(calls, history.random);
        calls.subList(history.random.nextInt(6), calls.size()).clear();

        Subtasks subtasks = history.run(new Aggregation(grid, RandomHistory.TYPES, keys, calls, false, false), 1);

        RandomHistory.assertSameRows(subtasks.results, history.naively(end -> {
            List<List<Object>> rows = history.rowsIn(0, grid, end);
            boolean reached = !grid.isInfinite()
                    || rows.size()
                            > history.rowsIn(0, grid, end - history.slide).size();
            return reached ? aggregate(rows, keys, calls) : List.of();
        }));
        if (!grid.isInfinite()) {
            assertThat(subtasks.storedBytes()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, Long.MAX_VALUE})
    void infiniteWindowOnSystemTimeYieldsEverySlideButThoseMissedWhileDown(long budget) {
        Subtasks subtasks = new Subtasks(countByNumber(WindowSpec.INFINITE, true), 2);
        subtasks.budget = budget;
        subtasks.accept(0, Stamp.at(3), numbers(7, 8));
        subtasks.advance(20, 0);
        subtasks.accept(0, Stamp.at(25), numbers(7, 8));
        subtasks.restore(3);
        subtasks.advance(40, 55);
        subtasks.advance(70, 55);

        assertThat(subtasks.results)
                .map(result -> result.windowEnd() + ":" + result.row())
                .containsExactly("10:[7, 1]", "20:[7, 1]", "60:[7, 2]", "70:[7, 2]");
    }

    @ParameterizedTest
    @ValueSource(longs = {WindowSpec.INFINITE, 10, 30})
    void stateGrowsWithGroupsAndNotWithRows(long length) {
        Subtasks subtasks = new Subtasks(countByNumber(length, false), 1);
        long largest = 0;
        for (int step = 0; step < 300; step++) {
            subtasks.accept(0, Stamp.at(step / 10), numbers(0, 500));
            subtasks.advance(step / 10, 0);
            largest = Math.max(largest, subtasks.storedBytes());
        }
        assertThat(largest).isLessThan(300 * 500 * 2 * Long.BYTES / 8);
    }

    @Test
    void rowsThatBypassPreAggregationAreCountedAllTheSame() {
        Subtasks subtasks = new Subtasks(countByNumber(20, false), 2);
        for (int pane = 0; pane < 2; pane++) {
            for (int repeat = 0; repeat <= pane; repeat++) {
                subtasks.accept(0, Stamp.at(10L * pane), numbers(0, 20_000));
            }
            subtasks.advance(10L * pane + 10, 0);
        }

        assertThat(subtasks.results.stream()
                        .collect(Collectors.groupingBy(
                                result ->
                                        result.windowEnd() + ":" + result.row().get(1),
                                Collectors.counting())))
                .isEqualTo(Map.of("10:1", 20_000L, "20:3", 20_000L));
    }

    private static Aggregation countByNumber(long length, boolean systemTime) {
        return new Aggregation(
                new WindowGrid(length, 10, 0, Scale.ELAPSED, ZoneOffset.UTC),
                List.of(DataType.BIGINT),
                List.of(0),
                List.of(COUNT_ROWS),
                systemTime,
                false);
    }

    private static Batch numbers(int from, int to) {
        return new Batch(List.of(new LongVector(LongStream.range(from, to).toArray(), null, to - from)), to - from);
    }

    private static AggregateCall call(Kind kind, boolean distinct, DataType type, Integer... arguments) {
        return new AggregateCall(kind, List.of(arguments), distinct, type);
    }

    private static List<List<Object>> aggregate(
            List<List<Object>> rows, List<Integer> keys, List<AggregateCall> calls) {
        return rows.stream().collect(Collectors.groupingBy(row -> pick(row, keys))).entrySet().stream()
                .map(group -> Stream.concat(
                                group.getKey().stream(), calls.stream().map(call -> evaluate(call, group.getValue())))
                        .toList())
                .toList();
    }

    private static Object evaluate(AggregateCall call, List<List<Object>> rows) {
        Stream<List<Object>> present =
                rows.stream().map(row -> pick(row, call.arguments())).filter(values -> !values.contains(null));
        Stream<List<Object>> arguments = call.distinct() ? present.distinct() : present;
        if (call.kind() == Kind.COUNT) {
            return arguments.count();
        }
        Stream<Object> values = arguments.map(list -> list.get(0));
        if (call.kind() != Kind.SUM) {
            return (call.kind() == Kind.MIN ? values.min(BoxedOrder::compare) : values.max(BoxedOrder::compare))
                    .orElse(null);
        } else if (call.type().equals(RandomHistory.WIDE)) {
            return values.map(value -> BigDecimal.valueOf((Long) value, 2))
                    .reduce(BigDecimal::add)
                    .orElse(null);
        } else if (call.type().equals(DataType.DOUBLE)) {
            return values.map(Double.class::cast).reduce(Double::sum).orElse(null);
        }
        return values.map(Long.class::cast).reduce(Long::sum).orElse(null);
    }

    private static List<Object> pick(List<Object> row, List<Integer> columns) {
        return columns.stream().map(row::get).toList();
    }
}
