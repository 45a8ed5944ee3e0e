package dev.millrace.benchmarks.scale;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TrendTest {
    @Test
    void aSawToothAndASpikeAreFlat() {
        Trend trend = trend(sample -> sample == 35 ? 900 : 100 + 20 * (sample % 4), sample -> sample % 4 * 1_000_000L);
        assertThat(trend.growing()).isEmpty();
        assertThat(trend.pilingUp()).isEmpty();
    }

    @Test
    void aResourceThatKeepsRisingGrows() {
        Trend trend = trend(sample -> 100 + sample, sample -> 0);
        assertThat(trend.growing()).containsExactly(Resource.THREADS);
        assertThat(trend.table()).containsPattern("Threads +106.0 +118.0 +130.0  GROWS");
    }

    @Test
    void aLeakTooSlowForTheHeapToShowIsFoundByItsClass() {
        Trend trend = trend(sample -> 100, sample -> sample * 20_000L);
        assertThat(trend.growing()).isEmpty();
        assertThat(trend.pilingUp()).containsExactly("Timer");
    }

    private static Trend trend(IntToDoubleFunction threads, IntToLongFunction timerBytes) {
        return new Trend(IntStream.range(0, 36)
                .mapToObj(sample -> new Footprint(
                        Stream.of(Resource.values())
                                .collect(toMap(
                                        resource -> resource,
                                        resource -> resource == Resource.THREADS ? threads.applyAsDouble(sample) : 50)),
                        Map.of("Timer", timerBytes.applyAsLong(sample), "Steady", 5_000_000L)))
                .toList());
    }
}
