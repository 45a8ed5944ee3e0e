package dev.millrace.flinkformat;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.value.Words;
import dev.millrace.format.ByteMask;
import dev.millrace.format.Lines;
import dev.millrace.format.Utf8;
import java.util.BitSet;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Reads CSV that has exactly the declared fields, of which any may be in quotes, with no escape and no line end. */
final class PlainCsvReader implements PlainReader {
    private static final long ONES = Words.repeat(1);
    private static final long LINE_FEEDS = Words.repeat('\n');
    private static final long RETURNS = Words.repeat('\r');

    private final CsvMarks marks;
    private final @Nullable PlainFields[] columns;
    private final List<Integer> wanted;
    private final long delimiters;
    private final long quotes;
    private final long escapes;

    private PlainCsvReader(CsvMarks marks, RowType declared, List<Integer> wanted) {
        this.marks = marks;
        this.wanted = wanted;
        this.columns = new PlainFields[declared.getFieldCount()];
        wanted.forEach(column -> columns[column] = new PlainFields(new PlainType(declared.getTypeAt(column), ' ')));
        this.delimiters = Words.repeat(marks.delimiter());
        // A mark that is not in use is sought as a byte that UTF-8 never has.
        this.quotes = Words.repeat(marks.quote());
        this.escapes = Words.repeat(marks.escape());
    }

    /** Null if these options or types leave every message to Flink. */
    static @Nullable PlainReader of(Configuration options, RowType columns, List<Integer> wanted) {
        CsvMarks marks = CsvMarks.of(options);
        return marks != null && wanted.stream().map(columns::getTypeAt).allMatch(PlainType::takes)
                ? new PlainCsvReader(marks, columns, wanted)
                : null;
    }

    @Override
    public Rows read(Lines lines, BitSet doubtful) {
        List<PlainFields> fields =
                wanted.stream().map(column -> requireNonNull(columns[column])).toList();
        fields.forEach(column -> column.begin(lines.count()));
        byte[] bytes = lines.bytes();
        int[] starts = lines.starts();
        int[] ends = lines.ends();
        for (int row = 0; row < lines.count(); row++) {
            if (starts[row] == ends[row] || !split(bytes, starts[row], ends[row], row)) {
                doubtful.set(row);
            }
        }
        List<Vector> values = fields.stream()
                .map(column -> column.type().convert(column.texts(bytes, lines.count()), doubtful))
                .toList();
        return new Rows(new Batch(values, lines.count()), null);
    }

    private boolean split(byte[] bytes, int start, int end, int row) {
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
        PlainFields fields = columns[column];
        if (fields != null && !marks.isNull(bytes, start, end)) {
            fields.set(row, start, end);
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
