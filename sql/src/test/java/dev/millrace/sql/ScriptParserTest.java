package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.format.RowFormat;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.JobStatement;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.Property;
import dev.millrace.sql.tree.QueryBody;
import dev.millrace.sql.tree.Relation;
import dev.millrace.sql.tree.Statement;
import dev.millrace.sql.tree.WindowClause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the parser makes of correct scripts. */
class ScriptParserTest {
    static List<ParsedStatement> parseAll(String text) {
        Map<String, String> settings = new HashMap<>();
        ScriptParser parser = new ScriptParser(new Script("test.sql", text));
        List<ParsedStatement> statements = new ArrayList<>();
        while (parser.hasNext()) {
            ParsedStatement parsed = parser.next(settings::get);
            if (parsed.statement() instanceof Statement.SetValue set) {
                settings.put(set.key(), set.value());
            }
            statements.add(parsed);
        }
        return statements;
    }

    static Statement last(String text) {
        List<ParsedStatement> statements = parseAll(text);
        return statements.get(statements.size() - 1).statement();
    }

    static QueryBody.Select select(String text) {
        return (QueryBody.Select) ((Statement.Select) last(text)).query().body();
    }

    static Expression expression(String text) {
        return ((QueryBody.Selected) select("SELECT " + text).items().get(0)).expression();
    }

    private static String shape(Expression expression) {
        return expression instanceof Expression.Operation operation
                ? operation.operands().stream()
                        .map(ScriptParserTest::shape)
                        .collect(Collectors.joining(" ", operation.operator() + "(", ")"))
                : expression.span().text();
    }

    @Test
    void cutsAScriptAtSemicolonsOutsideStringsAndComments() {
        String script = "\uFEFF-- it's; odd\r\nSELECT ';😀' // \"a;\r\n, 2;;\r\n/* '; */ SELECT\u00A0\"a\r\n;\" -- end";
        assertThat(parseAll(script))
                .extracting(parsed -> parsed.span().text())
                .containsExactly("SELECT ';😀' // \"a;\r\n, 2", "SELECT\u00A0\"a\r\n;\"");
    }

    @Test
    void goesOnAfterAWrongStatement() {
        ScriptParser parser = new ScriptParser(new Script("test.sql", "SELEC 1; LIST STREAMJOBS"));
        assertThatThrownBy(() -> parser.next(key -> null)).isInstanceOf(MillraceException.class);
        assertThat(parser.next(key -> null).statement()).isEqualTo(new Statement.OnJobs(new JobStatement.ListJobs()));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            a OR b AND NOT c = 1 OR d => OR(a AND(b NOT(EQUAL(c 1))) d)
            1 + 2 * 3 - 4 DIV 5 => SUBTRACT(ADD(1 MULTIPLY(2 3)) INTEGER_DIVIDE(4 5))
            a || b + 1 == c => EQUAL(CONCATENATE(a ADD(b 1)) c)
            a | b & c ^ d => BIT_OR(a BIT_AND(b BIT_XOR(c d)))
            - a[0] * -2 => MULTIPLY(NEGATE(SUBSCRIPT(a 0)) -2)
            a NOT BETWEEN 1 AND 2 AND b => AND(NOT(BETWEEN(a 1 2)) b)
            a + 1 IS NOT NULL => NOT(IS_NULL(ADD(a 1)))
            a IS DISTINCT FROM b => NOT(NULL_SAFE_EQUAL(a b))
            a IS NOT DISTINCT FROM b => NULL_SAFE_EQUAL(a b)
            a IS NOT TRUE => NOT(NULL_SAFE_EQUAL(a TRUE))
            a NOT REGEXP 'x' => NOT(RLIKE(a 'x'))
            a NOT IN (1, (2)) => NOT(IN(a 1 2))
            CASE end WHEN 1 THEN end ELSE 3 END => CASE_OF_VALUE(end 1 end 3)
            """)
    void operatorsBindAsInHive(String text, String expected) {
        assertThat(shape(expression(text))).isEqualTo(expected);
    }

    @Test
    void resolvesEscapes() {
        Expression literal = expression("'\\t\\001\\u4e2d\\\"\\d\\%\\\\it''s' \"+\\0\"");
        assertThat(((Expression.StringLiteral) literal).value()).isEqualTo("\t\001中\"d\\%\\it's+\0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "order",
                "time",
                "date",
                "key",
                "type",
                "value",
                "user",
                "source",
                "out",
                "transaction",
                "stream",
                "table",
                "group",
                "limit",
                "end",
                "interval",
                "length",
                "day",
                "comment",
                "values",
                "set",
                "pattern",
                "温度",
                "1st"
            })
    void keywordsAreNames(String word) {
        QueryBody.Select select =
                select("SELECT W, W.W W, f(W) AS W FROM W W WHERE W > 1 GROUP BY W ORDER BY W DESC LIMIT 1"
                        .replaceAll("\\bW\\b", word));
        assertThat(((QueryBody.Selected) select.items().get(1)).alias().text()).isEqualTo(word);
        assertThat(((Relation.Named) select.from()).alias().text()).isEqualTo(word);
        Statement.Insert insert = (Statement.Insert) last("INSERT INTO W (W) SELECT 1".replaceAll("\\bW\\b", word));
        assertThat(insert.target().name()).isEqualTo(word);
        assertThat(insert.columns()).extracting(Name::text).containsExactly(word);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            SET a.b=hdfs://x:1/y; => hdfs://x:1/y
            set a.b = two words -- why => two words
            SET a.b=it's; => it's
            SET a.b="x;y"; => x;y
            SET 'a.b' = 'x' => x
            SET a.b=m required p="x;y"; => m required p="x;y"
            SET a.b=; => §§
            SET hivevar:day='2020-01-01' => '2020-01-01'
            SET a=1; SET b=${a}${a} => 11
            """)
    void setTakesUnquotedText(String text, String value) {
        assertThat(((Statement.SetValue) last(text)).value()).isEqualTo(value);
    }

    @Test
    void substitutesVariablesOutsideComments() {
        List<ParsedStatement> parsed = parseAll("SET hivevar:t=events; SET n=5;"
                + "SELECT '${n}', '${env:KEY}', '$\\{n}' /* ${unset} */ FROM ${hivevar:t}_${n}");
        assertThat(parsed.get(2).text()).isEqualTo("SELECT '5', '${env:KEY}', '$\\{n}' /* ${unset} */ FROM events_5");
        Relation from = ((QueryBody.Select)
                        ((Statement.Select) parsed.get(2).statement()).query().body())
                .from();
        assertThat(from.span().text()).isEqualTo("${hivevar:t}_${n}");
    }

    @Test
    void normalizesLayoutAndCaseButNotStringsOrHints() {
        assertThat(parseAll("Insert  INTO T -- note\n select /* + MapJoin(X) */ A,'B' from S")
                        .get(0)
                        .normalizedText())
                .isEqualTo("insert into t select /*+ mapjoin ( x ) */ a , 'B' from s");
    }

    @Test
    void keepsHints() {
        assertThat(select("SELECT /* +glkjoin(T), MAPJOIN(a, b) */ 1").hints())
                .extracting(hint -> hint.name() + hint.arguments())
                .containsExactly("glkjoin[t]", "mapjoin[a, b]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0f3a9c0f3a9c0f3a9c0f3a9c0f3a9c0f",
                "12345678901234567890123456789012",
                "1234567890123456e890123456789012",
                "123456789012345678901234567890bd",
                "e1"
            })
    void stopTakesAnyId(String id) {
        assertThat(((JobStatement.Stop) ((Statement.OnJobs) last("STOP STREAMJOB " + id)).statement())
                        .job()
                        .text())
                .isEqualTo(id);
    }

    @Test
    void readsAStreamDefinition() {
        Statement.CreateStream stream = (Statement.CreateStream) last("""
                CREATE STREAM IF NOT EXISTS Db.`My``S` (a VARCHAR2(9) COMMENT 'first', b MAP<STRING, ARRAY<NUMBER(5,2)>>, c STRUCT<x:INT>)
                ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' ESCAPED BY '\\\\' NULL DEFINED AS ''
                TBLPROPERTIES ("topic"='t')""");
        assertThat(stream.name()).hasToString("db.my`s");
        assertThat(stream.columns())
                .extracting(column -> column.type().toString())
                .containsExactly("string", "map<string,array<decimal(5,2)>>", "struct<x:int>");
        assertThat(stream.storage().format()).isEqualTo(new RowFormat.Delimited("\t", "\\", null, null, null, ""));
        assertThat(Property.toMap(stream.storage().properties())).isEqualTo(Map.of("topic", "t"));
    }

    @Test
    void keepsTheTextOfADerivedStream() {
        Statement.CreateDerivedStream stream =
                (Statement.CreateDerivedStream) last("SET n=2; CREATE STREAM d AS SELECT '😀', ${n} FROM s -- end");
        assertThat(stream.queryText()).isEqualTo("SELECT '😀', 2 FROM s");
    }

    @Test
    void readsWindowsInEachPlace() {
        Relation.Named named = (Relation.Named) select(
                        "SELECT * FROM s STREAMWINDOW w AS (SEPARATED BY ts LENGTH 2 minutes SLIDE '0.5' SECOND FORMAT 'HH') x")
                .from();
        assertThat(((WindowClause) named.window()).lengthMillis()).hasValue(120_000);
        assertThat(((WindowClause) named.window()).slideMillis()).isEqualTo(500);
        assertThat(named.window().format().value()).isEqualTo("HH");
        assertThat(named.alias().text()).isEqualTo("x");

        Relation.Derived derived = (Relation.Derived)
                select("SELECT * FROM (SELECT * FROM s) STREAMWINDOW (LENGTH INFINITE SLIDE '1' DAY)")
                        .from();
        assertThat(((WindowClause) derived.window()).lengthMillis()).isEmpty();

        assertThat(((WindowClause) select("SELECT k FROM s GROUP BY k STREAMWINDOW (INTERVAL '1' HOUR)")
                                .window())
                        .lengthMillis())
                .hasValue(3_600_000);
    }

    @Test
    void longListsAreNotDeep() {
        assertThat(expression("a = 0" + " OR a = 1".repeat(1_999)).operands()).hasSize(2_000);
        assertThat(expression("a IN (0" + ", 1".repeat(1_999) + ")").operands()).hasSize(2_001);
        Statement.Insert insert = (Statement.Insert) last("INSERT INTO t VALUES (0, 'a')" + ", (1, 'b')".repeat(9_999));
        assertThat(((QueryBody.Values) insert.query().body()).rows()).hasSize(10_000);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "(|)",
                "NOT |''",
                "'- '|''",
                "''|*1",
                "f(|)",
                "trim(|)",
                "substring(| FROM 1)",
                "f(|) OVER ()",
                "CASE WHEN a THEN | END",
                "(SELECT |)",
                "''|[0]",
                "''| IS NULL",
                "a[|]"
            },
            ignoreLeadingAndTrailingWhitespace = false)
    void refusesDeepNesting(String before, String after) {
        assertThat(expression(before.repeat(30) + "a" + after.repeat(30))).isNotNull();
        for (int levels : new int[] {201, 20_000}) {
            assertThatThrownBy(() -> expression(before.repeat(levels) + "a" + after.repeat(levels)))
                    .hasMessage("the statement nests more than 200 levels deep");
        }
    }
}
