package dev.millrace.connector.jdbc.cdc.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A table's columns, in the order of the binlog's rows.
 *
 * @param key the names of the primary key's columns, if it has one
 * @param charset that of a new column that names none
 * @param mayHideColumns whether it may have an index on an expression, for which MySQL logs a column after the others
 */
public record TableDefinition(
        List<ColumnDefinition> columns, List<String> key, String charset, boolean mayHideColumns) {
    /** A column of the primary key holds no NULL, whether or not its definition says so. */
    public TableDefinition {
        Set<String> keyNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        keyNames.addAll(key);
        columns = columns.stream()
                .map(column -> keyNames.contains(column.name()) ? column.notNull() : column)
                .toList();
    }

    /** Reads the answer to SHOW CREATE TABLE. */
    public static TableDefinition parse(String createTable) {
        Tokens tokens = Lexer.read(createTable, true);
        tokens.take("CREATE", "TABLE");
        tokens.takeTable("");
        return parse(tokens, "");
    }

    /** Reads what follows the table's name. */
    static TableDefinition parse(Tokens tokens, String databaseCharset) {
        List<Tokens> items = tokens.takeGroup().split();
        String charset =
                tokens.charset().filter(name -> !name.equals("default")).orElse(databaseCharset);
        List<ColumnDefinition> columns = new ArrayList<>();
        List<String> key = List.of();
        boolean mayHideColumns = false;
        for (Tokens item : items) {
            if (ColumnParser.isAtColumn(item)) {
                ColumnDefinition column = ColumnParser.parse(item, charset);
                columns.add(column);
                key = ColumnParser.isKey(item) ? List.of(column.name()) : key;
            } else {
                mayHideColumns |= indexesExpression(item);
                key = primaryKey(item).orElse(key);
            }
        }
        return new TableDefinition(columns, key, charset, mayHideColumns);
    }

    /** The columns of an index's definition, if it is the primary key's. */
    static Optional<List<String>> primaryKey(Tokens index) {
        return index.after("PRIMARY", "KEY")
                .map(rest ->
                        parts(rest).stream().map(part -> part.peek().text()).toList());
    }

    static boolean indexesExpression(Tokens index) {
        return !index.has("CHECK")
                && parts(index).stream().anyMatch(part -> part.peek().type() == Token.Type.GROUP);
    }

    private static List<Tokens> parts(Tokens index) {
        return index.rest().stream()
                .filter(token -> token.type() == Token.Type.GROUP)
                .findFirst()
                .map(group -> new Tokens(group.children()).split())
                .orElse(List.of());
    }

    /** A column's position, or -1. */
    public int indexOf(String name) {
        return indexOf(columns, name);
    }

    static int indexOf(List<ColumnDefinition> columns, String name) {
        return IntStream.range(0, columns.size())
                .filter(index -> columns.get(index).isNamed(name))
                .findFirst()
                .orElse(-1);
    }

    Optional<ColumnDefinition> column(String name) {
        return columns.stream().filter(column -> column.isNamed(name)).findFirst();
    }

    public TableDefinition withColumns(List<ColumnDefinition> newColumns) {
        return new TableDefinition(newColumns, key, charset, mayHideColumns);
    }

    TableDefinition withHiddenColumns() {
        return new TableDefinition(columns, key, charset, true);
    }
}
