package dev.millrace.operator.task;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ActivityMeterTest {
    private static final long SECOND = 1_000_000_000L;

    @Test
    void ratesCoverTheLastFewSecondsAndFallToZero() {
        ActivityMeter meter = new ActivityMeter(0);
        meter.countIn(1000);
        meter.countOut(10);
        assertThat(meter.read(2 * SECOND)).isEqualTo(new Activity(500, 5, null, ""));
        assertThat(meter.read(10 * SECOND)).isEqualTo(new Activity(100, 1, null, ""));

        meter.countIn(50);

        assertThat(meter.read(20 * SECOND)).isEqualTo(new Activity(5, 0, null, ""));
        assertThat(meter.read(30 * SECOND)).isEqualTo(Activity.NONE);
    }

    @Test
    void tasksThatKnowNoLagDoNotHideThatOfOthers() {
        assertThat(Activity.NONE
                        .plus(new Activity(1, 0, 7L, "partition 1"))
                        .plus(new Activity(2, 4, null, ""))
                        .plus(new Activity(0, 0, 3L, "")))
                .isEqualTo(new Activity(3, 4, 10L, "partition 1"));
    }
}
