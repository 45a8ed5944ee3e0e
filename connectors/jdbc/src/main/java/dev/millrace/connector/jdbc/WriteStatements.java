package dev.millrace.connector.jdbc;

import dev.millrace.connector.jdbc.database.Dialect;
import dev.millrace.connector.jdbc.database.Fault;
import dev.millrace.connector.jdbc.value.Parameter;
import dev.millrace.connector.jdbc.value.ServerType;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.error.MillraceException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements that write one table, on one connection. */
final class WriteStatements {
    private static final String NO_MATCHING_CONSTRAINT = "42P10";
    private static final Set<Integer> STRING_TYPES =
            Set.of(Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY);

    private final JdbcTable table;
    private final List<Integer> primaryKey;
    private final Connection connection;
    private final List<Integer> all;
    private final List<String> names;
    private final List<Parameter> parameters = new ArrayList<>();
    private @Nullable Set<Integer> textKeys;

    WriteStatements(JdbcTable table, List<Integer> primaryKey, Connection connection) throws SQLException {
        this.table = table;
        this.primaryKey = primaryKey;
        this.connection = connection;
        all = IntStream.range(0, table.columns().getFieldCount()).boxed().toList();
        names = table.names(table.naming(connection), all);
        if (table.dialect() == Dialect.MYSQL) {
            // It converts what it is given, and asking for the types would need the privilege to SELECT.
            all.forEach(column -> addParameter(ServerType.OTHER, ""));
            return;
        }
        try (PreparedStatement describing =
                connection.prepareStatement("SELECT " + String.join(", ", names) + " FROM " + table.quoted())) {
            ResultSetMetaData actual = describing.getMetaData();
            for (int column = 1; column <= all.size(); column++) {
                addParameter(ServerType.of(actual, column), actual.getColumnTypeName(column));
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isOn(Connection other) {
        return connection == other;
    }

    /** With a primary key, a row replaces the one with its key in place. */
    void insert(Batch rows, int[] chosen) throws SQLException {
        execute(insertion(), all, Set.of(), rows, chosen);
    }

    void delete(Batch rows, int[] chosen) throws SQLException {
        if (chosen.length == 0) {
            return;
        }
        String condition = keyNames().map(name -> name + " = ?").collect(Collectors.joining(" AND "));
        execute("DELETE FROM " + table.quoted() + " WHERE " + condition, primaryKey, textKeys(), rows, chosen);
    }

    /**
     * The key's columns that are strings in MySQL, which would compare them with a number as DOUBLE and so match other
     * keys. The rest keep their numbers, since BIT takes text for bytes. Asking needs no privilege that DELETE does not.
     */
    private Set<Integer> textKeys() throws SQLException {
        if (textKeys == null) {
            Set<Integer> found = new HashSet<>();
            if (table.dialect() == Dialect.MYSQL) {
                try (PreparedStatement describing = connection.prepareStatement(
                                "SELECT " + keyNames().collect(Collectors.joining(", ")) + " FROM " + table.quoted()
                                        + " LIMIT 0");
                        ResultSet none = describing.executeQuery()) {
                    for (int part = 0; part < primaryKey.size(); part++) {
                        if (STRING_TYPES.contains(none.getMetaData().getColumnType(part + 1))) {
                            found.add(primaryKey.get(part));
                        }
                    }
                }
            }
            textKeys = found;
        }
        return textKeys;
    }

    /** Has the server check the table, the columns, the key and the privileges, and writes nothing. */
    void verify() throws SQLException {
        if (table.dialect() == Dialect.MYSQL) {
            verifyInMysql();
            return;
        }
        try (PreparedStatement explaining = connection.prepareStatement("EXPLAIN " + insertion())) {
            for (int index = 1; index <= all.size(); index++) {
                explaining.setNull(index, Types.OTHER);
            }
            explaining.execute();
        } catch (SQLException e) {
            if (NO_MATCHING_CONSTRAINT.equals(e.getSQLState())) {
                throw noUniqueKey();
            } else if (Fault.of(e) != Fault.BAD_ROW) {
                throw e;
            }
        }
    }

    private void verifyInMysql() throws SQLException {
        try (PreparedStatement naming = connection.prepareStatement("SET @checked = ?");
                PreparedStatement preparing = connection.prepareStatement("PREPARE checked FROM @checked")) {
            naming.setString(1, insertion());
            naming.execute();
            preparing.execute();
        }
        if (!primaryKey.isEmpty() && !hasUniqueKeyInMysql()) {
            throw noUniqueKey();
        }
    }

    /** Without one, MySQL would add a row for each update. */
    private boolean hasUniqueKeyInMysql() throws SQLException {
        Map<String, Boolean> withinKey = new HashMap<>();
        try (PreparedStatement showing =
                        connection.prepareStatement("SHOW INDEX FROM " + table.quoted() + " WHERE Non_unique = 0");
                ResultSet parts = showing.executeQuery()) {
            while (parts.next()) {
                String column = Dialect.MYSQL.quote(Objects.toString(parts.getString("Column_name"), ""));
                withinKey.merge(
                        parts.getString("Key_name"),
                        keyNames().anyMatch(column::equalsIgnoreCase),
                        Boolean::logicalAnd);
            }
        }
        return withinKey.containsValue(true);
    }

    private MillraceException noUniqueKey() {
        return new MillraceException(
                "cannot write " + table.name() + " in " + table.database() + ": it has no primary or unique key on "
                        + String.join(", ", table.select(primaryKey).getFieldNames())
                        + ", so a row could not replace another",
                "Add that key in the database, or declare the PRIMARY KEY that the table has there.");
    }

    private String insertion() {
        String insert = "INSERT INTO " + table.quoted() + " (" + String.join(", ", names) + ") VALUES ("
                + String.join(", ", Collections.nCopies(names.size(), "?")) + ")";
        if (primaryKey.isEmpty()) {
            return insert;
        }
        boolean mysql = table.dialect() == Dialect.MYSQL;
        String updates = names.stream()
                .map(name -> name + (mysql ? " = VALUES(" + name + ")" : " = EXCLUDED." + name))
                .collect(Collectors.joining(", "));
        return mysql
                ? insert + " ON DUPLICATE KEY UPDATE " + updates
                : insert + " ON CONFLICT (" + keyNames().collect(Collectors.joining(", ")) + ") DO UPDATE SET "
                        + updates;
    }

    private Stream<String> keyNames() {
        return primaryKey.stream().map(names::get);
    }

    private void addParameter(ServerType actual, String typeName) {
        parameters.add(new Parameter(
                table.dialect(), table.columns().getTypeAt(parameters.size()), actual, typeName, table.zone()));
    }

    private void execute(String sql, List<Integer> columns, Set<Integer> asText, Batch rows, int[] chosen)
            throws SQLException {
        if (chosen.length == 0) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int row : chosen) {
                int index = 1;
                for (int column : columns) {
                    if (asText.contains(column)) {
                        parameters.get(column).bindAsText(statement, index++, rows.column(column), row);
                    } else {
                        parameters.get(column).bind(statement, index++, rows.column(column), row);
                    }
                }
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }
}
