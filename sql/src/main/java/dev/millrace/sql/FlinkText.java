package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Span;
import dev.millrace.sql.Variables.Substitution;
import java.util.List;

/** One Flink SQL statement as Flink's parser is given it, and the way back from a place in it to the user's script. */
public final class FlinkText {
    private final Span statement;
    private final List<Substitution> substitutions;
    private final String text;

    /** The substitutions are in order. */
    FlinkText(Span statement, List<Substitution> substitutions) {
        this.statement = statement;
        this.substitutions = substitutions;
        StringBuilder substituted = new StringBuilder();
        int position = statement.start();
        for (Substitution substitution : substitutions) {
            substituted
                    .append(
                            statement.script().text(),
                            position,
                            substitution.reference().start())
                    .append(substitution.value());
            position = substitution.reference().end();
        }
        this.text = substituted
                .append(statement.script().text(), position, statement.end())
                .toString();
    }

    /** Text that was stored, in which nothing is substituted any more. */
    public static FlinkText stored(String name, String text) {
        return new FlinkText(new Span(new Script(name, text), 0, text.length()), List.of());
    }

    /** It may hold secrets. */
    public String text() {
        return text;
    }

    public Span span() {
        return statement;
    }

    /** The part of the script that gave the characters of {@link #text} from {@code start} up to {@code end}. */
    public Span span(int start, int end) {
        return new Span(statement.script(), origin(start, false), origin(end, true));
    }

    /** Whether a word that begins statements stands at this offset, first on its line. */
    public boolean mayBeginStatement(int offset) {
        return Lexemes.startsLine(text, offset) && Lexemes.scan(text, offset).has(0, Lexemes.STATEMENT_WORDS);
    }

    /** The error for a character that is no part of SQL, such as a full-width comma. */
    public MillraceException strayCharacter(int offset) {
        String character = Character.toString(text.codePointAt(offset));
        return SyntaxErrors.strayCharacter(character, span(offset, offset + character.length()));
    }

    private int origin(int offset, boolean isEnd) {
        int position = statement.start() + offset;
        for (Substitution substitution : substitutions) {
            Span reference = substitution.reference();
            if (position <= reference.start()) {
                break;
            } else if (position < reference.start() + substitution.value().length()) {
                return isEnd ? reference.end() : reference.start();
            }
            position +=
                    reference.end() - reference.start() - substitution.value().length();
        }
        return Math.min(position, statement.end());
    }
}
