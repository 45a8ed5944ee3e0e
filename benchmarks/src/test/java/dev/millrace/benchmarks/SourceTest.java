package dev.millrace.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The joins' inputs are what their names say. */
class SourceTest {
    private static final Shape SHAPE = new Shape(50_000, 10, 3, 1000);

    @Test
    void oneKeyHasATenthOfASkewedJoinsRows() {
        Map<String, Long> counts = lines(Source.SKEWED_SHIPMENTS)
                .collect(Collectors.groupingBy(line -> line.split(",")[1], Collectors.counting()));
        assertThat(Collections.max(counts.values())).isBetween(4700L, 5300L);
    }

    @Test
    void aLargeJoinsRowsHaveAHundredBytes() {
        assertThat(Stream.concat(lines(Source.LARGE_ORDERS), lines(Source.LARGE_SHIPMENTS))
                        .map(String::length))
                .hasSize(50_000)
                .containsOnly(100);
    }

    private static Stream<String> lines(Source source) {
        return LongStream.range(0, source.rows(SHAPE)).mapToObj(row -> new String(source.line(SHAPE, row), UTF_8));
    }
}
