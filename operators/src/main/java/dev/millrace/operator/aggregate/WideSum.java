package dev.millrace.operator.aggregate;

import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.ObjectVector;
import dev.millrace.core.batch.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Sums longs in 128 bits, which no stream can overflow. A partial sum travels as 8 or 16 bytes, so nothing is boxed
 * until {@link #toDecimals} makes the results.
 */
final class WideSum extends PrimitiveFold {
    private static final VarHandle HALVES = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int WIDTH = 2 * Long.BYTES;

    private long[] lows = new long[0];
    private long[] highs = new long[0];

    static Vector toDecimals(BytesVector sums, int scale) {
        ObjectVector decimals = new ObjectVector(sums.size());
        for (int row = 0; row < sums.size(); row++) {
            if (sums.isNull(row)) {
                decimals.appendNull();
                continue;
            }
            long low = low(sums, row);
            long carried = high(sums, row) - (low >> 63);
            decimals.append(
                    carried == 0
                            ? BigDecimal.valueOf(low, scale)
                            : new BigDecimal(
                                    BigInteger.valueOf(carried)
                                            .shiftLeft(Long.SIZE)
                                            .add(BigInteger.valueOf(low)),
                                    scale));
        }
        return decimals;
    }

    @Override
    public Vector get(int[] groups, int count) {
        boolean[] unseen = unseen(groups, count);
        byte[] bytes = new byte[count * WIDTH];
        int[] starts = new int[count];
        int[] ends = new int[count];
        for (int i = 0; i < count; i++) {
            starts[i] = i * WIDTH;
            boolean fitsLong = highs[groups[i]] == lows[groups[i]] >> 63;
            ends[i] = starts[i] + (unseen != null && unseen[i] ? 0 : fitsLong ? Long.BYTES : WIDTH);
            HALVES.set(bytes, starts[i], lows[groups[i]]);
            HALVES.set(bytes, starts[i] + Long.BYTES, highs[groups[i]]);
        }
        return new BytesVector(bytes, starts, ends, unseen, count);
    }

    @Override
    public long memoryBytes() {
        return super.memoryBytes() + (long) Long.BYTES * highs.length;
    }

    @Override
    void resize(int capacity) {
        lows = Arrays.copyOf(lows, capacity);
        highs = Arrays.copyOf(highs, capacity);
    }

    @Override
    void reset(int[] groups, int count) {
        for (int i = 0; i < count; i++) {
            lows[groups[i]] = 0;
            highs[groups[i]] = 0;
        }
    }

    @Override
    void fold(int[] groups, Vector input, int count, boolean[] seen) {
        if (input instanceof BytesVector partials) {
            for (int i = 0; i < count; i++) {
                addTo(groups[i], low(partials, i), high(partials, i));
                seen[groups[i]] = true;
            }
            return;
        }
        long[] values = ((LongVector) input).values();
        for (int i = 0; i < count; i++) {
            addTo(groups[i], values[i], values[i] >> 63);
            seen[groups[i]] = true;
        }
    }

    private void addTo(int group, long low, long high) {
        long before = lows[group];
        long sum = before + low;
        long carry = ((before & low) | ((before | low) & ~sum)) >>> 63;
        lows[group] = sum;
        highs[group] += high + carry;
    }

    private static long low(BytesVector sums, int row) {
        return (long) HALVES.get(sums.bytes(), sums.starts()[row]);
    }

    private static long high(BytesVector sums, int row) {
        int start = sums.starts()[row];
        return sums.ends()[row] - start == WIDTH
                ? (long) HALVES.get(sums.bytes(), start + Long.BYTES)
                : low(sums, row) >> 63;
    }
}
