package dev.millrace.connector.jdbc.cdc.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one ALTER TABLE does to a table's columns. Clauses that leave columns and rows alone are passed over. */
final class Alteration {
    /**
     * A column that is added or redefined.
     *
     * @param oldName null if it is added
     * @param after the column that it now follows: empty if none, and null if the clause does not say
     * @param hasDefault whether it names a default other than NULL
     * @param numbersRows whether it is AUTO_INCREMENT, which puts a number in the place of each NULL
     */
    private record Placement(
            @Nullable String oldName,
            ColumnDefinition column,
            @Nullable String after,
            boolean hasDefault,
            boolean numbersRows) {}

    private final String tableCharset;
    private final List<Placement> placements = new ArrayList<>();
    private final Set<String> dropped = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> newNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Optional<String> conversion;
    private final boolean namesCharset;
    private Optional<List<String>> newKey = Optional.empty();
    private boolean dropsKey;
    private boolean indexesExpression;

    /** Takes what follows the table's name. */
    Alteration(List<Token> tokens, String oldCharset, String databaseCharset) {
        List<Tokens> clauses = new Tokens(tokens).split();
        Optional<String> named = clauses.stream()
                .filter(clause -> !clause.isAtAny("ADD", "MODIFY", "CHANGE", "DROP", "RENAME", "ALTER"))
                .flatMap(clause -> clause.charset().stream())
                .map(name -> name.equals("default") ? databaseCharset : name)
                .findFirst();
        namesCharset = named.isPresent();
        tableCharset = named.orElse(oldCharset);
        conversion = named.filter(unused -> clauses.stream().anyMatch(clause -> clause.has("CONVERT", "TO")));
        clauses.forEach(this::read);
    }

    private void read(Tokens clause) {
        if (clause.take("ADD")) {
            boolean isColumn = clause.take("COLUMN");
            if (clause.peek().type() == Token.Type.GROUP) {
                clause.takeGroup().split().forEach(item -> add(item, false));
            } else {
                add(clause, isColumn);
            }
        } else if (clause.take("MODIFY")) {
            clause.take("COLUMN");
            place(clause.peek().text(), clause);
        } else if (clause.take("CHANGE")) {
            clause.take("COLUMN");
            place(clause.next().text(), clause);
        } else if (clause.take("RENAME", "COLUMN")) {
            String oldName = clause.next().text();
            clause.take("TO");
            newNames.put(oldName, clause.next().text());
        } else if (dropsKey(clause)) {
            dropsKey = true;
        } else if (clause.take("DROP") && (clause.take("COLUMN") || ColumnParser.isAtColumn(clause))) {
            dropped.add(clause.next().text());
        }
    }

    /** The primary key is also the index that is named PRIMARY. */
    private static boolean dropsKey(Tokens clause) {
        return clause.take("DROP", "PRIMARY", "KEY")
                || Stream.of("INDEX", "KEY", "CONSTRAINT")
                        .flatMap(kind -> clause.after("DROP", kind).stream())
                        .anyMatch(name -> name.peek().text().equalsIgnoreCase("PRIMARY"));
    }

    private void add(Tokens item, boolean isColumn) {
        if (isColumn || ColumnParser.isAtColumn(item)) {
            place(null, item);
        } else {
            indexesExpression |= TableDefinition.indexesExpression(item);
            newKey = TableDefinition.primaryKey(item).or(() -> newKey);
        }
    }

    private void place(@Nullable String oldName, Tokens clause) {
        boolean isSerial = clause.rest().stream().skip(1).limit(1).anyMatch(type -> type.is("SERIAL"));
        ColumnDefinition column = ColumnParser.parse(clause, tableCharset);
        String after = clause.after("AFTER").map(rest -> rest.next().text()).orElse(clause.has("FIRST") ? "" : null);
        Tokens attributes = ColumnParser.withoutTail(clause);
        placements.add(new Placement(
                oldName,
                column,
                after,
                attributes.has("DEFAULT") && !attributes.has("DEFAULT", "NULL"),
                attributes.has("AUTO_INCREMENT") || attributes.has("SERIAL") || isSerial));
        if (oldName != null) {
            newNames.put(oldName, column.name());
        }
        if (ColumnParser.isKey(clause)) {
            newKey = Optional.of(List.of(column.name()));
        }
    }

    /** As in MySQL, old names refer to the table as it was, and AFTER to the new names, clause by clause. */
    TableDefinition applyTo(TableDefinition table) {
        List<ColumnDefinition> columns = new ArrayList<>();
        for (ColumnDefinition column : table.columns()) {
            if (!dropped.contains(column.name())) {
                columns.add(redefinition(column).orElseGet(() -> column.renamed(newName(column.name()))));
            }
        }
        for (Placement placement : placements) {
            String after = placement.after();
            if (after != null) {
                columns.removeIf(column -> column.isNamed(placement.column().name()));
                columns.add(TableDefinition.indexOf(columns, after) + 1, placement.column());
            } else if (placement.oldName() == null) {
                columns.add(placement.column());
            }
        }
        conversion.ifPresent(charset -> columns.replaceAll(column -> column.convertedTo(charset)));
        List<String> key = newKey.orElseGet(() -> table.key().stream()
                .filter(name -> !dropsKey && !dropped.contains(name))
                .map(this::newName)
                .toList());
        return new TableDefinition(columns, key, tableCharset, table.mayHideColumns() || indexesExpression);
    }

    /** The table as it was before, unless the statement has left no trace of that. */
    Optional<TableDefinition> undo(TableDefinition table) {
        if (!dropped.isEmpty() || !newNames.isEmpty() || namesCharset || dropsKey) {
            return Optional.empty();
        }
        List<ColumnDefinition> columns = table.columns().stream()
                .filter(column -> addition(column.name()).isEmpty())
                .toList();
        return Optional.of(new TableDefinition(
                columns, newKey.isPresent() ? List.of() : table.key(), table.charset(), table.mayHideColumns()));
    }

    /** What it does to the column of this name, such as "dropped", if the rows there may read differently after it. */
    Optional<String> harmTo(String name, TableDefinition table, boolean strict) {
        Optional<ColumnDefinition> before = table.column(name);
        Optional<ColumnDefinition> after = applyTo(table).column(name);
        if (before.isEmpty()) {
            boolean staysNull = after.isEmpty()
                    || (after.get().nullable()
                            && !after.get().generated()
                            && addition(name)
                                    .filter(added -> !added.hasDefault())
                                    .isPresent());
            return staysNull ? Optional.empty() : Optional.of("added with values");
        } else if (dropped.contains(name)) {
            return Optional.of("dropped");
        } else if (!newName(name).equalsIgnoreCase(name)) {
            return Optional.of("renamed");
        }
        if (!keepsValues(before.get(), after.orElseThrow(), strict)) {
            return Optional.of("redefined in a way that may change its values");
        }
        // Its expression is not kept, so any other column may be in it.
        return table.columns().stream()
                .filter(other -> before.get().generated() && !dropped.contains(other.name()))
                .filter(other -> applyTo(table)
                        .column(newName(other.name()))
                        .filter(next -> !keepsValues(other, next, strict))
                        .isPresent())
                .findFirst()
                .map(other -> "computed anew after " + other.name() + " was redefined");
    }

    private boolean keepsValues(ColumnDefinition before, ColumnDefinition after, boolean strict) {
        if (before.equals(after.renamed(before.name()))) {
            return !before.generated() || redefinition(before).isEmpty();
        }
        boolean numbersRows = placements.stream()
                .anyMatch(placement -> placement.numbersRows() && before.name().equalsIgnoreCase(placement.oldName()));
        return before.keepsValuesAs(after, strict && !numbersRows);
    }

    private Optional<Placement> addition(String name) {
        return placements.stream()
                .filter(placement ->
                        placement.oldName() == null && placement.column().isNamed(name))
                .findFirst();
    }

    private Optional<ColumnDefinition> redefinition(ColumnDefinition column) {
        return placements.stream()
                .filter(placement -> column.name().equalsIgnoreCase(placement.oldName()))
                .map(Placement::column)
                .findFirst();
    }

    private String newName(String oldName) {
        return newNames.getOrDefault(oldName, oldName);
    }
}
