package dev.millrace.connector.jdbc.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import dev.millrace.core.value.ValueReader;
import dev.millrace.rowdata.Conversion;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/**
 * Gives a database's value a declared type, if nothing is lost by that. As in Flink, only digits after the point that the
 * declaration has no room for may go. One thread uses an instance.
 *
 * <p>A value is a Long, BigDecimal, Float, Double, Boolean, String, byte[], LocalDate, LocalTime, LocalDateTime, Instant, or a
 * List of them.
 */
public final class Coercion {
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int MOST_DIGITS = 400;
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .appendPattern("HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .toFormatter(Locale.ROOT);

    private final LogicalType type;
    private final ZoneId zone;
    private final Conversion conversion;
    private final ValueReader times;
    private final @Nullable Coercion elements;

    /**
     * Coerces to one declared type.
     *
     * @param zone relates an instant to a wall clock, where the value is one and the type the other
     */
    public Coercion(LogicalType type, ZoneId zone) {
        this.type = type;
        this.zone = zone;
        conversion = Conversion.of(type);
        times = ValueReader.of(DataType.TIMESTAMP, zone);
        elements =
                type.is(LogicalTypeRoot.ARRAY) ? new Coercion(type.getChildren().get(0), zone) : null;
    }

    /** The box that a batch holds, or null if the type cannot hold the value. */
    public @Nullable Object box(Object value) {
        try {
            return switch (type.getTypeRoot()) {
                case CHAR, VARCHAR -> Text.of(text(value));
                case BINARY, VARBINARY ->
                    value instanceof byte[] bytes ? Text.of(bytes) : Text.of(as(String.class, value));
                case BOOLEAN -> truth(value) ? 1L : 0L;
                case TINYINT -> (long) number(value).byteValueExact();
                case SMALLINT -> (long) number(value).shortValueExact();
                case INTEGER -> (long) number(value).intValueExact();
                case BIGINT -> number(value).longValueExact();
                case FLOAT, DOUBLE -> floating(value);
                case DECIMAL -> decimal(value, (DecimalType) type);
                case DATE -> day(value);
                case TIME_WITHOUT_TIME_ZONE ->
                    (value instanceof String text ? LocalTime.parse(text.strip()) : as(LocalTime.class, value))
                                    .toNanoOfDay()
                            / NANOS_PER_MILLI;
                case TIMESTAMP_WITHOUT_TIME_ZONE -> conversion.toBox(TimestampData.fromLocalDateTime(wallClock(value)));
                case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    conversion.toBox(TimestampData.fromInstant(
                            value instanceof Instant instant
                                    ? instant
                                    : wallClock(value).atZone(zone).toInstant()));
                case ARRAY -> array(as(List.class, value));
                default -> null;
            };
        } catch (ArithmeticException | IllegalArgumentException | DateTimeException | CharacterCodingException e) {
            return null;
        }
    }

    /** The error for a value that {@link #box} refused. */
    public MillraceException misfit(String table, String column, Object value) {
        String shown = value instanceof byte[] bytes ? bytes.length + " bytes" : "'" + value + "'";
        return new MillraceException(
                "column " + column + " of " + table + " is declared "
                        + type.copy(true).asSummaryString() + ", which cannot hold its value "
                        + (shown.length() > 60 ? shown.substring(0, 60) + "…" : shown),
                "Declare it with the type that it has in the database.");
    }

    private String text(Object value) throws CharacterCodingException {
        if (value instanceof byte[] bytes) {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof LocalTime time) {
            return TIME.format(time);
        } else if (value instanceof LocalDateTime || value instanceof Instant) {
            LocalDateTime time = wallClock(value);
            return time.toLocalDate() + " " + TIME.format(time);
        }
        return value.toString();
    }

    private static boolean truth(Object value) {
        if (value instanceof String text && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
            return Boolean.parseBoolean(text);
        }
        return number(value).signum() != 0;
    }

    private static BigDecimal number(Object value) {
        if (value instanceof Long whole) {
            return BigDecimal.valueOf(whole);
        } else if (value instanceof Boolean truth) {
            return truth ? BigDecimal.ONE : BigDecimal.ZERO;
        } else if (value instanceof BigDecimal number) {
            return number;
        }
        BigDecimal parsed = new BigDecimal(
                value instanceof Number
                        ? value.toString()
                        : as(String.class, value).strip());
        // Scaling 1e999999999 would take minutes.
        require(Math.abs((long) parsed.scale()) <= MOST_DIGITS);
        return parsed;
    }

    /** A number fits if it prints the same afterwards. */
    private double floating(Object value) {
        boolean single = type.is(LogicalTypeRoot.FLOAT);
        if ((value instanceof Float || value instanceof Double)
                && (single == (value instanceof Float) || !Double.isFinite(((Number) value).doubleValue()))) {
            return ((Number) value).doubleValue();
        }
        BigDecimal number = number(value);
        String printed = single ? Float.toString(number.floatValue()) : Double.toString(number.doubleValue());
        double held = single ? number.floatValue() : number.doubleValue();
        require(new BigDecimal(printed).compareTo(number) == 0 || new BigDecimal(held).compareTo(number) == 0);
        return held;
    }

    private static Object decimal(Object value, DecimalType type) {
        BigDecimal scaled = number(value)
                .setScale(
                        type.getScale(), value instanceof BigDecimal ? RoundingMode.HALF_UP : RoundingMode.UNNECESSARY);
        require(scaled.precision() <= type.getPrecision());
        return type.getPrecision() > DataType.Decimal.MAX_LONG_PRECISION
                ? scaled
                : (Object) scaled.unscaledValue().longValue();
    }

    private long day(Object value) {
        LocalDateTime time = wallClock(value);
        require(time.toLocalTime().equals(LocalTime.MIDNIGHT));
        return time.toLocalDate().toEpochDay();
    }

    private LocalDateTime wallClock(Object value) {
        if (value instanceof String text) {
            require(times.read(Text.of(text)));
            return LocalDate.EPOCH.atStartOfDay().plus(times.longValue(), ChronoUnit.MICROS);
        }
        LocalDateTime time = value instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, zone)
                : value instanceof LocalDate date ? date.atStartOfDay() : as(LocalDateTime.class, value);
        // PostgreSQL's infinity arrives as the last year that Java has.
        require(Times.hasFourDigitYear(time.toLocalDate().toEpochDay()));
        return time;
    }

    private List<@Nullable Object> array(List<?> values) {
        List<@Nullable Object> boxes = new ArrayList<>();
        for (Object value : values) {
            Object box = value == null ? null : requireNonNull(elements).box(value);
            require(value == null || box != null);
            boxes.add(box);
        }
        return boxes;
    }

    private static <T> T as(Class<T> wanted, Object value) {
        require(wanted.isInstance(value));
        return wanted.cast(value);
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException();
        }
    }
}
