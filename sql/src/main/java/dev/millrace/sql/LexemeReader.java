package dev.millrace.sql;

import dev.millrace.core.language.LookAlikes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the characters of one statement into tokens. It is the one place that reads {@link LookAlikes}: it takes them for
 * what they look like, and notes the <em>corrections</em> that spare both parsers the sight of them. It corrects nothing
 * inside a string, a quoted name, a comment or an unquoted value.
 */
final class LexemeReader {
    private static final String PLAIN_BLANKS = " \t\n\r\f";

    /** Not ”, which web pages also make of the empty string. */
    private static final String OPENING_QUOTES = "‘’＇“＂";

    private static final String ONLY_OPENING_QUOTES = "‘“";

    /** In an unquoted value, a full-width semicolon is text unless the statement clearly ends there. */
    private static final Pattern AFTER_STATEMENT = Pattern.compile(
            "[\\h\\p{Cf}]*+(?:\\z|\\v|--|(?:" + Lexemes.STATEMENT_WORDS + ")\\b)", Pattern.CASE_INSENSITIVE);

    /** What is being read. All but SQL are unquoted text, in which a URL starts no comment and a lone quote no string. */
    enum Mode {
        SQL,
        /** The key of SET. */
        KEY,
        /** A setting's value, or the paths of jars. It ends with its line. */
        VALUE,
        /** The same for a variable, in which curly quotes may be meant. */
        VARIABLE
    }

    private final String text;
    private final boolean backslashEscapes;
    private final List<Substitution> corrections = new ArrayList<>();
    private int position;
    private Mode mode = Mode.SQL;
    private boolean inValue;
    private boolean wellQuoted = true;
    private boolean unclosed;

    LexemeReader(String text, int from, boolean backslashEscapes) {
        this.text = text;
        this.position = from;
        this.backslashEscapes = backslashEscapes;
    }

    void enter(Mode next) {
        mode = next;
    }

    Mode mode() {
        return mode;
    }

    List<Substitution> corrections() {
        return corrections;
    }

    /** Whether every quote so far is closed, and no word runs on from one. */
    boolean isWellQuoted() {
        return wellQuoted;
    }

    /** Whether the last token is a quote or a comment that is never closed. Of a comment it is only the opening. */
    boolean endsUnclosed() {
        return unclosed;
    }

    boolean isBeforeSingleQuote() {
        int next = endOfRun(position, LookAlikes::isBlank);
        return next < text.length() && LookAlikes.quote(text.charAt(next)) == '\'';
    }

    /** The next token, or null at the end of the text. */
    @Nullable
    Lexeme read() {
        skipBlanks();
        if (unclosed || position == text.length()) {
            return null;
        }
        int start = position;
        Lexeme.Kind kind = mode == Mode.VALUE || mode == Mode.VARIABLE ? advanceInValue() : advance();
        String written = text.substring(start, position);
        return new Lexeme(kind, kind == Lexeme.Kind.SYMBOL ? plainSymbol(written, start) : written, start);
    }

    private void skipBlanks() {
        int end = endOfRun(position, LookAlikes::isBlank);
        if (inValue
                && endOfRun(position, character -> LookAlikes.isBlank(character) && !LookAlikes.isLineEnd(character))
                        < end) {
            mode = Mode.SQL;
            inValue = false;
        }
        while (position < end) {
            int blank = text.codePointAt(position);
            int next = position + Character.charCount(blank);
            if (!inValue && PLAIN_BLANKS.indexOf(blank) < 0) {
                String plain = LookAlikes.isInvisible(blank) ? "" : LookAlikes.isLineEnd(blank) ? "\n" : " ";
                corrections.add(new Substitution(position, next, plain));
            }
            position = next;
        }
    }

    private Lexeme.Kind advance() {
        int first = text.codePointAt(position);
        if (isWordPart(first)) {
            boolean isKey = mode == Mode.KEY;
            position = endOfRun(position, each -> isWordPart(each) || (isKey && ".:{}-".indexOf(each) >= 0));
            return isKey ? Lexeme.Kind.UNQUOTED : Lexeme.Kind.WORD;
        } else if (first == '\'' || first == '"' || first == '`') {
            skipQuoted((char) first);
            return first == '`' ? Lexeme.Kind.QUOTED_NAME : Lexeme.Kind.STRING;
        } else if (looksLike('-', '-') || looksLike('/', '/')) {
            correct(position, position + 2);
            position = endOfRun(position, character -> !LookAlikes.isLineEnd(character));
            return Lexeme.Kind.REMARK;
        } else if (looksLike('/', '*')) {
            return blockComment();
        } else if (skipCurlyString()) {
            return Lexeme.Kind.STRING;
        }
        position += Character.charCount(first);
        return Lexeme.Kind.SYMBOL;
    }

    private Lexeme.Kind advanceInValue() {
        int start = position;
        int wordEnd = endOfUnquotedWord();
        if (text.startsWith("--", start)
                || text.startsWith("//", start)
                || (text.startsWith("/*", start) && text.indexOf("*/", start + 2) + 2 >= wordEnd)) {
            return advance();
        } else if (text.charAt(start) == ';' || (inValue && endsValue(start))) {
            position++;
            return Lexeme.Kind.SYMBOL;
        }
        boolean isString = skipLineString() || (mode == Mode.VALUE && !inValue && skipCurlyString());
        inValue = true;
        if (isString) {
            noteRunOn();
            return Lexeme.Kind.STRING;
        }
        wellQuoted &= text.charAt(start) != '\'';
        position = wordEnd;
        return Lexeme.Kind.UNQUOTED;
    }

    /** A lone quote is a word by itself. */
    private int endOfUnquotedWord() {
        int end = position + 1;
        if (";'\"".indexOf(text.charAt(position)) < 0) {
            while (end < text.length()
                    && ";'\"".indexOf(text.charAt(end)) < 0
                    && !LookAlikes.isBlank(text.charAt(end))
                    && !endsValue(end)) {
                end++;
            }
        }
        return end;
    }

    private boolean endsValue(int index) {
        return text.charAt(index) == '；'
                && AFTER_STATEMENT
                        .matcher(text)
                        .region(index + 1, text.length())
                        .lookingAt();
    }

    private boolean skipLineString() {
        char quote = text.charAt(position);
        if (quote != '\'' && quote != '"') {
            return false;
        }
        for (int index = position + 1; index < text.length(); index++) {
            char character = text.charAt(index);
            if (character == quote) {
                position = index + 1;
                return true;
            } else if (character == '\n' || character == '\r') {
                break;
            } else if (character == '\\') {
                index++;
            }
        }
        return false;
    }

    private Lexeme.Kind blockComment() {
        int start = position;
        int closing = text.indexOf(text.charAt(start) == '/' && text.charAt(start + 1) == '*' ? "*/" : "＊／", start + 2);
        if (closing < 0) {
            unclosed = true;
            position += 2;
            return Lexeme.Kind.SYMBOL;
        }
        position = closing + 2;
        String body = text.substring(start + 2, closing);
        correct(start, start + 2);
        correct(closing, position);
        if (LookAlikes.withPlainPunctuation(LookAlikes.withPlainBlanks(body))
                .stripLeading()
                .startsWith("+")) {
            correctHint(body, start + 2);
        }
        return body.startsWith("+") ? Lexeme.Kind.HINT : Lexeme.Kind.REMARK;
    }

    private void correctHint(String body, int offset) {
        LexemeReader inner = new LexemeReader(body, 0, backslashEscapes);
        while (inner.position < body.length() && !inner.unclosed) {
            inner.read();
        }
        inner.corrections.forEach(
                each -> corrections.add(new Substitution(offset + each.start(), offset + each.end(), each.value())));
    }

    private void skipQuoted(char quote) {
        for (position++; position < text.length(); position++) {
            char character = text.charAt(position);
            boolean doubled = character == quote && position + 1 < text.length() && text.charAt(position + 1) == quote;
            if (doubled || (character == '\\' && backslashEscapes && quote != '`')) {
                position++;
            } else if (character == quote) {
                position++;
                noteRunOn();
                return;
            }
        }
        position = text.length();
        wellQuoted = false;
        unclosed = true;
    }

    /** A word straight after a string is what a quote that was paired wrongly leaves. */
    private void noteRunOn() {
        wellQuoted &= position == text.length() || !isWordPart(text.codePointAt(position));
    }

    /** Takes a string in curly quotes only if there is no doubt where it ends: no quote of its kind is inside or next to it. */
    private boolean skipCurlyString() {
        if (OPENING_QUOTES.indexOf(text.charAt(position)) < 0) {
            return false;
        }
        char quote = LookAlikes.quote(text.charAt(position));
        IntPredicate isQuote = each -> Character.isBmpCodePoint(each) && LookAlikes.quote((char) each) == quote;
        int closing = endOfRun(position + 1, isQuote.negate());
        if (closing == text.length()
                || text.charAt(closing) == quote
                || ONLY_OPENING_QUOTES.indexOf(text.charAt(closing)) >= 0
                || (backslashEscapes && isEscaped(closing))
                || endOfRun(closing + 1, isQuote.or(LexemeReader::isWordPart)) > closing + 1) {
            return false;
        }
        corrections.add(new Substitution(position, position + 1, String.valueOf(quote)));
        corrections.add(new Substitution(closing, closing + 1, String.valueOf(quote)));
        position = closing + 1;
        return true;
    }

    private boolean isEscaped(int index) {
        int first = index;
        while (text.charAt(first - 1) == '\\') {
            first--;
        }
        return (index - first) % 2 == 1;
    }

    private boolean looksLike(char first, char second) {
        return LookAlikes.punctuation(text.charAt(position)) == first
                && position + 1 < text.length()
                && LookAlikes.punctuation(text.charAt(position + 1)) == second;
    }

    private String plainSymbol(String written, int start) {
        return correct(start, position) ? LookAlikes.withPlainPunctuation(written) : written;
    }

    /** Makes full-width punctuation plain, and tells whether there was any. */
    private boolean correct(int from, int to) {
        int before = corrections.size();
        for (int index = from; index < to; index++) {
            char plain = LookAlikes.punctuation(text.charAt(index));
            if (plain != text.charAt(index)) {
                corrections.add(new Substitution(index, index + 1, String.valueOf(plain)));
            }
        }
        return corrections.size() > before;
    }

    private int endOfRun(int from, IntPredicate belongs) {
        int end = from;
        while (end < text.length() && belongs.test(text.codePointAt(end))) {
            end += Character.charCount(text.codePointAt(end));
        }
        return end;
    }

    private static boolean isWordPart(int character) {
        return character == '$'
                || (Character.isUnicodeIdentifierPart(character) && !Character.isIdentifierIgnorable(character));
    }
}
