package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.core.language.LookAlikes;
import dev.millrace.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes a statement out of a script if it is Flink SQL. SET and RESET are parsed here; Flink parses the rest. */
final class FlinkStatements {
    private FlinkStatements() {}

    /** The statement that has these tokens and this place, or nothing if it is Slipstream. */
    static Optional<ParsedStatement> read(
            Span span, Lexemes written, Function<String, @Nullable String> settings, Declarations declarations) {
        FlinkText text = new FlinkText(new StatementText(span, substitutions(span, written, settings)));
        Lexemes tokens = Lexemes.scan(text.text(), 0);
        DialectRule rule = new DialectRule(tokens, declarations);
        Statement statement;
        if (tokens.has(0, "reset")) {
            statement = reset(tokens, text);
        } else if (isSetting(tokens) && !usesEscapes(text, span)) {
            Lexeme key = tokens.get(1);
            statement =
                    new Statement.SetValue(key.unquoted(), tokens.get(3).unquoted(), text.span(key.start(), key.end()));
        } else if (rule.choosesFlink()) {
            FlinkSize.requireWithinLimits(tokens, text);
            requireEnd(tokens, text);
            statement = new Statement.Flink(text, rule.touchesRows());
        } else {
            return Optional.empty();
        }
        return Optional.of(new ParsedStatement(statement, span, text.text(), tokens.normalized()));
    }

    private static List<Substitution> substitutions(
            Span span, Lexemes tokens, Function<String, @Nullable String> settings) {
        List<Substitution> substitutions = new ArrayList<>(tokens.corrections());
        substitutions.addAll(Variables.findSet(span, tokens.remarks(), settings));
        if (tokens.has(0, "begin statement set ;")) {
            // The SQL client's spelling, which Flink's parser would take for several statements.
            substitutions.add(0, new Substitution(span.start(), tokens.get(3).end(), "EXECUTE STATEMENT SET BEGIN "));
        }
        return substitutions;
    }

    /** Flink's spelling of SET, with single quotes. A key with no dot is a variable, whose value keeps its quotes. */
    private static boolean isSetting(Lexemes tokens) {
        String key = tokens.get(1).text();
        String value = tokens.get(3).text();
        return tokens.size() == 4
                && tokens.has(0, "set")
                && key.startsWith("'")
                && !Variables.isVariable(tokens.get(1).unquoted())
                && tokens.has(2, "=")
                && tokens.isWellQuoted()
                && value.startsWith("'");
    }

    /** A backslash in SET is Slipstream's escape, unless only Flink's rules pair the quotes. */
    private static boolean usesEscapes(FlinkText text, Span span) {
        return text.text().contains("\\")
                && Lexemes.scanWithEscapes(span.script().text(), span.start()).isWellQuoted();
    }

    private static Statement reset(Lexemes tokens, FlinkText text) {
        if (tokens.size() == 1) {
            return new Statement.Reset(null);
        }
        Lexeme first = tokens.get(1);
        String key = text.text()
                .substring(first.start(), tokens.get(tokens.size() - 1).end());
        if (tokens.size() == 2) {
            return new Statement.Reset(first.unquoted());
        } else if (first.kind() == Lexeme.Kind.WORD && key.chars().noneMatch(LookAlikes::isBlank)) {
            return new Statement.Reset(key);
        }
        throw new MillraceException(
                text.span(), "RESET takes one key, or none", "Write RESET 'key', and end it with a semicolon.");
    }

    private static void requireEnd(Lexemes tokens, FlinkText text) {
        Lexeme last = tokens.get(tokens.size() - 1);
        if (last.is("/*")) {
            throw StrayCharacters.unclosedComment(text.span(last.start(), last.end()));
        }
        if (tokens.isStatementSet() && !tokens.has(tokens.size() - 1, "end")) {
            throw new MillraceException(
                    text.span(0, tokens.get(0).end()),
                    "this statement set is never closed",
                    "End each INSERT with a semicolon, and the set with END;");
        }
    }
}
