package dev.millrace.connector.jdbc.cdc.schema;

import java.util.List;

/**
 * A statement that the binlog holds as text.
 *
 * @param database the session's current one, or empty
 * @param sqlMode the session's, as MySQL's bits
 */
public record LoggedStatement(String database, String sql, long sqlMode) {
    private static final long NO_BACKSLASH_ESCAPES = 1L << 20;
    private static final long STRICT_MODES = 1L << 21 | 1L << 22;

    boolean isStrict() {
        return (sqlMode & STRICT_MODES) != 0;
    }

    /** What it does to any tables, in order. */
    List<Effect> effects() {
        return EffectParser.parse(Lexer.read(sql, (sqlMode & NO_BACKSLASH_ESCAPES) == 0), database);
    }
}
