package dev.millrace.sql;

import dev.millrace.core.language.Highlight;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A script that is still being typed, cut into statements and tokens. Nothing is parsed, so any text will do. */
public final class Draft {
    /**
     * One statement and the comments before it.
     *
     * @param end where the next one begins
     * @param open whether a quote or a comment is never closed
     */
    record Part(int start, int end, List<Lexeme> tokens, boolean terminated, boolean open) {
        boolean isEmpty() {
            return !open && tokens.stream().allMatch(token -> token.kind() == Lexeme.Kind.REMARK);
        }
    }

    private final String text;
    private final List<Part> parts;

    public Draft(String text) {
        this.text = text;
        List<Part> plain = split(false);
        // Only the catalog tells a statement's dialect, and so whether a backslash escapes a quote.
        List<Part> escaped = isOpen(plain) ? split(true) : plain;
        this.parts = isOpen(escaped) ? plain : escaped;
    }

    /** Whether no statement is left without its semicolon, and no quote, comment or statement set is left open. */
    public boolean isComplete() {
        return parts.stream().allMatch(part -> part.terminated() || part.isEmpty());
    }

    /** In order. Plain names and symbols have none. */
    public List<Highlight> highlights() {
        List<Highlight> highlights = new ArrayList<>();
        for (Part part : parts) {
            for (Lexeme token : part.tokens()) {
                style(token).ifPresent(kind -> highlights.add(new Highlight(kind, token.start(), token.end())));
            }
        }
        return highlights;
    }

    /** The statement that the cursor is in, or at the end of. */
    Part partAt(int cursor) {
        return parts.stream().filter(part -> cursor < part.end()).findFirst().orElse(parts.get(parts.size() - 1));
    }

    private Optional<Highlight.Kind> style(Lexeme token) {
        return Optional.ofNullable(
                switch (token.kind()) {
                    case STRING -> Highlight.Kind.STRING;
                    case QUOTED_NAME -> Highlight.Kind.QUOTED_NAME;
                    case HINT, REMARK -> Highlight.Kind.COMMENT;
                    case SYMBOL, UNQUOTED -> null;
                    case WORD -> {
                        if (Character.isDigit(token.text().charAt(0))) {
                            yield Highlight.Kind.NUMBER;
                        }
                        boolean inPath = text.startsWith(".", token.start() - 1) || text.startsWith(".", token.end());
                        yield Keywords.contains(token) && !inPath ? Highlight.Kind.KEYWORD : null;
                    }
                });
    }

    private static boolean isOpen(List<Part> parts) {
        return parts.get(parts.size() - 1).open();
    }

    /** The last part is never terminated, and may be empty. */
    private List<Part> split(boolean escapes) {
        List<Part> found = new ArrayList<>();
        Part part = scan(0, escapes);
        for (; part.terminated(); part = scan(part.end(), escapes)) {
            found.add(part);
        }
        found.add(part);
        return found;
    }

    private Part scan(int start, boolean escapes) {
        Lexemes lexemes = escapes ? Lexemes.scanWithEscapes(text, start) : Lexemes.scan(text, start);
        List<Lexeme> tokens = new ArrayList<>(lexemes.all());
        Lexeme last = lexemes.get(lexemes.size() - 1);
        if (last.is("/*")) {
            tokens.set(tokens.size() - 1, new Lexeme(Lexeme.Kind.REMARK, text.substring(last.start()), last.start()));
        }
        return lexemes.isTerminated()
                ? new Part(start, lexemes.next(), tokens, true, false)
                : new Part(start, text.length(), tokens, false, lexemes.endsUnclosed() || !lexemes.isWellQuoted());
    }
}
