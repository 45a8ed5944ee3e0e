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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The statements that write one table, on one connection. */
final class WriteStatements {
    private static final String NO_MATCHING_CONSTRAINT = "42P10";

    private final JdbcTable table;
    private final List<Integer> primaryKey;
    private final Connection connection;
    private final List<Integer> all;
    private final List<String> names;
    private final List<Parameter> parameters = new ArrayList<>();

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
        execute(insertion(), all, rows, chosen);
    }

    void delete(Batch rows, int[] chosen) throws SQLException {
        String condition = keyNames().map(name -> name + " = ?").collect(Collectors.joining(" AND "));
        execute("DELETE FROM " + table.quoted() + " WHERE " + condition, primaryKey, rows, chosen);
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

    private void execute(String sql, List<Integer> columns, Batch rows, int[] chosen) throws SQLException {
        if (chosen.length == 0) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int row : chosen) {
                int index = 1;
                for (int column : columns) {
                    parameters.get(column).bind(statement, index++, rows.column(column), row);
                }
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }
}
