package dev.millrace.connector.files.format;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.format.TextFileReader;
import dev.millrace.format.TextFileReader.Origin;
import dev.millrace.format.TextFormat;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneId;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.zip.GZIPInputStream;

/**
 * Text files, one row a line.
 *
 * @param logHeader the lines with which Millrace's own files begin
 */
public record TextFiles(TextFormat format, byte[] logHeader, int headerLines, boolean toleratesBadRows)
        implements FileFormat {
    public static final String BAD_ROWS = "millrace.bad.rows";
    public static final String HEADER_LINES = "skip.header.line.count";
    public static final String EXTENSION = "txt";
    public static final String GZIP_SUFFIX = ".gz";

    private static final int MOST_TITLE_LINES = 5;
    private static final List<String> OTHER_COMPRESSIONS =
            List.of(".bz2", ".deflate", ".lz4", ".lzo", ".snappy", ".zip", ".zst");

    /** Readers skip the first lines of every file, so Millrace's files need them too: the column names, then blanks. */
    public static TextFiles of(
            List<Column> columns,
            Function<List<Column>, TextFormat> formats,
            int headerLines,
            boolean toleratesBadRows) {
        TextFormat format = formats.apply(columns);
        ByteBuilder header = new ByteBuilder();
        List<Column> names = columns.stream()
                .map(column -> new Column(column.name(), DataType.STRING))
                .toList();
        Batch row = Batch.ofRows(
                Collections.nCopies(names.size(), DataType.STRING),
                List.of(names.stream()
                        .map(column -> Text.of(column.name().replaceAll("\\R", " ")))
                        .toList()));
        boolean named = headerLines > 0 && formats.apply(names).encoder().encode(row, 0, header, new Findings());
        header.append("\n".repeat(named ? headerLines - 1 : headerLines));
        return new TextFiles(format, header.toByteArray(), headerLines, toleratesBadRows);
    }

    @Override
    public String extension() {
        return EXTENSION;
    }

    @Override
    public LogEncoder logEncoder() {
        return LogEncoder.ofLines(format.encoder());
    }

    @Override
    public Optional<Conversion> conversion() {
        return Optional.empty();
    }

    @Override
    public Reader reader(List<Integer> columns, ZoneId zone) {
        Map<Origin, TextFileReader> readers = new EnumMap<>(Origin.class);
        return (file, name, origin, consumer) -> {
            if (origin == Origin.FOREIGN) {
                if (OTHER_COMPRESSIONS.stream().anyMatch(name::endsWith)) {
                    throw new IOException("it is compressed, and gzip is the only compression that is read");
                }
                Signature.TEXTFILE.require(file);
            }
            boolean compressed = name.endsWith(GZIP_SUFFIX) && file.length() > 0;
            try (InputStream input = compressed ? new GZIPInputStream(file) : file) {
                // Stopping at the present length lets a scan end while a job writes faster than it reads.
                readers.computeIfAbsent(origin, absent -> format.fileReader(columns, zone, absent))
                        .read(
                                input,
                                compressed ? Long.MAX_VALUE : file.length(),
                                headerLines,
                                (rows, findings, lineOf) -> consumer.accept(goodRows(name, rows, findings, lineOf)));
            } catch (EOFException e) {
                throw new IOException("it is cut short", e);
            }
        };
    }

    private Batch goodRows(String name, Batch rows, Findings findings, IntToLongFunction lineOf) {
        Map.Entry<Integer, Findings.Finding> first = findings.byRow().firstEntry();
        if (first != null && !toleratesBadRows) {
            long line = lineOf.applyAsLong(first.getKey());
            String header = line <= headerLines + MOST_TITLE_LINES
                    ? " If the line is a header or a title, set '" + HEADER_LINES + "'='" + line + "' in TBLPROPERTIES."
                    : "";
            throw new MillraceException(
                    name + ", line " + line + ": " + first.getValue().reason(),
                    "Mend the file, or the table's columns and ROW FORMAT." + header
                            + " To read such fields as NULL, as Hive does, add '" + BAD_ROWS + "'='tolerate'.");
        }
        return findings.kept(rows);
    }
}
