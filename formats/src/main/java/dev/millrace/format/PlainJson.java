package dev.millrace.format;

import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Words;

/**
 * Finds the members of a JSON object in its usual spelling, with no escapes and no blanks but spaces, several times as
 * fast as a parser. It accepts nothing that the parser would refuse. Used by one thread.
 */
public final class PlainJson {
    public static final int MAX_MEMBERS = 128;

    // These are all well inside the parser's own limits.
    private static final int MAX_BYTES = 32 << 10;
    private static final int MAX_DEPTH = 16;
    private static final int MAX_NUMBER_BYTES = 64;

    /** Stands for a position when the text is not plain. Every step passes it on. */
    private static final int UNUSUAL = Integer.MAX_VALUE - Long.BYTES;

    private static final long QUOTES = Words.repeat('"');
    private static final long BACKSLASHES = Words.repeat('\\');

    private final int[] keyStarts = new int[MAX_MEMBERS];
    private final int[] keyEnds = new int[MAX_MEMBERS];
    private final int[] valueStarts = new int[MAX_MEMBERS];
    private final int[] valueEnds = new int[MAX_MEMBERS];
    private byte[] bytes = new byte[0];
    private int end;
    private int members;

    /** How many members the object has. Zero says nothing about the text: the parser may still take it. */
    public int scan(Text line) {
        return scan(line, '{');
    }

    /** The same for an array, whose members have no keys. */
    int scanArray(Text text) {
        return scan(text, '[');
    }

    /** The same for an object that has these gaps, and so their keys, which are not found again. */
    int scanBetween(JsonGaps gaps, Text line) {
        bytes = line.bytes();
        end = line.end();
        members = 0;
        int count = line.length() <= MAX_BYTES ? gaps.members() : 0;
        int index = line.start();
        for (int member = 0; member < count; member++) {
            if (!gaps.isAt(member, bytes, index, end)) {
                return 0;
            }
            valueStarts[member] = index + gaps.length(member);
            index = afterValue(valueStarts[member], 1);
            valueEnds[member] = index;
        }
        return count > 0 && end - index == gaps.length(count) && gaps.isAt(count, bytes, index, end) ? count : 0;
    }

    /** Of the object that {@link #scan} has just taken. */
    void noteGaps(Text line, JsonGaps gaps) {
        gaps.remember(line, valueStarts, valueEnds, members);
    }

    public Text key(int member) {
        return new Text(bytes, keyStarts[member], keyEnds[member]);
    }

    public boolean isNull(int member) {
        return bytes[valueStarts[member]] == 'n';
    }

    /** Appends a string's characters, or any other value's own JSON text. */
    void appendValue(int member, ByteBuilder out) {
        out.appendShort(bytes, valueStart(member), valueEnd(member));
    }

    /** Whether the value is an object or an array. */
    public boolean isNested(int member) {
        return bytes[valueStarts[member]] == '{' || bytes[valueStarts[member]] == '[';
    }

    /** Where a string's characters begin, or any other value's own JSON text. */
    public int valueStart(int member) {
        return valueStarts[member] + quoteLength(member);
    }

    public int valueEnd(int member) {
        return valueEnds[member] - quoteLength(member);
    }

    private int scan(Text text, char bracket) {
        bytes = text.bytes();
        end = text.end();
        members = 0;
        boolean plain = text.length() <= MAX_BYTES
                && at(text.start()) == bracket
                && afterSpaces(afterValue(text.start(), 0)) == end;
        return plain ? members : 0;
    }

    private int quoteLength(int member) {
        return bytes[valueStarts[member]] == '"' ? 1 : 0;
    }

    private int afterObject(int start, int depth) {
        int index = afterSpaces(start + 1);
        if (at(index) == '}') {
            return index + 1;
        }
        while (at(index) == '"') {
            int afterKey = afterString(index);
            int colon = afterSpaces(afterKey);
            if (at(colon) != ':' || members == MAX_MEMBERS) {
                break;
            }
            if (depth == 0) {
                keyStarts[members] = index + 1;
                keyEnds[members] = afterKey - 1;
            }
            index = afterSpaces(afterMember(afterSpaces(colon + 1), depth));
            if (at(index) != ',') {
                return at(index) == '}' ? index + 1 : UNUSUAL;
            }
            index = afterSpaces(index + 1);
        }
        return UNUSUAL;
    }

    private int afterArray(int start, int depth) {
        int index = afterSpaces(start + 1);
        if (at(index) != ']') {
            index = afterSpaces(afterMember(index, depth));
            while (at(index) == ',') {
                index = afterSpaces(afterMember(afterSpaces(index + 1), depth));
            }
        }
        return at(index) == ']' ? index + 1 : UNUSUAL;
    }

    /** Notes the value if it is at the top. */
    private int afterMember(int start, int depth) {
        if (members == MAX_MEMBERS) {
            return UNUSUAL;
        }
        int after = afterValue(start, depth + 1);
        if (depth == 0) {
            valueStarts[members] = start;
            valueEnds[members++] = after;
        }
        return after;
    }

    private int afterValue(int start, int depth) {
        return switch (at(start)) {
            case '"' -> afterString(start);
            case '{' -> depth < MAX_DEPTH ? afterObject(start, depth) : UNUSUAL;
            case '[' -> depth < MAX_DEPTH ? afterArray(start, depth) : UNUSUAL;
            case 't' -> afterWord(start, "true");
            case 'f' -> afterWord(start, "false");
            case 'n' -> afterWord(start, "null");
            default -> afterNumber(start);
        };
    }

    private int afterString(int start) {
        for (int index = start + 1; index < end; index += Long.BYTES) {
            long word = Words.getPadded(bytes, index);
            long marks = Words.matches(word, QUOTES) | Words.matches(word, BACKSLASHES);
            if (marks != 0) {
                int mark = index + Words.first(marks);
                return at(mark) == '"' ? mark + 1 : UNUSUAL;
            }
        }
        return UNUSUAL;
    }

    /** What has an exponent is left to the parser. */
    private int afterNumber(int start) {
        int first = at(start) == '-' ? start + 1 : start;
        int index = at(first) == '0' ? first + 1 : afterDigits(first);
        if (at(index) == '.') {
            index = afterDigits(index + 1);
        }
        return index - start <= MAX_NUMBER_BYTES ? index : UNUSUAL;
    }

    private int afterDigits(int start) {
        int index = Words.afterDigits(bytes, start, end);
        return index > start ? index : UNUSUAL;
    }

    private int afterWord(int start, String word) {
        for (int offset = 1; offset < word.length(); offset++) {
            if (at(start + offset) != word.charAt(offset)) {
                return UNUSUAL;
            }
        }
        return start + word.length();
    }

    private int afterSpaces(int start) {
        int index = start;
        while (at(index) == ' ') {
            index++;
        }
        return index;
    }

    private int at(int index) {
        return index < end ? bytes[index] : 0;
    }
}
