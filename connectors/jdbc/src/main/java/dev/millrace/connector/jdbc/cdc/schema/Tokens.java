package dev.millrace.connector.jdbc.cdc.schema;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A cursor over the tokens of one level of parentheses. Past the end it gives a token that is nothing. */
final class Tokens {
    private static final Token END = new Token(Token.Type.SYMBOL, "");

    private final List<Token> tokens;
    private int index;

    Tokens(List<Token> tokens) {
        this.tokens = tokens;
    }

    boolean hasNext() {
        return index < tokens.size();
    }

    Token peek() {
        return hasNext() ? tokens.get(index) : END;
    }

    Token next() {
        return hasNext() ? tokens.get(index++) : END;
    }

    List<Token> rest() {
        return tokens.subList(index, tokens.size());
    }

    /** Moves past these keywords if they all come next. */
    boolean take(String... keywords) {
        for (int offset = 0; offset < keywords.length; offset++) {
            if (index + offset >= tokens.size() || !tokens.get(index + offset).is(keywords[offset])) {
                return false;
            }
        }
        index += keywords.length;
        return true;
    }

    boolean isAtAny(String... keywords) {
        return Arrays.stream(keywords).anyMatch(peek()::is);
    }

    /** A cursor just past the next place that has these keywords. This one stays where it is. */
    Optional<Tokens> after(String... keywords) {
        for (Tokens search = new Tokens(rest()); search.hasNext(); search.next()) {
            if (search.take(keywords)) {
                return Optional.of(search);
            }
        }
        return Optional.empty();
    }

    boolean has(String... keywords) {
        return after(keywords).isPresent();
    }

    /** What the parentheses that come next hold, if any do. */
    Tokens takeGroup() {
        return new Tokens(peek().type() == Token.Type.GROUP ? next().children() : List.of());
    }

    /** The rest, cut at commas. */
    List<Tokens> split() {
        List<Tokens> items = new ArrayList<>();
        int start = index;
        for (int end = index; hasNext() && end <= tokens.size(); end++) {
            if (end == tokens.size() || tokens.get(end).is(",")) {
                items.add(new Tokens(tokens.subList(start, end)));
                start = end + 1;
            }
        }
        return items;
    }

    TableName takeTable(String currentDatabase) {
        String first = next().text();
        return take(".") ? new TableName(first, next().text()) : new TableName(currentDatabase, first);
    }

    /** The character set that the rest names, itself or by one of its collations. */
    Optional<String> charset() {
        return after("CHARACTER", "SET")
                .or(() -> after("CHAR", "SET"))
                .or(() -> after("CHARSET"))
                .or(() -> after("COLLATE"))
                .map(value -> {
                    value.take("=");
                    return MySqlCharsets.ofCollation(value.next().text());
                });
    }
}
