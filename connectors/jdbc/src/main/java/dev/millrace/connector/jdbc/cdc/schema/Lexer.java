package dev.millrace.connector.jdbc.cdc.schema;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Cuts a statement that MySQL has accepted into tokens. It takes any text, since most statements are not ours. */
final class Lexer {
    private final String sql;
    private final boolean backslashEscapes;
    private final Deque<List<Token>> enclosing = new ArrayDeque<>();
    private List<Token> tokens = new ArrayList<>();
    private boolean inVersionedComment;
    private int index;

    private Lexer(String sql, boolean backslashEscapes) {
        this.sql = sql;
        this.backslashEscapes = backslashEscapes;
    }

    static Tokens read(String sql, boolean backslashEscapes) {
        Lexer lexer = new Lexer(sql, backslashEscapes);
        while (lexer.index < sql.length()) {
            lexer.readNext();
        }
        while (!lexer.enclosing.isEmpty()) {
            lexer.closeGroup();
        }
        return new Tokens(lexer.tokens);
    }

    private void readNext() {
        char character = sql.charAt(index);
        if (character <= ' ') {
            index++;
        } else if (character == '`' || character == '\'' || character == '"') {
            readQuoted(character);
        } else if (isInWord(character)) {
            int start = index;
            while (index < sql.length() && isInWord(sql.charAt(index))) {
                index++;
            }
            tokens.add(new Token(Token.Type.WORD, sql.substring(start, index)));
        } else if (!skipComment()) {
            index++;
            if (character == '(') {
                enclosing.push(tokens);
                tokens = new ArrayList<>();
            } else if (character == ')' && !enclosing.isEmpty()) {
                closeGroup();
            } else {
                tokens.add(new Token(Token.Type.SYMBOL, String.valueOf(character)));
            }
        }
    }

    private void closeGroup() {
        Token group = new Token(Token.Type.GROUP, "(", tokens);
        tokens = enclosing.pop();
        tokens.add(group);
    }

    /** What a versioned comment holds is code: the server logs those that it did not run as plain comments. */
    private boolean skipComment() {
        if (sql.startsWith("/*!", index)) {
            index += "/*!".length();
            while (index < sql.length() && Character.isDigit(sql.charAt(index))) {
                index++;
            }
            inVersionedComment = true;
        } else if (inVersionedComment && sql.startsWith("*/", index)) {
            index += "*/".length();
            inVersionedComment = false;
        } else if (sql.startsWith("/*", index)) {
            index += "/*".length();
            skipPast("*/");
        } else if (sql.charAt(index) == '#'
                || (sql.startsWith("--", index) && (index + 2 == sql.length() || sql.charAt(index + 2) <= ' '))) {
            skipPast("\n");
        } else {
            return false;
        }
        return true;
    }

    private void skipPast(String end) {
        int found = sql.indexOf(end, index);
        index = found < 0 ? sql.length() : found + end.length();
    }

    private void readQuoted(char quote) {
        StringBuilder text = new StringBuilder();
        index++;
        while (index < sql.length()) {
            char character = sql.charAt(index++);
            boolean hasNext = index < sql.length();
            if (character == '\\' && quote != '`' && backslashEscapes && hasNext) {
                text.append(unescape(sql.charAt(index++)));
            } else if (character != quote) {
                text.append(character);
            } else if (hasNext && sql.charAt(index) == quote) {
                text.append(sql.charAt(index++));
            } else {
                break;
            }
        }
        tokens.add(new Token(Token.Type.QUOTED, text.toString()));
    }

    private static String unescape(char escaped) {
        return switch (escaped) {
            case '0' -> "\0";
            case 'b' -> "\b";
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'Z' -> "\032";
            case '%', '_' -> "\\" + escaped;
            default -> String.valueOf(escaped);
        };
    }

    private static boolean isInWord(char character) {
        return character > 0x7F || character == '_' || character == '$' || Character.isLetterOrDigit(character);
    }
}
