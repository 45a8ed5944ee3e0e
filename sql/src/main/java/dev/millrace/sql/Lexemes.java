package dev.millrace.sql;

import dev.millrace.core.language.LookAlikes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tokens of one statement, which is enough to find its end and to choose its dialect without either parser. Of the
 * dialects' lexical rules only one matters here: a backslash escapes a quote in Slipstream, and not in Flink SQL.
 */
final class Lexemes {
    static final String STATEMENT_WORDS = "create|select|insert|drop|alter|set|use|show|describe|explain|execute|begin";

    private final String text;
    private final boolean backslashEscapes;
    private final LexemeReader reader;
    private final List<Lexeme> all = new ArrayList<>();
    private final List<Lexeme> significant = new ArrayList<>();
    private final List<Substitution> spareSemicolons = new ArrayList<>();
    private int end;
    private int depth;
    private boolean afterOptions;
    private boolean statementSet;
    private Lexeme terminator = Lexeme.END;

    private Lexemes(String text, int from, boolean backslashEscapes) {
        this.text = text;
        this.backslashEscapes = backslashEscapes;
        this.reader = new LexemeReader(text, from, backslashEscapes);
        this.end = from;
        // One that is too long is read only far enough to be refused.
        while (end - from <= StatementLimits.MAX_LENGTH && !isTerminated()) {
            Lexeme next = reader.read();
            if (next == null) {
                break;
            }
            if (endsStatement(next)) {
                terminator = next;
            } else {
                add(next);
            }
        }
    }

    /** Scans the statement that begins at {@code from} by Flink's rules, unless only Slipstream's pair its quotes. */
    static Lexemes scan(String text, int from) {
        Lexemes flink = new Lexemes(text, from, false);
        if (flink.isWellQuoted()) {
            return flink;
        }
        Lexemes slipstream = scanWithEscapes(text, from);
        return slipstream.isWellQuoted() ? slipstream : flink;
    }

    /** Scans by Slipstream's rules. */
    static Lexemes scanWithEscapes(String text, int from) {
        return new Lexemes(text, from, true);
    }

    /** Whether only blanks stand between a line end and this offset. */
    static boolean startsLine(String text, int offset) {
        for (int index = offset - 1; index >= 0 && LookAlikes.isBlank(text.charAt(index)); index--) {
            if (LookAlikes.isLineEnd(text.charAt(index))) {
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
        return end;
    }

    /** Whether a semicolon or the next statement follows it. */
    boolean isTerminated() {
        return !terminator.equals(Lexeme.END);
    }

    /** Where the text after a terminated statement begins. */
    int next() {
        return terminator.is(";") ? terminator.end() : terminator.start();
    }

    /** Whether its last token is a quote or the opening of a comment that is never closed. */
    boolean endsUnclosed() {
        return reader.endsUnclosed();
    }

    /** What makes its text plain enough for a parser. Some may lie past its {@link #end}. */
    List<Substitution> corrections() {
        return Stream.concat(spareSemicolons.stream(), reader.corrections().stream())
                .toList();
    }

    /** Whether every quote is closed, and no word runs on from one. */
    boolean isWellQuoted() {
        return reader.isWellQuoted();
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
        Lexeme previous = get(size() - 1);
        if (token.is(";") && previous.is(";|begin")) {
            spareSemicolons.add(new Substitution(token.start(), token.end(), ""));
            return;
        }
        all.add(token);
        if (token.kind() != Lexeme.Kind.REMARK) {
            end = token.end();
        }
        if (token.isComment()) {
            return;
        }
        significant.add(token);
        chooseMode(token, previous);
        if (token.is("(")) {
            afterOptions |= depth == 0 && previous.is("with") && get(0).is("create|replace");
            depth++;
        } else if (token.is(")")) {
            depth--;
        } else if (token.is("set") && previous.is("statement") && get(0).is("execute|begin|explain|compile")) {
            statementSet = true;
        }
    }

    /** SET and the statements about jars go on in unquoted text. */
    private void chooseMode(Lexeme token, Lexeme previous) {
        if (size() == 1 && token.is("set")) {
            reader.enter(LexemeReader.Mode.KEY);
        } else if (size() == 2 && previous.is("add|delete|remove") && token.is("jar|jars")) {
            reader.enter(LexemeReader.Mode.VALUE);
        } else if (reader.mode() == LexemeReader.Mode.KEY && token.is("=")) {
            boolean quotedKey = previous.kind() == Lexeme.Kind.STRING;
            if (quotedKey && !backslashEscapes && reader.isBeforeSingleQuote()) {
                reader.enter(LexemeReader.Mode.SQL);
            } else if (Variables.isVariable(quotedKey ? previous.unquoted() : previous.text())) {
                reader.enter(LexemeReader.Mode.VARIABLE);
            } else {
                reader.enter(LexemeReader.Mode.VALUE);
            }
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
}
