package dev.millrace.flinkformat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.ObjectVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import dev.millrace.core.type.Storage;
import dev.millrace.core.value.DecimalReader;
import dev.millrace.core.value.FloatingReader;
import dev.millrace.core.value.IntegerReader;
import dev.millrace.core.value.TimeReader;
import dev.millrace.core.value.Times;
import dev.millrace.core.value.ValueReader;
import dev.millrace.rowdata.FlinkTypes;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Converts the text of fields to values of a type that has no parts. Each common type has a loop of its own, in which
 * the compiler knows the reader's class.
 */
final class PlainType {
    private static final int DATE_LENGTH = "yyyy-MM-dd".length();
    private static final int SECONDS_LENGTH = "yyyy-MM-dd HH:mm:ss".length();
    private static final int NANOS_LENGTH = "yyyy-MM-dd HH:mm:ss.SSSSSSSSS".length();
    private static final int MILLIS_PRECISION = 3;
    private static final int MICROS_PRECISION = 6;
    private static final int MAX_NUMBER_LENGTH = 64;
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);

    /** Flink reads a CSV date by a calendar that has a gap before this. */
    private static final long FIRST_DAY = LocalDate.of(1600, 1, 1).toEpochDay();

    private final LogicalType type;
    private final DataType held;
    private final char timeSeparator;
    private final @Nullable ValueReader reader;

    PlainType(LogicalType type, char timeSeparator) {
        this.type = type;
        this.held =
                type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE) ? DataType.TIMESTAMP : FlinkTypes.heldAs(type);
        this.timeSeparator = timeSeparator;
        this.reader = held.equals(DataType.STRING) ? null : ValueReader.of(held, ZoneOffset.UTC);
    }

    /** Whether the plain path reads and writes the type. */
    static boolean takes(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR, BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, FLOAT, DOUBLE, DECIMAL, DATE -> true;
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                LogicalTypeChecks.getPrecision(type) <= MICROS_PRECISION;
            default -> false;
        };
    }

    boolean isText() {
        return reader == null;
    }

    /** Marks the fields that Flink may read otherwise as doubtful. Only text keeps the vector's bounds. */
    Vector convert(BytesVector fields, BitSet doubtful) {
        if (reader == null) {
            return fields;
        } else if (reader instanceof FloatingReader floating) {
            return doubles(floating, fields, doubtful);
        } else if (held.storage() == Storage.OBJECT) {
            return wideDecimals(reader, fields, doubtful);
        }
        long[] values = new long[fields.starts().length];
        if (reader instanceof IntegerReader integer) {
            integers(integer, fields, values, doubtful);
        } else if (reader instanceof DecimalReader decimal) {
            decimals(decimal, fields, values, doubtful);
        } else if (!(reader instanceof TimeReader time)) {
            booleans(fields, values, doubtful);
        } else if (held.equals(DataType.DATE)) {
            dates(time, fields, values, doubtful);
        } else {
            timestamps(time, fields, values, doubtful);
        }
        return new LongVector(values, fields.nulls(), fields.size());
    }

    static boolean readsInteger(IntegerReader reader, byte[] bytes, int start, int end) {
        return reader.readPlain(bytes, start, end) || readsLongInteger(reader, bytes, start, end);
    }

    private static void integers(IntegerReader reader, BytesVector fields, long[] values, BitSet doubtful) {
        byte[] bytes = fields.bytes();
        int[] starts = fields.starts();
        int[] ends = fields.ends();
        for (int row = 0; row < fields.size(); row++) {
            if (fields.isNull(row)) {
                continue;
            }
            int start = starts[row];
            int end = ends[row];
            if (readsInteger(reader, bytes, start, end)) {
                values[row] = reader.longValue();
            } else {
                doubtful.set(row);
            }
        }
    }

    private static void decimals(DecimalReader reader, BytesVector fields, long[] values, BitSet doubtful) {
        byte[] bytes = fields.bytes();
        int[] starts = fields.starts();
        int[] ends = fields.ends();
        for (int row = 0; row < fields.size(); row++) {
            if (fields.isNull(row)) {
                continue;
            }
            int start = starts[row];
            int end = ends[row];
            if (reader.readPlain(bytes, start, end) || readsNumber(reader, bytes, start, end)) {
                values[row] = reader.longValue();
            } else {
                doubtful.set(row);
            }
        }
    }

    private static Vector wideDecimals(ValueReader reader, BytesVector fields, BitSet doubtful) {
        @Nullable Object[] values = new Object[fields.starts().length];
        byte[] bytes = fields.bytes();
        int[] starts = fields.starts();
        int[] ends = fields.ends();
        for (int row = 0; row < fields.size(); row++) {
            if (fields.isNull(row)) {
                continue;
            }
            int start = starts[row];
            int end = ends[row];
            if (readsNumber(reader, bytes, start, end)) {
                values[row] = reader.boxed();
            } else {
                values[row] = BigDecimal.ZERO;
                doubtful.set(row);
            }
        }
        return new ObjectVector(values, fields.nulls(), fields.size());
    }

    private static Vector doubles(FloatingReader reader, BytesVector fields, BitSet doubtful) {
        double[] values = new double[fields.starts().length];
        byte[] bytes = fields.bytes();
        int[] starts = fields.starts();
        int[] ends = fields.ends();
        for (int row = 0; row < fields.size(); row++) {
            if (fields.isNull(row)) {
                continue;
            }
            int start = starts[row];
            int end = ends[row];
            if (reader.readPlain(bytes, start, end) || readsNumber(reader, bytes, start, end)) {
                values[row] = reader.doubleValue();
            } else {
                doubtful.set(row);
            }
        }
        return new DoubleVector(values, fields.nulls(), fields.size());
    }

    private static void booleans(BytesVector fields, long[] values, BitSet doubtful) {
        byte[] bytes = fields.bytes();
        int[] starts = fields.starts();
        int[] ends = fields.ends();
        for (int row = 0; row < fields.size(); row++) {
            if (fields.isNull(row)) {
                continue;
            }
            int start = starts[row];
            int end = ends[row];
            if (Arrays.equals(bytes, start, end, TRUE, 0, TRUE.length)) {
                values[row] = 1;
            } else if (!Arrays.equals(bytes, start, end, FALSE, 0, FALSE.length)) {
                doubtful.set(row);
            }
        }
    }

    private static void dates(TimeReader reader, BytesVector fields, long[] values, BitSet doubtful) {
        byte[] bytes = fields.bytes();
        int[] starts = fields.starts();
        int[] ends = fields.ends();
        for (int row = 0; row < fields.size(); row++) {
            if (fields.isNull(row)) {
                continue;
            }
            int start = starts[row];
            int end = ends[row];
            if (end - start == DATE_LENGTH && reader.readPlain(bytes, start, end) && reader.longValue() >= FIRST_DAY) {
                values[row] = reader.longValue();
            } else {
                doubtful.set(row);
            }
        }
    }

    private void timestamps(TimeReader reader, BytesVector fields, long[] values, BitSet doubtful) {
        int zoneLength = type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE) ? 1 : 0;
        boolean keepsMillis = LogicalTypeChecks.getPrecision(type) <= MILLIS_PRECISION;
        byte[] bytes = fields.bytes();
        int[] starts = fields.starts();
        int[] ends = fields.ends();
        for (int row = 0; row < fields.size(); row++) {
            if (fields.isNull(row)) {
                continue;
            }
            int start = starts[row];
            int end = ends[row] - zoneLength;
            if (end - start >= SECONDS_LENGTH
                    && end - start <= NANOS_LENGTH
                    && bytes[start + DATE_LENGTH] == timeSeparator
                    && (zoneLength == 0 || bytes[end] == 'Z')
                    && reader.readPlain(bytes, start, end)) {
                long micros = reader.longValue();
                values[row] = keepsMillis ? micros - Math.floorMod(micros, Times.MICROS_PER_MILLI) : micros;
            } else {
                doubtful.set(row);
            }
        }
    }

    /** One of more digits than the reader's plain step takes, as generated keys have. */
    private static boolean readsLongInteger(ValueReader reader, byte[] bytes, int start, int end) {
        for (int index = start + 1; index < end; index++) {
            if (!isDigit(bytes[index])) {
                return false;
            }
        }
        return readsNumber(reader, bytes, start, end);
    }

    /** The reader's other spellings that begin and end like a number are Java's too. */
    private static boolean readsNumber(ValueReader reader, byte[] bytes, int start, int end) {
        return start < end
                && end - start <= MAX_NUMBER_LENGTH
                && (isDigit(bytes[start]) || bytes[start] == '-')
                && isDigit(bytes[end - 1])
                && reader.read(bytes, start, end);
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }
}
