package dev.millrace.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of one statement, which is enough to find its end and to choose its dialect without either parser. Of the
 * dialects' lexical rules only one matters here: a backslash escapes a quote in Slipstream, and not in Flink SQL.
 */
final class Lexemes {
    static final String STATEMENT_WORDS = "create|select|insert|drop|alter|set|use|show|describe|explain|execute|begin";

    private final String text;
    private final boolean backslashEscapes;
    private final List<Lexeme> all = new ArrayList<>();
    private final List<Lexeme> significant = new ArrayList<>();
    private int position;
    private int depth;
    private boolean afterOptions;
    private boolean statementSet;
    private boolean wellQuoted = true;

    private Lexemes(String text, int from, boolean backslashEscapes) {
        this.text = text;
        this.position = from;
        this.backslashEscapes = backslashEscapes;
        for (Lexeme next = read(); next != null && !endsStatement(next); next = read()) {
            add(next);
        }
    }

    /** Scans the statement that begins at {@code from} by Flink's rules, unless only Slipstream's pair its quotes. */
    static Lexemes scan(String text, int from) {
        Lexemes flink = new Lexemes(text, from, false);
        if (flink.wellQuoted) {
            return flink;
        }
        Lexemes slipstream = scanWithEscapes(text, from);
        return slipstream.wellQuoted ? slipstream : flink;
    }

    /** Scans by Slipstream's rules. */
    static Lexemes scanWithEscapes(String text, int from) {
        return new Lexemes(text, from, true);
    }

    /** Whether only blanks stand between a line end and this offset. */
    static boolean startsLine(String text, int offset) {
        for (int index = offset - 1; index >= 0 && isBlank(text.charAt(index)); index--) {
            if (text.charAt(index) == '\n' || text.charAt(index) == '\r') {
                return true;
            }
        }
        return false;
    }

    /** The number of tokens, less comments and hints. */
    int size() {
        return significant.size();
    }

    /** {@link Lexeme#END} on either side of the statement. */
    Lexeme get(int index) {
        return index >= 0 && index < size() ? significant.get(index) : Lexeme.END;
    }

    /** Whether the tokens from an index on are these words, each of which may be a choice as in {@link Lexeme#is}. */
    boolean has(int index, String words) {
        int next = index;
        for (String word : words.split(" ", -1)) {
            if (!get(next++).is(word)) {
                return false;
            }
        }
        return true;
    }

    /** The index after the given words, if they stand at this index, and else the index itself. */
    int skip(int index, String words) {
        return has(index, words) ? index + words.split(" ", -1).length : index;
    }

    /** Whether it is a CREATE TABLE with a list of options. */
    boolean declaresOptions() {
        return afterOptions;
    }

    boolean isStatementSet() {
        return statementSet;
    }

    /** Just past the statement's last token, or its last hint. */
    int end() {
        return all.stream()
                .filter(token -> token.kind() != Lexeme.Kind.REMARK)
                .mapToInt(Lexeme::end)
                .max()
                .orElse(position);
    }

    /** Whether every quote is closed, and no word runs on from one. */
    boolean isWellQuoted() {
        return wellQuoted;
    }

    /** With comments and hints. */
    List<Lexeme> all() {
        return all;
    }

    List<Lexeme> remarks() {
        return all.stream().filter(token -> token.kind() == Lexeme.Kind.REMARK).toList();
    }

    /** The same for statements that differ only in layout, comments, and letter case outside quotes. */
    String normalized() {
        return all.stream()
                .filter(token -> token.kind() != Lexeme.Kind.REMARK)
                .map(token -> switch (token.kind()) {
                    case WORD -> token.text().toLowerCase(Locale.ROOT);
                    case HINT -> "/*+ " + scan(token.text(), "/*+".length()).normalized();
                    default -> token.text();
                })
                .collect(Collectors.joining(" "));
    }

    private void add(Lexeme token) {
        all.add(token);
        if (token.kind() == Lexeme.Kind.REMARK || token.kind() == Lexeme.Kind.HINT) {
            return;
        }
        Lexeme previous = get(size() - 1);
        significant.add(token);
        if (token.is("(")) {
            afterOptions |= depth == 0 && previous.is("with") && get(0).is("create|replace");
            depth++;
        } else if (token.is(")")) {
            depth--;
        } else if (token.is("set") && previous.is("statement") && get(0).is("execute|begin|explain|compile")) {
            statementSet = true;
        }
    }

    private boolean endsStatement(Lexeme next) {
        if (next.is(";")) {
            return !statementSet || has(size() - 2, ";|begin end");
        }
        // Nothing can go on from a table's options with one of these words, so its semicolon may be left out.
        return afterOptions
                && depth == 0
                && has(size() - 1, ")")
                && get(size() - 2).kind() == Lexeme.Kind.STRING
                && next.is(STATEMENT_WORDS)
                && significant.stream().noneMatch(token -> token.is("select"))
                && startsLine(text, next.start());
    }

    private @Nullable Lexeme read() {
        while (position < text.length() && isBlank(text.charAt(position))) {
            position++;
        }
        if (position == text.length()) {
            return null;
        }
        int start = position;
        Lexeme.Kind kind = advance(text.codePointAt(start));
        return new Lexeme(kind, text.substring(start, position), start);
    }

    private Lexeme.Kind advance(int first) {
        if (text.startsWith("--", position) || text.startsWith("//", position)) {
            skipWhile(character -> character != '\n' && character != '\r');
            return Lexeme.Kind.REMARK;
        } else if (text.startsWith("/*", position) && text.indexOf("*/", position + 2) >= 0) {
            boolean hint = text.startsWith("/*+", position);
            position = text.indexOf("*/", position + 2) + 2;
            return hint ? Lexeme.Kind.HINT : Lexeme.Kind.REMARK;
        } else if (first == '\'' || first == '"' || first == '`') {
            skipQuoted((char) first);
            return first == '`' ? Lexeme.Kind.QUOTED_NAME : Lexeme.Kind.STRING;
        } else if (isWordPart(first)) {
            skipWhile(Lexemes::isWordPart);
            return Lexeme.Kind.WORD;
        }
        position += Character.charCount(first);
        return Lexeme.Kind.SYMBOL;
    }

    private void skipQuoted(char quote) {
        for (position++; position < text.length(); position++) {
            char character = text.charAt(position);
            boolean doubled = character == quote && position + 1 < text.length() && text.charAt(position + 1) == quote;
            if (doubled || (character == '\\' && backslashEscapes && quote != '`')) {
                position++;
            } else if (character == quote) {
                position++;
                // A word straight after a string is what a quote that was paired wrongly leaves.
                wellQuoted &= position == text.length() || !isWordPart(text.codePointAt(position));
                return;
            }
        }
        position = text.length();
        wellQuoted = false;
    }

    private void skipWhile(IntPredicate condition) {
        while (position < text.length() && condition.test(text.codePointAt(position))) {
            position += Character.charCount(text.codePointAt(position));
        }
    }

    private static boolean isWordPart(int character) {
        return character == '$' || (Character.isUnicodeIdentifierPart(character) && !isBlank(character));
    }

    /** Scripts pasted from web pages are full of unusual ones. */
    static boolean isBlank(int character) {
        return Character.isWhitespace(character)
                || Character.isSpaceChar(character)
                || character == 0x200B
                || character == 0xFEFF;
    }
}
