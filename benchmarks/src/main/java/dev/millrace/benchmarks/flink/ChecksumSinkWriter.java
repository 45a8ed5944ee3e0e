package dev.millrace.benchmarks.flink;

import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.benchmarks.trial.Tally;
import java.util.Arrays;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.RowKind;

/** Sums the hashes of Flink's rows, and takes a retracted row's hash away again. */
final class ChecksumSinkWriter implements SinkWriter<RowData> {
    private static final int MILLISECOND_PRECISION = 3;

    private final LogicalType[] columns;
    private final int countColumn;
    private final Tally tally = Tally.open();

    ChecksumSinkWriter(LogicalType[] columns, int countColumn) {
        this.columns = countColumn < 0 ? columns : Arrays.copyOf(columns, countColumn);
        this.countColumn = countColumn;
    }

    @Override
    public void write(RowData row, Context context) {
        long hash = 0;
        for (int column = 0; column < columns.length; column++) {
            hash = Checksum.withCell(hash, row.isNullAt(column) ? Checksum.NULL_CELL : cell(row, column));
        }
        int sign = row.getRowKind() == RowKind.INSERT || row.getRowKind() == RowKind.UPDATE_AFTER ? 1 : -1;
        long count = countColumn < 0 ? sign : sign * row.getLong(countColumn);
        tally.add(count, count * Checksum.scramble(hash));
    }

    @Override
    public void flush(boolean endOfInput) {}

    @Override
    public void close() {}

    private long cell(RowData row, int column) {
        return switch (columns[column].getTypeRoot()) {
            case BIGINT -> row.getLong(column);
            case DOUBLE -> Double.doubleToLongBits(row.getDouble(column));
            case DECIMAL -> {
                DecimalType type = (DecimalType) columns[column];
                yield row.getDecimal(column, type.getPrecision(), type.getScale())
                        .toBigDecimal()
                        .unscaledValue()
                        .longValue();
            }
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                row.getTimestamp(column, MILLISECOND_PRECISION).getMillisecond() * 1000;
            case VARCHAR -> textCell((BinaryStringData) row.getString(column));
            default -> throw new IllegalArgumentException("no checksum is defined for " + columns[column]);
        };
    }

    /** Reads the bytes in place where it can, as Millrace's sink does. */
    private static long textCell(BinaryStringData text) {
        MemorySegment[] segments = text.getSegments();
        if (segments.length == 1 && !segments[0].isOffHeap()) {
            return Checksum.textCell(
                    segments[0].getArray(), text.getOffset(), text.getOffset() + text.getSizeInBytes());
        }
        byte[] bytes = text.toBytes();
        return Checksum.textCell(bytes, 0, bytes.length);
    }
}
