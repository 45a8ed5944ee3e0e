package dev.millrace.planner.logical;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Durations as messages give them. */
public final class DurationText {
    private DurationText() {}

    /** A duration in the largest unit that measures it exactly, such as {@code 90 seconds}. */
    public static String of(long millis) {
        for (TimeUnit unit : List.of(TimeUnit.DAYS, TimeUnit.HOURS, TimeUnit.MINUTES, TimeUnit.SECONDS)) {
            if (millis % unit.toMillis(1) == 0) {
                return amount(millis / unit.toMillis(1), unit);
            }
        }
        return amount(millis, TimeUnit.MILLISECONDS);
    }

    private static String amount(long amount, TimeUnit unit) {
        String plural = unit.name().toLowerCase(Locale.ROOT);
        return amount + " " + (amount == 1 ? plural.substring(0, plural.length() - 1) : plural);
    }
}
