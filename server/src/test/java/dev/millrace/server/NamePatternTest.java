package dev.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamePatternTest {
    @ParameterizedTest
    @CsvSource({
        "%, orders, true",
        "ORD%, orders, true",
        "%r%s, orders, true",
        "*, orders, true",
        "order_, orders, true",
        "order\\_, orders, false",
        "a\\_b, a_b, true",
        "order, orders, false",
        "or.ers, orders, false",
        "订_, 订单, true",
        "%a%a%a%a%a%a%a%a%a%a%a%a%a%a%b, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, false"
    })
    void itMatchesAsJdbcSays(String pattern, String name, boolean matches) {
        assertThat(NamePattern.of(pattern).test(name)).isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource({"Orders, orders", "a\\_b, a_b", "a_b,", "a%,", "'',", ","})
    void onlyAPatternWithNoWildcardIsOneName(String pattern, String name) {
        assertThat(NamePattern.literal(pattern).orElse(null)).isEqualTo(name);
    }
}
