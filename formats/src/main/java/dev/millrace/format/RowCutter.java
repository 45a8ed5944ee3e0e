package dev.millrace.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.value.ByteBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Cuts one text file into rows, which end in LF, CRLF or CR. A byte-order mark is dropped. Used by one thread. */
public final class RowCutter {
    private static final int CHUNK_BYTES = 256 << 10;

    /** What a format says of where its rows are. */
    public interface Edges {
        /**
         * Where the row that begins at {@code start} has its line end, or {@code end} if it has none.
         *
         * @param complete whether no more text will follow {@code end}
         */
        int rowEnd(byte[] bytes, int start, int end, boolean complete);

        /** False for a blank line, say. */
        boolean isRow(byte[] bytes, int start, int end);
    }

    /** Some rows, and the line on which each begins, from 1. Nobody changes the arrays afterwards. */
    public record Rows(Lines text, long[] lineNumbers) {}

    private final InputStream input;
    private final int headerLines;
    private final Encoding encoding;
    private final Edges edges;
    private final boolean unfinished;
    private ByteBuilder raw = new ByteBuilder();
    private ByteBuilder text = new ByteBuilder();
    private int start;
    private long remainingBytes;
    private long linesRead;
    private boolean last;

    /** Reads UTF-8. If the file is {@code unfinished}, a last row that lacks its line end is not there yet. */
    public RowCutter(InputStream input, long maxBytes, Edges edges, boolean unfinished) {
        this(input, maxBytes, 0, new Encoding(UTF_8), edges, unfinished);
    }

    RowCutter(InputStream input, long maxBytes, int headerLines, Encoding encoding, Edges edges, boolean unfinished) {
        this.input = input;
        this.remainingBytes = maxBytes;
        this.headerLines = headerLines;
        this.encoding = encoding;
        this.edges = edges;
        this.unfinished = unfinished;
    }

    /**
     * At least one row, or nothing at the end.
     *
     * @throws IOException also if a row is too long
     */
    public Optional<Rows> next() throws IOException {
        Optional<Rows> rows = cut();
        while (rows.isEmpty() && !last) {
            readMore();
            rows = cut();
        }
        return rows;
    }

    private void readMore() throws IOException {
        text = tail(text, start);
        start = 0;
        int pending = raw.length() + text.length();
        if (pending > TextFormat.MAX_ROW_BYTES) {
            throw new IOException("the row at line " + (linesRead + 1) + " is longer than "
                    + (TextFormat.MAX_ROW_BYTES >> 20) + " MiB, or leaves a quote open");
        }
        // Reading as much again as is pending keeps a very long row from being searched over and over.
        int wanted = (int) Math.min(Math.max(CHUNK_BYTES, pending), remainingBytes);
        int got = input.readNBytes(raw.reserve(wanted), raw.length(), wanted);
        raw.setLength(raw.length() + got);
        remainingBytes -= got;
        last = got < wanted || remainingBytes == 0;
        int whole = last ? raw.length() : afterLastLineEnd(raw);
        encoding.appendAsUtf8(raw.bytes(), 0, whole, text);
        raw = tail(raw, whole);
        if (linesRead == 0) {
            start = Utf8.afterByteOrderMark(text.bytes(), 0, text.length());
        }
    }

    /** Takes whole rows from the text that has been read. */
    private Optional<Rows> cut() {
        byte[] bytes = text.bytes();
        int length = text.length();
        int capacity = Math.min(Batch.PREFERRED_SIZE, length - start);
        int[] starts = new int[capacity];
        int[] ends = new int[capacity];
        long[] lineNumbers = new long[capacity];
        boolean complete = last && !unfinished;
        int count = 0;
        while (start < length && count < capacity) {
            boolean header = linesRead < headerLines;
            int end = header ? Lines.lineEnd(bytes, start, length) : edges.rowEnd(bytes, start, length, complete);
            if (end == length && !complete) {
                break;
            }
            if (!header && edges.isRow(bytes, start, end)) {
                starts[count] = start;
                ends[count] = end;
                lineNumbers[count++] = linesRead + 1;
            }
            for (; start <= end; linesRead++) {
                start = Lines.lineEnd(bytes, start, end) + 1;
                start += (start < length && bytes[start - 1] == '\r' && bytes[start] == '\n') ? 1 : 0;
            }
        }
        start = Math.min(start, length);
        return count == 0
                ? Optional.empty()
                : Optional.of(new Rows(new Lines(bytes, starts, ends, count), lineNumbers));
    }

    /** No character and no CRLF is cut in two here. A CR at the very end may yet be followed by its LF. */
    private static int afterLastLineEnd(ByteBuilder raw) {
        int index = raw.bytes()[raw.length() - 1] == '\r' ? raw.length() - 1 : raw.length();
        while (index > 0 && !Lines.isLineEnd(raw.bytes()[index - 1])) {
            index--;
        }
        return index;
    }

    /** A new array, because strings that were handed over point into the old one. */
    private static ByteBuilder tail(ByteBuilder text, int start) {
        ByteBuilder tail = new ByteBuilder();
        tail.append(text.bytes(), start, text.length());
        return tail;
    }
}
