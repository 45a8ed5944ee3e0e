package dev.millrace.format;

import dev.millrace.core.value.Blanks;
import java.util.BitSet;

/**
 * Finds the rows of one JSON file: a value on each line, values that are spread over lines, or the objects of an array.
 * It follows only brackets and quotes, and leaves the rest to the decoder. Where those do not add up each line is a row,
 * so a value that was cut short spoils no other. Used by one thread.
 */
public final class JsonRows implements RowCutter.Edges {
    private final boolean opensArrays;
    /** For each open bracket, whether it is an object's. */
    private final BitSet objects = new BitSet();

    private boolean inArray;
    private boolean atPunctuation;
    /** How many lines are left of a value that proved broken. They are not searched again. */
    private int brokenLines;

    /** Unless it {@code opensArrays}, an array is one row, and every row ends at a line end. */
    public JsonRows(boolean opensArrays) {
        this.opensArrays = opensArrays;
    }

    @Override
    public int rowEnd(byte[] bytes, int start, int end, boolean complete) {
        atPunctuation = false;
        if (brokenLines > 0) {
            brokenLines--;
            return Lines.lineEnd(bytes, start, end);
        } else if (inArray) {
            return elementEnd(bytes, start, end, complete);
        }
        int lineEnd = Lines.lineEnd(bytes, start, end);
        int first = Blanks.skipLeading(bytes, start, lineEnd);
        if (first == lineEnd || (bytes[first] != '{' && bytes[first] != '[')) {
            return lineEnd;
        } else if (opensArrays && bytes[first] == '[') {
            int next = Blanks.skipLeading(bytes, first + 1, end);
            if (next == end && !complete) {
                return end;
            } else if (next < end && (bytes[next] == '{' || bytes[next] == ']')) {
                inArray = true;
                return elementEnd(bytes, start, end, complete);
            }
        }
        boolean looksWhole = bytes[Blanks.skipTrailing(bytes, first, lineEnd) - 1] == (bytes[first] == '{' ? '}' : ']');
        if (looksWhole) {
            return lineEnd;
        }
        int valueEnd = valueEnd(bytes, first, end, complete);
        int lastLineEnd = Lines.lineEnd(bytes, valueEnd, end);
        // Flink's decoder would drop what follows the value without a word.
        return Blanks.skipLeading(bytes, valueEnd, lastLineEnd) == lastLineEnd ? lastLineEnd : lineEnd;
    }

    @Override
    public boolean isRow(byte[] bytes, int start, int end) {
        return !atPunctuation && Blanks.skipLeading(bytes, start, end) < end;
    }

    private int elementEnd(byte[] bytes, int start, int end, boolean complete) {
        if (bytes[start] == '{') {
            return valueEnd(bytes, start, end, complete);
        }
        atPunctuation = isPunctuation(bytes[start]) || Lines.isLineEnd(bytes[start]);
        int index = start;
        while (index < end
                && !Lines.isLineEnd(bytes[index])
                && (atPunctuation ? isPunctuation(bytes[index]) : bytes[index] != ',')) {
            index = bytes[index] == '"' ? afterString(bytes, index, end) : index + 1;
        }
        return index;
    }

    /** Past the bracket that closes the one at {@code start}. If none does, the end of its line. */
    private int valueEnd(byte[] bytes, int start, int end, boolean complete) {
        int depth = 0;
        int lineEnds = 0;
        byte previous = ':';
        int index = start;
        while (index < end) {
            byte character = bytes[index];
            if (character == '{' || character == '[') {
                if (previous != ':' && previous != '[' && (previous != ',' || objects.get(depth - 1))) {
                    break;
                }
                objects.set(depth++, character == '{');
            } else if ((character == '}' || character == ']') && --depth == 0) {
                return index + 1;
            } else if (character == '\n' || (character == '\r' && (index + 1 == end || bytes[index + 1] != '\n'))) {
                lineEnds++;
            }
            previous = character > ' ' ? character : previous;
            index = character == '"' ? afterString(bytes, index, end) : index + 1;
        }
        if (index == end && !complete) {
            return end;
        }
        brokenLines = Math.max(lineEnds - 1, 0);
        return Lines.lineEnd(bytes, start, end);
    }

    /** A string that is left open ends with its line. */
    private static int afterString(byte[] bytes, int start, int end) {
        boolean escaped = false;
        int index = start + 1;
        while (index < end && !Lines.isLineEnd(bytes[index])) {
            byte character = bytes[index++];
            if (character == '"' && !escaped) {
                break;
            }
            escaped = character == '\\' && !escaped;
        }
        return index;
    }

    private static boolean isPunctuation(byte character) {
        return character == ' ' || character == '\t' || character == ',' || character == '[' || character == ']';
    }
}
