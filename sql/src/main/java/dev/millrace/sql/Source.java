package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.sql.grammar.SlipstreamLexer;
import dev.millrace.sql.grammar.SlipstreamParser.NamesContext;
import dev.millrace.sql.grammar.SlipstreamParser.QualifiedNameContext;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.QualifiedName;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** One statement after substitution: its tokens, and the way back from each of them to the user's own text. */
final class Source {
    private final StatementText statement;
    private final CommonTokenStream tokens;

    /** Tokens count code points and spans count chars. These are the indexes of the code points that take two. */
    private final int[] wide;

    Source(StatementText statement) {
        this.statement = statement;
        this.tokens = tokenize(statement.text());
        String text = statement.text();
        IntStream.Builder found = IntStream.builder();
        for (int offset = 0, index = 0; offset < text.length(); offset++, index++) {
            if (Character.isSupplementaryCodePoint(text.codePointAt(offset))) {
                found.add(index);
                offset++;
            }
        }
        this.wide = found.build().toArray();
    }

    private static CommonTokenStream tokenize(String text) {
        CommonTokenStream tokens = new CommonTokenStream(new SlipstreamLexer(CharStreams.fromString(text)));
        tokens.fill();
        return tokens;
    }

    CommonTokenStream tokens() {
        return tokens;
    }

    /** The text from one token through another, with what lies between them. */
    String text(Token first, Token last) {
        return first.getInputStream().getText(Interval.of(first.getStartIndex(), last.getStopIndex()));
    }

    /** The tokens between the plus sign of a hint and its end. */
    static List<Token> hintTokens(Token hint) {
        String comment = hint.getText();
        List<Token> tokens = tokenize(comment.substring(comment.indexOf('+') + 1, comment.length() - 2))
                .getTokens();
        return tokens.subList(0, tokens.size() - 1);
    }

    String normalizedText() {
        return normalize(tokens.getTokens());
    }

    private static String normalize(List<Token> tokens) {
        return tokens.stream()
                .filter(token -> token.getType() != Token.EOF && token.getType() != SlipstreamLexer.REMARK)
                .map(token -> switch (token.getType()) {
                    case SlipstreamLexer.STRING, SlipstreamLexer.VALUE_WORD -> token.getText();
                    case SlipstreamLexer.HINT -> "/*+ " + normalize(hintTokens(token)) + " */";
                    default -> token.getText().toLowerCase(Locale.ROOT);
                })
                .collect(Collectors.joining(" "));
    }

    Span span(ParserRuleContext context) {
        return span(context.getStart(), context.getStop());
    }

    Span span(Token token) {
        return span(token, token);
    }

    Span span(Token first, Token last) {
        if (first.getType() == Token.EOF) {
            Span whole = statement.span();
            return new Span(whole.script(), whole.end(), whole.end());
        }
        return statement.span(offset(first.getStartIndex()), offset(last.getStopIndex() + 1));
    }

    private int offset(int codePointIndex) {
        int found = Arrays.binarySearch(wide, codePointIndex);
        return codePointIndex + (found < 0 ? -found - 1 : found);
    }

    Name name(ParserRuleContext word) {
        return new Name(Quoting.name(word.getStart()), span(word));
    }

    /** The value of a string, or the text of any other token. */
    Expression.StringLiteral string(Token token) {
        return new Expression.StringLiteral(Quoting.text(token), span(token));
    }

    /** A run of digits. {@code whatGoes} begins the error for one that is too large. */
    int count(Token number, String whatGoes) {
        try {
            return Integer.parseInt(number.getText());
        } catch (NumberFormatException tooLarge) {
            throw new MillraceException(span(number), whatGoes + " up to " + Integer.MAX_VALUE, null, tooLarge);
        }
    }

    List<Name> names(@Nullable NamesContext list) {
        return list == null ? List.of() : list.name().stream().map(this::name).toList();
    }

    QualifiedName qualifiedName(QualifiedNameContext context) {
        String database = context.DOT() == null ? null : Quoting.name(context.getStart());
        return new QualifiedName(database, Quoting.name(context.getStop()), span(context));
    }
}
