package dev.millrace.operator.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowGridTest {
    @ParameterizedTest
    @CsvSource({
        "Asia/Shanghai, PT24H, 2020-09-17T23:59:59+08:00, 2020-09-17T00:00+08:00, 2020-09-18T00:00+08:00",
        "Asia/Shanghai, PT24H, 2020-09-18T00:00:01+08:00, 2020-09-18T00:00+08:00, 2020-09-19T00:00+08:00",
        "America/New_York, PT24H, 2021-03-14T23:30-04:00, 2021-03-14T00:00-05:00, 2021-03-15T00:00-04:00",
        "America/New_York, PT24H, 2021-11-07T23:30-05:00, 2021-11-07T00:00-04:00, 2021-11-08T00:00-05:00",
        "America/New_York, PT1H, 2021-11-07T01:30-05:00, 2021-11-07T01:00-05:00, 2021-11-07T02:00-05:00",
        "America/New_York, PT90M, 2021-11-07T01:10-05:00, 2021-11-07T01:30-04:00, 2021-11-07T03:00-05:00",
        "America/Sao_Paulo, PT24H, 2018-11-04T09:00-02:00, 2018-11-04T01:00-02:00, 2018-11-05T00:00-02:00",
        "Asia/Singapore, PT1H, 2021-05-01T10:10+08:00, 2021-05-01T10:00+08:00, 2021-05-01T11:00+08:00",
        "Asia/Kolkata, PT1H, 2021-05-01T10:10+05:30, 2021-05-01T10:00+05:30, 2021-05-01T11:00+05:30",
        "UTC, PT10S, 1969-12-31T23:59:55Z, 1969-12-31T23:59:50Z, 1970-01-01T00:00Z"
    })
    void cutsOnTheLocalClock(
            ZoneId zone, Duration interval, OffsetDateTime time, OffsetDateTime start, OffsetDateTime end) {
        WindowGrid grid = WindowGrid.onEventTime(new WindowSpec(interval.toMillis(), interval.toMillis(), null), zone);

        Pane pane = grid.pane(0, Stamp.at(millis(time)));

        assertThat(pane.last()).isEqualTo(pane.first());
        assertThat(grid.end(pane.first())).isEqualTo(millis(end));
        assertThat(grid.paneStart(millis(time))).isEqualTo(millis(start));
        assertThat(grid.bound(pane.first(), grid.windowEnd()))
                .isEqualTo(millis(end.withOffsetSameLocal(ZoneOffset.UTC)));
    }

    private static long millis(OffsetDateTime time) {
        return time.toInstant().toEpochMilli();
    }
}
