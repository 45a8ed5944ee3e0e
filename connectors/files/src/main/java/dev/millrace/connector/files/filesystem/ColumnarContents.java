package dev.millrace.connector.files.filesystem;

import static java.util.Objects.requireNonNull;

import dev.millrace.connector.files.format.Columnar;
import dev.millrace.connector.files.format.ColumnarFiles;
import dev.millrace.connector.files.format.RowLogging;
import dev.millrace.connector.files.orc.Orc;
import dev.millrace.connector.files.parquet.Parquet;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.connector.files.store.Location;
import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.type.Storage;
import dev.millrace.core.value.Times;
import dev.millrace.core.value.ValueText;
import dev.millrace.format.Lines;
import dev.millrace.format.TextFileReader.Origin;
import dev.millrace.rowdata.FlinkTypes;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * ORC or Parquet files. Every value is stored as a batch holds it, so nothing is converted.
 *
 * @param zone gives a wall clock to times that a file holds as instants
 */
record ColumnarContents(ColumnarFiles files, RowType columns, ZoneId zone) implements Contents {
    private static final String INT64_TIMESTAMPS = "parquet.write.int64.timestamp";

    static ColumnarContents of(
            String format, RowType columns, DeclaredTable table, WithOptions options, Consumer<String> notices) {
        ZoneId zone = ZoneOffset.UTC;
        Columnar library;
        if (format.equals("orc")) {
            library = new Orc(codec(options, Orc.CODEC_KEY, Orc.CODECS));
        } else {
            // As in Flink, it is the machine's zone and not the session's.
            zone = options.flag("parquet.utc-timezone", false) ? zone : ZoneId.systemDefault();
            library = new Parquet(codec(options, Parquet.CODEC_KEY, Parquet.CODECS), zone);
            options.noteIgnored(INT64_TIMESTAMPS, "timestamps of either kind are read, and INT96 is written", notices);
        }
        for (String key : new TreeSet<>(table.options().keySet())) {
            if (key.startsWith(format + ".")
                    && (key.contains("encrypt") || key.contains("crypto") || key.equals("orc.mask"))) {
                throw new MillraceException(
                        "'" + key + "' of " + table.name() + " cannot be honoured: Millrace does not encrypt files",
                        "Remove it, and use an encrypted disk or an HDFS encryption zone.");
            }
        }
        DataType.StructOf stored = (DataType.StructOf) storedAs(columns, format, table.name());
        return new ColumnarContents(new ColumnarFiles(library, stored.fields()), columns, zone);
    }

    @Override
    public Changes changes() {
        return Changes.APPEND;
    }

    @Override
    public boolean rollsAtCheckpoints() {
        return true;
    }

    @Override
    public List<String> libraries(Location location) {
        return location.libraries(files.library() instanceof Orc ? Orc.LIBRARIES : Parquet.LIBRARIES);
    }

    @Override
    public RowLogging logging() {
        return files;
    }

    @Override
    public OpenFile open(FileStore.Input file, String name, Origin origin, List<Integer> wanted) throws IOException {
        ColumnarFiles.Rows rows = files.rows(file, origin, wanted, zone);
        return new OpenFile() {
            private long rowsRead;

            @Override
            public Optional<Piece> next() throws IOException {
                return rows.next().map(batch -> {
                    int[] none = new int[batch.size()];
                    long[] numbers = LongStream.rangeClosed(rowsRead + 1, rowsRead + batch.size())
                            .toArray();
                    rowsRead += batch.size();
                    return new Piece(new Lines(new byte[0], none, none, batch.size()), batch, numbers);
                });
            }

            @Override
            public void close() throws IOException {
                rows.close();
            }
        };
    }

    @Override
    public Decoder.Factory decoder(List<Integer> wanted) {
        return new ReadColumns(wanted.stream().map(columns::getTypeAt).toList());
    }

    private static String codec(WithOptions options, String key, List<String> codecs) {
        return options.choice(
                        key,
                        codecs.stream()
                                .map(codec -> codec.toLowerCase(Locale.ROOT))
                                .toList())
                .toUpperCase(Locale.ROOT);
    }

    private static DataType storedAs(LogicalType type, String format, String place) {
        DataType held = FlinkTypes.heldAs(type);
        IntFunction<DataType> child = index -> storedAs(type.getChildren().get(index), format, place);
        return switch (type.getTypeRoot()) {
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> {
                if (held.storage() != Storage.LONG) {
                    throw unfit(type, format, place, "Declare it with 6 digits or fewer.");
                }
                yield DataType.TIMESTAMP;
            }
            case ARRAY -> new DataType.ArrayOf(child.apply(0));
            case MAP -> new DataType.MapOf(child.apply(0), child.apply(1));
            case MULTISET -> new DataType.MapOf(child.apply(0), DataType.INT);
            case ROW, STRUCTURED_TYPE -> struct(type, format, place);
            case RAW, VARIANT, NULL, INTERVAL_YEAR_MONTH, INTERVAL_DAY_TIME ->
                throw unfit(type, format, place, "Cast it to another type.");
            default -> held;
        };
    }

    private static DataType struct(LogicalType type, String format, String place) {
        Set<String> seen = new HashSet<>();
        List<Column> fields = new ArrayList<>();
        for (String name : LogicalTypeChecks.getFieldNames(type)) {
            if (!seen.add(name.toLowerCase(Locale.ROOT))) {
                throw new MillraceException(
                        place + " has two names that differ only in letter case: one is " + name,
                        "Rename one: the columns of " + format + " files are matched in any letter case.");
            }
            fields.add(new Column(name, storedAs(type.getChildren().get(fields.size()), format, place + "." + name)));
        }
        return new DataType.StructOf(fields);
    }

    private static MillraceException unfit(LogicalType type, String format, String place, String remedy) {
        return new MillraceException(
                place + " is " + type + ", which Millrace's " + format + " files cannot hold", remedy);
    }

    /** Takes the columns from the front of the messages' details. */
    private record ReadColumns(List<LogicalType> types) implements Decoder.Factory, Decoder {
        private static final int MILLIS_PRECISION = 3;

        @Override
        public Decoder create() {
            return this;
        }

        @Override
        public Batch decode(Messages messages, Findings findings) {
            Batch details = requireNonNull(messages.details());
            return new Batch(
                    IntStream.range(0, types.size())
                            .mapToObj(column -> fitted(details.column(column), types.get(column)))
                            .toList(),
                    messages.count());
        }

        @Override
        public String show(Messages messages, int message) {
            return ValueText.ofRow(
                    types.stream().map(FlinkTypes::heldAs).toList(),
                    requireNonNull(messages.details()).row(message));
        }

        /** Flink's rows keep only the milliseconds of such a type, and equal times must have equal bits. */
        private static Vector fitted(Vector values, LogicalType type) {
            if (!type.isAnyOf(
                            LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE, LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
                    || LogicalTypeChecks.getPrecision(type) > MILLIS_PRECISION) {
                return values;
            }
            long[] micros = Arrays.stream(((LongVector) values).values())
                    .map(time -> time - Math.floorMod(time, Times.MICROS_PER_MILLI))
                    .toArray();
            return new LongVector(micros, values.nulls(), values.size());
        }
    }
}
