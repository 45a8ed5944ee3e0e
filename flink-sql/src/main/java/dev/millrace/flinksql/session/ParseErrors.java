package dev.millrace.flinksql.session;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.sql.FlinkText;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.sql.parser.impl.FlinkSqlParserImplConstants;
import org.apache.flink.sql.parser.impl.ParseException;
import org.apache.flink.sql.parser.impl.Token;

/** Puts the mistakes of syntax that Flink's parser finds into plain words. It never repeats a string or an option's value. */
final class ParseErrors {
    private static final int MAX_CHOICES_LISTED = 4;
    private static final char LAST_ASCII = 0x7F;
    private static final String QUOTE_REMEDY = "In Flink SQL, write a quote inside a string as ''.";
    /** How the parser's messages begin when all they say is that a token does not fit. */
    private static final List<String> UNEXPECTED = List.of("Encountered", "Lexical error", "Incorrect syntax near");

    private ParseErrors() {}

    static MillraceException explain(SqlParseException failure, FlinkText text) {
        String sql = text.text();
        Optional<Token> culprit = culprit(failure);
        SqlParserPos position = culprit.map(
                        token -> new SqlParserPos(token.beginLine, token.beginColumn, token.endLine, token.endColumn))
                .orElse(failure.getPos());
        int start = start(position, sql);
        Span span = span(position, text);
        String message = String.valueOf(failure.getMessage());
        if (culprit.filter(token -> token.kind == FlinkSqlParserImplConstants.EOF)
                .isPresent()) {
            return new MillraceException(text.span(sql.length(), sql.length()), "the statement ends too early", null);
        } else if (UNEXPECTED.stream().noneMatch(message::startsWith)) {
            return new MillraceException(
                    span, FlinkErrors.sentence(message.lines().findFirst().orElse("")), null);
        } else if (text.mayBeginStatement(start)) {
            return new MillraceException(
                    span, "a semicolon is missing before this statement", "End the statement before it with one.");
        }
        char first = sql.charAt(start);
        String found = sql.substring(start, end(position, sql));
        // They are the choices at the parser's own position.
        Collection<String> expected = start == start(failure.getPos(), sql)
                ? Objects.requireNonNullElse(failure.getExpectedTokenNames(), List.of())
                : List.of();
        if (found.equals("'")) {
            return new MillraceException(span, "this string is never closed", QUOTE_REMEDY);
        } else if (first == '"') {
            return new MillraceException(
                    span,
                    "unexpected double quote",
                    "In Flink SQL, strings take single quotes and names take back-quotes.");
        } else if (isStray(sql.codePointAt(start))) {
            return text.strayCharacter(start);
        } else if (sql.startsWith("'", start - 1) && Character.isLetterOrDigit(first)) {
            return new MillraceException(span, "unexpected text straight after a string", QUOTE_REMEDY);
        } else if (expected.contains("<QUOTED_STRING>")
                && sql.substring(0, start).stripTrailing().endsWith("=")) {
            return new MillraceException(span, "expected a string", "Put the value in single quotes.");
        }
        return new MillraceException(
                span,
                describe(expected) + (found.contains("'") ? "text in quotes" : "'" + found + "'"),
                remedy(found, sql));
    }

    private static boolean isStray(int character) {
        return character == '#'
                || Character.isISOControl(character)
                || (character > LAST_ASCII && !Character.isLetterOrDigit(character));
    }

    static Span span(SqlParserPos position, FlinkText text) {
        return text.span(start(position, text.text()), end(position, text.text()));
    }

    /** Where the parser looked ahead, it reports the first token that it looked at. The last is the one that did not fit. */
    private static Optional<Token> culprit(SqlParseException failure) {
        if (!(failure.getCause() instanceof ParseException cause) || cause.currentToken == null) {
            return Optional.empty();
        }
        int lookedAt = Stream.of(cause.expectedTokenSequences)
                .mapToInt(sequence -> sequence.length)
                .max()
                .orElse(1);
        Token token = cause.currentToken;
        for (int passed = 0; passed < lookedAt && token.next != null; passed++) {
            token = token.next;
        }
        return Optional.of(token);
    }

    private static String describe(Collection<String> expected) {
        // Adjacent strings are one string to Flink, so one more is always a choice, and never the one that was meant.
        List<String> choices = expected.stream()
                .filter(choice -> !choice.equals("<QUOTED_STRING>") || expected.size() == 1)
                .map(choice -> switch (choice) {
                    case "<EOF>" -> "the end";
                    case "<QUOTED_STRING>" -> "a string";
                    default -> choice.replace('"', '\'');
                })
                .toList();
        return choices.isEmpty() || choices.size() > MAX_CHOICES_LISTED
                ? "unexpected "
                : "expected " + String.join(" or ", choices) + " but found ";
    }

    private static String remedy(String found, String sql) {
        boolean mayBeName = found.chars().allMatch(each -> Character.isLetter(each) || each == '_');
        boolean isQuery = Stream.of("select", "insert", "with")
                .anyMatch(word -> sql.regionMatches(true, 0, word, 0, word.length()));
        return (mayBeName ? "If it is a name, put it in back-quotes. " : "")
                + "This statement is read as Flink SQL."
                + (isQuery ? " To read it as Slipstream, first run SET millrace.dialect=slipstream." : "");
    }

    private static int start(SqlParserPos position, String text) {
        return offset(text, position.getLineNum(), position.getColumnNum());
    }

    private static int end(SqlParserPos position, String text) {
        return Math.max(start(position, text), offset(text, position.getEndLineNum(), position.getEndColumnNum())) + 1;
    }

    /** Calcite counts lines and columns from one, and a column is a {@code char}. */
    private static int offset(String text, int line, int column) {
        int start = 0;
        for (int passed = 1, index = 0; passed < line && index < text.length(); index++) {
            if (text.charAt(index) == '\n' || (text.charAt(index) == '\r' && !text.startsWith("\r\n", index))) {
                passed++;
                start = index + 1;
            }
        }
        return Math.max(0, Math.min(start + column - 1, text.length() - 1));
    }
}
