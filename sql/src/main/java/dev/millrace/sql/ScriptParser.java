package dev.millrace.sql;

import dev.millrace.core.error.Script;
import dev.millrace.core.error.Span;
import dev.millrace.sql.grammar.SlipstreamLexer;
import dev.millrace.sql.grammar.SlipstreamParser;
import dev.millrace.sql.tree.Query;
import dev.millrace.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Function;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Parses a script one statement at a time, because a SET may define a variable for the next one. After a mistake the
 * parser stands at the following statement.
 *
 * <pre>{@code
 * ScriptParser parser = new ScriptParser(script);
 * while (parser.hasNext()) {
 *     execute(parser.next(settings::get));
 * }
 * }</pre>
 */
public final class ScriptParser {
    /** How deep expressions, subqueries and joins may nest. Lists, and chains of AND, OR or UNION ALL, are flat. */
    public static final int MAX_DEPTH = 200;

    private final Script script;
    private SlipstreamLexer lexer;
    private Token upcoming;

    // Tokens count code points and spans count chars; these two mark the same place.
    private int codePointsPassed;
    private int charsPassed;

    public ScriptParser(Script script) {
        this.script = script;
        this.lexer = new SlipstreamLexer(CharStreams.fromString(script.text()));
        this.upcoming = lexer.nextToken();
    }

    /** Parses the stored text of a query, in which nothing is substituted. */
    public static Query parseQuery(Script script) {
        Source source = Source.verbatim(new Span(script, 0, script.text().length()));
        return new QueryBuilder(source)
                .query(GuardedParser.parse(source, SlipstreamParser::singleQuery)
                        .query());
    }

    /** Whether anything but comments and semicolons is left. */
    public boolean hasNext() {
        while (upcoming.getType() == SlipstreamLexer.SEMICOLON || upcoming.getChannel() != Token.DEFAULT_CHANNEL) {
            upcoming = lexer.nextToken();
        }
        return upcoming.getType() != Token.EOF;
    }

    /** Like the other {@code next}, but first chooses the statement's dialect. */
    public ParsedStatement next(Function<String, @Nullable String> settings, Declarations declarations) {
        Optional<ParsedStatement> flink = hasNext()
                ? FlinkStatements.read(script, charIndex(upcoming.getStartIndex()), settings, declarations)
                : Optional.empty();
        flink.ifPresent(statement -> skipTo(statement.span().end()));
        return flink.orElseGet(() -> next(settings));
    }

    /**
     * Parses the next statement as Slipstream.
     *
     * @param settings the value that SET gave to a key, or null; {@code ${x}} asks for {@code hivevar:x}, then {@code x}
     * @throws MillraceException if the statement is wrong
     */
    public ParsedStatement next(Function<String, @Nullable String> settings) {
        if (!hasNext()) {
            throw new NoSuchElementException("the script has no more statements");
        }
        int start = charIndex(upcoming.getStartIndex());
        int end = start;
        List<Span> comments = new ArrayList<>();
        while (upcoming.getType() != SlipstreamLexer.SEMICOLON && upcoming.getType() != Token.EOF) {
            Span token = new Span(script, charIndex(upcoming.getStartIndex()), charIndex(upcoming.getStopIndex() + 1));
            if (upcoming.getChannel() == Token.DEFAULT_CHANNEL) {
                end = token.end();
            } else if (upcoming.getType() == SlipstreamLexer.REMARK) {
                comments.add(token);
            }
            upcoming = lexer.nextToken();
        }
        Span span = new Span(script, start, end);
        Source source = new Source(span, Variables.find(span, comments, settings));
        Statement statement = new StatementBuilder(source)
                .visit(GuardedParser.parse(source, SlipstreamParser::singleStatement)
                        .statement());
        return new ParsedStatement(statement, span, source.text(), source.normalizedText());
    }

    private void skipTo(int charIndex) {
        CharStream characters = lexer.getInputStream();
        characters.seek(codePointsPassed + script.text().codePointCount(charsPassed, charIndex));
        lexer = new SlipstreamLexer(characters);
        upcoming = lexer.nextToken();
    }

    private int charIndex(int codePointIndex) {
        charsPassed = script.text().offsetByCodePoints(charsPassed, codePointIndex - codePointsPassed);
        codePointsPassed = codePointIndex;
        return charsPassed;
    }
}
