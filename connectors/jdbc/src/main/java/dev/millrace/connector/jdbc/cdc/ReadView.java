package dev.millrace.connector.jdbc.cdc;

import dev.millrace.connector.jdbc.cdc.row.Projection;
import dev.millrace.connector.jdbc.cdc.row.QueriedColumn;
import dev.millrace.connector.jdbc.cdc.row.TableReading;
import dev.millrace.connector.jdbc.cdc.schema.ColumnDefinition;
import dev.millrace.connector.jdbc.cdc.schema.ColumnKind;
import dev.millrace.connector.jdbc.cdc.schema.FollowedTables;
import dev.millrace.connector.jdbc.cdc.schema.MySqlCharsets;
import dev.millrace.connector.jdbc.cdc.schema.TableDefinition;
import dev.millrace.connector.jdbc.cdc.schema.TableName;
import dev.millrace.connector.jdbc.cdc.schema.TablePattern;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Suggestions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A read-only transaction that sees the chosen tables as they were at one moment. Until it ends, they can be written
 * but not altered.
 *
 * @param needingLock the tables whose engine has no such transactions
 */
record ReadView(Server server, List<TableReading> readings, List<TableName> needingLock, FollowedTables tables) {
    static ReadView open(Server server, Projection projection) throws SQLException {
        server.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        server.execute(
                "SET SESSION time_zone = '+00:00', sql_mode = '', sql_quote_show_create = 1, lock_wait_timeout = 10,"
                        + " max_execution_time = 0, sql_select_limit = 18446744073709551615");
        server.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
        TablePattern pattern = projection.interest().tables();
        FollowedTables tables = new FollowedTables(
                projection.interest(),
                !server.value("@@lower_case_table_names").equals("0"),
                MySqlCharsets.ofCollation(server.value("@@GLOBAL.character_set_server")));
        for (List<String> row :
                server.rows("SELECT SCHEMA_NAME, DEFAULT_CHARACTER_SET_NAME FROM information_schema.SCHEMATA")) {
            if (pattern.matchesDatabase(row.get(0))) {
                tables.addDatabase(row.get(0), MySqlCharsets.ofCollation(row.get(1)));
            }
        }
        ReadView view = new ReadView(server, new ArrayList<>(), new ArrayList<>(), tables);
        List<TableName> others = new ArrayList<>();
        for (List<String> row : server.rows("SELECT TABLE_SCHEMA, TABLE_NAME, ENGINE FROM information_schema.TABLES"
                + " WHERE TABLE_TYPE = 'BASE TABLE' ORDER BY 1, 2")) {
            TableName name = new TableName(row.get(0), row.get(1));
            if (pattern.matches(name)) {
                view.add(name, row.get(2), projection);
            } else {
                others.add(name);
            }
        }
        view.check(projection, others);
        return view;
    }

    private void add(TableName name, String engine, Projection projection) throws SQLException {
        server.rows("SELECT * FROM " + name.quoted() + " LIMIT 0");
        TableDefinition definition = TableDefinition.parse(
                server.rows("SHOW CREATE TABLE " + name.quoted()).get(0).get(1));
        List<ColumnDefinition> columns = new ArrayList<>();
        for (ColumnDefinition column : definition.columns()) {
            boolean isInDoubt = column.labels().stream().anyMatch(label -> label.contains("?"))
                    && projection.interest().columns().stream().anyMatch(column::isNamed);
            columns.add(isInDoubt ? column.withLabels(labels(name, column)) : column);
        }
        definition = definition.withColumns(columns);
        tables.add(name, definition);
        readings.add(new TableReading(projection, name, definition));
        if (!engine.equalsIgnoreCase("InnoDB")) {
            needingLock.add(name);
        }
    }

    /** Every description of a table has a question mark for each emoji in a label. Only its rows show what is there. */
    private List<String> labels(TableName table, ColumnDefinition column) throws SQLException {
        List<String> labels = new ArrayList<>(column.labels());
        String number = QueriedColumn.expression(column);
        for (List<String> row : server.rows("SELECT DISTINCT " + number + ", " + TableName.quote(column.name())
                + " FROM " + table.quoted() + " WHERE " + number + " <> 0")) {
            long value = Long.parseLong(row.get(0));
            if (column.kind() == ColumnKind.ENUM) {
                labels.set((int) value - 1, row.get(1));
            } else {
                Iterator<String> members = List.of(row.get(1).split(",", -1)).iterator();
                BitSet.valueOf(new long[] {value}).stream().forEach(bit -> labels.set(bit, members.next()));
            }
        }
        return labels;
    }

    private void check(Projection projection, List<TableName> others) {
        TablePattern pattern = projection.interest().tables();
        if (readings.isEmpty()) {
            throw new MillraceException(
                    server.database() + " has no table " + pattern + " that the user may read",
                    didYouMean(pattern.toString(), others.stream().map(TableName::toString))
                            + "Correct 'database-name' and 'table-name', or have SELECT on the table granted. A view cannot be followed.");
        }
        for (String column : projection.interest().columns()) {
            if (readings.stream().allMatch(reading -> reading.definition().indexOf(column) < 0)) {
                throw new MillraceException(
                        pattern + " in " + server.database() + " has no column " + column,
                        didYouMean(
                                        column,
                                        readings.get(0).definition().columns().stream()
                                                .map(ColumnDefinition::name))
                                + "Declare only columns that the table has.");
            }
        }
    }

    private static String didYouMean(String word, Stream<String> candidates) {
        return Suggestions.nearest(word, candidates.toList())
                .map(near -> "Did you mean " + near + "? ")
                .orElse("");
    }

    /** Hands over each row's raw values, in an array that is used again. */
    void scan(TableReading reading, boolean withKey, Consumer<@Nullable Object[]> rows) throws SQLException {
        List<ColumnDefinition> all = reading.definition().columns();
        int[] columns = reading.columns(withKey);
        ColumnKind[] kinds = Arrays.stream(columns)
                .mapToObj(column -> all.get(column).kind())
                .toArray(ColumnKind[]::new);
        String selected = Arrays.stream(columns)
                .mapToObj(column -> QueriedColumn.expression(all.get(column)))
                .collect(Collectors.joining(", "));
        // After a failure the connection is aborted. Closing the statement would first read the rest of the table.
        Statement statement = server.database().streaming(server.connection(), 0);
        statement.setEscapeProcessing(false);
        ResultSet results = statement.executeQuery("SELECT " + (selected.isEmpty() ? "1" : selected) + " FROM "
                + reading.table().quoted());
        @Nullable Object[] row = new Object[all.size()];
        while (results.next()) {
            for (int index = 0; index < columns.length; index++) {
                row[columns[index]] = QueriedColumn.read(results, index + 1, kinds[index]);
            }
            rows.accept(row);
        }
        statement.close();
    }
}
