package dev.millrace.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A growable array of bytes. Bytes that it holds stay where they are in an array that it has outgrown. */
public final class ByteBuilder {
    private static final int TWO_WORDS = 2 * Long.BYTES;
    private static final int MAX_CAPACITY = Integer.MAX_VALUE - 8;

    private byte[] bytes;
    private int length;

    public ByteBuilder() {
        this(64);
    }

    public ByteBuilder(int capacity) {
        this.bytes = new byte[capacity];
    }

    /** The array in use, which an append may replace. */
    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    /** Drops bytes from the end, or takes in those written to {@link #reserve}d room. */
    public void setLength(int length) {
        this.length = length;
    }

    public void clear() {
        length = 0;
    }

    /** Makes room for more bytes after {@link #length}, and returns the array that has it. */
    public byte[] reserve(int extraBytes) {
        if (extraBytes > bytes.length - length) {
            grow(extraBytes);
        }
        return bytes;
    }

    public void append(byte value) {
        reserve(1)[length++] = value;
    }

    public void appendAscii(char character) {
        append((byte) character);
    }

    public void append(byte[] source) {
        append(source, 0, source.length);
    }

    public void append(byte[] source, int start, int end) {
        System.arraycopy(source, start, reserve(end - start), length, end - start);
        length += end - start;
    }

    /** Faster than {@link #append} where most texts fit two words. */
    public void appendShort(byte[] source, int start, int end) {
        if (end - start > TWO_WORDS || source.length - start < TWO_WORDS) {
            append(source, start, end);
            return;
        }
        byte[] target = reserve(TWO_WORDS);
        Words.set(target, length, Words.get(source, start));
        Words.set(target, length + Long.BYTES, Words.get(source, start + Long.BYTES));
        length += end - start;
    }

    /** Puts their number before the bytes, for {@link Words#getInt}. */
    public void appendCounted(byte[] source, int start, int end) {
        Words.setInt(reserve(Integer.BYTES), length, end - start);
        length += Integer.BYTES;
        append(source, start, end);
    }

    public void append(Text text) {
        append(text.bytes(), text.start(), text.end());
    }

    /** Appends a string as UTF-8. */
    public void append(String string) {
        append(string.getBytes(UTF_8));
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, length);
    }

    @Override
    public String toString() {
        return new String(bytes, 0, length, UTF_8);
    }

    private void grow(int extraBytes) {
        int roomy = (int) Math.min(2L * bytes.length, MAX_CAPACITY);
        bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(length, extraBytes), roomy));
    }
}
