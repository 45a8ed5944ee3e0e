package dev.millrace.flinkformat;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import dev.millrace.core.value.ValueText;
import dev.millrace.format.Utf8;
import dev.millrace.rowdata.FlinkTypes;
import java.math.BigDecimal;
import java.util.List;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** The plain path for writing: the values that CSV and JSON spell alike, in the bytes that Flink gives them. */
abstract sealed class PlainWriter permits PlainCsvWriter, PlainJsonWriter {
    private static final int DATE_LENGTH = "yyyy-MM-dd".length();

    /** Up to this scale, no decimal is small enough for Java to give it an exponent. */
    private static final int MAX_PLAIN_SCALE = 6;

    private final LogicalTypeRoot[] roots;
    private final DataType[] types;
    private final char timeSeparator;
    private final boolean stripsZeros;
    private final ByteBuilder time = new ByteBuilder();

    /** A value's <em>column</em> is its type's position here. With {@code stripsZeros}, the decimal 100.00 is 1E+2. */
    PlainWriter(List<LogicalType> columns, char timeSeparator, boolean stripsZeros) {
        this.roots = columns.stream().map(LogicalType::getTypeRoot).toArray(LogicalTypeRoot[]::new);
        this.types = columns.stream().map(FlinkTypes::heldAs).toArray(DataType[]::new);
        this.timeSeparator = timeSeparator;
        this.stripsZeros = stripsZeros;
    }

    /** False if Flink has to write the row. What was appended then means nothing. */
    abstract boolean write(Batch rows, int row, ByteBuilder out);

    abstract boolean writeText(byte[] bytes, int start, int end, ByteBuilder out);

    final int width() {
        return types.length;
    }

    /** The value is not NULL. */
    final boolean writeValue(int column, Vector values, int row, ByteBuilder out) {
        if (values instanceof LongVector longs) {
            return writeLong(column, longs.values()[row], out);
        } else if (values instanceof BytesVector texts) {
            return writeString(texts.bytes(), texts.starts()[row], texts.ends()[row], out);
        } else if (values instanceof DoubleVector doubles) {
            return writeDouble(column, doubles.values()[row], out);
        }
        return writeBoxed(column, requireNonNull(values.boxed(row)), out);
    }

    boolean writeBoxed(int column, Object box, ByteBuilder out) {
        if (box instanceof Long number) {
            return writeLong(column, number, out);
        } else if (box instanceof Text text) {
            return writeString(text.bytes(), text.start(), text.end(), out);
        } else if (box instanceof Double number) {
            return writeDouble(column, number, out);
        }
        writeDecimal((BigDecimal) box, out);
        return true;
    }

    private boolean writeString(byte[] bytes, int start, int end, ByteBuilder out) {
        return Utf8.isValid(bytes, start, end) && writeText(bytes, start, end, out);
    }

    private boolean writeDouble(int column, double value, ByteBuilder out) {
        ValueText.appendStoredDouble(types[column], value, out);
        return Double.isFinite(value);
    }

    private boolean writeLong(int column, long value, ByteBuilder out) {
        switch (roots[column]) {
            case DATE -> {
                if (!Times.hasFourDigitYear(value)) {
                    return false;
                }
                time.clear();
                ValueText.appendDate(value, time);
                return writeText(time.bytes(), 0, time.length(), out);
            }
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> {
                time.clear();
                ValueText.appendTimestamp(value, time);
                time.bytes()[DATE_LENGTH] = (byte) timeSeparator;
                if (roots[column] == LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE) {
                    time.appendAscii('Z');
                }
                return Times.hasFourDigitYear(Times.dayOf(value)) && writeText(time.bytes(), 0, time.length(), out);
            }
            case DECIMAL -> writeDecimal(value, ((DataType.Decimal) types[column]).scale(), out);
            default -> ValueText.appendStoredLong(types[column], value, out);
        }
        return true;
    }

    private void writeDecimal(long unscaled, int scale, ByteBuilder out) {
        long digits = unscaled;
        int places = scale;
        while (stripsZeros && places > 0 && digits % 10 == 0) {
            digits /= 10;
            places--;
        }
        if (stripsZeros && (digits % 10 == 0 || places > MAX_PLAIN_SCALE)) {
            writeDecimal(BigDecimal.valueOf(unscaled, scale), out);
        } else {
            ValueText.appendDecimal(digits, places, out);
        }
    }

    private void writeDecimal(BigDecimal value, ByteBuilder out) {
        out.append(stripsZeros ? value.stripTrailingZeros().toString() : value.toPlainString());
    }
}
