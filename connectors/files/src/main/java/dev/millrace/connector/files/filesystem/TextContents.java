package dev.millrace.connector.files.filesystem;

import dev.millrace.connector.files.format.RowLogging;
import dev.millrace.connector.files.format.Signature;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.connector.files.store.Location;
import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.flinkformat.FlinkFormat;
import dev.millrace.format.Encoder;
import dev.millrace.format.NotText;
import dev.millrace.format.RowCutter;
import dev.millrace.format.TextFileReader.Origin;
import dev.millrace.rowdata.Conversion;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.flink.table.types.logical.RowType;

/** Files of one of Flink's text formats, in which each row is what a message would be, and then a line end. */
record TextContents(FlinkFormat format, RowType columns, TextEdges edges, boolean takesAnyBytes) implements Contents {
    private static final List<String> COMPRESSION_LIBRARIES =
            List.of("org.tukaani.xz.XZ", "com.github.luben.zstd.Zstd");

    /** By how a file's name ends. */
    private static final Map<String, String> COMPRESSIONS = Map.of(
            "gz", CompressorStreamFactory.GZIP,
            "gzip", CompressorStreamFactory.GZIP,
            "deflate", CompressorStreamFactory.DEFLATE,
            "bz2", CompressorStreamFactory.BZIP2,
            "xz", CompressorStreamFactory.XZ,
            "zst", CompressorStreamFactory.ZSTANDARD);

    static TextContents of(String identifier, RowType columns, DeclaredTable table, WithOptions options) {
        FlinkFormat format = FlinkFormat.of(identifier, identifier + ".", table.options());
        format.optionNames().forEach(options::text);
        // Flink gives such a table whatever its single lines yield, so nothing more is made of them.
        boolean takesAnyBytes = identifier.equals("raw") || options.flag(identifier + ".ignore-parse-errors", false);
        TextEdges edges = switch (identifier) {
            case "csv" -> CsvEdges.of(options);
            case "raw" -> TextEdges.Plain.EVERY_LINE;
            default -> takesAnyBytes ? TextEdges.Plain.LINES_WITH_TEXT : TextEdges.Plain.JSON_VALUES;
        };
        return new TextContents(format, columns, edges, takesAnyBytes);
    }

    @Override
    public Changes changes() {
        return format.changes();
    }

    @Override
    public boolean rollsAtCheckpoints() {
        return edges instanceof CsvEdges;
    }

    @Override
    public List<String> libraries(Location location) {
        return Stream.of(FlinkFormat.LIBRARIES, COMPRESSION_LIBRARIES, location.libraries(List.of()))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public RowLogging logging() {
        String identifier = format.identifier();
        return new TextLogging(identifier.endsWith("json") ? "json" : identifier, format.encoder(columns), edges);
    }

    @Override
    public OpenFile open(FileStore.Input file, String name, Origin origin, List<Integer> wanted) throws IOException {
        if (origin == Origin.FOREIGN) {
            Signature.TEXTFILE.require(file);
        }
        String compression = file.length() == 0 || !name.contains(".")
                ? null
                : COMPRESSIONS.get(name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
        InputStream text = compression == null ? file : decompressed(file, compression);
        // Stopping at the present length lets a scan end while a job writes faster than it reads.
        RowCutter cutter = new RowCutter(
                takesAnyBytes || origin != Origin.FOREIGN ? text : NotText.refusing(text),
                compression == null ? file.length() : Long.MAX_VALUE,
                edges.ofOneFile(),
                origin.supply());
        return new OpenFile() {
            @Override
            public Optional<Piece> next() throws IOException {
                return cutter.next()
                        .map(rows -> new Piece(
                                rows.text(), new Batch(List.of(), rows.text().count()), rows.lineNumbers()));
            }

            @Override
            public void close() throws IOException {
                if (compression != null) {
                    text.close();
                }
            }
        };
    }

    @Override
    public Decoder.Factory decoder(List<Integer> wanted) {
        return format.decoder(columns, wanted, List.of());
    }

    private static InputStream decompressed(InputStream file, String compression) throws IOException {
        try {
            return new CompressorStreamFactory(true)
                    .createCompressorInputStream(compression, new BufferedInputStream(file));
        } catch (CompressorException e) {
            throw new IOException("it is not compressed as its name says (" + compression + ")", e);
        }
    }

    private record TextLogging(String extension, Encoder.Factory encoders, TextEdges edges) implements RowLogging {
        @Override
        public byte[] logHeader() {
            return new byte[0];
        }

        @Override
        public LogEncoder logEncoder() {
            Encoder encoder = encoders.create();
            return LogEncoder.ofLines((rows, row, out, findings) -> {
                int start = out.length();
                if (!encoder.encode(rows, row, out, findings)) {
                    return false;
                }
                boolean tooLong = out.length() - start > RowCutter.MAX_ROW_BYTES;
                if (!tooLong && edges.endRow(out, start)) {
                    return true;
                }
                out.setLength(start);
                findings.setAside(
                        row,
                        ProblemKind.UNWRITABLE,
                        tooLong
                                ? "the row " + RowCutter.TOO_LONG
                                : "it would not read back as one row: it is blank or a comment, or has a line break"
                                        + " while quotes are disabled");
                return false;
            });
        }

        @Override
        public Optional<Conversion> conversion() {
            return Optional.empty();
        }
    }
}
