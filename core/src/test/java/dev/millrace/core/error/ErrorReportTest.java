package dev.millrace.core.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorReportTest {
    private static String report(String text, String place, String message) {
        int start = text.indexOf(place);
        Span span = new Span(new Script("a.sql", text), start, start + place.length());
        return ErrorReport.render(new MillraceException(span, message, "Mend it."));
    }

    @Test
    void showsPlaceCauseAndRemedy() {
        assertThat(report("USE a;\r\nSELECT leter FROM s;\r\n", "leter", "no such column"))
                .isEqualTo("""
                a.sql:2:8: no such column
                  2 | SELECT leter FROM s;
                    |        ^^^^^
                  Mend it.""");
    }

    @Test
    void alignsCaretsUnderTabsAndChinese() {
        assertThat(report("\tSELECT '杭州', 城市 FROM s", "城市", "no")).isEqualTo("""
                a.sql:1:15: no
                  1 |     SELECT '杭州', 城市 FROM s
                    |                    ^^^^
                  Mend it.""");
    }

    @Test
    void cutsALongLineAroundThePlace() {
        List<String> lines = report("a, ".repeat(500) + "wrong" + ", b".repeat(500), "wrong", "no")
                .lines()
                .toList();
        assertThat(lines.get(0)).isEqualTo("a.sql:1:1501: no");
        assertThat(lines.get(1)).hasSizeLessThan(140).startsWith("  1 | ...").endsWith("...");
        assertThat(lines.get(2).indexOf("^^^^^")).isEqualTo(lines.get(1).indexOf("wrong"));
    }

    @Test
    void pointsPastTheEndOfTheScript() {
        Span end = new Span(new Script("a.sql", "SELECT"), 6, 6);
        assertThat(ErrorReport.render(new MillraceException(end, "ends early", null)))
                .isEqualTo("a.sql:1:7: ends early\n  1 | SELECT\n    |       ^");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "('ssl.key.password'='hunter2', WRONG)",
                "('ssl.key.password' = -- why\n 'hunter2', WRONG)",
                "('ssl.key.password' 'hunter2', WRONG)",
                "('ssl.key.password'=hunter2, WRONG)",
                "('ssl.key.password'\u00A0=\u3000'hunter2'\u00A0, WRONG)",
                "('ssl.key.password'='it's hunter2', WRONG)",
                "(WRONG 'ssl.key.password'='hunter2",
                "(\"sasl.jaas.config\"=\"Module required\n  user=\\\"a\\\" pin=\\\"hunter2\\\";\", WRONG)",
                "(\"sasl.jaas.config\"=\"Module required user=\"a\" password=\"hunter2\";\", WRONG)",
                "AS (\"CREATE STREAM s TBLPROPERTIES (\\\"password\\\"=\\\"hunter2\\\")\") WRONG",
                "SET s3.secret-key = my hunter2; WRONG",
                "('url'='jdbc:mysql://db/a?user=a&password=hunter2', WRONG)",
                "('url'='https://me:hunter2@db/a', WRONG)"
            })
    void masksSecretsInTheQuotedLine(String text) {
        assertThat(report(text, "WRONG", "no")).doesNotContain("hunter2").contains(Secrets.MASK, "WRONG");
    }

    @Test
    void masksAnOptionAsFlinkQuotesIt() {
        assertThat(Secrets.maskText("an option ['password' -> 'a', b']c\\'] in the base table"))
                .isEqualTo("an option ['password' -> '******'] in the base table");
    }

    @Test
    void masksASecretThatTheMessageQuotes() {
        assertThat(report("('password' 'hunter2')", "'hunter2'", "expected = but found 'hunt...'"))
                .doesNotContain("hunt")
                .contains("expected = but found");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "('password'='${env:PASSWORD}', 'topic'='t')",
                "SELECT token, password FROM a JOIN b ON a.token=b.token"
            })
    void leavesWhatIsNoSecret(String text) {
        assertThat(Secrets.maskText(text)).isEqualTo(text);
    }

    @Test
    void leavesTheMessageOfAStatementThatMerelyHoldsASecret() {
        String text = "CREATE STREAM s TBLPROPERTIES ('sasl.jaas.config'='Module required topic')";
        assertThat(report(text, text, "a topic is required")).contains("a topic is required");
        assertThat(Secrets.maskText("WHERE `token` = 'a' AND n > 1")).endsWith("' AND n > 1");
    }

    @Test
    void suggestsOnlyNearNames() {
        List<String> names = List.of("id", "letter", "kafka.broker.list");
        assertThat(Suggestions.nearest("LETER", names)).contains("letter");
        assertThat(Suggestions.nearest("di", names)).contains("id");
        assertThat(Suggestions.nearest("kafka.brokers.lsit", names)).contains("kafka.broker.list");
        assertThat(Suggestions.nearest("amount", names)).isEmpty();
    }
}
