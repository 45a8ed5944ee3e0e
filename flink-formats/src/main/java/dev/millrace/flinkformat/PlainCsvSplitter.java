package dev.millrace.flinkformat;

import dev.millrace.core.value.Words;
import dev.millrace.format.ByteMask;
import dev.millrace.format.Utf8;
import org.jspecify.annotations.Nullable;

/** Splits CSV that has exactly the declared fields, of which any may be in quotes, with no escape and no line end. */
final class PlainCsvSplitter implements PlainReader.Splitter {
    private static final long ONES = Words.repeat(1);
    private static final long LINE_FEEDS = Words.repeat('\n');
    private static final long RETURNS = Words.repeat('\r');

    private final CsvMarks marks;
    private final @Nullable PlainColumn[] columns;
    private final long delimiters;
    private final long quotes;
    private final long escapes;

    PlainCsvSplitter(CsvMarks marks, @Nullable PlainColumn[] columns) {
        this.marks = marks;
        this.columns = columns;
        this.delimiters = Words.repeat(marks.delimiter());
        // A mark that is not in use is sought as a byte that UTF-8 never has.
        this.quotes = Words.repeat(marks.quote());
        this.escapes = Words.repeat(marks.escape());
    }

    @Override
    public boolean split(byte[] bytes, int start, int end, int row) {
        long unusual = 0;
        long quoted = 0;
        long seen = 0;
        for (int index = start; index < end; index += Long.BYTES) {
            long inside = -1L >>> Math.max(0, Long.SIZE - Byte.SIZE * (end - index));
            long word = Words.getPadded(bytes, index);
            unusual |=
                    (zeros(word) | zeros(word ^ LINE_FEEDS) | zeros(word ^ RETURNS) | zeros(word ^ escapes)) & inside;
            quoted |= zeros(word ^ quotes) & inside;
            seen |= word & inside;
        }
        if ((unusual & Words.HIGH_BITS) != 0
                || ((seen & Words.HIGH_BITS) != 0 && !isText(bytes, start, end))
                || (marks.allowsComments() && (bytes[start] == '#' || bytes[start] == ' '))) {
            return false;
        }
        return (quoted & Words.HIGH_BITS) == 0
                ? splitBare(bytes, start, end, row)
                : splitQuoted(bytes, start, end, row);
    }

    private boolean splitBare(byte[] bytes, int start, int end, int row) {
        int last = columns.length - 1;
        int column = 0;
        int field = start;
        for (int block = start; block < end; block += Long.SIZE) {
            long hits = ByteMask.of(bytes, block, Math.min(end - block, Long.SIZE), delimiters);
            if (column + Long.bitCount(hits) > last) {
                return false;
            }
            for (; hits != 0; hits &= hits - 1) {
                int delimiter = block + Long.numberOfTrailingZeros(hits);
                set(column++, row, bytes, field, delimiter);
                field = delimiter + 1;
            }
        }
        set(column, row, bytes, field, end);
        return column == last;
    }

    private boolean splitQuoted(byte[] bytes, int start, int end, int row) {
        int field = start;
        for (int column = 0; column < columns.length; column++) {
            int after;
            if (field > end) {
                return false;
            } else if (field < end && bytes[field] == marks.quote()) {
                int closing = Words.indexOf(bytes, field + 1, end, (byte) marks.quote());
                after = closing + 1;
                if (after > end
                        || (after < end && bytes[after] != marks.delimiter())
                        || marks.isNull(bytes, field + 1, closing)) {
                    return false;
                }
                set(column, row, bytes, field + 1, closing);
            } else {
                after = Words.indexOf(bytes, field, end, (byte) marks.delimiter());
                set(column, row, bytes, field, after);
            }
            field = after + 1;
        }
        return field > end;
    }

    private void set(int column, int row, byte[] bytes, int start, int end) {
        PlainColumn wanted = columns[column];
        if (wanted == null) {
            return;
        }
        if (marks.isNull(bytes, start, end)) {
            wanted.setNull(row);
        } else {
            wanted.set(row, start, end);
        }
    }

    private static boolean isText(byte[] bytes, int start, int end) {
        return Utf8.isValid(bytes, start, end) && Utf8.afterByteOrderMark(bytes, start, end) == start;
    }

    /** Sets the top bit of the first byte that is zero, and of none before it. */
    private static long zeros(long word) {
        return (word - ONES) & ~word;
    }
}
