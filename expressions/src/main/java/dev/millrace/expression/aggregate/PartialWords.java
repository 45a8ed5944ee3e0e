package dev.millrace.expression.aggregate;

import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Words;

/** Reads and writes the little-endian words of which partials are made. */
final class PartialWords {

    private PartialWords() {}

    static long getLong(Text partial, int index) {
        return Words.get(partial.bytes(), partial.start() + index * Long.BYTES);
    }

    static double getDouble(Text partial, int index) {
        return Double.longBitsToDouble(getLong(partial, index));
    }

    static void append(long value, ByteBuilder out) {
        Words.set(out.reserve(Long.BYTES), out.length(), value);
        out.setLength(out.length() + Long.BYTES);
    }

    static void append(double value, ByteBuilder out) {
        append(Double.doubleToLongBits(value), out);
    }

    /** Where the counted bytes whose length is at {@code position} end. */
    static int endOfCounted(byte[] bytes, int position) {
        return position + Integer.BYTES + Words.getInt(bytes, position);
    }
}
