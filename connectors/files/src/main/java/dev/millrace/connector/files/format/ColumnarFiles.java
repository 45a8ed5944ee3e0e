package dev.millrace.connector.files.format;

import dev.millrace.connector.files.store.FileStore;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BatchWriter;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.format.TextFileReader.Origin;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** ORC or Parquet files, made from {@link PackedLog}s. */
public record ColumnarFiles(Columnar library, List<Column> columns) implements FileFormat {
    public ColumnarFiles {
        for (Column column : columns) {
            if (hasVoid(column.type())) {
                throw new MillraceException(
                        library.signature() + " cannot hold column " + column.name() + " (" + column.type()
                                + "), since a bare NULL has no type",
                        "Give it one, as in CAST(NULL AS STRING).");
            }
        }
    }

    @Override
    public String extension() {
        return library.signature().name().toLowerCase(Locale.ROOT);
    }

    @Override
    public byte[] logHeader() {
        return PackedLog.header(columns);
    }

    @Override
    public LogEncoder logEncoder() {
        BatchWriter packer = new BatchWriter();
        Refusals refusals = new Refusals(columns, library.timestampRefusal());
        return (rows, numbers, start, end, out, fullBytes, findings) -> {
            int[] kept = Arrays.copyOfRange(numbers, start, end);
            int count = refusals.keepWritable(rows, kept, findings);
            if (count > 0) {
                PackedLog.append(packer.write(count == rows.size() ? rows : rows.gather(kept, count)), out);
            }
            return end;
        };
    }

    @Override
    public Optional<Conversion> conversion() {
        return Optional.of(this::convert);
    }

    @Override
    public Reader reader(List<Integer> wanted, ZoneId zone) {
        return (file, name, origin, consumer) -> {
            try (Rows stored = rows(file, origin, wanted, zone)) {
                for (Optional<Batch> rows = stored.next(); rows.isPresent(); rows = stored.next()) {
                    consumer.accept(rows.get());
                }
            }
        };
    }

    /** The given columns of a file, to be pulled a batch at a time. */
    public Rows rows(FileStore.Input file, Origin origin, List<Integer> wanted, ZoneId zone) throws IOException {
        return new Rows(file.length() == 0 ? null : guarded(() -> open(file, origin, zone)), wanted);
    }

    /** One open file. Used by one thread. */
    public final class Rows implements Closeable {
        private final Columnar.@Nullable Reader stored;
        private final List<Integer> wanted;
        private @Nullable ColumnMatch match;

        private Rows(Columnar.@Nullable Reader stored, List<Integer> wanted) {
            this.stored = stored;
            this.wanted = wanted;
        }

        public Optional<Batch> next() throws IOException {
            if (stored == null) {
                return Optional.empty();
            }
            if (match == null) {
                match = guarded(() -> new ColumnMatch(stored, columns, wanted));
            }
            return guarded(match::next);
        }

        @Override
        public void close() throws IOException {
            if (stored != null) {
                stored.close();
            }
        }
    }

    private Columnar.Reader open(FileStore.Input file, Origin origin, ZoneId zone) throws IOException {
        if (origin == Origin.UNFINISHED) {
            return new PackedLog(file, columns);
        }
        library.signature().require(file);
        return library.reader(file, zone);
    }

    private void convert(FileStore.Input log, OutputStream file) throws IOException {
        PackedLog packed = new PackedLog(log, columns);
        ColumnMatch match = new ColumnMatch(
                packed, columns, IntStream.range(0, columns.size()).boxed().toList());
        try (Columnar.Writer writer = library.writer(columns, file)) {
            for (Optional<Batch> rows = match.next(); rows.isPresent(); rows = match.next()) {
                writer.write(rows.get());
            }
        }
        packed.requireWhole();
    }

    private static boolean hasVoid(DataType type) {
        return type.equals(DataType.VOID)
                || (type instanceof DataType.ArrayOf array && hasVoid(array.element()))
                || (type instanceof DataType.MapOf map && (hasVoid(map.key()) || hasVoid(map.value())))
                || (type instanceof DataType.StructOf struct
                        && struct.fields().stream().anyMatch(field -> hasVoid(field.type())));
    }

    /** The libraries meet a damaged file with all kinds of unchecked exception. */
    private static <T> T guarded(Step<T> step) throws IOException {
        try {
            return step.take();
        } catch (RuntimeException e) {
            throw new IOException("it is damaged, or of a kind that Millrace cannot read (" + e + ")", e);
        }
    }

    private interface Step<T> {
        T take() throws IOException;
    }
}
