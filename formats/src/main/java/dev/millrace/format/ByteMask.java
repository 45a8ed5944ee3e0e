package dev.millrace.format;

import dev.millrace.core.value.Words;

/** Finds a byte in 64 at a time. */
public final class ByteMask {
    /** Multiplying by this gathers the top bits of a word's bytes in its top byte. */
    private static final long GATHER = 0x0002040810204081L;

    private ByteMask() {}

    /** A bit for each of up to 64 bytes, set where the byte is the one that {@code repeated} holds eight times. */
    public static long of(byte[] bytes, int start, int length, long repeated) {
        long hits = 0;
        for (int offset = 0; offset < length; offset += Long.BYTES) {
            long matches = Words.matches(Words.getPadded(bytes, start + offset), repeated);
            hits |= ((matches * GATHER) >>> 56) << offset;
        }
        return hits & (-1L >>> -length);
    }
}
