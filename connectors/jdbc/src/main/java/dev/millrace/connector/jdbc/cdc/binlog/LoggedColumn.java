package dev.millrace.connector.jdbc.cdc.binlog;

import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import dev.millrace.connector.jdbc.cdc.row.RawValues;
import dev.millrace.connector.jdbc.cdc.schema.ColumnDefinition;
import dev.millrace.connector.jdbc.cdc.schema.ColumnKind;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.value.Digits;
import dev.millrace.core.value.Text;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How the binlog holds one column's values, as a table map tells it.
 *
 * @param kind as far as the binlog tells: it has TEXT for all strings of varying length, and CHAR for BINARY too
 * @param width of a value, in bytes; or of the length before it, if {@code counted}
 * @param digits of a decimal
 * @param scale of a decimal or of a time's seconds
 */
record LoggedColumn(ColumnKind kind, int width, boolean counted, int digits, int scale) {
    private static final int ENUM_TYPE = 247;
    private static final int SET_TYPE = 248;
    private static final int DIGITS_PER_WORD = 9;
    private static final int FIRST_YEAR = 1900;

    /** Reads the column's share of a table map's metadata. */
    static LoggedColumn of(int type, Fields metadata) {
        return switch (type) {
            case 1 -> fixed(ColumnKind.INTEGER, 1);
            case 2 -> fixed(ColumnKind.INTEGER, 2);
            case 9 -> fixed(ColumnKind.INTEGER, 3);
            case 3 -> fixed(ColumnKind.INTEGER, 4);
            case 8 -> fixed(ColumnKind.INTEGER, 8);
            case 4 -> fixed(ColumnKind.FLOAT, metadata.oneByte());
            case 5 -> fixed(ColumnKind.DOUBLE, metadata.oneByte());
            case 246 -> decimal(metadata.oneByte(), metadata.oneByte());
            case 16 -> fixed(ColumnKind.BIT, Math.min(metadata.oneByte(), 1) + metadata.oneByte());
            case 13 -> fixed(ColumnKind.YEAR, 1);
            case 10 -> fixed(ColumnKind.DATE, 3);
            case 17 -> time(ColumnKind.TIMESTAMP, 4, metadata.oneByte());
            case 18 -> time(ColumnKind.DATETIME, 5, metadata.oneByte());
            case 19 -> time(ColumnKind.TIME, 3, metadata.oneByte());
            case 15 -> string(ColumnKind.TEXT, metadata.unsigned(2));
            case 242, 252 -> counted(ColumnKind.TEXT, metadata.oneByte());
            case 245 -> counted(ColumnKind.JSON, metadata.oneByte());
            case 255 -> counted(ColumnKind.GEOMETRY, metadata.oneByte());
            case 254 -> fixedString(metadata.oneByte(), metadata.oneByte());
            case 20 -> indexedArray(metadata);
            default ->
                throw new MillraceException(
                        "the binlog has a column of the unknown type " + type,
                        "If the table was made before MySQL 5.6.4, rebuild it with ALTER TABLE … FORCE.");
        };
    }

    private static LoggedColumn fixed(ColumnKind kind, int width) {
        return new LoggedColumn(kind, width, false, 0, 0);
    }

    private static LoggedColumn counted(ColumnKind kind, int width) {
        return new LoggedColumn(kind, width, true, 0, 0);
    }

    private static LoggedColumn string(ColumnKind kind, long mostBytes) {
        return counted(kind, mostBytes < 256 ? 1 : 2);
    }

    private static LoggedColumn time(ColumnKind kind, int wholeBytes, int scale) {
        return new LoggedColumn(kind, wholeBytes + (scale + 1) / 2, false, 0, scale);
    }

    private static LoggedColumn decimal(int digits, int scale) {
        return new LoggedColumn(
                ColumnKind.DECIMAL, bytesOfDigits(digits - scale) + bytesOfDigits(scale), false, digits, scale);
    }

    private static int bytesOfDigits(int digits) {
        return digits / DIGITS_PER_WORD * Integer.BYTES + (digits % DIGITS_PER_WORD + 1) / 2;
    }

    /** A CHAR's length has two more bits, inverted, in the byte of its real type. */
    private static LoggedColumn fixedString(int realType, int length) {
        return switch (realType) {
            case ENUM_TYPE -> fixed(ColumnKind.ENUM, length);
            case SET_TYPE -> fixed(ColumnKind.SET, length);
            default -> string(ColumnKind.CHAR, (~realType & 0x30) << 4 | length);
        };
    }

    /** The hidden column of a multi-valued index. */
    private static LoggedColumn indexedArray(Fields metadata) {
        metadata.skip(
                switch (metadata.oneByte()) {
                    case 15 -> 3;
                    case 246 -> 2;
                    case 17, 18, 19 -> 1;
                    default -> 0;
                });
        return counted(ColumnKind.JSON, Integer.BYTES);
    }

    boolean isOf(ColumnDefinition column) {
        return switch (column.kind()) {
            case INTEGER -> kind == column.kind() && width == column.size();
            case DECIMAL -> kind == column.kind() && digits == column.size() && scale == column.scale();
            case TIME, DATETIME, TIMESTAMP -> kind == column.kind() && scale == column.size();
            case BINARY -> kind == ColumnKind.CHAR;
            case BYTES -> kind == ColumnKind.TEXT;
            case UNKNOWN -> true;
            default -> kind == column.kind();
        };
    }

    void skip(Fields row) {
        row.skip(length(row));
    }

    /** A value in the form that {@link RawValues} describes. Text points into the event. */
    @Nullable
    Object read(Fields row, ColumnDefinition column) {
        int length = length(row);
        return switch (column.kind()) {
            case INTEGER -> {
                int spareBits = column.unsigned() ? 0 : Long.SIZE - Byte.SIZE * length;
                yield row.unsigned(length) << spareBits >> spareBits;
            }
            case ENUM, SET -> row.unsigned(length);
            case BIT -> row.bigEndian(length);
            case YEAR -> {
                long years = row.oneByte();
                yield years == 0 ? 0 : FIRST_YEAR + years;
            }
            case FLOAT -> RawValues.floating(Float.intBitsToFloat((int) row.unsigned(length)));
            case DOUBLE -> RawValues.floating(Double.longBitsToDouble(row.unsigned(length)));
            case DECIMAL ->
                AbstractRowsEventDataDeserializer.asBigDecimal(digits, scale, row.copy(length))
                        .setScale(scale);
            case DATE -> {
                int packed = (int) row.unsigned(length);
                yield RawValues.dateTime(packed >> 9, packed >> 5 & 15, packed & 31, 0);
            }
            case TIME -> readTime(row);
            case DATETIME -> readDateTime(row);
            case TIMESTAMP -> {
                long seconds = row.bigEndian(4);
                long micros = micros(row.bigEndian(fractionBytes()));
                yield seconds == 0 ? null : LocalDateTime.ofEpochSecond(seconds, (int) micros * 1000, ZoneOffset.UTC);
            }
            case BINARY -> Text.of(Arrays.copyOf(row.copy(length), (int) column.size()));
            case JSON -> Text.of(JsonText.of(row.copy(length)));
            case CHAR, TEXT, BYTES, GEOMETRY, UNKNOWN -> new Text(row.bytes(), row.skip(length), row.position());
        };
    }

    private int length(Fields row) {
        return counted ? (int) row.unsigned(width) : width;
    }

    /** The whole value, with its fraction, is one number that is offset by half its range. */
    private long readTime(Fields row) {
        long signed = row.bigEndian(width) - (1L << (Byte.SIZE * width - 1));
        int fractionBits = Byte.SIZE * fractionBytes();
        long magnitude = Math.abs(signed);
        return Long.signum(signed)
                * (clockMicros(magnitude >> fractionBits) + micros(magnitude & ((1L << fractionBits) - 1)));
    }

    private @Nullable LocalDateTime readDateTime(Fields row) {
        long packed = row.bigEndian(5);
        int months = (int) (packed >> 22 & 0x1FFFF);
        long micros = clockMicros(packed & 0x1FFFF) + micros(row.bigEndian(fractionBytes()));
        return RawValues.dateTime(months / 13, months % 13, (int) (packed >> 17 & 31), micros);
    }

    private static long clockMicros(long packed) {
        return RawValues.micros(packed >> 12, packed >> 6 & 63, packed & 63);
    }

    private int fractionBytes() {
        return (scale + 1) / 2;
    }

    /** Each byte of a fraction holds two digits. */
    private long micros(long fraction) {
        return fraction * Digits.powerOfTen(6 - 2 * fractionBytes());
    }
}
