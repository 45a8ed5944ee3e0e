package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Suggestions;
import dev.millrace.sql.grammar.SlipstreamLexer;
import dev.millrace.sql.grammar.SlipstreamParser;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATNConfig;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.jspecify.annotations.Nullable;

/** Puts mistakes of syntax into plain words. It never repeats a string or a SET value, which may be a password. */
final class SyntaxErrors {
    private static final int MAX_CHOICES_LISTED = 4;

    /** A misspelling of one of these is taken for an alias, so the mistake shows only at the next word. */
    private static final List<String> CLAUSE_WORDS = List.of(
            "from", "where", "group", "having", "order", "limit", "union", "join", "streamwindow", "sessionwindow");

    private static final List<String> CONNECTIVES = List.of("followedby", "notnext", "notfollowedby");

    private SyntaxErrors() {}

    /** Refuses stray characters, and parentheses too deep to hand to the parser. */
    static void checkTokens(Source source) {
        int depth = 0;
        for (Token token : source.tokens().getTokens()) {
            switch (token.getType()) {
                case SlipstreamLexer.UNRECOGNIZED -> throw StrayCharacters.explain(token.getText(), source.span(token));
                case SlipstreamLexer.UNCLOSED_REMARK -> throw StrayCharacters.unclosedComment(source.span(token));
                case SlipstreamLexer.OPEN -> depth++;
                case SlipstreamLexer.CLOSE -> depth--;
                default -> {}
            }
            if (depth > StatementLimits.MAX_DEPTH) {
                throw StatementLimits.tooDeep(source.span(token));
            }
        }
    }

    static MillraceException explain(Source source, RecognitionException failure) {
        Token found = failure.getOffendingToken();
        Token previous = previous(source, found);
        if (previous != null && runsOnFromString(previous, found)) {
            return new MillraceException(
                    source.span(found), "unexpected text straight after a string", StrayCharacters.QUOTE_REMEDY);
        }
        IntervalSet expected = expectedTokens(failure);
        if (expected.equals(IntervalSet.of(SlipstreamLexer.STRING))) {
            return new MillraceException(source.span(found), "expected a string", "Put the value in quotes.");
        }
        String wanted = describe(expected);
        String message;
        if (found.getType() == Token.EOF) {
            message =
                    wanted == null ? "the statement ends too early" : "expected " + wanted + " but the statement ends";
        } else {
            message = wanted == null
                    ? "unexpected " + describe(found)
                    : "expected " + wanted + " but found " + describe(found);
        }
        return new MillraceException(source.span(found), message, remedy(previous, found, expected));
    }

    private static boolean runsOnFromString(Token previous, Token found) {
        return previous.getType() == SlipstreamLexer.STRING
                && previous.getStopIndex() + 1 == found.getStartIndex()
                && found.getType() != Token.EOF
                && Character.isLetterOrDigit(found.getText().codePointAt(0));
    }

    private static @Nullable Token previous(Source source, Token token) {
        source.tokens().seek(token.getTokenIndex());
        return source.tokens().LT(-1);
    }

    /** What could stand at the offending token, which may lie well past the point where the parser had to choose. */
    private static IntervalSet expectedTokens(RecognitionException failure) {
        if (failure instanceof NoViableAltException deadEnd && deadEnd.getDeadEndConfigs() != null) {
            IntervalSet expected = new IntervalSet();
            for (ATNConfig config : deadEnd.getDeadEndConfigs()) {
                expected.addAll(SlipstreamParser._ATN.nextTokens(config.state));
            }
            expected.remove(Token.EPSILON);
            return expected;
        }
        return failure.getExpectedTokens();
    }

    private static @Nullable String describe(IntervalSet expected) {
        if (expected.contains(SlipstreamLexer.TRUNCATE) && !expected.contains(SlipstreamLexer.IDENTIFIER)) {
            return "a statement";
        }
        if (expected.contains(SlipstreamLexer.CASE)) {
            return "an expression";
        }
        if (expected.contains(SlipstreamLexer.QUOTED_IDENTIFIER)) {
            return expected.contains(SlipstreamLexer.COMMA) || expected.contains(SlipstreamLexer.AS) ? null : "a name";
        }
        if (expected.contains(SlipstreamLexer.STRUCT)) {
            return "a type";
        }
        if (expected.contains(SlipstreamLexer.SELECT)) {
            return "a query";
        }
        if (expected.isNil() || expected.contains(Token.EOF) || expected.size() > MAX_CHOICES_LISTED) {
            return null;
        }
        return expected.toList().stream().map(SyntaxErrors::describe).distinct().collect(Collectors.joining(" or "));
    }

    private static String describe(int tokenType) {
        return switch (tokenType) {
            case SlipstreamLexer.STRING -> "a string";
            case SlipstreamLexer.INTEGER -> "a whole number";
            case SlipstreamLexer.NUMBER -> "a number";
            case SlipstreamLexer.IDENTIFIER -> "a name";
            case SlipstreamLexer.VALUE_WORD -> "a path";
            case SlipstreamLexer.TIME_UNIT -> "a unit such as SECOND";
            default -> {
                String keyword = keyword(tokenType);
                yield keyword != null ? keyword : SlipstreamLexer.VOCABULARY.getDisplayName(tokenType);
            }
        };
    }

    private static String describe(Token token) {
        return switch (token.getType()) {
            case SlipstreamLexer.STRING -> "text in quotes";
            case SlipstreamLexer.VALUE_WORD -> "text";
            default -> "'" + token.getText() + "'";
        };
    }

    private static @Nullable String keyword(int tokenType) {
        String symbol = SlipstreamLexer.VOCABULARY.getSymbolicName(tokenType);
        return ("'" + symbol + "'").equals(SlipstreamLexer.VOCABULARY.getLiteralName(tokenType)) ? symbol : null;
    }

    private static @Nullable String remedy(@Nullable Token previous, Token found, IntervalSet expected) {
        boolean nameFits = expected.contains(SlipstreamLexer.QUOTED_IDENTIFIER);
        if (nameFits && keyword(found.getType()) != null) {
            return "To use this word as a name, put it in back-quotes.";
        }
        List<String> keywords = nameFits
                ? List.of()
                : expected.toList().stream()
                        .map(SyntaxErrors::keyword)
                        .filter(Objects::nonNull)
                        .map(keyword -> keyword.toLowerCase(Locale.ROOT))
                        .toList();
        return misspelling(found, keywords)
                .or(() -> misspelling(found, CONNECTIVES))
                .or(() -> misspelling(previous, CLAUSE_WORDS))
                .or(() -> misspelling(found, CLAUSE_WORDS))
                .orElse(previous == null ? null : omission(previous, found, expected));
    }

    private static @Nullable String omission(Token previous, Token found, IntervalSet expected) {
        if (previous.getType() == SlipstreamLexer.GROUP || previous.getType() == SlipstreamLexer.ORDER) {
            return "Is BY missing before it?";
        }
        boolean startsEntry =
                found.getType() == SlipstreamLexer.IDENTIFIER || found.getType() == SlipstreamLexer.STRING;
        if (startsEntry && expected.contains(SlipstreamLexer.CLOSE)) {
            return "Is a comma missing before it?";
        }
        return expected.contains(Token.EOF) && found.getLine() > previous.getLine()
                ? "If a new statement starts here, end the one before it with a semicolon."
                : null;
    }

    private static Optional<String> misspelling(@Nullable Token word, List<String> keywords) {
        if (word == null || word.getType() != SlipstreamLexer.IDENTIFIER) {
            return Optional.empty();
        }
        return Suggestions.nearest(Quoting.name(word), keywords)
                .map(keyword ->
                        "Did you mean " + keyword.toUpperCase(Locale.ROOT) + " in place of " + word.getText() + "?");
    }
}
