package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.value.Text;
import dev.millrace.format.JsonRows;
import dev.millrace.format.Lines;
import dev.millrace.format.NotText;
import dev.millrace.format.QuotedRows;
import dev.millrace.format.RowCutter;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A file's messages, as they are read. They stay bytes, since it is the stream that knows their encoding. */
final class MessageFile implements Iterator<byte[]> {
    private static final String GZIP_SUFFIX = ".gz";
    private static final int GZIP_BUFFER_BYTES = 64 << 10;
    private static final int MAX_SHOWN_BYTES = 100;
    /** Only the stream knows which of these its CSV has. */
    private static final String DELIMITERS = ",;\t|";

    /** What one message is. */
    enum Rows {
        LINES,
        /** A line, or several where a quoted field holds line breaks. */
        CSV,
        /** A value on any number of lines, or an object of an array. */
        JSON;

        static Rows byName(String name) {
            return switch (name.substring(name.lastIndexOf('.') + 1)) {
                case "csv", "tsv" -> CSV;
                case "json", "jsonl", "ndjson" -> JSON;
                default -> LINES;
            };
        }

        RowCutter.Edges edges() {
            return switch (this) {
                case LINES -> RowCutter.Edges.LINES;
                case JSON -> new JsonRows(true);
                case CSV ->
                    new QuotedRows(
                            DELIMITERS
                                    .chars()
                                    .mapToObj(mark -> new byte[] {(byte) mark})
                                    .toList(),
                            new byte[] {'"'},
                            new byte[0],
                            QuotedRows.Rules.HIVE);
            };
        }
    }

    private final String name;
    private final RowCutter cutter;
    private RowCutter.@Nullable Rows batch;
    private int row;
    private long line;

    private MessageFile(String name, RowCutter cutter) {
        this.name = name;
        this.cutter = cutter;
    }

    /** Returns what the receiver does. {@code notices} hears what was left out or joined. */
    static long read(
            Path file, MessageOptions options, Consumer<String> notices, ToLongFunction<MessageFile> receiver) {
        String name = InputFiles.name(file);
        String lowerName = name.toLowerCase(Locale.ROOT);
        boolean compressed = lowerName.endsWith(GZIP_SUFFIX);
        Rows rows = options.rows()
                .orElse(Rows.byName(lowerName.substring(0, name.length() - (compressed ? GZIP_SUFFIX.length() : 0))));
        // Unlike a channel's stream, this one can tell how much a named pipe has ready.
        try (InputStream bytes =
                        file.equals(InputFiles.STANDARD_INPUT) ? System.in : new FileInputStream(file.toFile());
                InputStream text = compressed ? new GZIPInputStream(bytes, GZIP_BUFFER_BYTES) : bytes) {
            Cuts cuts = new Cuts(rows, options, notice -> notices.accept(name + ": " + notice));
            return receiver.applyAsLong(new MessageFile(
                    name, new RowCutter(NotText.refusing(text), Long.MAX_VALUE, cuts, RowCutter.Supply.LIVE)));
        } catch (IOException e) {
            throw unreadable(file, e);
        } catch (UncheckedIOException e) {
            throw unreadable(file, requireNonNull(e.getCause()));
        }
    }

    private static MillraceException unreadable(Path file, IOException cause) {
        return InputFiles.unreadable(file, cause instanceof EOFException ? new IOException("it is cut short") : cause);
    }

    @Override
    public boolean hasNext() {
        if (batch == null || row == batch.text().count()) {
            try {
                batch = cutter.next().orElse(null);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            row = 0;
        }
        return batch != null;
    }

    @Override
    public byte[] next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        RowCutter.Rows rows = requireNonNull(batch);
        line = rows.lineNumbers()[row];
        return rows.text().get(row++).toByteArray();
    }

    /** Where the last message began. */
    String place() {
        return name + ", line " + line;
    }

    /** Leaves out titles, the header and a spreadsheet's empty rows. A blank line stays, as an empty message, so that offsets follow lines. */
    private static final class Cuts implements RowCutter.Edges {
        private final Rows rows;
        private final RowCutter.Edges body;
        private final Consumer<String> notices;
        private long linesToSkip;
        private boolean beforeHeader;
        private boolean hasJoinedLines;
        private boolean hasLeftOutEmptyRows;

        Cuts(Rows rows, MessageOptions options, Consumer<String> notices) {
            this.rows = rows;
            this.body = rows.edges();
            this.notices = notices;
            this.linesToSkip = options.skipLines();
            this.beforeHeader = options.skipHeader() && rows != Rows.JSON;
        }

        @Override
        public int rowEnd(byte[] bytes, int start, int end, boolean complete) {
            return (linesToSkip > 0 ? LINES : body).rowEnd(bytes, start, end, complete);
        }

        @Override
        public boolean isRow(byte[] bytes, int start, int end) {
            if (linesToSkip > 0) {
                linesToSkip--;
                return false;
            } else if (beforeHeader) {
                beforeHeader = Lines.isBlank(bytes, start, end);
                if (!beforeHeader) {
                    notices.accept("left out the header " + shown(bytes, start, end));
                }
                return false;
            } else if (rows == Rows.CSV && isEmptyRow(bytes, start, end)) {
                if (!hasLeftOutEmptyRows) {
                    notices.accept(
                            "left out the empty rows, which have only delimiters. To keep them, give --rows lines.");
                }
                hasLeftOutEmptyRows = true;
                return false;
            } else if (rows == Rows.CSV && !hasJoinedLines && Lines.lineEnd(bytes, start, end) < end) {
                hasJoinedLines = true;
                notices.accept("a quoted field spans lines, which stay in one message, first in "
                        + shown(bytes, start, end) + ". To keep them apart, give --rows lines.");
            }
            return rows != Rows.JSON || body.isRow(bytes, start, end);
        }

        private static boolean isEmptyRow(byte[] bytes, int start, int end) {
            return start < end && DELIMITERS.indexOf(bytes[start]) >= 0 && Lines.isAll(bytes, start, end, bytes[start]);
        }

        private static String shown(byte[] bytes, int start, int end) {
            int shownEnd = Math.min(end, start + MAX_SHOWN_BYTES);
            return "'" + new Text(bytes, start, shownEnd).toString().replaceAll("\\p{Cc}", " ")
                    + (shownEnd < end ? "...'" : "'");
        }
    }
}
