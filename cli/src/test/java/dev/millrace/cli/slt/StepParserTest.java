package dev.millrace.cli.slt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.error.ErrorReport;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StepParserTest {
    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void readsEveryKindOfRecord(String lineEnd) {
        List<Step> steps = parse("""
                # A comment.
                statement error  no such  thing
                DROP x

                query IT rowsort
                SELECT 1
                ----
                1|a

                topic\u00A0t partitions\u30003
                \t\u00A0
                produce t partition 2
                # a message
                  another\s

                advance 250ms

                watch w
                SELECT 2

                expect w
                ----

                restart parallelism 4

                crash""".replace("\n", lineEnd));

        assertThat(steps)
                .containsExactly(
                        new Step.StatementError(steps.get(0).header(), sql(3, "DROP x"), "no such  thing"),
                        new Step.Query(steps.get(1).header(), sql(6, "SELECT 1"), true, List.of("1|a")),
                        new Step.Topic(steps.get(2).header(), "t", 3),
                        new Step.Produce(steps.get(3).header(), "t", 2, List.of("# a message", "  another ")),
                        new Step.Advance(steps.get(4).header(), Duration.ofMillis(250)),
                        new Step.Watch(steps.get(5).header(), "w", sql(19, "SELECT 2")),
                        new Step.Expect(steps.get(6).header(), "w", List.of()),
                        new Step.Restart(steps.get(7).header(), OptionalInt.of(4)),
                        new Step.Crash(steps.get(8).header()));
    }

    @ParameterizedTest
    @CsvSource({"query,false", "query III,false", "query T nosort,false", "query rowsort,true", "QUERY ROWSORT,true"})
    void sortsOnlyWhenAsked(String header, boolean anyOrder) {
        assertThat(((Step.Query) parse(header + "\nSELECT 1\n----").get(0)).anyOrder())
                .isEqualTo(anyOrder);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
            statement ok/SELECT//FROM t        > t.slt:4:1: unknown record "FROM"
            statement fine/SELECT 1            > t.slt:1:1: cannot read this "statement" line
            statement ok                       > t.slt:1:1: this record has no SQL
            statement ok/SELECT 1/----/2       > t.slt:1:1: a statement has no rows to check
            query/SELECT 1                     > t.slt:1:1: this record has no ---- line
            query rowsrot/SELECT 1/----        > t.slt:1:1: cannot read this "query" line
            //advance 5                        > t.slt:3:1: cannot read this "advance" line
            advance -5s                        > t.slt:1:1: cannot read this "advance" line
            advance 99999999999999999999d      > t.slt:1:1: cannot read this "advance" line
            advance 5s/crash                   > t.slt:2:1: this line cannot follow "advance"
            topic t partitions 0               > t.slt:1:1: cannot read this "topic" line
            produce t                          > t.slt:1:1: there is no message to produce
            expect w/----                      > t.slt:1:1: there is no watch named w
            watch w/SELECT 1//watch w/SELECT 2 > t.slt:4:1: there is already a watch named w
            /# only a comment                  > t.slt has no record to run
            """)
    void refusesAMalformedScript(String lines, String report) {
        assertThatThrownBy(() -> parse(lines.replace('/', '\n')))
                .isInstanceOfSatisfying(
                        MillraceException.class,
                        e -> assertThat(ErrorReport.render(e)).startsWith(report + "\n"));
    }

    @Test
    void addsRestartsAtAlternatingParallelism() {
        List<Step> steps = parse("produce t\n1\n\ncrash\n\nadvance 1s");

        assertThat(ScriptTester.withRestarts(steps))
                .containsExactly(
                        steps.get(0),
                        new Step.Restart(steps.get(0).header(), OptionalInt.of(3)),
                        steps.get(1),
                        steps.get(2),
                        new Step.Restart(steps.get(2).header(), OptionalInt.of(1)));
    }

    @Test
    void addsNoRestartToAScriptWithAWatch() {
        List<Step> steps = parse("advance 1s\n\nwatch w\nSELECT 1");
        assertThat(ScriptTester.withRestarts(steps)).isEqualTo(steps);
    }

    private static List<Step> parse(String text) {
        return StepParser.parse(new Script("t.slt", text));
    }

    private static Script sql(int line, String text) {
        return new Script("t.slt", "\n".repeat(line - 1) + text);
    }
}
