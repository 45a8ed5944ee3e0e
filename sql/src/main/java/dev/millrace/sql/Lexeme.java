package dev.millrace.sql;

/**
 * A token, as far as it can be known before the statement's dialect is.
 *
 * @param text as written, with its quotes. A symbol is in its plain form
 * @param start where it begins in the text that was scanned
 */
record Lexeme(Kind kind, String text, int start) {
    static final Lexeme END = new Lexeme(Kind.SYMBOL, "", -1);

    /** A number is a word too. */
    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        HINT,
        REMARK,
        SYMBOL,
        /** A word of a setting or of a jar's path. */
        UNQUOTED
    }

    int end() {
        return start + text.length();
    }

    /** Whether it is one of these keywords or symbols, which bars separate. */
    boolean is(String choices) {
        if ((kind != Kind.WORD && kind != Kind.SYMBOL) || text.length() > choices.length()) {
            return false;
        }
        for (int from = 0; from < choices.length(); ) {
            int bar = choices.indexOf('|', from);
            int to = bar < 0 ? choices.length() : bar;
            if (to - from == text.length() && choices.regionMatches(true, from, text, 0, text.length())) {
                return true;
            }
            from = to + 1;
        }
        return false;
    }

    boolean isComment() {
        return kind == Kind.REMARK || kind == Kind.HINT;
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** A word as it is, and anything in quotes without them. A doubled quote is the only escape. */
    String unquoted() {
        if (kind == Kind.WORD || text.length() < 2) {
            return text;
        }
        String quote = text.substring(0, 1);
        return text.substring(1, text.length() - 1).replace(quote + quote, quote);
    }

    /** A string may be a password. */
    @Override
    public String toString() {
        return kind + " at " + start;
    }
}
