package dev.millrace.format;

import dev.millrace.core.connect.Findings;
import dev.millrace.core.value.Words;
import java.util.List;

/**
 * Splits delimited text that has no escapes, leaving the fields where they are.
 *
 * <p>This is the hottest loop of a job. A one-byte delimiter is sought eight bytes at a time, and the hits of 64 bytes
 * are gathered into one bit mask before any is taken. Taking them is then a loop that runs as often for every row, which
 * the processor predicts, wherever the delimiters lie.
 */
final class DelimitedSplitter implements Layout.Splitter {
    private final Delimiters delimiters;
    private final int declaredCount;
    private final int gap;
    private final Fields fields;

    DelimitedSplitter(Delimiters delimiters, int declaredCount, List<Integer> wanted) {
        this.delimiters = delimiters;
        this.declaredCount = declaredCount;
        this.gap = delimiters.separator(0).length;
        this.fields = Fields.inPlace(declaredCount, wanted, gap, delimiters.nullText());
    }

    @Override
    public Fields split(Lines lines, Findings findings) {
        fields.begin(lines.count());
        byte[] bytes = lines.bytes();
        int[] bounds = fields.bounds();
        int width = fields.width();
        int stride = fields.stride();
        long delimiter = Words.repeat(gap == 1 ? delimiters.separator(0)[0] : 0);
        for (int row = 0; row < lines.count(); row++) {
            int start = lines.starts()[row];
            int end = lines.ends()[row];
            int first = row * stride;
            bounds[first] = start;
            int found = gap == 1
                    ? splitOnByte(bytes, start, end, delimiter, bounds, first, width)
                    : splitOnText(bytes, start, end, bounds, first, width);
            if (found <= width) {
                bounds[first + found] = end + gap;
            }
            if (found != declaredCount) {
                fields.endRow(row, found, findings);
            }
        }
        return fields.finish(bytes);
    }

    /** Notes where fields 1 to {@code width} begin, and returns how many fields there are. */
    private static int splitOnByte(
            byte[] bytes, int start, int end, long delimiter, int[] bounds, int first, int width) {
        int found = 1;
        int block = start;
        do {
            long hits = ByteMask.of(bytes, block, Math.min(end - block, Long.SIZE), delimiter);
            for (; hits != 0 && found <= width; hits &= hits - 1) {
                bounds[first + found++] = block + Long.numberOfTrailingZeros(hits) + 1;
            }
            found += Long.bitCount(hits);
            block += Long.SIZE;
        } while (block < end);
        return found;
    }

    private int splitOnText(byte[] bytes, int start, int end, int[] bounds, int first, int width) {
        int found = 1;
        for (int at = delimiters.find(0, bytes, start, end); at < end; at = delimiters.find(0, bytes, at + gap, end)) {
            if (found <= width) {
                bounds[first + found] = at + gap;
            }
            found++;
        }
        return found;
    }
}
