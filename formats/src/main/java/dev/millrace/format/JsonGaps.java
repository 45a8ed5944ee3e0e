package dev.millrace.format;

import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Words;

/**
 * What stood before, between and after the values of one JSON object: its keys, punctuation and spaces. Most rows repeat
 * these byte for byte, and comparing them costs far less than reading them.
 */
final class JsonGaps {
    private final ByteBuilder object = new ByteBuilder();
    private final int[] starts = new int[PlainJson.MAX_MEMBERS + 1];
    private final int[] lengths = new int[PlainJson.MAX_MEMBERS + 1];
    private int members;

    void remember(Text text, int[] valueStarts, int[] valueEnds, int count) {
        members = count;
        object.clear();
        object.append(text);
        for (int gap = 0; gap <= count; gap++) {
            int start = gap == 0 ? text.start() : valueEnds[gap - 1];
            starts[gap] = start - text.start();
            lengths[gap] = (gap == count ? text.end() : valueStarts[gap]) - start;
        }
    }

    /** There is one gap more. Zero until an object is remembered. */
    int members() {
        return members;
    }

    int length(int gap) {
        return lengths[gap];
    }

    boolean isAt(int gap, byte[] bytes, int index, int end) {
        int length = lengths[gap];
        if (length > end - index) {
            return false;
        }
        byte[] expected = object.bytes();
        int start = starts[gap];
        long difference = 0;
        int offset = 0;
        for (; length - offset > Long.BYTES; offset += Long.BYTES) {
            difference |= Words.get(bytes, index + offset) ^ Words.get(expected, start + offset);
        }
        long last = Words.getPadded(bytes, index + offset) ^ Words.getPadded(expected, start + offset);
        return (difference | last << (Byte.SIZE * (Long.BYTES - (length - offset)))) == 0;
    }
}
