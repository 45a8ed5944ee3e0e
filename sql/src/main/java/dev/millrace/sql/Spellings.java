package dev.millrace.sql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tells apart Flink SQL statements that differ only in the letter case of a name. Most words have one spelling that is
 * valid, or many that mean the same. Those that could mean something else in another case are kept as written.
 */
public final class Spellings {
    private Spellings() {}

    /**
     * The statement, with those words added to its normalized text.
     *
     * @param tables the names of its tables, views and databases, which ignore letter case
     * @param columns the names of their columns
     */
    public static ParsedStatement keptIn(ParsedStatement parsed, List<String> tables, List<String> columns) {
        Lexemes tokens = Lexemes.scan(parsed.text(), 0);
        Set<String> names = new HashSet<>(columns);
        for (int index = 0; index < tokens.size(); index++) {
            if (tokens.has(index - 1, "as") && tokens.has(index + 1, ",|from")) {
                names.add(tokens.get(index).unquoted());
            }
        }
        List<String> kept = new ArrayList<>(List.of(parsed.normalizedText()));
        for (int index = 0; index < tokens.size(); index++) {
            Lexeme token = tokens.get(index);
            String word = token.text();
            if (token.kind() != Lexeme.Kind.WORD || Character.isDigit(word.charAt(0))) {
                continue;
            }
            // Beside a dot stand the fields of rows and the aliases of tables.
            boolean inPath = (tokens.has(index - 1, ".") || tokens.has(index + 1, "."))
                    && !token.is("default_catalog|default_database")
                    && tables.stream().noneMatch(word::equalsIgnoreCase);
            if (inPath || names.stream().filter(word::equalsIgnoreCase).count() > 1) {
                kept.add(word);
            }
        }
        return new ParsedStatement(parsed.statement(), parsed.span(), parsed.text(), String.join(" ", kept));
    }
}
