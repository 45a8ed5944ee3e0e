package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Span;

/** One Flink SQL statement as Flink's parser is given it, with what it takes to tell of a mistake in it. */
public final class FlinkText {
    private final StatementText statement;

    FlinkText(StatementText statement) {
        this.statement = statement;
    }

    /** Text that was stored, in which nothing is substituted any more. */
    public static FlinkText stored(String name, String text) {
        return new FlinkText(StatementText.stored(new Script(name, text)));
    }

    /** It may hold secrets. */
    public String text() {
        return statement.text();
    }

    public Span span() {
        return statement.span();
    }

    /** The part of the script that gave the characters of {@link #text} from {@code start} up to {@code end}. */
    public Span span(int start, int end) {
        return statement.span(start, end);
    }

    /** Whether a word that begins statements stands at this offset, first on its line. */
    public boolean mayBeginStatement(int offset) {
        return Lexemes.startsLine(text(), offset)
                && Lexemes.scan(text(), offset).has(0, Lexemes.STATEMENT_WORDS);
    }

    /** The error for a character that is no part of SQL. */
    public MillraceException strayCharacter(int offset) {
        String character = Character.toString(text().codePointAt(offset));
        return StrayCharacters.explain(character, span(offset, offset + character.length()));
    }
}
