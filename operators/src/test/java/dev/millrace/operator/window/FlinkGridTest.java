package dev.millrace.operator.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlinkGridTest {
    private static final long MINUTE = 60_000;

    @ParameterizedTest
    @CsvSource({
        "UTC, 1970-01-01T00:00:00Z",
        "+05:45, 2021-03-14T07:00:00Z",
        "Asia/Shanghai, 2021-03-14T16:00:00Z",
        "America/New_York, 2021-03-14T07:00:00Z",
        "America/New_York, 2021-11-07T06:00:00Z",
        "Australia/Lord_Howe, 2021-04-03T15:00:00Z"
    })
    void hasTheWindowsThatHoldTheWallClocksTime(ZoneId zone, Instant around) {
        Random random = new Random(1);
        for (int trial = 0; trial < 400; trial++) {
            boolean cumulative = random.nextBoolean();
            long step = 5 * MINUTE * (1 + random.nextInt(20));
            long size = cumulative ? step * (1 + random.nextInt(5)) : 5 * MINUTE * (1 + random.nextInt(40));
            long offset = 5 * MINUTE * (random.nextInt(9) - 4);
            long time = around.toEpochMilli() + 5 * MINUTE * (random.nextInt(60) - 30) - random.nextInt(2);
            WindowGrid grid = WindowGrid.ofFlink(size, step, offset, cumulative, zone);
            Pane pane = grid.pane(0, Stamp.at(time));

            assertThat(LongStream.rangeClosed(pane.first(), pane.last()).mapToObj(window -> bounds(grid, window)))
                    .containsExactlyInAnyOrderElementsOf(naively(size, step, offset, cumulative, zone, time));
            assertThat(time).isBetween(grid.paneStart(time), grid.paneEnd(time) - 1);
            assertThat(grid.pane(0, Stamp.at(grid.paneStart(time)))).isEqualTo(pane);
            assertThat(grid.pane(0, Stamp.at(grid.paneEnd(time) - 1))).isEqualTo(pane);
            assertThat(grid.lastClosedBy(time)).isLessThan(pane.first());
            assertThat(grid.lastClosedBy(grid.end(pane.first()) - 1)).isLessThan(pane.first());
            assertThat(grid.lastClosedBy(grid.end(pane.first()))).isGreaterThanOrEqualTo(pane.first());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "2021-11-07T04:50:00Z, 2021-11-07T05:00:00Z",
        "2021-11-07T05:05:00Z, 2021-11-07T06:10:00Z",
        "2021-11-07T06:05:00Z, 2021-11-07T06:10:00Z",
        "2021-11-07T05:55:00Z, 2021-11-07T07:00:00Z"
    })
    void anHourThatRepeatsEndsItsWindowsOnTheSecondPass(Instant time, Instant end) {
        WindowGrid grid = WindowGrid.ofFlink(10 * MINUTE, 10 * MINUTE, 0, false, ZoneId.of("America/New_York"));

        assertThat(grid.end(grid.firstWindow(Stamp.at(time.toEpochMilli())))).isEqualTo(end.toEpochMilli());
    }

    /** As the results of a window show them. */
    private static List<Long> bounds(WindowGrid grid, long window) {
        WindowGrid results = grid.ofResults();
        Stamp stamp = grid.resultStamp(window);
        assertThat(results.pane(0, stamp)).isEqualTo(new Pane(0, window, window));
        return List.of(
                results.bound(window, grid.windowStart()),
                results.bound(window, grid.windowEnd()),
                results.bound(window, grid.windowTime()));
    }

    private static List<List<Long>> naively(
            long size, long step, long offset, boolean cumulative, ZoneId zone, long time) {
        long shown = LocalDateTime.ofInstant(Instant.ofEpochMilli(time), zone)
                .toInstant(ZoneOffset.UTC)
                .toEpochMilli();
        long between = cumulative ? size : step;
        List<List<Long>> windows = new ArrayList<>();
        for (long start = shown - Math.floorMod(shown - offset, between); start + size > shown; start -= between) {
            for (long end = start + size; end > shown; end = cumulative ? end - step : Long.MIN_VALUE) {
                LocalDateTime last = LocalDateTime.ofInstant(Instant.ofEpochMilli(end - 1), ZoneOffset.UTC);
                windows.add(List.of(start, end, last.atZone(zone).toInstant().toEpochMilli()));
            }
        }
        return windows;
    }
}
