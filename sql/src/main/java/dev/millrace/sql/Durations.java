package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.sql.grammar.SlipstreamParser.DurationContext;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the spans of time of one kind of clause, in milliseconds. */
final class Durations {
    /** Keeps all arithmetic on times far from overflow. */
    private static final int MAX_DAYS = 36_500;

    private static final Map<String, Duration> UNITS = Map.of(
            "millisecond", Duration.ofMillis(1),
            "second", Duration.ofSeconds(1),
            "minute", Duration.ofMinutes(1),
            "hour", Duration.ofHours(1),
            "day", Duration.ofDays(1));

    private static final Set<String> BRACKETED = Set.of("EXPIRE", "WITHIN");

    private final Source source;
    private final String owner;
    private final @Nullable String remedyIfTooLong;

    /** {@code owner} is what errors call the clause, such as "a window". */
    Durations(Source source, String owner, @Nullable String remedyIfTooLong) {
        this.source = source;
        this.owner = owner;
        this.remedyIfTooLong = remedyIfTooLong;
    }

    /** {@code part} is the keyword before the span. */
    long aboveZero(DurationContext context, String part) {
        return millis(context, part, false);
    }

    long zeroOrMore(DurationContext context, String part) {
        return millis(context, part, true);
    }

    private long millis(DurationContext context, String part, boolean zeroFits) {
        Span span = source.span(context);
        Duration unit = UNITS.get(singular(context.getStop()));
        if (unit == null) {
            throw new MillraceException(
                    span, owner + " cannot be measured in this unit", "Use MILLISECOND, SECOND, MINUTE, HOUR or DAY.");
        }
        String subject = owner + "'s " + part;
        try {
            BigDecimal millis =
                    new BigDecimal(Quoting.text(context.amount).strip()).multiply(BigDecimal.valueOf(unit.toMillis()));
            if (millis.signum() < (zeroFits ? 0 : 1)) {
                throw new MillraceException(
                        span, subject + (zeroFits ? " cannot be negative" : " must be above zero"), null);
            }
            if (millis.compareTo(BigDecimal.valueOf(Duration.ofDays(MAX_DAYS).toMillis())) > 0) {
                throw new MillraceException(span, subject + " is at most " + MAX_DAYS + " days", remedyIfTooLong);
            }
            return millis.longValueExact();
        } catch (NumberFormatException | ArithmeticException unreadable) {
            throw new MillraceException(
                    span,
                    subject + " must be a number that comes to whole milliseconds",
                    "Write it as in " + (BRACKETED.contains(part) ? part + "('10' SECOND)." : part + " '10' SECOND."),
                    unreadable);
        }
    }

    /** A unit's name in lower case and in the singular. */
    static String singular(Token unit) {
        String word = Quoting.name(unit);
        return word.endsWith("s") ? word.substring(0, word.length() - 1) : word;
    }
}
