package dev.millrace.format;

import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Words;

/** Checks UTF-8 in place. */
public final class Utf8 {
    /** A byte that UTF-8 never has. It stands for whatever could not be converted, so that the check finds it later. */
    static final byte INVALID = (byte) 0xFF;

    private Utf8() {}

    public static boolean isValid(byte[] bytes, int start, int end) {
        return Words.isAscii(bytes, start, end) || hasValidSequences(bytes, start, end);
    }

    /** The index after a leading byte-order mark, or {@code start} if there is none. */
    public static int afterByteOrderMark(byte[] bytes, int start, int end) {
        boolean marked = end - start >= 3
                && bytes[start] == (byte) 0xEF
                && bytes[start + 1] == (byte) 0xBB
                && bytes[start + 2] == (byte) 0xBF;
        return marked ? start + 3 : start;
    }

    /** Half a surrogate pair becomes {@link #INVALID}. */
    static void append(char[] characters, int start, int end, ByteBuilder out) {
        byte[] bytes = out.reserve(Math.multiplyExact(end - start, 3));
        int length = out.length();
        int index = start;
        while (index < end) {
            int codePoint = Character.codePointAt(characters, index, end);
            index += Character.charCount(codePoint);
            if (codePoint < 0x80) {
                bytes[length++] = (byte) codePoint;
            } else if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                bytes[length++] = INVALID;
            } else {
                int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
                bytes[length++] = (byte) ((0xFF80 >> following) | (codePoint >> (6 * following)));
                while (following-- > 0) {
                    bytes[length++] = (byte) (0x80 | ((codePoint >> (6 * following)) & 0x3F));
                }
            }
        }
        out.setLength(length);
    }

    private static boolean hasValidSequences(byte[] bytes, int start, int end) {
        int index = start;
        while (index < end) {
            int lead = bytes[index++] & 0xFF;
            if (lead < 0x80) {
                continue;
            }
            int following = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
            if (lead < 0xC2 || lead > 0xF4 || end - index < following) {
                return false;
            }
            // These limits rule out overlong forms, surrogates and whatever lies past U+10FFFF.
            int lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
            int highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
            int second = bytes[index] & 0xFF;
            if (second < lowest || second > highest) {
                return false;
            }
            for (int last = index + following; index < last; index++) {
                if ((bytes[index] & 0xC0) != 0x80) {
                    return false;
                }
            }
        }
        return true;
    }
}
