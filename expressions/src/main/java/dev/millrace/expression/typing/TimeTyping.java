package dev.millrace.expression.typing;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.function.TypeFamilies;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types of event times and of INTERVAL arithmetic. */
final class TimeTyping {
    /** Minutes in the month's place, a month in the minutes' place, or the day of the year beside a month. */
    private static final Pattern CASE_SLIP =
            Pattern.compile("[yY]\\W?m+\\W?[dD]|[dD]\\W?m+\\W?[yY]|^m+\\W?[dD]|[hH]:?MM(?::?[sS]|$)|M\\W?D|D\\W?M");

    private static final Map<String, Long> MONTHS = Map.of("year", 12L, "quarter", 3L, "month", 1L);
    private static final Map<String, Duration> DURATIONS = Map.of(
            "week", Duration.ofDays(7),
            "day", Duration.ofDays(1),
            "hour", Duration.ofHours(1),
            "minute", Duration.ofMinutes(1),
            "second", Duration.ofSeconds(1),
            "millisecond", Duration.ofMillis(1));

    private TimeTyping() {}

    static Expr eventTime(Expr column, @Nullable String pattern) {
        DataType type = column.type();
        if (pattern != null && CASE_SLIP.matcher(pattern).find()) {
            throw new MillraceException(
                    "the date pattern '" + pattern + "' would misread every time",
                    "MM is the month, mm the minute, dd the day of the month and DD that of the year, as in"
                            + " yyyy-MM-dd HH:mm:ss.");
        }
        // A BIGINT has a pattern only if its digits spell the time, as under yyyyMMddHHmmss.
        if (pattern != null
                && (type == DataType.STRING || (type == DataType.BIGINT && pattern.matches("[yMdHmsS]+")))) {
            return new Invocation("$epoch_millis", List.of(column, Literals.string(pattern))).bySignature();
        } else if (type == DataType.BIGINT) {
            return column;
        } else if (type == DataType.STRING || TypeFamilies.isTime(type)) {
            return new Invocation("$epoch_millis", List.of(column)).bySignature();
        }
        throw new MillraceException(
                "a value of type " + type + " cannot be an event time",
                "Use a TIMESTAMP, a DATE, a string, or a BIGINT of milliseconds since 1970.");
    }

    /** A DATE moved by whole days, months or years is a DATE. Every other result is a TIMESTAMP. */
    static Expr addInterval(Expr time, Expr amount, String unit) {
        Duration duration = DURATIONS.get(unit);
        Long size = duration == null ? MONTHS.get(unit) : Long.valueOf(duration.toNanos() / 1000);
        if (size == null) {
            throw new MillraceException(
                    "unknown INTERVAL unit " + unit,
                    "Use YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND or MILLISECOND.");
        } else if (!TypeFamilies.isTime(time.type())
                && time.type() != DataType.STRING
                && time.type() != DataType.VOID) {
            throw new MillraceException(
                    "cannot add an INTERVAL to a value of type " + time.type(), "CAST it to TIMESTAMP or DATE first.");
        }
        Expr count = Coercion.cast(amount, DataType.DOUBLE);
        if (HiveTyping.fold(count, HiveTyping.ANY_CONTEXT) instanceof Expr.Literal constant
                && !(constant.value() instanceof Double number
                        && (unit.equals("second") || number == Math.rint(number)))) {
            throw new MillraceException(
                    "an INTERVAL needs a number, and only SECOND takes a fraction",
                    "Write it as in INTERVAL '90' MINUTE.");
        }
        Expr moved = new Invocation(
                        duration == null ? "$add_months" : "$add_micros", List.of(time, count, Literals.integer(size)))
                .bySignature();
        boolean staysDate = time.type() == DataType.DATE && (duration == null || duration.toDays() > 0);
        return staysDate ? Coercion.cast(moved, DataType.DATE) : moved;
    }
}
