package dev.millrace.connector.jdbc.cdc.binlog;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;

/** A cursor over the fields of an event. Numbers are little-endian unless a method says otherwise. */
final class Fields {
    private final byte[] bytes;
    private final int end;
    private int position;

    Fields(byte[] bytes, int end) {
        this.bytes = bytes;
        this.end = end;
    }

    byte[] bytes() {
        return bytes;
    }

    int position() {
        return position;
    }

    int remaining() {
        return end - position;
    }

    /** Returns where the skipped bytes begin. */
    int skip(int length) {
        int start = Objects.checkFromIndexSize(position, length, end);
        position += length;
        return start;
    }

    int oneByte() {
        return Byte.toUnsignedInt(bytes[skip(1)]);
    }

    long unsigned(int length) {
        int start = skip(length);
        long value = 0;
        for (int index = start + length - 1; index >= start; index--) {
            value = value << Byte.SIZE | Byte.toUnsignedInt(bytes[index]);
        }
        return value;
    }

    long bigEndian(int length) {
        return length == 0 ? 0 : Long.reverseBytes(unsigned(length)) >>> (Long.SIZE - Byte.SIZE * length);
    }

    /** MySQL's integer of 1, 3, 4 or 9 bytes. */
    long packed() {
        int first = oneByte();
        return switch (first) {
            case 252 -> unsigned(2);
            case 253 -> unsigned(3);
            case 254 -> unsigned(8);
            default -> first;
        };
    }

    byte[] copy(int length) {
        int start = skip(length);
        return Arrays.copyOfRange(bytes, start, position);
    }

    BitSet bits(int count) {
        return BitSet.valueOf(copy((count + 7) / 8));
    }

    String text(int length, Charset charset) {
        return new String(bytes, skip(length), length, charset);
    }
}
