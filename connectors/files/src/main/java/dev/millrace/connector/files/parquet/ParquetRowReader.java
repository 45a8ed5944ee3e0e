package dev.millrace.connector.files.parquet;

import static java.util.Objects.requireNonNull;

import dev.millrace.connector.files.format.Columnar;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.WallClock;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Reads one Parquet file. Instants are shown in the zone that its writer noted, as Hive does, or else in the reader's. */
final class ParquetRowReader implements Columnar.Reader {
    private final ParquetFileReader reader;
    private final MessageType schema;
    private final PrimitiveFields primitives;
    private MessageType selected;
    private List<Column> columns = List.of();
    /** Gives so many more rows. */
    private @Nullable IntFunction<Batch> rowGroup;

    private long rowsLeftInGroup;

    ParquetRowReader(FileStore.Input file, ZoneId zone) throws IOException {
        reader = ParquetFileReader.open(
                new OpenFile(file),
                HadoopReadOptions.builder(new Configuration(false))
                        .usePageChecksumVerification()
                        .build());
        schema = reader.getFileMetaData().getSchema();
        selected = schema;
        String writerZone = reader.getFileMetaData().getKeyValueMetaData().get(Parquet.ZONE_KEY);
        primitives =
                new PrimitiveFields(new WallClock(writerZone == null ? zone : ZoneId.of(writerZone, ZoneId.SHORT_IDS)));
    }

    @Override
    public List<String> names() {
        return schema.getFields().stream().map(Type::getName).toList();
    }

    @Override
    public DataType type(int column) throws IOException {
        return columnsOf(project(List.of(column))).get(0).type();
    }

    @Override
    public void select(List<Integer> indexes) throws IOException {
        selected = project(indexes);
        columns = columnsOf(selected);
        reader.setRequestedSchema(selected);
    }

    @Override
    public @Nullable Batch next() throws IOException {
        if (rowsLeftInGroup == 0 && !openRowGroup()) {
            return null;
        }
        int size = (int) Math.min(rowsLeftInGroup, Batch.PREFERRED_SIZE);
        rowsLeftInGroup -= size;
        return requireNonNull(rowGroup).apply(size);
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private boolean openRowGroup() throws IOException {
        PageReadStore pages = reader.readNextRowGroup();
        if (pages == null) {
            return false;
        }
        rowsLeftInGroup = pages.getRowCount();
        String createdBy = reader.getFileMetaData().getCreatedBy();
        if (FlatColumns.canRead(selected)) {
            rowGroup = new FlatColumns(selected, primitives, pages, createdBy)::next;
        } else {
            RecordReader<List<?>> records = new ColumnIOFactory(createdBy)
                    .getColumnIO(selected)
                    .getRecordReader(pages, new Rows(FieldReader.struct(selected, primitives)));
            rowGroup = size -> assemble(records, size);
        }
        return true;
    }

    private Batch assemble(RecordReader<List<?>> records, int size) {
        List<List<?>> rows = new ArrayList<>(size);
        while (rows.size() < size) {
            rows.add(records.read());
        }
        return Batch.ofRows(columns.stream().map(Column::type).toList(), rows);
    }

    private MessageType project(List<Integer> indexes) {
        return new MessageType(
                schema.getName(), indexes.stream().map(schema.getFields()::get).toList());
    }

    private List<Column> columnsOf(MessageType message) throws IOException {
        return ((DataType.StructOf) FieldReader.struct(message, primitives).type()).fields();
    }

    private static final class Rows extends RecordMaterializer<List<?>> {
        private final GroupConverter converter;
        private List<?> current = List.of();

        Rows(FieldReader message) {
            converter =
                    message.converter().apply(row -> current = (List<?>) row).asGroupConverter();
        }

        @Override
        public List<?> getCurrentRecord() {
            return current;
        }

        @Override
        public GroupConverter getRootConverter() {
            return converter;
        }
    }

    private record OpenFile(FileStore.Input file) implements InputFile {
        @Override
        public long getLength() {
            return file.length();
        }

        @Override
        public SeekableInputStream newStream() {
            return new DelegatingSeekableInputStream(file) {
                @Override
                public long getPos() throws IOException {
                    return file.position();
                }

                @Override
                public void seek(long position) throws IOException {
                    file.seek(position);
                }
            };
        }
    }
}
