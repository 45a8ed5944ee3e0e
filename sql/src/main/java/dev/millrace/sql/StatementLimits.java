package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;

/** How large a statement of either dialect may be. {@code docs/limits.md} states the same figures. */
public final class StatementLimits {
    /** In characters. */
    public static final int MAX_LENGTH = 16_000_000;

    /** How deep expressions, subqueries and joins may nest. Lists, and chains of one kind of operator, are flat. */
    public static final int MAX_DEPTH = 200;

    private StatementLimits() {}

    public static MillraceException tooDeep(Span span) {
        return new MillraceException(
                span,
                "the statement nests more than " + MAX_DEPTH + " levels deep",
                "Split it into steps, with derived streams or tables.");
    }

    static void requireLength(int length, Span statement) {
        if (length > MAX_LENGTH) {
            throw new MillraceException(
                    statement,
                    "the statement has more than " + MAX_LENGTH + " characters",
                    "Split it, or put its rows in a file and LOAD that. Is a semicolon or a closing quote missing?");
        }
    }
}
