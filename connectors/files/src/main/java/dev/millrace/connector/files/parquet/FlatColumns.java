package dev.millrace.connector.files.parquet;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Reads one row group a column at a time, straight into vectors. Columns that do not nest need no rows assembled. */
final class FlatColumns extends GroupConverter {
    private static final Set<DataType> PLAIN_INT32 =
            Set.of(DataType.TINYINT, DataType.SMALLINT, DataType.INT, DataType.DATE);

    private final List<DataType> types = new ArrayList<>();
    private final List<Converter> converters = new ArrayList<>();
    private final List<ColumnReader> readers = new ArrayList<>();
    /** Where the converters put their values. */
    private @Nullable Vector filling;

    FlatColumns(MessageType schema, PrimitiveFields primitives, PageReadStore pages, String createdBy)
            throws IOException {
        for (Type column : schema.getFields()) {
            FieldReader field = primitives.reader(column.asPrimitiveType());
            types.add(field.type());
            converters.add(
                    field.converter().apply(value -> requireNonNull(filling).appendBoxed(value)));
        }
        ColumnReadStoreImpl store = new ColumnReadStoreImpl(pages, this, schema, createdBy);
        schema.getColumns().forEach(column -> readers.add(store.getColumnReader(column)));
    }

    static boolean canRead(MessageType schema) {
        return schema.getFields().stream()
                .allMatch(column -> column.isPrimitive() && !column.isRepetition(Type.Repetition.REPEATED));
    }

    /** The group must have so many rows left. */
    Batch next(int size) {
        List<Vector> columns = new ArrayList<>();
        for (int column = 0; column < types.size(); column++) {
            columns.add(read(readers.get(column), types.get(column), size));
        }
        return new Batch(columns, size);
    }

    @Override
    public Converter getConverter(int column) {
        return converters.get(column);
    }

    @Override
    public void start() {}

    @Override
    public void end() {}

    /** A value that is stored as the file has it is not boxed. */
    private Vector read(ColumnReader reader, DataType type, int size) {
        Vector values = Vector.create(type.storage(), size);
        filling = values;
        ColumnDescriptor column = reader.getDescriptor();
        PrimitiveTypeName physical = column.getPrimitiveType().getPrimitiveTypeName();
        boolean plainLong = physical == PrimitiveTypeName.INT64 && type.equals(DataType.BIGINT);
        boolean plainInt = physical == PrimitiveTypeName.INT32 && PLAIN_INT32.contains(type);
        for (int row = 0; row < size; row++) {
            if (reader.getCurrentDefinitionLevel() < column.getMaxDefinitionLevel()) {
                values.appendNull();
            } else if (plainLong || plainInt) {
                ((LongVector) values).append(plainLong ? reader.getLong() : reader.getInteger());
            } else if (physical == PrimitiveTypeName.DOUBLE) {
                ((DoubleVector) values).append(reader.getDouble());
            } else if (values instanceof BytesVector texts) {
                append(reader.getBinary().toByteBuffer(), texts);
            } else {
                reader.writeCurrentValueToConverter();
            }
            reader.consume();
        }
        return values;
    }

    /** Pages are read onto the heap. */
    private static void append(ByteBuffer text, BytesVector texts) {
        int start = text.arrayOffset() + text.position();
        texts.append(text.array(), start, start + text.remaining());
    }
}
