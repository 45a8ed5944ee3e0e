package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Span;
import dev.millrace.sql.grammar.SlipstreamParser;
import dev.millrace.sql.tree.Query;
import dev.millrace.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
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
    private final Script script;
    private int position;

    public ScriptParser(Script script) {
        this.script = script;
    }

    /** Parses the stored text of a query, in which nothing is substituted. */
    public static Query parseQuery(Script script) {
        Source source = new Source(StatementText.stored(script));
        return new QueryBuilder(source)
                .query(GuardedParser.parse(source, SlipstreamParser::singleQuery)
                        .query());
    }

    /** Parses the stored text of a Slipstream statement, in which nothing is substituted. */
    public static ParsedStatement parseStored(Script script) {
        return parse(StatementText.stored(script));
    }

    /** Whether anything but comments and semicolons is left. */
    public boolean hasNext() {
        LexemeReader reader = new LexemeReader(script.text(), position, true);
        for (Lexeme token = reader.read(); token != null; token = reader.read()) {
            if (!token.isComment() && !token.is(";")) {
                position = token.start();
                return true;
            }
        }
        position = script.text().length();
        return false;
    }

    /** Like the other {@code next}, but first chooses the statement's dialect. */
    public ParsedStatement next(Function<String, @Nullable String> settings, Declarations declarations) {
        int start = nextStart();
        Lexemes written = Lexemes.scan(script.text(), start);
        return FlinkStatements.read(pass(start, written), written, settings, declarations)
                .orElseGet(() -> slipstream(start, settings));
    }

    /**
     * Parses the next statement as Slipstream.
     *
     * @param settings the value that SET gave to a key, or null; {@code ${x}} asks for {@code hivevar:x}, then {@code x}
     * @throws MillraceException if the statement is wrong
     */
    public ParsedStatement next(Function<String, @Nullable String> settings) {
        return slipstream(nextStart(), settings);
    }

    private int nextStart() {
        if (!hasNext()) {
            throw new NoSuchElementException("the script has no more statements");
        }
        return position;
    }

    /** Moves past a statement, and returns its place. */
    private Span pass(int start, Lexemes written) {
        position = written.endsUnclosed() ? script.text().length() : written.end();
        return new Span(script, start, written.end());
    }

    private ParsedStatement slipstream(int start, Function<String, @Nullable String> settings) {
        Lexemes written = Lexemes.scanWithEscapes(script.text(), start);
        Span span = pass(start, written);
        StatementLimits.requireLength(span.end() - start, span);
        Lexeme last = written.get(written.size() - 1);
        // What follows a quote that is never closed may be other statements, with variables that are not set yet.
        Span closed = written.endsUnclosed() ? new Span(script, start, last.start()) : span;
        List<Substitution> substitutions = new ArrayList<>(written.corrections());
        substitutions.addAll(Variables.find(closed, written.remarks(), settings));
        return parse(new StatementText(span, substitutions));
    }

    private static ParsedStatement parse(StatementText text) {
        Source source = new Source(text);
        Statement statement = new StatementBuilder(source)
                .visit(GuardedParser.parse(source, SlipstreamParser::singleStatement)
                        .statement());
        return new ParsedStatement(statement, text.span(), text.text(), source.normalizedText());
    }
}
