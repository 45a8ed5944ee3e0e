package dev.millrace.operator.window;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/** What windows are measured on. It relates instants to <em>points</em>, which are milliseconds on the scale. */
public enum Scale {
    /** Points are instants. */
    ELAPSED,
    /** The wall clock, but that it stands still while it would repeat itself. Each window is one stretch of time. */
    WALL_CLOCK,
    /**
     * The wall clock as Flink reads it. Both passes of an hour that repeats fall in the same windows, which end on the
     * second.
     */
    REPEATING_WALL_CLOCK;

    /** The point at which a row of some time belongs. */
    long point(long time, ZoneId zone) {
        if (this == ELAPSED) {
            return time;
        }
        long shown = shownAt(time, zone);
        ZoneOffsetTransition repeat = this == WALL_CLOCK ? transitionAt(shown, zone) : null;
        return repeat != null && time >= millis(repeat) ? shownAt(millis(repeat) - 1, zone) : shown;
    }

    /** The last point at which a window can end and be complete by a watermark. */
    long reached(long watermark, ZoneId zone) {
        if (this != REPEATING_WALL_CLOCK) {
            return point(watermark, zone);
        }
        long shown = shownAt(watermark - 1, zone);
        ZoneOffsetTransition repeat = transitionAt(shown, zone);
        return repeat != null && watermark <= millis(repeat) ? shownAt(millis(repeat), zone) : shown + 1;
    }

    /** The first watermark that has {@link #reached} a point. */
    long instant(long point, ZoneId zone) {
        if (this == ELAPSED) {
            return point;
        }
        // Flink goes by a window's last millisecond.
        int before = this == REPEATING_WALL_CLOCK ? 1 : 0;
        ZoneOffsetTransition transition = transitionAt(point - before, zone);
        if (transition != null && transition.isGap()) {
            return millis(transition) + before;
        }
        return transition != null && this == REPEATING_WALL_CLOCK
                ? point - 1000L * transition.getOffsetAfter().getTotalSeconds()
                : firstShowing(point - before, zone) + before;
    }

    /** The first instant since which rows have belonged at or after a point without a break, up to {@code time}. */
    long since(long point, long time, ZoneId zone) {
        if (this != REPEATING_WALL_CLOCK) {
            return instant(point, zone);
        }
        ZoneOffsetTransition last = zone.getRules().previousTransition(Instant.ofEpochMilli(time + 1));
        return Math.max(time - (shownAt(time, zone) - point), last == null ? Long.MIN_VALUE : millis(last));
    }

    /** The instant after {@code time} at which rows reach a point, or may go back. */
    long until(long point, long time, ZoneId zone) {
        if (this != REPEATING_WALL_CLOCK) {
            return instant(point, zone);
        }
        ZoneOffsetTransition next = zone.getRules().nextTransition(Instant.ofEpochMilli(time));
        return Math.min(time + (point - shownAt(time, zone)), next == null ? Long.MAX_VALUE : millis(next));
    }

    static long shownAt(long time, ZoneId zone) {
        return time
                + 1000L * zone.getRules().getOffset(Instant.ofEpochMilli(time)).getTotalSeconds();
    }

    /** When the wall clock first shows a time, or would have if it had not skipped it. */
    static long firstShowing(long shown, ZoneId zone) {
        return local(shown).atZone(zone).toInstant().toEpochMilli();
    }

    /** The time that the wall clock would show if it had not just skipped some. */
    static long shownUnskipped(long time, ZoneId zone) {
        return shownAt(time, zone)
                - zone.getRules()
                        .previousTransition(Instant.ofEpochMilli(time + 1))
                        .getDuration()
                        .toMillis();
    }

    private static @Nullable ZoneOffsetTransition transitionAt(long shown, ZoneId zone) {
        return zone.getRules().getTransition(local(shown));
    }

    private static LocalDateTime local(long shown) {
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(shown), ZoneOffset.UTC);
    }

    private static long millis(ZoneOffsetTransition transition) {
        return transition.getInstant().toEpochMilli();
    }
}
