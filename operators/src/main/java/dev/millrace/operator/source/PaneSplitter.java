package dev.millrace.operator.source;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Times;
import dev.millrace.core.value.ValueText;
import dev.millrace.core.value.WallClock;
import dev.millrace.operator.window.Pane;
import dev.millrace.operator.window.RowSink;
import dev.millrace.operator.window.Stamp;
import dev.millrace.operator.window.Watermarks;
import dev.millrace.operator.window.WindowGrid;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Splits a batch by event time, so that all the rows of each part are in the same windows, and judges each row's time:
 * missing, in the future, or late. Rows keep their order within a part.
 */
final class PaneSplitter {
    private static final long EARLIEST_TIME =
            Instant.parse("0000-01-01T00:00:00Z").toEpochMilli();
    private static final long LATEST_TIME =
            Instant.parse("+10000-01-02T00:00:00Z").toEpochMilli();

    /**
     * What times are judged against.
     *
     * @param rowByRow whether each row's time moves the watermark for the next
     * @param future the time after which a row is in the future
     */
    record Limits(long watermark, boolean rowByRow, long future) {}

    /**
     * The times from {@code start} up to {@code end}, which no window's edge divides.
     *
     * @param firstClose when the first window that holds them ends
     * @param lastClose when the last does
     */
    private record Span(long start, long end, long firstClose, long lastClose) {}

    private final SourceStream stream;
    private final WallClock wallClock;
    private final long delay;
    private Span span = new Span(0, 0, 0, 0);

    PaneSplitter(SourceStream stream, ZoneId zone) {
        this.stream = stream;
        wallClock = new WallClock(zone);
        delay = stream.access().watermarkDelay().toMillis();
    }

    /** Returns the partition's latest time after these rows, given that before them. */
    long split(Batch rows, LongVector times, long latestBefore, Limits limits, Findings findings, RowSink sink) {
        long[] values = times.values();
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int row = 0; row < rows.size(); row++) {
            least = Math.min(least, values[row]);
            greatest = Math.max(greatest, values[row]);
        }
        if (times.nulls() == null
                && findings.removedCount() == 0
                && least >= EARLIEST_TIME
                && greatest <= limits.future()) {
            long latest = Math.max(latestBefore, greatest);
            span = contains(span, least) ? span : spanOf(least);
            long watermark = watermark(limits, latest);
            if (greatest < span.end() && span.firstClose() > watermark && !isBehind(least, watermark)) {
                sink.accept(Stamp.at(least), rows);
                return latest;
            }
        }
        return splitRowByRow(rows, times, latestBefore, limits, findings, sink);
    }

    private long splitRowByRow(
            Batch rows, LongVector times, long latestBefore, Limits limits, Findings findings, RowSink sink) {
        NavigableMap<Long, Span> spans = new TreeMap<>();
        Map<Stamp, Part> parts = new LinkedHashMap<>();
        Part part = null;
        long latest = latestBefore;
        for (int row = 0; row < rows.size(); row++) {
            long time = times.values()[row];
            if (findings.isRemoved(row)) {
                continue;
            }
            // A tombstone has only its key. It goes on, and tells nothing of the time.
            boolean timeless = times.isNull(row) && withdraws(rows, row);
            if ((times.isNull(row) && !timeless) || time < EARLIEST_TIME || time > LATEST_TIME) {
                findings.setAside(
                        row, ProblemKind.NO_TIME, stream.timeName() + " is missing, or cannot be read as a time");
                continue;
            }
            if (!contains(span, time)) {
                spans.put(span.start(), span);
                Map.Entry<Long, Span> seen = spans.floorEntry(time);
                span = seen != null && contains(seen.getValue(), time) ? seen.getValue() : spanOf(time);
            }
            long watermark = watermark(limits, latest);
            boolean late = span.firstClose() <= watermark;
            if (time > limits.future()) {
                findings.overrule(
                        row, ProblemKind.FUTURE, describe(time) + " is ahead of the clock; check the time zone");
            } else if (late) {
                String reason = describe(time) + " is in a window that ended at " + show(span.firstClose())
                        + ", and the watermark was already " + show(watermark);
                findings.overrule(row, ProblemKind.LATE, reason);
                if (span.lastClose() <= watermark && !stream.inOrder()) {
                    continue;
                }
            } else if (!timeless && isBehind(time, watermark)) {
                String reason = describe(time) + " is behind the watermark, " + show(watermark)
                        + (stream.inOrder()
                                ? ", so it is taken after the rows before that"
                                : ", so it may have missed its windows or partners");
                findings.overrule(row, ProblemKind.LATE, reason);
            } else if (!timeless) {
                latest = Math.max(latest, time);
            }
            long closedUpTo = late || (stream.inOrder() && time < watermark) ? watermark : Watermarks.NONE;
            if (part == null || part.stamp.time() != span.start() || part.stamp.closedUpTo() != closedUpTo) {
                part = parts.computeIfAbsent(new Stamp(span.start(), closedUpTo), Part::new);
            }
            part.add(row);
        }
        parts.values().forEach(each -> sink.accept(each.stamp, rows.gather(each.rows, each.count)));
        return latest;
    }

    private boolean withdraws(Batch rows, int row) {
        return stream.kindColumn() != SourceStream.NO_KINDS
                && Changes.withdraws(((LongVector) rows.column(stream.kindColumn())).values()[row]);
    }

    /** For a use with no window, what a row misses is not known here. It is recorded, and goes on. */
    private boolean isBehind(long time, long watermark) {
        return time < watermark
                && (stream.windows().isEmpty()
                        || stream.inOrder()
                        || (stream.alsoUncut() && stream.eventTime() != null));
    }

    private long watermark(Limits limits, long latest) {
        return limits.rowByRow() && latest != Watermarks.NONE
                ? Math.max(limits.watermark(), latest - delay)
                : limits.watermark();
    }

    private static boolean contains(Span span, long time) {
        return time >= span.start() && time < span.end();
    }

    private Span spanOf(long time) {
        long start = Long.MIN_VALUE;
        long end = Long.MAX_VALUE;
        long firstClose = Long.MAX_VALUE;
        long lastClose = Long.MIN_VALUE;
        for (WindowGrid grid : stream.windows()) {
            start = Math.max(start, grid.paneStart(time));
            end = Math.min(end, grid.paneEnd(time));
            Pane pane = grid.pane(0, Stamp.at(time));
            if (!pane.isInNoWindow()) {
                firstClose = Math.min(firstClose, grid.end(pane.first()));
                lastClose = Math.max(lastClose, grid.isInfinite() ? Long.MAX_VALUE : grid.end(pane.last()));
            }
        }
        return new Span(start, end, firstClose, lastClose);
    }

    private String describe(long time) {
        return stream.timeName() + " " + show(time);
    }

    private String show(long time) {
        return ValueText.of(DataType.TIMESTAMP, wallClock.toWallMicros(time * Times.MICROS_PER_MILLI));
    }

    private static final class Part {
        private final Stamp stamp;
        private int[] rows = new int[16];
        private int count;

        Part(Stamp stamp) {
            this.stamp = stamp;
        }

        void add(int row) {
            if (count == rows.length) {
                rows = Arrays.copyOf(rows, 4 * count);
            }
            rows[count++] = row;
        }
    }
}
