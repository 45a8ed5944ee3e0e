package dev.millrace.format;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.type.Column;
import dev.millrace.core.value.ByteBuilder;
import java.util.List;

/** Writes a row by its layout and in its charset, and refuses one whose ends a reader would trim. */
final class TextEncoder implements Encoder {
    static final String EMPTY_MESSAGE = "the message would be empty, and readers skip empty messages";

    private final Layout.RowWriter writer;
    private final Encoding encoding;
    private final boolean table;

    TextEncoder(List<Column> columns, Layout layout, Encoding encoding, boolean table) {
        this.writer = layout.writer(columns, table);
        this.encoding = encoding;
        this.table = table;
    }

    @Override
    public boolean encode(Batch rows, int row, ByteBuilder out, Findings findings) {
        int start = out.length();
        try {
            writer.write(rows, row, out);
            check(out.bytes(), start, out.length());
            encoding.convertTail(out, start);
        } catch (Misfit misfit) {
            return misfit.refuse(row, out, start, findings);
        }
        if (table) {
            out.appendAscii('\n');
        }
        return true;
    }

    private void check(byte[] bytes, int start, int end) throws Misfit {
        if (Utf8.afterByteOrderMark(bytes, start, end) != start) {
            throw new Misfit("the row begins with a byte-order mark, which readers drop" + DelimitedWriter.REMEDY);
        } else if (table) {
            if (end - start > RowCutter.MAX_ROW_BYTES) {
                throw new Misfit("the row " + RowCutter.TOO_LONG);
            }
        } else if (start == end) {
            throw new Misfit(EMPTY_MESSAGE);
        } else if (Lines.isLineEnd(bytes[end - 1])) {
            throw new Misfit("the message ends in a line end, which readers drop" + DelimitedWriter.REMEDY);
        }
    }
}
