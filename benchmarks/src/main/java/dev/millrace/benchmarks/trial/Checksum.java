package dev.millrace.benchmarks.trial;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Map;

/**
 * Stands for a multiset of rows: how many there are, and the sum of their hashes. A row's hash starts at zero, takes
 * {@link #withCell} for each cell from left to right, and ends with {@link #scramble}.
 */
public record Checksum(long rows, long sum) {
    public static final long NULL_CELL = 0x5BD1E9955BD1E995L;

    /**
     * An option of the checksum sinks: the position of a column of counts. A row then stands for that many rows of the
     * columns before it.
     */
    public static final String COUNT_OPTION = "count-column";

    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** The value of {@link #COUNT_OPTION}, or -1. */
    public static int countColumn(Map<String, String> options) {
        return Integer.parseInt(options.getOrDefault(COUNT_OPTION, "-1"));
    }

    /** Integers are cells as they are, decimals unscaled, doubles as their bits, times as microseconds, and text by {@link #textCell}. */
    public static long withCell(long rowHash, long cell) {
        return Long.rotateLeft((rowHash + cell + 1) * GOLDEN_RATIO, 29);
    }

    public static long textCell(byte[] bytes, int start, int end) {
        long hash = (long) end - start;
        int at = start;
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
            hash = withCell(hash, (long) WORDS.get(bytes, at));
        }
        long tail = 0;
        for (; at < end; at++) {
            tail = tail << Byte.SIZE | (bytes[at] & 0xFF);
        }
        return withCell(hash, tail);
    }

    /** The finalizer of SplitMix64: each bit of the input changes about half the bits of the result. */
    public static long scramble(long value) {
        long mixed = (value ^ value >>> 30) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ mixed >>> 27) * 0x94D049BB133111EBL;
        return mixed ^ mixed >>> 31;
    }
}
