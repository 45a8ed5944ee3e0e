package dev.millrace.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.typing.HiveTyping;
import dev.millrace.operator.join.JoinKind;
import dev.millrace.operator.join.WindowJoin;
import dev.millrace.operator.window.BoundsColumns;
import dev.millrace.operator.window.WindowGrid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WindowJoinTest {
    private static final int WIDTH = RandomHistory.TYPES.size();
    private static final List<Object> NULLS = Collections.nCopies(WIDTH, null);
    private static final List<List<Integer>> KEYS =
            List.of(List.of(0), List.of(1), List.of(0, 1), List.of(2, 5), List.of());

    static IntStream seeds() {
        return IntStream.range(0, 140);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithNestedLoopsThroughRestores(int seed) {
        RandomHistory history = new RandomHistory(seed);
        JoinKind kind = List.of(JoinKind.values()).get(seed % JoinKind.values().length);
        WindowGrid leftGrid = history.randomGrid();
        WindowGrid rightGrid = history.randomGrid();
        List<Integer> keys = KEYS.get(history.random.nextInt(seed < 14 ? KEYS.size() : KEYS.size() - 1));
        List<Boolean> nullSafe =
                keys.stream().map(key -> history.random.nextInt(3) == 0).toList();
        Expr leftIsLess = HiveTyping.call(
                "<", List.of(new Expr.Input(2, DataType.BIGINT), new Expr.Input(WIDTH + 2, DataType.BIGINT)));
        WindowJoin join = new WindowJoin(
                kind,
                new WindowJoin.Input(leftGrid, RandomHistory.TYPES, keys),
                new WindowJoin.Input(rightGrid, RandomHistory.TYPES, keys),
                nullSafe,
                history.random.nextBoolean() ? leftIsLess : null,
                new BoundsColumns(leftGrid, 2 * WIDTH, List.of()));

        Subtasks subtasks = history.run(join, 2);

        RandomHistory.assertSameRows(
                subtasks.results,
                history.naively(
                        end -> nestedLoops(join, history.rowsIn(0, leftGrid, end), history.rowsIn(1, rightGrid, end))));
        assertThat(subtasks.storedBytes()).isZero();
    }

    static List<List<Object>> nestedLoops(WindowJoin join, List<List<Object>> lefts, List<List<Object>> rights) {
        JoinKind kind = join.kind();
        List<List<Object>> results = new ArrayList<>();
        for (List<Object> left : lefts) {
            List<List<Object>> partners =
                    rights.stream().filter(right -> matches(join, left, right)).toList();
            if (kind == JoinKind.MARK) {
                results.add(concat(left, List.of(partners.isEmpty() ? 0L : 1L)));
            } else if (kind == JoinKind.SEMI || kind == JoinKind.ANTI) {
                if (partners.isEmpty() == (kind == JoinKind.ANTI)) {
                    results.add(left);
                }
            } else if (partners.isEmpty() && (kind == JoinKind.LEFT || kind == JoinKind.FULL)) {
                results.add(concat(left, NULLS));
            } else {
                partners.forEach(right -> results.add(concat(left, right)));
            }
        }
        if (kind == JoinKind.RIGHT || kind == JoinKind.FULL) {
            rights.stream()
                    .filter(right -> lefts.stream().noneMatch(left -> matches(join, left, right)))
                    .forEach(right -> results.add(concat(NULLS, right)));
        }
        return results;
    }

    private static boolean matches(WindowJoin join, List<Object> left, List<Object> right) {
        for (int index = 0; index < join.nullSafe().size(); index++) {
            int key = join.keys(0).get(index);
            if (!Objects.equals(left.get(key), right.get(key))
                    || (left.get(key) == null && !join.nullSafe().get(index))) {
                return false;
            }
        }
        return join.condition() == null
                || (left.get(2) instanceof Long low && right.get(2) instanceof Long high && low < high);
    }

    private static List<Object> concat(List<Object> left, List<Object> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }
}
