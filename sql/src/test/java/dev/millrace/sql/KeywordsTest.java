package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.error.MillraceException;
import dev.millrace.sql.grammar.SlipstreamLexer;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Jobs are stored as text, so a word that was a name in a release must be one in every later release. These lists are
 * those of the first release, and must never grow: add a new keyword to {@code bareName} instead.
 */
class KeywordsTest {
    private static final String RESERVED = """
            ALL AND AS BETWEEN BY CASE DISTINCT ELSE EXISTS FALSE FROM HAVING IN IS JOIN NOT NULL ON OR SELECT THEN
            TRUE UNION WHEN WHERE""";

    /** They are names, but need AS to be an alias. */
    private static final String JOINING = """
            ANTI CROSS DIV EXCEPT FULL INNER INTERSECT LATERAL LEFT LIKE MINUS NATURAL OUTER OVER REGEXP RIGHT RLIKE SEMI
            SESSIONWINDOW STREAMWINDOW USING""";

    @Test
    void everyOtherKeywordIsAName() {
        assertThat(refusedIn("""
                        CREATE STREAM ? (? INT, b STRUCT<?: INT>);
                        INSERT INTO ?.? SELECT ?, ?.? + 1 AS ?, max(?) FROM ?.? AS ? JOIN ? ON ?.? = b.?
                        WHERE ? > 0 AND ? IS NOT NULL GROUP BY ? HAVING ? < 1 ORDER BY ? DESC LIMIT 1""")).isSubsetOf(words(RESERVED)).contains("SELECT");
    }

    @Test
    void everyOtherKeywordIsAnAliasWithoutAs() {
        assertThat(refusedIn("SELECT a ?, b ? FROM s ? JOIN (SELECT 1) ? ON a = b"))
                .isSubsetOf(words(RESERVED + " " + JOINING))
                .contains("LEFT");
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }

    private static List<String> refusedIn(String template) {
        return IntStream.rangeClosed(1, SlipstreamLexer.VOCABULARY.getMaxTokenType())
                .mapToObj(SlipstreamLexer.VOCABULARY::getLiteralName)
                .filter(Objects::nonNull)
                .map(quoted -> quoted.replace("'", ""))
                .filter(word -> Character.isLetter(word.charAt(0)) && !parses(template.replace("?", word)))
                .toList();
    }

    private static boolean parses(String script) {
        try {
            ScriptParserTest.parseAll("SET millrace.dialect=slipstream;" + script);
            return true;
        } catch (MillraceException e) {
            return false;
        }
    }
}
