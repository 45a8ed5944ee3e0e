package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.millrace.core.error.ErrorReport;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Span;
import dev.millrace.core.language.Dialect;
import dev.millrace.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What holds for every statement. {@code -Dmillrace.effort} and {@code -Dmillrace.seed} make a longer or another run. */
class GrammarPropertiesTest {
    private static final int ROUNDS = 120 * Integer.getInteger("millrace.effort", 1);
    private static final List<String> GAPS = List.of(
            " ",
            "\t",
            "\r\n",
            "\r",
            "\n\n",
            "\u00A0",
            "\u3000",
            "\u2028",
            "\u200B ",
            " \uFEFF",
            "\u205F\u200E",
            " -- it's; \"odd\r",
            " // ‘；\n",
            " /* ; ' \n -- */ ",
            " /**/ ",
            " －－ 注释；\u2029");
    private static final List<String> NOISE = List.of(
            "'",
            "\"",
            "`",
            "\\",
            "‘",
            "’",
            "”",
            "；",
            ";",
            "(",
            ")",
            "/*",
            "*/",
            "/*+",
            "--",
            "／＊",
            "${x}",
            "${",
            "\0",
            "\uD83D",
            "😀",
            "\u200B",
            "\n",
            "; SET ",
            "; SET 'a.b'=",
            "=",
            "; ADD JAR ",
            "; RESET ",
            "; BEGIN STATEMENT SET;",
            " END ",
            " f ",
            "1e",
            ".");

    private final Random random = new Random(Long.getLong("millrace.seed", 1));
    private final Sentences sentences = new Sentences(random);

    @Test
    void theGrammarsSentencesParseAlikeHoweverTheyAreTyped() {
        int trees = 0;
        for (int round = 0; round < ROUNDS; round++) {
            List<String> words = sentences.next();
            String clean = String.join(" ", words);
            String outcome = outcome(clean);
            // Only a check that comes after the grammar may refuse it.
            assertThat(outcome).as(clean).doesNotContain("but found", "but the statement ends", "ends too early");
            String untidy = untidy(words);
            assertThat(outcome(untidy)).as(untidy).isEqualToIgnoringCase(outcome);
            trees += outcome.startsWith("refused") ? 0 : 1;
        }
        assertThat(trees).isGreaterThan(ROUNDS / 3);
    }

    @Test
    void damagedScriptsGiveStatementsOrErrorsWithAPlace() {
        for (int round = 0; round < 3 * ROUNDS; round++) {
            List<String> words = new ArrayList<>(sentences.next());
            for (int damage = random.nextInt(4); damage >= 0; damage--) {
                words.set(random.nextInt(words.size()), random.nextBoolean() ? any(words) : "");
                words.add(random.nextInt(words.size() + 1), any(NOISE));
            }
            Script script = new Script("test.sql", String.join(random.nextInt(5) == 0 ? "" : " ", words));
            Dialect dialect = any(List.of(Dialect.values()));
            assertThatCode(() -> readAll(script, dialect)).as(script.text()).doesNotThrowAnyException();
        }
    }

    private void readAll(Script script, Dialect dialect) {
        int length = script.text().length();
        ScriptParser parser = new ScriptParser(script);
        for (int statements = 0; parser.hasNext(); statements++) {
            assertThat(statements).isLessThan(length);
            Span place;
            try {
                place = parser.next(
                                key -> key.equals("x") ? "'1" : null,
                                new DialectChoiceTest.ByInitial(Optional.of(dialect)))
                        .span();
            } catch (MillraceException e) {
                assertThat(ErrorReport.render(e)).startsWith("test.sql:");
                place = e.span().orElseThrow();
            }
            assertThat(place.end()).isBetween(place.start(), length);
        }
        int cursor = random.nextInt(length + 1);
        assertThat(CursorSite.at(script.text(), cursor).start()).isBetween(0, cursor);
    }

    /** The tree without its places, or the error. */
    private static String outcome(String text) {
        try {
            List<ParsedStatement> parsed = ScriptParserTest.parseAll(text);
            assertThat(parsed).as(text).hasSize(1);
            Statement statement = parsed.get(0).statement();
            Object tree = statement instanceof Statement.CreateDerivedStream stream ? stream.query() : statement;
            return tree.toString()
                            .replace(new Script("test.sql", text).toString(), "")
                            .replaceAll("start=\\d+, end=\\d+", "")
                    + parsed.get(0).normalizedText();
        } catch (MillraceException e) {
            return "refused: " + e.getMessage();
        }
    }

    private String untidy(List<String> words) {
        return any(List.of("", "\uFEFF", ";\n", "-- first\r\n"))
                + words.stream().map(word -> retyped(word) + any(GAPS)).collect(Collectors.joining())
                + any(List.of("", ";", ";;", "；", "; -- last"));
    }

    private String retyped(String word) {
        char first = word.charAt(0);
        if (first == '`' || random.nextBoolean()) {
            return word;
        } else if (first == '\'' || first == '"') {
            String inside = word.substring(1, word.length() - 1);
            return first == '"' ? "“" + inside + "”" : any(List.of("‘", "’")) + inside + "’";
        } else if (Character.isLetterOrDigit(first)) {
            return first
                    + any(List.of("", "\u200B", "\u00AD"))
                    + word.substring(1).toLowerCase(Locale.ROOT);
        }
        return word.chars()
                .mapToObj(plain -> Character.toString(plain - '!' + '！'))
                .collect(Collectors.joining());
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
