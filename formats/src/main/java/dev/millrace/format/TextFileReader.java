package dev.millrace.format;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.value.Text;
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
        UNFINISHED;

        public RowCutter.Supply supply() {
            return this == UNFINISHED ? RowCutter.Supply.UNFINISHED : RowCutter.Supply.WHOLE;
        }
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
     * @throws IOException also if a row is too long, or the file is no text
     */
    public void read(InputStream input, long maxBytes, int headerLines, Receiver receiver) throws IOException {
        RowCutter cutter = new RowCutter(
                origin == Origin.FOREIGN ? NotText.refusing(input) : input,
                maxBytes,
                encoding,
                new FileEdges(headerLines),
                origin.supply());
        boolean atStart = true;
        for (Optional<RowCutter.Rows> next = cutter.next(); next.isPresent(); next = cutter.next()) {
            RowCutter.Rows rows = next.get();
            Findings findings = new Findings();
            receiver.accept(decoder.decode(rows.text(), atStart, findings), findings, row -> rows.lineNumbers()[row]);
            atStart = false;
        }
    }

    /** Passes over the header's lines, but for one that the decoder has to object to. */
    private final class FileEdges implements RowCutter.Edges {
        private final RowCutter.Edges body = layout.edges();
        private int headerLines;

        FileEdges(int headerLines) {
            this.headerLines = headerLines;
        }

        @Override
        public int rowEnd(byte[] bytes, int start, int end, boolean complete) {
            return (headerLines > 0 ? LINES : body).rowEnd(bytes, start, end, complete);
        }

        @Override
        public boolean isRow(byte[] bytes, int start, int end) {
            if (headerLines > 0) {
                headerLines--;
                return decoder.isReorderedHeader(new Text(bytes, start, end));
            }
            return origin != Origin.FOREIGN || body.isRow(bytes, start, end);
        }
    }
}
