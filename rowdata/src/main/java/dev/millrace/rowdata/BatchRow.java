package dev.millrace.rowdata;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import java.util.List;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.variant.Variant;
import org.jspecify.annotations.Nullable;

/** One row of a batch at a time, as Flink's code reads rows. Nothing is copied. One thread uses an instance. */
public final class BatchRow implements RowData {
    private static final RowKind[] KINDS = RowKind.values();

    private final Conversion[] conversions;
    private final Vector[] columns;
    private final MemorySegment[][] segments;
    private long @Nullable [] kinds;
    private int row;
    private RowKind kind = RowKind.INSERT;

    public BatchRow(List<LogicalType> types) {
        conversions = types.stream().map(Conversion::of).toArray(Conversion[]::new);
        columns = new Vector[types.size()];
        segments = new MemorySegment[types.size()][];
    }

    /** A column after those of its types is the rows' kinds. */
    public void load(Batch rows) {
        for (int column = 0; column < columns.length; column++) {
            columns[column] = rows.column(column);
            if (columns[column] instanceof BytesVector texts) {
                segments[column] = new MemorySegment[] {MemorySegmentFactory.wrap(texts.bytes())};
            }
        }
        kinds = rows.columns().size() > columns.length ? Changes.kinds(rows) : null;
    }

    public BatchRow at(int newRow) {
        row = newRow;
        kind = kinds == null ? RowKind.INSERT : KINDS[(int) kinds[row]];
        return this;
    }

    @Override
    public int getArity() {
        return columns.length;
    }

    @Override
    public RowKind getRowKind() {
        return kind;
    }

    @Override
    public void setRowKind(RowKind newKind) {
        kind = newKind;
    }

    @Override
    public boolean isNullAt(int column) {
        return columns[column].isNull(row);
    }

    @Override
    public boolean getBoolean(int column) {
        return getLong(column) != 0;
    }

    @Override
    public byte getByte(int column) {
        return (byte) getLong(column);
    }

    @Override
    public short getShort(int column) {
        return (short) getLong(column);
    }

    @Override
    public int getInt(int column) {
        return (int) getLong(column);
    }

    @Override
    public long getLong(int column) {
        return ((LongVector) columns[column]).values()[row];
    }

    @Override
    public float getFloat(int column) {
        return (float) getDouble(column);
    }

    @Override
    public double getDouble(int column) {
        return ((DoubleVector) columns[column]).values()[row];
    }

    @Override
    public StringData getString(int column) {
        BytesVector texts = (BytesVector) columns[column];
        int start = texts.starts()[row];
        return BinaryStringData.fromAddress(segments[column], start, texts.ends()[row] - start);
    }

    @Override
    public DecimalData getDecimal(int column, int precision, int scale) {
        return (DecimalData) converted(column);
    }

    @Override
    public TimestampData getTimestamp(int column, int precision) {
        return columns[column] instanceof LongVector micros
                ? Conversion.timestampOf(micros.values()[row])
                : (TimestampData) converted(column);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> RawValueData<T> getRawValue(int column) {
        return (RawValueData<T>) converted(column);
    }

    @Override
    public byte[] getBinary(int column) {
        return (byte[]) converted(column);
    }

    @Override
    public ArrayData getArray(int column) {
        return (ArrayData) converted(column);
    }

    @Override
    public MapData getMap(int column) {
        return (MapData) converted(column);
    }

    @Override
    public RowData getRow(int column, int fields) {
        return (RowData) converted(column);
    }

    @Override
    public Variant getVariant(int column) {
        return (Variant) converted(column);
    }

    private Object converted(int column) {
        return requireNonNull(conversions[column].toFlink(columns[column].boxed(row)));
    }
}
