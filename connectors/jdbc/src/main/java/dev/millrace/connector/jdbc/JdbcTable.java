package dev.millrace.connector.jdbc;

import dev.millrace.connector.jdbc.database.Database;
import dev.millrace.connector.jdbc.database.Dialect;
import dev.millrace.connector.jdbc.database.Session;
import dev.millrace.connector.jdbc.value.ResultReader;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.flink.table.types.logical.RowType;

/**
 * A database's table, with the columns that were declared for it.
 *
 * @param name as the user wrote it
 * @param quoted as it goes into SQL
 * @param patience for how long a job waits for the server
 */
record JdbcTable(Database database, String name, String quoted, RowType columns, ZoneId zone, Duration patience)
        implements Serializable {
    Dialect dialect() {
        return database.dialect();
    }

    /** For a statement's own checks, which must fail quickly. */
    Session hastySession() {
        return new Session(database, Duration.ZERO);
    }

    Session patientSession() {
        return new Session(database, patience);
    }

    RowType select(List<Integer> positions) {
        return new RowType(positions.stream().map(columns.getFields()::get).toList());
    }

    ResultReader reader(List<Integer> positions, ResultSetMetaData actual) throws SQLException {
        return new ResultReader(name, select(positions), actual, zone);
    }

    /**
     * Gives a column's name as it goes into SQL. MySQL ignores letter case. In PostgreSQL a name means what it would
     * without quotes, unless only a column that is spelt exactly so exists.
     */
    UnaryOperator<String> naming(Connection connection) throws SQLException {
        if (dialect() == Dialect.MYSQL) {
            return dialect()::quote;
        }
        Set<String> existing = new HashSet<>();
        // Describing a statement needs no privilege on the table.
        try (PreparedStatement all = connection.prepareStatement("SELECT * FROM " + quoted)) {
            ResultSetMetaData described = all.getMetaData();
            for (int column = 1; column <= described.getColumnCount(); column++) {
                existing.add(described.getColumnLabel(column));
            }
        }
        return column ->
                dialect().quote(existing.contains(TableNames.folded(column)) ? TableNames.folded(column) : column);
    }

    List<String> names(UnaryOperator<String> naming, List<Integer> positions) {
        return positions.stream().map(columns.getFieldNames()::get).map(naming).toList();
    }
}
