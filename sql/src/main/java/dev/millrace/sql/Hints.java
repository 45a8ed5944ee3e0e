package dev.millrace.sql;

import dev.millrace.sql.grammar.SlipstreamLexer;
import dev.millrace.sql.tree.QueryBody;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.antlr.v4.runtime.Token;

/** Reads the hints that follow a SELECT. */
final class Hints {
    private Hints() {}

    /** As in Hive, a hint that makes no sense is no error. */
    static List<QueryBody.Hint> after(Token select, Source source) {
        List<Token> comments = source.tokens().getHiddenTokensToRight(select.getTokenIndex());
        List<QueryBody.Hint> hints = new ArrayList<>();
        for (Token comment : Objects.requireNonNullElse(comments, List.<Token>of())) {
            if (comment.getType() != SlipstreamLexer.HINT) {
                continue;
            }
            List<String> words = new ArrayList<>();
            for (Token token : Source.hintTokens(comment)) {
                if (token.getType() == SlipstreamLexer.CLOSE && !words.isEmpty()) {
                    hints.add(new QueryBody.Hint(words.remove(0), List.copyOf(words), source.span(comment)));
                    words.clear();
                } else if (token.getType() != SlipstreamLexer.OPEN && token.getType() != SlipstreamLexer.COMMA) {
                    words.add(Quoting.name(token));
                }
            }
        }
        return hints;
    }
}
