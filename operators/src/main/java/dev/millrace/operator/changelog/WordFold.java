package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import dev.millrace.core.type.Storage;
import java.util.Arrays;

/** A call whose value is a long, or the bits of a double. */
final class WordFold implements RunningFold {
    private final RunningCall call;
    private final RunningCall.Kind kind;
    private final int countAt;
    private final boolean floating;
    private final boolean single;

    /** How many high bits a narrow integer loses when it overflows. */
    private final int excessBits;

    WordFold(RunningCall call, int position) {
        this.call = call;
        kind = call.kind();
        countAt = position * Group.WORDS_PER_CALL;
        floating = call.type().storage() == Storage.DOUBLE;
        single = call.type() == DataType.FLOAT;
        excessBits = Long.SIZE
                - (call.type() == DataType.TINYINT
                        ? Byte.SIZE
                        : call.type() == DataType.SMALLINT
                                ? Short.SIZE
                                : call.type() == DataType.INT ? Integer.SIZE : Long.SIZE);
    }

    @Override
    public Vector run(Steps steps, int[] signs, Batch rows) {
        int size = steps.size();
        long[] values = kind == RunningCall.Kind.COUNT ? new long[size] : words(rows.column(call.argument()), size);
        boolean nullable = kind != RunningCall.Kind.COUNT && kind != RunningCall.Kind.SUM_OR_ZERO;
        long[] results = new long[2 * size];
        boolean[] nulls = nullable ? new boolean[2 * size] : null;
        for (int row = 0; row < size; row++) {
            long[] words = steps.groups[row].words;
            long count = steps.opens[row] ? 0 : words[countAt];
            long word = steps.opens[row] ? 0 : words[countAt + 1];
            long newCount = count + signs[row];
            long newWord = signs[row] == 0 ? word : newCount == 0 ? 0 : fold(count, word, signs[row], values[row]);
            words[countAt] = newCount;
            words[countAt + 1] = newWord;
            long before = result(count, word);
            long after = result(newCount, newWord);
            results[2 * row] = before;
            results[2 * row + 1] = after;
            steps.changes[row] |= before != after;
            if (nulls != null) {
                nulls[2 * row] = count == 0;
                nulls[2 * row + 1] = newCount == 0;
                steps.changes[row] |= (count == 0) != (newCount == 0);
            }
        }
        if (!floating) {
            return new LongVector(results, nulls, results.length);
        }
        double[] doubles = new double[results.length];
        Arrays.setAll(doubles, index -> Double.longBitsToDouble(results[index]));
        return new DoubleVector(doubles, nulls, doubles.length);
    }

    private long fold(long count, long word, int sign, long value) {
        return switch (kind) {
            case COUNT -> 0;
            case SUM -> count == 0 && sign > 0 ? value : sum(word, sign, value);
            case SUM_OR_ZERO, AVERAGE -> sum(word, sign, value);
            case MIN -> count == 0 || isLess(value, word) ? value : word;
            case MAX -> count == 0 || isLess(word, value) ? value : word;
            case FIRST -> count == 0 ? value : word;
            case LAST -> value;
            case LEAST, GREATEST -> throw new IllegalStateException(kind.name());
        };
    }

    private long result(long count, long word) {
        return switch (kind) {
            case COUNT -> count;
            case SUM, SUM_OR_ZERO -> word << excessBits >> excessBits;
            case AVERAGE -> count == 0 ? 0 : floating ? rounded(Double.longBitsToDouble(word) / count) : word / count;
            case LEAST, GREATEST, MIN, MAX, FIRST, LAST -> word;
        };
    }

    /** A sum of FLOATs is a FLOAT at each step, and an average of them only at the end. */
    private long sum(long word, int sign, long value) {
        if (!floating) {
            return word + sign * value;
        }
        double sum = Double.longBitsToDouble(word) + sign * Double.longBitsToDouble(value);
        return kind == RunningCall.Kind.AVERAGE ? Double.doubleToLongBits(sum) : rounded(sum);
    }

    private long rounded(double value) {
        return Double.doubleToLongBits(single ? (double) (float) value : value);
    }

    private boolean isLess(long one, long other) {
        return floating ? Double.longBitsToDouble(one) < Double.longBitsToDouble(other) : one < other;
    }

    private static long[] words(Vector values, int size) {
        if (values instanceof LongVector longs) {
            return longs.values();
        }
        double[] doubles = ((DoubleVector) values).values();
        long[] bits = new long[size];
        Arrays.setAll(bits, row -> Double.doubleToLongBits(doubles[row]));
        return bits;
    }
}
