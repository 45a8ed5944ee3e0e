package dev.millrace.flinkformat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Words;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.csv.CsvFormatOptions;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Writes CSV. Like Flink, it quotes text that is long, or has a backslash or a character that sorts no later than one of the marks. */
final class PlainCsvWriter extends PlainWriter {
    private static final int MAX_BARE_CHARACTERS = 24;

    private final CsvMarks marks;
    private final int highestMark;

    private PlainCsvWriter(CsvMarks marks, RowType columns, boolean stripsZeros) {
        super(columns.getChildren(), ' ', stripsZeros);
        this.marks = marks;
        this.highestMark = Math.max(marks.delimiter(), marks.quote());
    }

    /** Null if these options leave every row to Flink. */
    static @Nullable PlainCsvWriter of(Configuration options, RowType columns) {
        CsvMarks marks = CsvMarks.of(options);
        // Flink documents a default of true, but applies the option only if it is set.
        boolean stripsZeros = options.getOptional(CsvFormatOptions.WRITE_BIGDECIMAL_IN_SCIENTIFIC_NOTATION)
                .orElse(false);
        return marks == null || marks.escape() != CsvMarks.NONE
                ? null
                : new PlainCsvWriter(marks, columns, stripsZeros);
    }

    @Override
    boolean write(Batch rows, int row, ByteBuilder out) {
        byte[] nullLiteral = marks.nullLiteral();
        for (int column = 0; column < width(); column++) {
            if (column > 0) {
                out.append((byte) marks.delimiter());
            }
            Vector values = rows.column(column);
            if (!values.isNull(row)) {
                if (!writeValue(column, values, row, out)) {
                    return false;
                }
            } else if (nullLiteral != null) {
                out.append(nullLiteral);
            }
        }
        return true;
    }

    @Override
    boolean writeText(byte[] bytes, int start, int end, ByteBuilder out) {
        if (marks.quote() == CsvMarks.NONE || isBare(bytes, start, end)) {
            out.append(bytes, start, end);
            return true;
        }
        byte quote = (byte) marks.quote();
        out.append(quote);
        int from = start;
        for (int at = Words.indexOf(bytes, start, end, quote);
                at < end;
                at = Words.indexOf(bytes, at + 1, end, quote)) {
            out.append(bytes, from, at + 1);
            from = at;
        }
        out.append(bytes, from, end);
        out.append(quote);
        return true;
    }

    private boolean isBare(byte[] bytes, int start, int end) {
        int characters = 0;
        for (int index = start; index < end && characters <= MAX_BARE_CHARACTERS; index++) {
            int unit = bytes[index] & 0xFF;
            if (unit <= highestMark || unit == '\\') {
                return false;
            }
            // Java counts two for a character of four bytes.
            characters += unit >= 0xF0 ? 2 : (unit & 0xC0) == 0x80 ? 0 : 1;
        }
        return characters <= MAX_BARE_CHARACTERS;
    }
}
