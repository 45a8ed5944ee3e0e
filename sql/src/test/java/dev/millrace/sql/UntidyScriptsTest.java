package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.millrace.core.error.ErrorReport;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts as people paste and type them, against the text that a parser is given. ⏎ is a line break. */
class UntidyScriptsTest {
    private static List<ParsedStatement> parse(String text) {
        ScriptParser parser = new ScriptParser(new Script("test.sql", text.replace("⏎", "\n")));
        List<ParsedStatement> statements = new ArrayList<>();
        while (parser.hasNext()) {
            statements.add(parser.next(key -> null, new DialectChoiceTest.ByInitial(Optional.empty())));
        }
        return statements;
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            SELECT\u3000a，count（＊） FROM T WHERE a＜＝1； => SELECT a,count(*) FROM T WHERE a<=1
            SELECT ‘a，b；’，’c’ FROM T => SELECT 'a，b；','c' FROM T
            SELECT '‘a’，\u00A0\u200B；', `（a）` FROM T => SELECT '‘a’，\u00A0\u200B；', `（a）` FROM T
            SELECT pri\u200Bce, \u2060b\u200E FROM T => SELECT price, b FROM T
            SELECT a －－ it’s；⏎FROM T => SELECT a -- it’s；⏎FROM T
            SELECT a ／＊ ‘ ＊／ FROM T => SELECT a /* ‘ */ FROM T
            SELECT /*+\u00A0h（‘a’） */ a FROM T => SELECT /*+ h('a') */ a FROM T
            """)
    void bothDialectsGetPlainText(String typed, String plain) {
        for (String table : List.of("s", "f")) {
            List<ParsedStatement> parsed = parse(typed.replace("FROM T", "FROM " + table));
            assertThat(parsed).hasSize(1);
            assertThat(parsed.get(0).statement() instanceof Statement.Flink).isEqualTo(table.equals("f"));
            assertThat(parsed.get(0).text())
                    .isEqualTo(plain.replace("FROM T", "FROM " + table).replace("⏎", "\n"));
        }
    }

    @Test
    void aLineSeparatorEndsAComment() {
        assertThat(parse("SELECT a -- note\u2028FROM f").get(0).text()).isEqualTo("SELECT a -- note\nFROM f");
    }

    @Test
    void eachDialectSaysWhereItsStringsEnd() {
        assertThat(parse("SELECT 'a\\'，\\'b' FROM s; SELECT 'a\\'，'b\\' FROM f"))
                .extracting(ParsedStatement::text)
                .containsExactly("SELECT 'a\\'，\\'b' FROM s", "SELECT 'a\\','b\\' FROM f");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            SET a.b＝1； => 1
            SET a.b=1；SELECT 2 => 1
            SET a.b=1； -- why⏎SELECT 2 => 1
            SET a.b=\u2060true\u200E; => true
            SET a.b=“x;y”; => x;y
            SET ‘a.b’ ＝ ‘x’； => x
            SET v=甲，乙；丙\u3000（丁）; => 甲，乙；丙\u3000（丁）
            SET v=；; => ；
            SET v=“甲”; => “甲”
            """)
    void anUnquotedValueKeepsItsText(String typed, String value) {
        assertThat(((Statement.SetValue) parse(typed).get(0).statement()).value())
                .isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"BEGIN\u00A0STATEMENT SET；；", "EXECUTE STATEMENT SET BEGIN;"})
    void aStatementSetMayHaveSpareSemicolons(String opening) {
        assertThat(parse(opening + " INSERT INTO f SELECT 1;; END；"))
                .extracting(ParsedStatement::normalizedText)
                .containsExactly("execute statement set begin insert into f select 1 ; end");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT 1；", "SET a.b=1；", "ADD JAR hdfs://host/a.jar;", "SET 'a.b'=hdfs://host/a;"})
    void theShellKnowsThatItHasEnded(String typed) {
        assertThat(new Draft(typed).isComplete()).isTrue();
    }

    @Test
    void anErrorShowsWhatWasTypedButNoSecret() {
        String script = "USE a;\rCREATE STREAM s (a INT) TBLPROPERTIES（‘password’＝‘hunter2’，wrong）";
        assertThat(ErrorReport.render(catchThrowableOfType(MillraceException.class, () -> parse(script))))
                .startsWith("test.sql:2:60: expected a string")
                .contains("2 | CREATE STREAM s (a INT) TBLPROPERTIES（‘password’＝‘******’，wrong）")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"s", "f"})
    void bothDialectsRefuseWhatIsUnclosedOrPastALimit(String table) {
        String select = "SELECT a FROM " + table + " WHERE ";
        assertThatThrownBy(() -> parse(select + "a /* b; SELECT 1")).hasMessage("this comment is never closed");
        assertThatThrownBy(() -> parse(select + "(".repeat(201) + "a" + ")".repeat(201)))
                .hasMessage("the statement nests more than 200 levels deep");
        assertThatThrownBy(() -> parse(select + "a = '" + "x".repeat(StatementLimits.MAX_LENGTH) + "'"))
                .hasMessage("the statement has more than 16000000 characters");
    }
}
