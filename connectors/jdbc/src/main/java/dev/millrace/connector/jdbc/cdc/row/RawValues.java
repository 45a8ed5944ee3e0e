package dev.millrace.connector.jdbc.cdc.row;

import dev.millrace.core.value.Times;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/**
 * The form in which both the snapshot and the binlog give a value.
 *
 * <ul>
 *   <li>{@code Long}: the bits of an integer, BIT or SET; a YEAR; an ENUM's number; a TIME's microseconds
 *   <li>{@code Double} and {@code BigDecimal}
 *   <li>{@code LocalDateTime}: DATE, DATETIME, and TIMESTAMP in UTC
 *   <li>{@code Text}: bytes as the column stores them, and JSON as MySQL prints it
 * </ul>
 */
public final class RawValues {
    private RawValues() {}

    /** A query does not tell the two zeros apart. */
    public static Double floating(double value) {
        return value == 0 ? 0 : value;
    }

    public static long micros(long hours, long minutes, long seconds) {
        return ((hours * 60 + minutes) * 60 + seconds) * Times.MICROS_PER_SECOND;
    }

    /** Null for a day that no calendar has, such as 0000-00-00, which MySQL can hold. */
    public static @Nullable LocalDateTime dateTime(int year, int month, int day, long microsOfDay) {
        return month == 0 || day == 0 || day > Month.of(month).length(Year.isLeap(year))
                ? null
                : LocalDateTime.of(LocalDate.of(year, month, day), java.time.LocalTime.ofNanoOfDay(microsOfDay * 1000));
    }
}
