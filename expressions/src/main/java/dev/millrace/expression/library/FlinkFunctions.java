package dev.millrace.expression.library;

import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.DatePattern;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import dev.millrace.core.value.WallClock;
import dev.millrace.expression.function.NullFlag;
import dev.millrace.expression.function.RowFailure;
import dev.millrace.expression.function.SqlFunction;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions of Flink's dialect that none of Hive's is the same as. Their patterns are constants that were checked. */
public final class FlinkFunctions {
    private static final long FIRST_PLAIN_DAY = LocalDate.of(1, 1, 1).toEpochDay();

    private FlinkFunctions() {}

    /** A regular expression that, as in Flink, may take as long as it needs. */
    public static final class Unmetered {
        private final Matcher matcher;
        private final RequiredText required;

        private Unmetered(String regex) {
            matcher = Pattern.compile(regex).matcher("");
            required = RequiredText.of(regex);
        }

        public static Unmetered prepare(Text source) {
            return new Unmetered(source.toString());
        }
    }

    /** Flink formats a time by the first of these, and extracts its parts by the second. They differ before 1900. */
    public record SessionZone(WallClock rules, TimeZone legacy) {
        public static SessionZone prepare(Text id) {
            TimeZone zone = TimeZone.getTimeZone(id.toString());
            return new SessionZone(new WallClock(zone.toZoneId()), zone);
        }
    }

    /** A pattern that both of Java's formatters read alike for the years 1 to 9999. */
    public record NumericPattern(DatePattern plain, DateTimeFormatter general) {
        public static NumericPattern prepare(Text source) {
            String pattern = source.toString();
            return new NumericPattern(new DatePattern(pattern, ZoneOffset.UTC), DateTimeFormatter.ofPattern(pattern));
        }
    }

    /** Takes a timestamp of either kind. */
    @SqlFunction("$floor_millis(any) bigint")
    public static long floorMillis(long micros) {
        return Math.floorDiv(micros, Times.MICROS_PER_MILLI);
    }

    @SqlFunction("$add_millis(any, integer) same")
    public static long addMillis(long micros, long millis) {
        return micros + millis * Times.MICROS_PER_MILLI;
    }

    /** The TIMESTAMP_LTZ of a count of seconds or milliseconds, or NULL outside the years 0 to 9999. */
    @SqlFunction("$from_epoch(integer, integer) bigint")
    public static long fromEpoch(NullFlag flag, long count, long unitsPerDay) {
        return Times.hasFourDigitYear(Math.floorDiv(count, unitsPerDay))
                ? count * (Times.MICROS_PER_DAY / unitsPerDay)
                : flag.raise();
    }

    @SqlFunction("$on_wall_clock(bigint, string) timestamp")
    public static long onWallClock(long micros, SessionZone zone) {
        return zone.rules().toWallMicros(micros);
    }

    @SqlFunction("$wall_millis(bigint, string) bigint")
    public static long wallMillis(long micros, SessionZone zone) {
        return floorMillis(micros) + zone.legacy().getOffset(floorMillis(micros));
    }

    @SqlFunction("$flink_date_format(timestamp, string) string")
    public static Text format(long micros, NumericPattern pattern) {
        long day = Times.dayOf(micros);
        if (day < FIRST_PLAIN_DAY || !Times.hasFourDigitYear(day)) {
            Instant time = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
            return Text.of(pattern.general().format(time.atOffset(ZoneOffset.UTC)));
        }
        ByteBuilder out = new ByteBuilder(32);
        pattern.plain().write(micros, out);
        return Utf8.text(out);
    }

    /** The separator is not empty. An empty string has no piece at all. */
    @SqlFunction("$split_index(string, string, integer) string")
    public static @Nullable Text piece(Text text, Text separator, long index) {
        int start = text.start();
        int end = Utf8.indexOf(text, separator, start);
        long skipped = 0;
        for (; skipped < index && end >= 0; skipped++) {
            start = end + separator.length();
            end = Utf8.indexOf(text, separator, start);
        }
        return skipped == index && text.length() > 0 ? Utf8.slice(text, start, end < 0 ? text.end() : end) : null;
    }

    /** A group of the first match, or NULL if nothing matches. */
    @SqlFunction("$flink_regexp_extract(string, string, integer) string")
    public static @Nullable Text extract(Text text, Unmetered regex, long group) throws RowFailure {
        String input = text.toString();
        int from = regex.required.firstChance(input);
        Matcher matcher = regex.matcher;
        try {
            String found = from >= 0 && matcher.reset(input).find(from) ? matcher.group((int) group) : null;
            return found == null ? null : Text.of(found);
        } catch (StackOverflowError e) {
            throw new RowFailure("the regular expression '" + matcher.pattern() + "' repeats a group too often on a"
                    + " string of " + text.length() + " bytes");
        }
    }
}
