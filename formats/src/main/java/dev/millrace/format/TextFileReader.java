package dev.millrace.format;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/** Reads a table's files, in which a row ends in LF, CRLF or CR. Used by one thread, for one file after another. */
public final class TextFileReader {
    /** Who wrote a file, which decides how its edge cases are read. */
    public enum Origin {
        /** Another program. Blank lines are not rows. */
        FOREIGN,
        /** Millrace. A blank line is a row of one empty field. */
        MILLRACE,
        /** Millrace, which may still be writing. A last row that lacks its line end is not there yet. */
        UNFINISHED
    }

    /** Takes a file's rows. */
    public interface Receiver {
        /** {@code lineOf} gives the line on which a row of this batch begins, from 1. */
        void accept(Batch rows, Findings findings, IntToLongFunction lineOf);
    }

    private final Layout layout;
    private final Encoding encoding;
    private final LineDecoder decoder;
    private final Origin origin;

    TextFileReader(Layout layout, Encoding encoding, LineDecoder decoder, Origin origin) {
        this.layout = layout;
        this.encoding = encoding;
        this.decoder = decoder;
        this.origin = origin;
    }

    /**
     * Reads up to {@code maxBytes}, leaving out the first {@code headerLines}.
     *
     * @throws IOException also if a row is too long
     */
    public void read(InputStream input, long maxBytes, int headerLines, Receiver receiver) throws IOException {
        RowCutter cutter =
                new RowCutter(input, maxBytes, headerLines, encoding, new Edges(), origin == Origin.UNFINISHED);
        for (Optional<RowCutter.Rows> next = cutter.next(); next.isPresent(); next = cutter.next()) {
            RowCutter.Rows rows = next.get();
            Findings findings = new Findings();
            receiver.accept(decoder.decode(rows.text(), findings), findings, row -> rows.lineNumbers()[row]);
        }
    }

    private final class Edges implements RowCutter.Edges {
        @Override
        public int rowEnd(byte[] bytes, int start, int end, boolean complete) {
            return layout.rowEnd(bytes, start, end);
        }

        @Override
        public boolean isRow(byte[] bytes, int start, int end) {
            return origin != Origin.FOREIGN || !Lines.isBlank(bytes, start, end);
        }
    }
}
