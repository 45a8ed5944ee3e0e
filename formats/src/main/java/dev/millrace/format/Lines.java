package dev.millrace.format;

import dev.millrace.core.connect.Findings;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Words;

/** The UTF-8 text of a batch's rows, without line ends. Row {@code i} is from {@code starts[i]} up to {@code ends[i]}. */
public record Lines(byte[] bytes, int[] starts, int[] ends, int count) {
    private static final long LINE_FEEDS = Words.repeat('\n');
    private static final long RETURNS = Words.repeat('\r');

    static Lines of(Text line) {
        return new Lines(line.bytes(), new int[] {line.start()}, new int[] {line.end()}, 1);
    }

    public Text get(int row) {
        return new Text(bytes, starts[row], ends[row]);
    }

    public static boolean isLineEnd(byte character) {
        return character == '\n' || character == '\r';
    }

    /** Whether there is nothing but spaces. Tabs do not count, since they may be delimiters. */
    public static boolean isBlank(byte[] bytes, int start, int end) {
        return isAll(bytes, start, end, (byte) ' ');
    }

    public static boolean isAll(byte[] bytes, int start, int end, byte character) {
        int index = start;
        while (index < end && bytes[index] == character) {
            index++;
        }
        return index == end;
    }

    /** The index of the first line end, or {@code end}. */
    public static int lineEnd(byte[] bytes, int start, int end) {
        for (int index = start; index < end; index += Long.BYTES) {
            long word = Words.getPadded(bytes, index);
            long matches = Words.matches(word, LINE_FEEDS) | Words.matches(word, RETURNS);
            if (matches != 0) {
                return Math.min(index + Words.first(matches), end);
            }
        }
        return end;
    }

    /** Whole messages without their byte-order marks and line ends. Those that are then empty are skipped. */
    public Lines trimmed(Findings findings) {
        if (areTrim()) {
            return this;
        }
        int[] trimmedStarts = new int[count];
        int[] trimmedEnds = new int[count];
        for (int row = 0; row < count; row++) {
            int end = ends[row];
            int start = Utf8.afterByteOrderMark(bytes, starts[row], end);
            while (end > start && isLineEnd(bytes[end - 1])) {
                end--;
            }
            if (start == end) {
                findings.skip(row);
            } else {
                trimmedStarts[row] = start;
                trimmedEnds[row] = end;
            }
        }
        return new Lines(bytes, trimmedStarts, trimmedEnds, count);
    }

    private boolean areTrim() {
        for (int row = 0; row < count; row++) {
            int start = starts[row];
            int end = ends[row];
            if (start == end || bytes[start] == (byte) 0xEF || isLineEnd(bytes[end - 1])) {
                return false;
            }
        }
        return true;
    }
}
