package dev.millrace.connector.jdbc.cdc.schema;

import java.util.List;

/**
 * A piece of a MySQL statement.
 *
 * @param text without quotes and escapes
 * @param children what a group holds between its parentheses
 */
record Token(Type type, String text, List<Token> children) {
    enum Type {
        WORD,
        QUOTED,
        SYMBOL,
        GROUP
    }

    Token(Type type, String text) {
        this(type, text, List.of());
    }

    /** Whether it is this keyword or symbol. */
    boolean is(String keyword) {
        return type != Type.QUOTED && text.equalsIgnoreCase(keyword);
    }
}
