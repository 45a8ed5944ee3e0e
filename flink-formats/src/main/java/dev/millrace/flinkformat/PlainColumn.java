package dev.millrace.flinkformat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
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
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Where one column's fields lie in a batch of messages, and their conversion. Each common type has a loop of its own, in
 * which the compiler knows the reader's class.
 */
final class PlainColumn {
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
    private int[] starts = {};
    private int[] ends = {};
    private boolean @Nullable [] nulls;

    PlainColumn(LogicalType type, char timeSeparator) {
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

    /** A column of strings gives its bounds away with each batch. Others keep theirs, and stale ones do harm. */
    void begin(int rowCount) {
        nulls = null;
        if (reader == null || starts.length != rowCount) {
            starts = new int[rowCount];
            ends = new int[rowCount];
        } else {
            Arrays.fill(starts, 0);
            Arrays.fill(ends, 0);
        }
    }

    void set(int row, int start, int end) {
        starts[row] = start;
        ends[row] = end;
    }

    void setNull(int row) {
        if (nulls == null) {
            nulls = new boolean[starts.length];
        }
        nulls[row] = true;
    }

    Vector convert(byte[] bytes, BitSet doubtful) {
        if (reader == null) {
            return new BytesVector(bytes, starts, ends, nulls, starts.length);
        } else if (reader instanceof FloatingReader floating) {
            return doubles(floating, bytes, doubtful);
        } else if (held.storage() == Storage.OBJECT) {
            return wideDecimals(reader, bytes, doubtful);
        }
        long[] values = new long[starts.length];
        if (reader instanceof IntegerReader integer) {
            integers(integer, bytes, values, doubtful);
        } else if (reader instanceof DecimalReader decimal) {
            decimals(decimal, bytes, values, doubtful);
        } else if (!(reader instanceof TimeReader time)) {
            booleans(bytes, values, doubtful);
        } else if (held.equals(DataType.DATE)) {
            dates(time, bytes, values, doubtful);
        } else {
            timestamps(time, bytes, values, doubtful);
        }
        return new LongVector(values, nulls, values.length);
    }

    private void integers(IntegerReader reader, byte[] bytes, long[] values, BitSet doubtful) {
        for (int row = 0; row < values.length; row++) {
            if (reader.readPlain(bytes, starts[row], ends[row]) || readsLongInteger(reader, bytes, row)) {
                values[row] = reader.longValue();
            } else {
                doubt(row, doubtful);
            }
        }
    }

    private void decimals(DecimalReader reader, byte[] bytes, long[] values, BitSet doubtful) {
        for (int row = 0; row < values.length; row++) {
            if (reader.readPlain(bytes, starts[row], ends[row]) || readsNumber(reader, bytes, row)) {
                values[row] = reader.longValue();
            } else {
                doubt(row, doubtful);
            }
        }
    }

    private Vector wideDecimals(ValueReader reader, byte[] bytes, BitSet doubtful) {
        Vector values = Vector.create(Storage.OBJECT, starts.length);
        for (int row = 0; row < starts.length; row++) {
            if (readsNumber(reader, bytes, row)) {
                values.appendBoxed(reader.boxed());
            } else {
                values.appendNull();
                doubt(row, doubtful);
            }
        }
        return values;
    }

    private Vector doubles(FloatingReader reader, byte[] bytes, BitSet doubtful) {
        double[] values = new double[starts.length];
        for (int row = 0; row < values.length; row++) {
            if (reader.readPlain(bytes, starts[row], ends[row]) || readsNumber(reader, bytes, row)) {
                values[row] = reader.doubleValue();
            } else {
                doubt(row, doubtful);
            }
        }
        return new DoubleVector(values, nulls, values.length);
    }

    private void booleans(byte[] bytes, long[] values, BitSet doubtful) {
        for (int row = 0; row < values.length; row++) {
            if (Arrays.equals(bytes, starts[row], ends[row], TRUE, 0, TRUE.length)) {
                values[row] = 1;
            } else if (!Arrays.equals(bytes, starts[row], ends[row], FALSE, 0, FALSE.length)) {
                doubt(row, doubtful);
            }
        }
    }

    private void dates(TimeReader reader, byte[] bytes, long[] values, BitSet doubtful) {
        for (int row = 0; row < values.length; row++) {
            if (ends[row] - starts[row] == DATE_LENGTH
                    && reader.readPlain(bytes, starts[row], ends[row])
                    && reader.longValue() >= FIRST_DAY) {
                values[row] = reader.longValue();
            } else {
                doubt(row, doubtful);
            }
        }
    }

    private void timestamps(TimeReader reader, byte[] bytes, long[] values, BitSet doubtful) {
        int zoneLength = type.is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE) ? 1 : 0;
        boolean keepsMillis = LogicalTypeChecks.getPrecision(type) <= MILLIS_PRECISION;
        for (int row = 0; row < values.length; row++) {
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
                doubt(row, doubtful);
            }
        }
    }

    /** One of more digits than the reader's plain step takes, as generated keys have. */
    private boolean readsLongInteger(ValueReader reader, byte[] bytes, int row) {
        for (int index = starts[row] + 1; index < ends[row]; index++) {
            if (!isDigit(bytes[index])) {
                return false;
            }
        }
        return readsNumber(reader, bytes, row);
    }

    /** The reader's other spellings that begin and end like a number are Java's too. */
    private boolean readsNumber(ValueReader reader, byte[] bytes, int row) {
        int start = starts[row];
        int end = ends[row];
        return start < end
                && end - start <= MAX_NUMBER_LENGTH
                && (isDigit(bytes[start]) || bytes[start] == '-')
                && isDigit(bytes[end - 1])
                && reader.read(bytes, start, end);
    }

    /** A NULL is empty, which no reader takes. */
    private void doubt(int row, BitSet doubtful) {
        if (nulls == null || !nulls[row]) {
            doubtful.set(row);
        }
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }
}
