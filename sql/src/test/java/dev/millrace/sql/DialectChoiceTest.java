package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.error.Script;
import dev.millrace.core.language.Dialect;
import dev.millrace.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DialectChoiceTest {
    /** Names that begin with f were declared in Flink SQL, and those that begin with s in Slipstream. */
    record ByInitial(Optional<Dialect> forced) implements Declarations {
        @Override
        public Optional<Dialect> of(@Nullable String database, String name) {
            return name.length() > 2 ? Optional.empty() : ofNearest(database, name);
        }

        @Override
        public Optional<Dialect> ofNearest(@Nullable String database, String name) {
            return Optional.ofNullable(
                    name.startsWith("f") ? Dialect.FLINK : name.startsWith("s") ? Dialect.SLIPSTREAM : null);
        }
    }

    private static final Map<String, String> VARIABLES = Map.of("table", "f2", "hivevar:n", "12345");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t (a INT) WITH ('connector' = 'kafka')",
                "create temporary table if not exists t (a INT) with ('connector' = 'x') like s",
                "CREATE TABLE t WITH ('connector' = 'print') AS SELECT 1",
                "CREATE TABLE t LIKE f",
                "CREATE VIEW v AS SELECT * FROM f",
                "CREATE TEMPORARY VIEW v AS VALUES (1)",
                "SELECT * FROM F",
                "SELECT * FROM db.`f` a, f2 b JOIN f3 ON b.s = f3.s, f4",
                "SELECT * FROM (f JOIN f2 ON TRUE)",
                "SELECT * FROM ${table}",
                "(SELECT a FROM f) UNION ALL (SELECT a FROM f2) ORDER BY a, s",
                "SELECT EXTRACT(DAY FROM s), TRIM('x' FROM s), a IS DISTINCT FROM s, s FROM f GROUP BY a, s",
                "SELECT * FROM TABLE(TUMBLE(TABLE f, DESCRIPTOR(s), INTERVAL '1' HOUR))",
                "SELECT * FROM TUMBLE(DATA => TABLE f, TIMECOL => DESCRIPTOR(s), SIZE => INTERVAL '1' HOUR)",
                "SELECT * FROM f, UNNEST(f.s) AS t (a, s), LATERAL TABLE(split(s))",
                "SELECT * FROM f JOIN f2 FOR SYSTEM_TIME AS OF f.p AS s ON ARRAY[1, s.a][1] = 1",
                "SELECT * FROM f MATCH_RECOGNIZE (PARTITION BY a, s ORDER BY t PATTERN (A B) DEFINE A AS TRUE, s AS TRUE)",
                "WITH s AS (SELECT * FROM f), s2 (a) AS (SELECT * FROM s) SELECT * FROM s2, (SELECT * FROM s)",
                "WITH f AS (SELECT * FROM f) SELECT * FROM f",
                "SELECT streamwindow, 'FROM s' FROM f /* JOIN s */ -- , s",
                "SELECT '\\' FROM f",
                "SELECT a FROM f JOIN missing ON TRUE",
                "SELECT a FROM f_misspelt",
                "SELECT sum(a) OVER w FROM f WINDOW w AS (ORDER BY t), s AS (ORDER BY t)",
                "SELECT * FROM f LATERAL VIEW explode(a) x AS b, s",
                "TABLE f",
                "INSERT INTO f VALUES (1)",
                "INSERT INTO f (a, s) SELECT 1, 2",
                "INSERT INTO s SELECT * FROM f",
                "EXPLAIN PLAN FOR INSERT INTO f SELECT * FROM f2",
                "SELECT * FROM default_catalog.default_database.t",
                "DROP TABLE IF EXISTS f",
                "DROP TEMPORARY VIEW v",
                "ALTER TABLE f RENAME TO s",
                "DESC f",
                "SHOW CREATE TABLE f",
                "SHOW VIEWS",
                "USE CATALOG default_catalog",
                "USE default_catalog.sales"
            })
    void isFlink(String sql) {
        assertThat(parse(sql))
                .singleElement()
                .extracting(ParsedStatement::statement)
                .isInstanceOf(Statement.Flink.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t (a INT) STORED AS ES WITH SHARD NUMBER 1",
                "CREATE TABLE t (a INT) ROW FORMAT SERDE 'x' WITH SERDEPROPERTIES ('a' = 'b')",
                "CREATE TABLE t AS WITH x AS (SELECT * FROM f) SELECT * FROM x",
                "CREATE STREAM t AS SELECT * FROM f",
                "CREATE TABLE t AS SELECT a FROM s r WHERE a LIKE r.rule.pat",
                "SELECT 1",
                "SELECT * FROM s",
                "SELECT * FROM f, s",
                "SELECT * FROM f JOIN f2 ON f.a = f2.a, s",
                "SELECT * FROM f WHERE a IN (SELECT a FROM s)",
                "SELECT (SELECT max(a) FROM s) FROM f",
                "WITH f AS (SELECT * FROM s) SELECT * FROM f",
                "WITH s AS (SELECT * FROM s) SELECT * FROM s, f",
                "SELECT * FROM f STREAMWINDOW (INTERVAL '1' SECOND)",
                "SELECT * FROM f STREAMWINDOW w AS (INTERVAL '1' SECOND)",
                "SELECT count(*) FROM f WHERE a = 'it\\'s' GROUP BY a STREAMWINDOW (INTERVAL '1' SECOND)",
                "SELECT \"FROM f\"",
                "SELECT count(*) FROM f SESSIONWINDOW (GAP '1' SECOND)",
                "SELECT a.x FROM PATTERN (a=f, b=f)",
                "SELECT a.x FROM f JOIN PATTERN (a=f) ON TRUE",
                "SELECT * FROM f LATERAL VIEW explode(a) x AS b, f2 JOIN s ON TRUE",
                "ADD JAR hdfs://f/a.jar",
                "REMOVE JAR 'a.jar'",
                "SHOW JARS",
                "CREATE TEMPORARY SYSTEM FUNCTION f AS 'a.B' LANGUAGE JAVA",
                "DROP TEMPORARY SYSTEM FUNCTION IF EXISTS f",
                "DESCRIBE FUNCTION f",
                "INSERT INTO s VALUES (1)",
                "INSERT INTO f SELECT * FROM s",
                "INSERT INTO TABLE s SELECT * FROM f",
                "INSERT OVERWRITE TABLE s SELECT * FROM f",
                "DELETE FROM f",
                "DROP TABLE s",
                "DESCRIBE FORMATTED f",
                "USE catalog",
                "SHOW TABLES"
            })
    void isSlipstream(String sql) {
        assertThat(parse(sql))
                .singleElement()
                .extracting(ParsedStatement::statement)
                .isNotInstanceOf(Statement.Flink.class);
    }

    @Test
    void aSettingDecidesForQueriesOnly() {
        String script = "SELECT 1; SELECT * FROM f; CREATE TABLE t (a INT); CREATE TABLE t (a INT) WITH ('a' = 'b')";
        assertThat(parse(script, Optional.of(Dialect.FLINK)))
                .extracting(parsed -> parsed.statement() instanceof Statement.Flink)
                .containsExactly(true, true, false, true);
        assertThat(parse(script, Optional.of(Dialect.SLIPSTREAM)))
                .extracting(parsed -> parsed.statement() instanceof Statement.Flink)
                .containsExactly(false, false, false, true);
    }

    @Test
    void eachStatementEndsByItsOwnDialectsRules() {
        assertThat(parse("""
                        SELECT '😀\\', ';''' FROM f /*+ OPTIONS('a' = ';') */; SELECT '\\';' FROM s; SET a.b=it's
                        ;EXECUTE STATEMENT SET BEGIN INSERT INTO f SELECT CASE WHEN TRUE THEN 1 END; INSERT INTO f2 VALUES (1); END;
                        begin statement set; INSERT INTO f VALUES (1); end; SELECT 1"""))
                .extracting(ParsedStatement::text)
                .containsExactly(
                        "SELECT '😀\\', ';''' FROM f /*+ OPTIONS('a' = ';') */",
                        "SELECT '\\';' FROM s",
                        "SET a.b=it's",
                        "EXECUTE STATEMENT SET BEGIN INSERT INTO f SELECT CASE WHEN TRUE THEN 1 END; INSERT INTO f2 VALUES (1); END",
                        "EXECUTE STATEMENT SET BEGIN  INSERT INTO f VALUES (1); end",
                        "SELECT 1");
    }

    @Test
    void aTablesOptionsEndItsStatement() {
        assertThat(
                        parse(
                                "CREATE TABLE t (a INT) WITH ('a' = 'b')\r\r-- next\rCREATE TABLE u WITH ('a' = 'b')\nLIKE t;SET x.y=it's"))
                .extracting(ParsedStatement::text)
                .containsExactly(
                        "CREATE TABLE t (a INT) WITH ('a' = 'b')",
                        "CREATE TABLE u WITH ('a' = 'b')\nLIKE t",
                        "SET x.y=it's");
    }

    @Test
    void anOpenStatementSetIsRefused() {
        assertThatThrownBy(() -> parse("BEGIN STATEMENT SET; INSERT INTO f VALUES (1);"))
                .hasMessageContaining("never closed");
    }

    @Test
    void readsSetAndResetAsFlinkSpellsThem() {
        List<Statement> statements = parse("SET 'a.b' =\n'C:\\it''s\\'; RESET 'a.b'; RESET a.b-c; RESET").stream()
                .map(ParsedStatement::statement)
                .toList();
        assertThat(((Statement.SetValue) statements.get(0)).value()).isEqualTo("C:\\it's\\");
        assertThat(statements.subList(1, 4))
                .containsExactly(new Statement.Reset("a.b"), new Statement.Reset("a.b-c"), new Statement.Reset(null));
    }

    @Test
    void placesLeadBackThroughVariablesAndUnusualBlanks() {
        FlinkText text = ((Statement.Flink) parse("SELECT 1;SELECT\u00A0${n}, '${unset}\u00A0', wrong FROM f")
                        .get(1)
                        .statement())
                .text();
        assertThat(text.text()).isEqualTo("SELECT 12345, '${unset}\u00A0', wrong FROM f");
        int wrong = text.text().indexOf("wrong");
        assertThat(text.span(wrong, wrong + "wrong".length()).text()).isEqualTo("wrong");
        assertThat(text.span(8, 10).text()).isEqualTo("${n}");
    }

    @Test
    void layoutAndCommentsDoNotMakeAnotherStatement() {
        assertThat(parse("insert into F /*+ options('k'='V') */\n select `A`, 'B' -- why\n from f2")
                        .get(0)
                        .normalizedText())
                .isEqualTo(parse("INSERT INTO f /*+ OPTIONS ('k' = 'V')*/ SELECT `A`,'B' FROM f2")
                        .get(0)
                        .normalizedText())
                .contains("'V'", "`A`", "'B'");
    }

    @Test
    void letterCaseMakesAnotherStatementOnlyWhereItChoosesAName() {
        assertThat(identity("SELECT p FROM f")).isNotEqualTo(identity("SELECT P FROM f"));
        assertThat(identity("SELECT r.x FROM f")).isNotEqualTo(identity("SELECT r.X FROM f"));
        assertThat(identity("SELECT a FROM (SELECT 1 AS a, 2 AS A FROM f)"))
                .isNotEqualTo(identity("SELECT A FROM (SELECT 1 AS a, 2 AS A FROM f)"));
        assertThat(identity("SELECT ABS(p), CAST(r.x AS INT), 1.5E3 FROM DB.F"))
                .isEqualTo(identity("select abs( p ), cast(r.x as int), 1.5e3\nfrom db.f"));
    }

    @Test
    void aBackslashInASettingEscapesIfItCan() {
        assertThat(parse("SET 'a.b'='x\\\\y'; SET 'a.b'='it\\'s'; SET 'a.b'='x\\';y'; SET 'a.b'='C:\\'; SET 'a.b'='z'"))
                .extracting(parsed -> ((Statement.SetValue) parsed.statement()).value())
                .containsExactly("x\\y", "it's", "x';y", "C:\\", "z");
    }

    private static String identity(String text) {
        return Spellings.keptIn(parse(text).get(0), List.of("db", "f"), List.of("p", "P", "r"))
                .normalizedText();
    }

    private static List<ParsedStatement> parse(String text) {
        return parse(text, Optional.empty());
    }

    private static List<ParsedStatement> parse(String text, Optional<Dialect> forced) {
        ScriptParser parser = new ScriptParser(new Script("test.sql", text));
        List<ParsedStatement> statements = new ArrayList<>();
        while (parser.hasNext()) {
            statements.add(parser.next(VARIABLES::get, new ByInitial(forced)));
        }
        return statements;
    }
}
