package dev.millrace.flinkformat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Words;
import dev.millrace.format.Utf8;

/**
 * The tokens of one JSON message at a time. Each step takes the position where a token begins and returns the one after
 * it, or {@link #UNUSUAL}. It accepts nothing that Flink's parser would refuse.
 */
final class JsonText {
    /** Stands for a position when the text is not plain. Every step passes it on. */
    static final int UNUSUAL = Integer.MAX_VALUE - 64;

    // These are all well inside the parser's own limits.
    private static final int MAX_BYTES = 16 << 20;
    private static final int MAX_KEY_BYTES = 1024;
    private static final int MAX_SKIPPED_DEPTH = 64;
    private static final int MAX_NUMBER_BYTES = 64;
    private static final int MAX_EXPONENT_DIGITS = 3;

    private static final int UNICODE_ESCAPE_BYTES = 6;
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";
    private static final long ONES = Words.repeat(1);
    private static final long QUOTES = Words.repeat('"');
    private static final long BACKSLASHES = Words.repeat('\\');
    private static final int NULL = Words.getInt("null".getBytes(UTF_8), 0);
    private static final int TRUE = Words.getInt("true".getBytes(UTF_8), 0);
    private static final int ALSE = Words.getInt("alse".getBytes(UTF_8), 0);

    private byte[] bytes = {};
    private int end;
    private int lastEscape;

    /** Returns where the message's value begins. */
    int begin(byte[] messages, int start, int messageEnd) {
        bytes = messages;
        end = messageEnd;
        lastEscape = -1;
        return end - start <= MAX_BYTES ? afterBlanks(start) : UNUSUAL;
    }

    byte[] bytes() {
        return bytes;
    }

    /** Zero past the message's end. */
    int at(int index) {
        return index < end ? bytes[index] : 0;
    }

    boolean isNull(int start) {
        return spells(start, NULL);
    }

    /** Whether the last string, which began at {@code start}, has an escape. */
    boolean hasEscape(int start) {
        return lastEscape > start;
    }

    int afterBlanks(int start) {
        int index = start;
        for (int next = at(index); next <= ' ' && isBlank(next); next = at(index)) {
            index++;
        }
        return index;
    }

    /** A key with an escape is left to the parser. */
    int afterKey(int start) {
        int after = at(start) == '"' ? afterString(start) : UNUSUAL;
        return after - start <= MAX_KEY_BYTES && !hasEscape(start) ? after : UNUSUAL;
    }

    /** Where the value begins that belongs to the key before {@code start}. */
    int afterColon(int start) {
        int colon = afterBlanks(start);
        return at(colon) == ':' ? afterBlanks(colon + 1) : UNUSUAL;
    }

    /** Any value, which is only checked. */
    int afterValue(int start) {
        return afterValue(start, 0);
    }

    /** A number, {@code true} or {@code false}. */
    int afterBareValue(int start) {
        return switch (at(start)) {
            case 't' -> spells(start, TRUE) ? start + Integer.BYTES : UNUSUAL;
            case 'f' -> spells(start + 1, ALSE) ? start + 1 + Integer.BYTES : UNUSUAL;
            default -> afterNumber(start);
        };
    }

    /** The part of a number before any point or exponent. */
    int afterInteger(int start) {
        int first = at(start) == '-' ? start + 1 : start;
        return at(first) == '0' ? first + 1 : afterDigits(first);
    }

    int afterString(int start) {
        byte[] text = bytes;
        int limit = Math.min(end, text.length - Long.BYTES + 1);
        int index = start + 1;
        for (; index < limit; index += Long.BYTES) {
            long word = Words.get(text, index);
            // The lowest byte that is marked is the first quote, backslash or byte beyond ASCII.
            long marks = (((word ^ QUOTES) - ONES) | ((word ^ BACKSLASHES) - ONES) | word) & Words.HIGH_BITS;
            if (marks != 0) {
                index += Words.first(marks);
                break;
            }
        }
        return at(index) == '"' ? index + 1 : afterRestOfString(index);
    }

    /** Appends the characters of a string that {@link #afterString} took. False if it has half a surrogate pair. */
    static boolean unescape(byte[] bytes, int start, int end, ByteBuilder out) {
        int index = start;
        while (index < end) {
            int escape = Words.indexOf(bytes, index, end, (byte) '\\');
            out.append(bytes, index, escape);
            if (escape == end) {
                break;
            } else if (bytes[escape + 1] != 'u') {
                out.appendAscii(ESCAPED.charAt(ESCAPES.indexOf(bytes[escape + 1])));
                index = escape + 2;
                continue;
            }
            StringBuilder units = new StringBuilder();
            index = escape;
            for (; index < end && bytes[index] == '\\' && bytes[index + 1] == 'u'; index += UNICODE_ESCAPE_BYTES) {
                units.append((char) codeUnit(bytes, index));
            }
            if (hasHalfAPair(units)) {
                return false;
            }
            out.append(units.toString());
        }
        return true;
    }

    /** From a place in a string before which there is only ASCII with no escape. */
    private int afterRestOfString(int start) {
        int index = start;
        while (index < end) {
            long word = Words.getPadded(bytes, index);
            long marks = Words.matches(word, QUOTES) | Words.matches(word, BACKSLASHES);
            index += Words.first(marks);
            if (at(index) == '"') {
                return Utf8.isValid(bytes, start, index) ? index + 1 : UNUSUAL;
            } else if (marks != 0) {
                lastEscape = index;
                index = afterEscape(index);
            }
        }
        return UNUSUAL;
    }

    private int afterEscape(int start) {
        if (at(start + 1) != 'u') {
            return ESCAPES.indexOf(at(start + 1)) >= 0 ? start + 2 : UNUSUAL;
        }
        int after = start + UNICODE_ESCAPE_BYTES;
        return after <= end && codeUnit(bytes, start) >= 0 ? after : UNUSUAL;
    }

    private int afterValue(int start, int depth) {
        return switch (at(start)) {
            case '"' -> afterString(start);
            case '{' -> afterContainer(start, '}', depth + 1);
            case '[' -> afterContainer(start, ']', depth + 1);
            case 'n' -> isNull(start) ? start + Integer.BYTES : UNUSUAL;
            default -> afterBareValue(start);
        };
    }

    private int afterContainer(int start, char closing, int depth) {
        int index = depth <= MAX_SKIPPED_DEPTH ? afterBlanks(start + 1) : UNUSUAL;
        boolean more = index != UNUSUAL && at(index) != closing;
        while (more) {
            index = afterBlanks(afterValue(closing == '}' ? afterColon(afterKey(index)) : index, depth));
            more = at(index) == ',';
            index = more ? afterBlanks(index + 1) : index;
        }
        return at(index) == closing ? index + 1 : UNUSUAL;
    }

    private int afterNumber(int start) {
        int index = afterInteger(start);
        if (at(index) == '.') {
            index = afterDigits(index + 1);
        }
        if (at(index) == 'e' || at(index) == 'E') {
            int exponent = at(index + 1) == '-' || at(index + 1) == '+' ? index + 2 : index + 1;
            index = afterDigits(exponent);
            index = index - exponent <= MAX_EXPONENT_DIGITS ? index : UNUSUAL;
        }
        return index - start <= MAX_NUMBER_BYTES ? index : UNUSUAL;
    }

    private int afterDigits(int start) {
        int index = Words.afterDigits(bytes, start, end);
        return index > start && index < end ? index : UNUSUAL;
    }

    private boolean spells(int start, int word) {
        return start <= end - Integer.BYTES && Words.getInt(bytes, start) == word;
    }

    private static boolean isBlank(int character) {
        return character == ' ' || character == '\n' || character == '\r' || character == '\t';
    }

    /** Negative unless the escape has four hexadecimal digits. */
    private static int codeUnit(byte[] bytes, int escape) {
        int unit = 0;
        for (int index = escape + 2; index < escape + UNICODE_ESCAPE_BYTES; index++) {
            unit = unit << 4 | Character.digit(bytes[index] & 0xFF, 16);
        }
        return unit;
    }

    private static boolean hasHalfAPair(CharSequence units) {
        for (int index = 0; index < units.length(); ) {
            int codePoint = Character.codePointAt(units, index);
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                return true;
            }
            index += Character.charCount(codePoint);
        }
        return false;
    }
}
