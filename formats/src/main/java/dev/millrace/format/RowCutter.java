package dev.millrace.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.value.ByteBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Cuts one text file into rows, which end in LF, CRLF or CR. A byte-order mark is dropped. Used by one thread. */
public final class RowCutter {
    /** The longest row of a file. */
    public static final int MAX_ROW_BYTES = 64 << 20;

    /** Why a longer row is neither read nor written, as the end of a sentence about it. */
    public static final String TOO_LONG = "is longer than " + (MAX_ROW_BYTES >> 20) + " MiB, the limit for a row";

    private static final int CHUNK_BYTES = 256 << 10;
    /** The longest row, with a byte-order mark and a CRLF. */
    private static final int MAX_PENDING_BYTES = MAX_ROW_BYTES + 5;

    /** What a format says of where its rows are. */
    public interface Edges {
        /** Each line is a row, unless it is blank. */
        Edges LINES = (bytes, start, end, complete) -> Lines.lineEnd(bytes, start, end);

        /**
         * Where the row that begins at {@code start} ends, which is mostly at a line end, or {@code end} if that is not
         * known yet. In that case it is asked again, with more text.
         *
         * @param complete whether it must decide on this text alone
         */
        int rowEnd(byte[] bytes, int start, int end, boolean complete);

        /** False for what lies between rows. It is asked once about each piece of the file, in order. */
        default boolean isRow(byte[] bytes, int start, int end) {
            return !Lines.isBlank(bytes, start, end);
        }
    }

    /** How the text arrives. */
    public enum Supply {
        /** It is all there. */
        WHOLE,
        /** Its writer is not done, so a last row that lacks its line end is not there yet. */
        UNFINISHED,
        /** From a person or a pipe. A row is handed over as soon as the input pauses. */
        LIVE
    }

    /** Some rows, and the line on which each begins, from 1. Nobody changes the arrays afterwards. */
    public record Rows(Lines text, long[] lineNumbers) {}

    private final InputStream input;
    private final Encoding encoding;
    private final Edges edges;
    private final Supply supply;
    private ByteBuilder raw = new ByteBuilder();
    private ByteBuilder text = new ByteBuilder();
    private int start;
    private long remainingBytes;
    private long linesRead;
    private boolean last;
    /** Whether the row at {@code start} has had all the text that a row may have. */
    private boolean overdue;

    /** Leaves the bytes as they are. */
    public RowCutter(InputStream input, long maxBytes, Edges edges, Supply supply) {
        this(input, maxBytes, new Encoding(UTF_8), edges, supply);
    }

    RowCutter(InputStream input, long maxBytes, Encoding encoding, Edges edges, Supply supply) {
        this.input = input;
        this.remainingBytes = maxBytes;
        this.encoding = encoding;
        this.edges = edges;
        this.supply = supply;
    }

    /**
     * At least one row, or nothing at the end.
     *
     * @throws IOException also if a row is too long
     */
    public Optional<Rows> next() throws IOException {
        Optional<Rows> rows = cut();
        while (rows.isEmpty() && !last) {
            int pending = raw.length() + text.length() - start;
            if (pending < MAX_PENDING_BYTES) {
                // Reading as much again as is pending keeps a very long row from being searched over and over.
                readMore(Math.min(Math.max(CHUNK_BYTES, pending), MAX_PENDING_BYTES - pending));
            } else if (overdue) {
                throw new IOException("line " + (linesRead + 1) + " " + TOO_LONG);
            } else {
                overdue = true;
            }
            rows = cut();
        }
        return rows;
    }

    private void readMore(int wanted) throws IOException {
        text = tail(text, start);
        start = 0;
        int whole = fill((int) Math.min(wanted, remainingBytes));
        if (linesRead == 0 && !encoding.isUtf8() && Utf8.afterByteOrderMark(raw.bytes(), 0, whole) > 0) {
            throw new IOException("its byte-order mark says UTF-8, which is not the table's serialization.encoding");
        }
        encoding.appendAsUtf8(raw.bytes(), 0, whole, text);
        raw = tail(raw, whole);
        if (linesRead == 0) {
            start = Utf8.afterByteOrderMark(text.bytes(), 0, text.length());
        }
    }

    /** Reads up to the wanted bytes, and returns where the whole lines end. */
    private int fill(int wanted) throws IOException {
        byte[] bytes = raw.reserve(wanted);
        int end = raw.length() + wanted;
        int whole = 0;
        do {
            int from = raw.length();
            int got = input.read(bytes, from, end - from);
            remainingBytes -= Math.max(got, 0);
            raw.setLength(from + Math.max(got, 0));
            last = got < 0 || remainingBytes == 0;
            whole = last ? raw.length() : Math.max(whole, afterLastLineEnd(bytes, from, raw.length()));
        } while (!last && raw.length() < end && (supply != Supply.LIVE || whole == 0 || input.available() > 0));
        return whole;
    }

    /** Takes whole rows from the text that has been read. */
    private Optional<Rows> cut() {
        byte[] bytes = text.bytes();
        int length = text.length();
        int capacity = Math.min(Batch.PREFERRED_SIZE, length - start);
        int[] starts = new int[capacity];
        int[] ends = new int[capacity];
        long[] lineNumbers = new long[capacity];
        boolean complete = last && supply != Supply.UNFINISHED;
        int count = 0;
        while (start < length && count < capacity) {
            int end = edges.rowEnd(bytes, start, length, complete || overdue);
            if (end == length && !complete) {
                break;
            }
            if (edges.isRow(bytes, start, end)) {
                starts[count] = start;
                ends[count] = end;
                lineNumbers[count++] = linesRead + 1;
            }
            pass(bytes, end, length);
        }
        return count == 0
                ? Optional.empty()
                : Optional.of(new Rows(new Lines(bytes, starts, ends, count), lineNumbers));
    }

    /** Moves past a row, and past its line end if it has one. */
    private void pass(byte[] bytes, int end, int length) {
        overdue = false;
        while (start <= end) {
            start = Lines.lineEnd(bytes, start, end);
            if (start == length || !Lines.isLineEnd(bytes[start])) {
                return;
            }
            start += (start + 1 < length && bytes[start] == '\r' && bytes[start + 1] == '\n') ? 2 : 1;
            linesRead++;
        }
    }

    /**
     * Zero if the bytes that have just come complete no line. No character and no CRLF is cut in two here: a CR at the
     * very end may yet be followed by its LF.
     */
    private static int afterLastLineEnd(byte[] bytes, int from, int end) {
        int lowest = Math.max(from, 1);
        int index = end > 0 && bytes[end - 1] == '\r' ? end - 1 : end;
        while (index >= lowest && !Lines.isLineEnd(bytes[index - 1])) {
            index--;
        }
        return index >= lowest ? index : 0;
    }

    /** A new array, because strings that were handed over point into the old one. */
    private static ByteBuilder tail(ByteBuilder text, int start) {
        ByteBuilder tail = new ByteBuilder();
        tail.append(text.bytes(), start, text.length());
        return tail;
    }
}
