package dev.millrace.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import dev.millrace.operator.aggregate.AggregateCall;
import dev.millrace.operator.aggregate.Aggregation;
import dev.millrace.operator.join.JoinKind;
import dev.millrace.operator.join.WindowJoin;
import dev.millrace.operator.sort.Ordering;
import dev.millrace.operator.sort.SortKey;
import dev.millrace.operator.sort.WindowRows;
import dev.millrace.operator.window.BoundsColumns;
import dev.millrace.operator.window.Scale;
import dev.millrace.operator.window.Stamp;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.operator.window.WindowOperation;
import dev.millrace.operator.window.WindowSpec;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** State many times the budget, with full pages. The random histories cover what is yielded; these, what it costs. */
class SpillTest {
    private static final long BUDGET = 500_000;
    private static final int ROWS = 60_000;
    private static final int BATCH = 1000;
    private static final List<DataType> TYPES = List.of(DataType.BIGINT, DataType.BIGINT);
    private static final AggregateCall COUNT =
            new AggregateCall(AggregateCall.Kind.COUNT, List.of(), false, DataType.BIGINT);
    private static final WindowGrid TUMBLING = grid(10);
    private static final WindowGrid INFINITE = grid(WindowSpec.INFINITE);

    @Test
    void spillsALargeWindowStaysInBudgetThroughARestoreAndComesBack() {
        Subtasks subtasks = scarce(new Aggregation(TUMBLING, TYPES, List.of(0), List.of(COUNT), false, false));
        feed(subtasks, 0, 1, ROWS, row -> row);
        subtasks.restore(2);
        assertThat(subtasks.size().memoryBytes()).isLessThan(2 * BUDGET);
        assertThat(subtasks.size().spilledBytes()).isPositive();
        feed(subtasks, 0, 1, ROWS, row -> row);
        feed(subtasks, 0, 11, BATCH, row -> 7);
        subtasks.advance(10, 0);

        assertThat(subtasks.results.stream().map(Subtasks.Result::row).collect(Collectors.toSet()))
                .hasSize(ROWS)
                .allMatch(row -> row.get(1).equals(2L));
        assertThat(subtasks.results).hasSize(ROWS);
        assertThat(subtasks.size().spilledBytes()).isZero();
        assertThat(subtasks.size().rows()).isOne();
    }

    @Test
    void spilledTotalsGrowWithGroupsAndNotWithRows() {
        Subtasks subtasks = scarce(new Aggregation(INFINITE, TYPES, List.of(0), List.of(COUNT), false, true));
        int groups = 10_000;
        for (int slide = 0; slide < 20; slide++) {
            feed(subtasks, 0, 10L * slide, groups, row -> row);
            subtasks.results.clear();
            subtasks.advance(10L * slide + 10, 0);
            assertThat(subtasks.size().rows()).isLessThanOrEqualTo(5L * groups);
        }
        assertThat(subtasks.size().spilledBytes()).isPositive();
        assertThat(subtasks.results)
                .hasSize(groups)
                .allMatch(result -> result.row().get(1).equals(20L));
    }

    @Test
    void readsOnlyThePagesOfTheGroupsThatChanged() {
        Subtasks subtasks = scarce(new Aggregation(INFINITE, TYPES, List.of(0), List.of(COUNT), false, true));
        feed(subtasks, 0, 1, ROWS, row -> row);
        subtasks.advance(10, 0);
        subtasks.checkpoint();
        subtasks.results.clear();
        long before = subtasks.pagesRead();

        feed(subtasks, 0, 11, BATCH, row -> 7);
        subtasks.advance(20, 0);

        assertThat(subtasks.results).containsExactly(new Subtasks.Result(20, List.of(7L, BATCH + 1L)));
        assertThat(subtasks.pagesRead() - before).isLessThan(20);
    }

    @Test
    void countsTheDistinctValuesOfOneGroup() {
        AggregateCall distinct = new AggregateCall(AggregateCall.Kind.COUNT, List.of(0), true, DataType.BIGINT);
        Subtasks subtasks = scarce(new Aggregation(INFINITE, TYPES, List.of(), List.of(COUNT, distinct), false, false));
        feed(subtasks, 0, 1, ROWS, row -> row);
        feed(subtasks, 0, 11, ROWS, row -> 2 * row);
        subtasks.advance(20, 0);

        assertThat(subtasks.size().spilledBytes()).isPositive();
        assertThat(subtasks.results)
                .containsExactly(
                        new Subtasks.Result(10, List.of((long) ROWS, (long) ROWS)),
                        new Subtasks.Result(20, List.of(2L * ROWS, 3L * ROWS / 2)));
    }

    @Test
    void cumulativeWindowsKeepAGroupOnceHoweverManyStepsReachIt() {
        WindowGrid grid = WindowGrid.ofFlink(1000, 10, 0, true, ZoneOffset.UTC);
        Subtasks subtasks = new Subtasks(new Aggregation(grid, TYPES, List.of(0), List.of(COUNT), false, false), 1);
        for (int step = 0; step < 100; step++) {
            feed(subtasks, 0, 10L * step, BATCH, row -> row);
            subtasks.advance(10L * step + 10, 0);
            assertThat(subtasks.size().rows()).isLessThan(6L * BATCH);
        }
        assertThat(subtasks.size().rows()).isZero();
    }

    @Test
    void joinsAKeyThatHasATenthOfTheRows() {
        WindowJoin.Input side = new WindowJoin.Input(TUMBLING, TYPES, List.of(0));
        Subtasks subtasks = scarce(new WindowJoin(
                JoinKind.FULL, side, side, List.of(false), null, new BoundsColumns(TUMBLING, 4, List.of())));
        feed(subtasks, 0, 1, ROWS, row -> row % 10 == 0 ? 0 : row);
        feed(subtasks, 1, 1, ROWS, row -> row < 3 ? 0 : row);
        assertThat(subtasks.size().spilledBytes()).isPositive();
        subtasks.advance(10, 0);

        int hot = ROWS / 10;
        assertThat(subtasks.results.stream()
                        .map(Subtasks.Result::row)
                        .collect(Collectors.groupingBy(
                                row -> row.get(0) == null ? "right" : row.get(2) == null ? "left" : "pair",
                                Collectors.counting())))
                .isEqualTo(Map.of("pair", 3L * hot + ROWS - hot - 2, "left", 2L, "right", hot - 1L));
        assertThat(subtasks.storedBytes()).isZero();
    }

    @Test
    void sortsAndKeepsTheOrderOfTies() {
        Ordering ordering = new Ordering(List.of(new SortKey(0, false, false)), 0, Long.MAX_VALUE);
        Subtasks subtasks = scarce(new WindowRows(TUMBLING, ordering));
        feed(subtasks, 0, 1, ROWS, row -> row * 7 % 100);
        subtasks.restore(1);
        assertThat(subtasks.size().spilledBytes()).isPositive();
        subtasks.advance(10, 0);

        assertThat(subtasks.results.stream().map(result -> result.row().get(1)).toList())
                .isEqualTo(LongStream.range(0, ROWS)
                        .boxed()
                        .sorted(Comparator.comparing(row -> row * 7 % 100))
                        .toList());
        assertThat(subtasks.storedBytes()).isZero();
    }

    private static WindowGrid grid(long length) {
        return new WindowGrid(length, 10, 0, Scale.ELAPSED, ZoneOffset.UTC);
    }

    private static Subtasks scarce(WindowOperation operation) {
        Subtasks subtasks = new Subtasks(operation, 1);
        subtasks.budget = BUDGET;
        return subtasks;
    }

    /** Rows of a key and their own number. A checkpoint follows every tenth batch. */
    private static void feed(Subtasks subtasks, int input, long time, int rows, IntUnaryOperator keyOfRow) {
        for (int start = 0; start < rows; start += BATCH) {
            long[] keys = IntStream.range(start, start + BATCH)
                    .map(keyOfRow)
                    .asLongStream()
                    .toArray();
            long[] numbers = LongStream.range(start, start + BATCH).toArray();
            List<Vector> columns = List.of(new LongVector(keys, null, BATCH), new LongVector(numbers, null, BATCH));
            subtasks.accept(input, Stamp.at(time), new Batch(columns, BATCH));
            if (start % (10 * BATCH) == 0) {
                subtasks.checkpoint();
            }
        }
    }
}
