package dev.millrace.operator.streamjoin;

import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.expression.Expr;
import dev.millrace.expression.typing.HiveTyping;
import dev.millrace.operator.join.JoinKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded random terms and rows for a join, and what they mean, worked out naively. */
final class RandomJoin {
    /** A unique number or a time, and then a string, an integer, a number, a double and a list, which may be NULL. */
    static final List<DataType> TYPES = List.of(
            DataType.BIGINT,
            DataType.STRING,
            DataType.INT,
            DataType.BIGINT,
            DataType.DOUBLE,
            new DataType.ArrayOf(DataType.INT));

    static final int WIDTH = TYPES.size();
    static final List<Object> NULLS = Collections.nCopies(WIDTH, null);

    private static final int COMPARED = 3;
    private static final List<List<Integer>> KEYS =
            List.of(List.of(1), List.of(2), List.of(2), List.of(2, 1), List.of(5, 4), List.of(2, 2), List.of());
    private static final List<Long> NUMBERS = List.of(0L, -1L, 200L, 1L << 40, Long.MIN_VALUE, Long.MAX_VALUE);

    final Random random;
    final List<Integer> keys;
    final List<Boolean> nullSafe;
    final Expr condition;
    final int pageBytes;

    private final int distinctValues;

    RandomJoin(int seed) {
        random = new Random(new Random(seed).nextLong());
        keys = KEYS.get(random.nextInt(KEYS.size()));
        nullSafe = keys.stream().map(key -> random.nextInt(3) == 0).toList();
        List<Expr> compared =
                List.of(new Expr.Input(COMPARED, DataType.BIGINT), new Expr.Input(WIDTH + COMPARED, DataType.BIGINT));
        condition = random.nextBoolean() ? HiveTyping.call("<", compared) : null;
        pageBytes = 64 << random.nextInt(5);
        distinctValues = 2 + random.nextInt(12);
    }

    List<Object> row(long first) {
        int text = random.nextInt(distinctValues);
        List<Object> row = new ArrayList<>(List.of(
                first,
                Text.of("é".repeat(text == 1 ? 127 : text)),
                (long) random.nextInt(distinctValues),
                NUMBERS.get(random.nextInt(NUMBERS.size())),
                random.nextInt(2) - 0.5,
                List.of((long) random.nextInt(2))));
        for (int column = 1; column < WIDTH; column++) {
            if (random.nextInt(10) == 0) {
                row.set(column, null);
            }
        }
        return row;
    }

    boolean matches(List<Object> left, List<Object> right) {
        for (int key = 0; key < keys.size(); key++) {
            Object value = left.get(keys.get(key));
            if (!Objects.equals(value, right.get(keys.get(key))) || (value == null && !nullSafe.get(key))) {
                return false;
            }
        }
        return condition == null
                || (left.get(COMPARED) instanceof Long one && right.get(COMPARED) instanceof Long other && one < other);
    }

    static boolean pads(JoinKind kind, int port) {
        return kind == JoinKind.FULL || kind == (port == 0 ? JoinKind.LEFT : JoinKind.RIGHT);
    }

    static List<Object> concat(List<Object> left, List<Object> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }
}
