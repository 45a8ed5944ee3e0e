package dev.millrace.core.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at text eight bytes at a time. A word holds its first byte in its lowest bits. */
public final class Words {
    /** The top bit of every byte. */
    public static final long HIGH_BITS = 0x8080808080808080L;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    /** The eight bytes at {@code index}, all of which must exist. */
    public static long get(byte[] bytes, int index) {
        return (long) WORDS.get(bytes, index);
    }

    /** The eight bytes at {@code index}, with zeros for those past the array's end. */
    public static long getPadded(byte[] bytes, int index) {
        // The end of an array is handled here, because a call would make the loops that inline this spill registers.
        if (index <= bytes.length - Long.BYTES) {
            return get(bytes, index);
        }
        long word = 0;
        for (int i = bytes.length - 1; i >= index; i--) {
            word = word << Byte.SIZE | (bytes[i] & 0xFF);
        }
        return word;
    }

    public static void set(byte[] bytes, int index, long word) {
        WORDS.set(bytes, index, word);
    }

    /** The four bytes at {@code index}. */
    public static int getInt(byte[] bytes, int index) {
        return (int) INTS.get(bytes, index);
    }

    public static void setInt(byte[] bytes, int index, int value) {
        INTS.set(bytes, index, value);
    }

    /** A word that holds one byte eight times. */
    public static long repeat(int value) {
        return (value & 0xFF) * 0x0101010101010101L;
    }

    /** The top bit of exactly those bytes that are equal in both words. */
    public static long matches(long word, long other) {
        long difference = word ^ other;
        return ~(((difference & ~HIGH_BITS) + ~HIGH_BITS) | difference) & HIGH_BITS;
    }

    /** Which byte holds the lowest bit that is set. */
    public static int first(long matches) {
        return Long.numberOfTrailingZeros(matches) >>> 3;
    }

    /** Where {@code value} first occurs from {@code start} on, or {@code end} if not before it. */
    public static int indexOf(byte[] bytes, int start, int end, byte value) {
        long wanted = repeat(value);
        for (int index = start; index < end; index += Long.BYTES) {
            long matches = matches(getPadded(bytes, index), wanted);
            if (matches != 0) {
                return Math.min(index + first(matches), end);
            }
        }
        return end;
    }

    /**
     * Where the digits from {@code start} on end, at {@code end} at the latest. Counting eight at a time saves a branch on
     * their number, which could not be predicted.
     */
    public static int afterDigits(byte[] bytes, int start, int end) {
        int index = start;
        int digits;
        do {
            long values = getPadded(bytes, index) ^ repeat('0');
            digits = first(((values + repeat(0x76)) | values) & HIGH_BITS);
            index += digits;
        } while (digits == Long.BYTES && index < end);
        return Math.min(index, end);
    }

    public static boolean isAscii(byte[] bytes, int start, int end) {
        long seen = 0;
        int index = start;
        for (; end - index >= Long.BYTES; index += Long.BYTES) {
            seen |= get(bytes, index);
        }
        seen |= getPadded(bytes, index) & ~(-1L << (Byte.SIZE * (end - index)));
        return (seen & HIGH_BITS) == 0;
    }
}
