package dev.millrace.rowdata;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.Storage;
import dev.millrace.core.value.Text;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Copies Flink's rows into a batch. One thread uses an instance. */
public final class BatchBuilder {
    private final LogicalTypeRoot[] roots;
    private final int[] precisions;
    private final Storage[] storages;
    private final Conversion[] conversions;
    private final RowData.FieldGetter[] getters;
    private final boolean withKinds;
    private Vector[] columns;
    private LongVector kinds = new LongVector(0);
    private int size;

    /** With {@code withKinds}, batches have one more column, for each row's kind. */
    public BatchBuilder(List<LogicalType> types, boolean withKinds) {
        this.withKinds = withKinds;
        roots = types.stream().map(LogicalType::getTypeRoot).toArray(LogicalTypeRoot[]::new);
        precisions = types.stream().mapToInt(BatchBuilder::timestampPrecision).toArray();
        storages = types.stream().map(type -> FlinkTypes.heldAs(type).storage()).toArray(Storage[]::new);
        conversions = types.stream().map(Conversion::of).toArray(Conversion[]::new);
        getters = IntStream.range(0, types.size())
                .mapToObj(column -> Conversion.getter(types.get(column), column))
                .toArray(RowData.FieldGetter[]::new);
        columns = emptyColumns();
    }

    public int size() {
        return size;
    }

    public void add(RowData row) {
        for (int column = 0; column < columns.length; column++) {
            if (row.isNullAt(column)) {
                columns[column].appendNull();
            } else {
                append(row, column);
            }
        }
        endRow(row.getRowKind().toByteValue());
    }

    /** Adds a row of NULLs, to stand for one that is set aside. */
    public void addNulls() {
        for (Vector column : columns) {
            column.appendNull();
        }
        endRow(Changes.INSERT);
    }

    /** The rows added since the last call. */
    public Batch take() {
        Batch rows = new Batch(List.of(columns), size);
        Batch taken = withKinds ? rows.beside(List.of(kinds)) : rows;
        columns = emptyColumns();
        kinds = new LongVector(0);
        size = 0;
        return taken;
    }

    private void append(RowData row, int column) {
        Vector vector = columns[column];
        switch (roots[column]) {
            case BOOLEAN -> ((LongVector) vector).append(row.getBoolean(column) ? 1 : 0);
            case INTEGER, DATE -> ((LongVector) vector).append(row.getInt(column));
            case BIGINT -> ((LongVector) vector).append(row.getLong(column));
            case DOUBLE -> ((DoubleVector) vector).append(row.getDouble(column));
            case CHAR, VARCHAR -> appendString((BinaryStringData) row.getString(column), (BytesVector) vector);
            default -> {
                int precision = precisions[column];
                if (precision >= 0 && vector instanceof LongVector micros) {
                    micros.append(Conversion.micros(row.getTimestamp(column, precision), precision));
                } else {
                    vector.appendBoxed(conversions[column].toBox(getters[column].getFieldOrNull(row)));
                }
            }
        }
    }

    private static void appendString(BinaryStringData string, BytesVector vector) {
        if (string.getSegments().length == 1 && !string.getSegments()[0].isOffHeap()) {
            int start = string.getOffset();
            vector.append(string.getSegments()[0].getArray(), start, start + string.getSizeInBytes());
        } else {
            vector.append(Text.of(string.toBytes()));
        }
    }

    private void endRow(int kind) {
        if (withKinds) {
            kinds.append(kind);
        }
        size++;
    }

    /** The last batch's size is the best guess of the next one's. */
    private Vector[] emptyColumns() {
        return Arrays.stream(storages)
                .map(storage -> Vector.create(storage, size))
                .toArray(Vector[]::new);
    }

    private static int timestampPrecision(LogicalType type) {
        return type.isAnyOf(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE, LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
                ? LogicalTypeChecks.getPrecision(type)
                : -1;
    }
}
