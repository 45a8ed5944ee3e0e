package dev.millrace.connector.jdbc.cdc.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.connector.jdbc.cdc.schema.ColumnDefinition;
import dev.millrace.connector.jdbc.cdc.schema.ColumnKind;
import dev.millrace.connector.jdbc.cdc.schema.MySqlCharsets;
import dev.millrace.connector.jdbc.cdc.schema.TableName;
import dev.millrace.connector.jdbc.value.Coercion;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Gives the raw values of one of MySQL's columns the type that is declared for it. One thread uses an instance. */
final class DeclaredColumn {
    private static final int MILLIS_PRECISION = 3;
    private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

    private final TableName table;
    private final ColumnDefinition column;
    private final Rendering rendering;
    private final Coercion coercion;
    private final Charset charset;
    private final boolean isText;
    private final boolean isBinary;
    private final boolean isInteger;
    private final boolean isArray;

    /** Whether the raw bytes are the value. */
    private final boolean keepsBytes;

    /** The greatest value of the declared type, if the raw number is the value; otherwise 0. */
    private final long greatestKept;

    DeclaredColumn(TableName table, ColumnDefinition column, LogicalType type, Rendering rendering) {
        this.table = table;
        this.column = column;
        this.rendering = rendering;
        coercion = new Coercion(type, rendering.serverZone());
        isText = type.is(LogicalTypeFamily.CHARACTER_STRING);
        isBinary = type.is(LogicalTypeFamily.BINARY_STRING);
        isInteger = type.is(LogicalTypeFamily.INTEGER_NUMERIC);
        isArray = type.is(LogicalTypeRoot.ARRAY);
        charset = !column.kind().hasCharset()
                ? UTF_8
                : MySqlCharsets.inJava(column.charset())
                        .orElseThrow(() -> unreadable(
                                "its character set '" + column.charset() + "' is not known", "Convert it to utf8mb4."));
        if (column.kind() == ColumnKind.UNKNOWN) {
            throw unreadable("its type is not known", "Leave it out of the declaration.");
        } else if (column.kind() == ColumnKind.GEOMETRY && !isBinary) {
            throw unreadable("it is spatial", "Declare it as BYTES, which gives its SRID and then its WKB.");
        }
        keepsBytes = isText && column.kind().hasCharset() && charset.equals(UTF_8);
        greatestKept = column.kind() != ColumnKind.INTEGER || isUnsignedLong() ? 0 : greatest(type.getTypeRoot());
    }

    /** Appends nothing, and returns false, if the declared type cannot hold the value. */
    boolean append(Object raw, Vector vector) {
        if (keepsBytes) {
            ((BytesVector) vector).append((Text) raw);
        } else if (greatestKept > 0 && (Long) raw <= greatestKept && (Long) raw >= ~greatestKept) {
            ((LongVector) vector).append((Long) raw);
        } else {
            Object box = coercion.box(meaning(raw));
            if (box == null) {
                return false;
            }
            vector.appendBoxed(box);
        }
        return true;
    }

    String misfit(Object raw) {
        return requireNonNull(
                coercion.misfit(table.toString(), column.name(), meaning(raw)).getMessage());
    }

    /** The value as {@link Coercion} takes it. Dates and times that are declared as integers count as in Flink CDC. */
    private Object meaning(Object raw) {
        return switch (column.kind()) {
            case INTEGER -> isUnsignedLong() ? unsigned((Long) raw) : raw;
            case BIT -> isBinary ? lowBytesFirst((Long) raw) : unsigned((Long) raw);
            case YEAR, DOUBLE, DECIMAL -> raw;
            case FLOAT -> ((Double) raw).floatValue();
            case DATE ->
                isInteger ? ChronoUnit.DAYS.between(EPOCH, (LocalDateTime) raw) : ((LocalDateTime) raw).toLocalDate();
            case DATETIME ->
                isInteger
                        ? (column.size() <= MILLIS_PRECISION ? ChronoUnit.MILLIS : ChronoUnit.MICROS)
                                .between(EPOCH, (LocalDateTime) raw)
                        : raw;
            case TIMESTAMP -> ((LocalDateTime) raw).toInstant(ZoneOffset.UTC);
            case TIME -> isInteger ? raw : time((Long) raw);
            case CHAR, TEXT -> new String(((Text) raw).bytes(), ((Text) raw).start(), ((Text) raw).length(), charset);
            case ENUM -> (Long) raw == 0 ? "" : column.labels().get(((Long) raw).intValue() - 1);
            case SET -> isArray ? members((Long) raw) : String.join(",", members((Long) raw));
            case JSON -> rendering.json(raw.toString());
            case BINARY, BYTES, GEOMETRY, UNKNOWN -> bytes(((Text) raw).toByteArray());
        };
    }

    private boolean isUnsignedLong() {
        return column.unsigned() && column.size() == Long.BYTES;
    }

    private static long greatest(LogicalTypeRoot type) {
        return switch (type) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            case BIGINT -> Long.MAX_VALUE;
            default -> 0;
        };
    }

    private static Object unsigned(long bits) {
        return bits >= 0 ? (Object) bits : new BigDecimal(Long.toUnsignedString(bits));
    }

    private byte[] lowBytesFirst(long bits) {
        byte[] all = ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(bits)
                .array();
        return Arrays.copyOf(all, (int) (column.size() + 7) / 8);
    }

    /** MySQL's TIME is also a duration, and one that is no time of day has only its text. */
    private static Object time(long micros) {
        if (micros >= 0 && micros < Times.MICROS_PER_DAY) {
            return LocalTime.ofNanoOfDay(micros * 1000);
        }
        Duration length = Duration.of(Math.abs(micros), ChronoUnit.MICROS);
        String fraction = BigDecimal.valueOf(length.toNanosPart(), 9)
                .stripTrailingZeros()
                .toPlainString()
                .substring(1);
        return String.format(
                Locale.ROOT,
                "%s%02d:%02d:%02d%s",
                micros < 0 ? "-" : "",
                length.toHours(),
                length.toMinutesPart(),
                length.toSecondsPart(),
                fraction);
    }

    private List<String> members(long bits) {
        return BitSet.valueOf(new long[] {bits}).stream()
                .mapToObj(column.labels()::get)
                .toList();
    }

    private Object bytes(byte[] bytes) {
        return switch (isText ? rendering.binary() : "") {
            case "base64" -> Base64.getEncoder().encodeToString(bytes);
            case "hex" -> HexFormat.of().formatHex(bytes);
            default -> bytes;
        };
    }

    private MillraceException unreadable(String cause, String remedy) {
        return new MillraceException("cannot read the column " + column.name() + " of " + table + ": " + cause, remedy);
    }
}
