package dev.millrace.connector.jdbc;

import dev.millrace.connector.jdbc.database.Dialect;
import dev.millrace.connector.jdbc.database.Fault;
import dev.millrace.connector.jdbc.value.Parameter;
import dev.millrace.connector.jdbc.value.ResultReader;
import dev.millrace.connector.jdbc.value.ServerType;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.FoundRows;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.type.DataType;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the keys, and has the server say which key found each row. Only it knows that 'a' equals 'A' in a column.
 *
 * <p>Keys of text and exact numbers are a VALUES list that is joined to the table. Others, and all on a MySQL without such
 * lists, are a SELECT each, put together with UNION ALL.
 */
final class NumberedKeyQuery implements KeyQuery {
    private static final int SELECTS_PER_STATEMENT = 64;
    private static final int PARAMETERS_PER_STATEMENT = 8192;
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,64})(\\.\\d{1,30})?");

    private final Shape shape;
    private final @Nullable String joinCondition;
    private final List<Parameter> parameters;
    private @Nullable ResultReader reader;

    private NumberedKeyQuery(Shape shape, @Nullable String joinCondition) {
        this.shape = shape;
        this.joinCondition = joinCondition;
        JdbcTable table = shape.table();
        parameters = shape.keys().stream()
                .map(key -> new Parameter(table.dialect(), key.declared(), key.actual(), key.typeName(), table.zone()))
                .toList();
    }

    static NumberedKeyQuery of(Shape shape, Connection connection) throws SQLException {
        boolean mysql = shape.table().dialect() == Dialect.MYSQL;
        if ((mysql && !hasValuesLists(connection.getMetaData()))
                || !shape.keys().stream().allMatch(key -> joins(key, mysql))) {
            return new NumberedKeyQuery(shape, null);
        }
        List<String> conditions = new ArrayList<>();
        for (Key key : shape.keys()) {
            String asked = "k.k" + conditions.size();
            conditions.add(
                    mysql && key.actual() == ServerType.TEXT
                            ? collated(shape, key, asked, connection)
                            : key.name() + " = " + asked);
        }
        return new NumberedKeyQuery(shape, String.join(" AND ", conditions));
    }

    @Override
    public Lookup.Found find(Connection connection, Batch keys) throws SQLException {
        FoundRows found = new FoundRows(shape.types(), keys.size());
        int most = joinCondition == null ? SELECTS_PER_STATEMENT : PARAMETERS_PER_STATEMENT / parameters.size();
        for (int start = 0; start < keys.size(); start += most) {
            find(connection, keys, start, Math.min(start + most, keys.size()), found);
        }
        return found.found();
    }

    /** A key that the column could not hold, such as 'x' for a uuid, fails the whole statement. It has no row. */
    private void find(Connection connection, Batch keys, int start, int end, FoundRows found) throws SQLException {
        try {
            found.add(
                    ask(connection, statement(end - start), keys, start, end),
                    IntStream.range(start, end).toArray());
        } catch (SQLException e) {
            if (Fault.of(e) != Fault.BAD_ROW || (end - start == 1 && !isRefused(connection, keys, start))) {
                throw e;
            }
            if (end - start > 1) {
                int middle = (start + end) >>> 1;
                find(connection, keys, start, middle, found);
                find(connection, keys, middle, end, found);
            }
        }
    }

    /** Tells a bad key from a view that fails on the rows that it reads. */
    private boolean isRefused(Connection connection, Batch keys, int key) {
        try {
            ask(connection, statement(1) + " LIMIT 0", keys, key, key + 1);
            return false;
        } catch (SQLException e) {
            return Fault.of(e) == Fault.BAD_ROW;
        }
    }

    private Lookup.Found ask(Connection connection, String query, Batch keys, int start, int end) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            int index = 1;
            for (int key = start; key < end; key++) {
                for (int column = 0; column < parameters.size(); column++) {
                    bind(statement, index++, column, keys.column(column), key);
                }
            }
            ResultSet results = statement.executeQuery();
            if (reader == null) {
                reader = shape.table().reader(shape.columns(), results.getMetaData());
            }
            IntStream.Builder keyOfRow = IntStream.builder();
            while (results.next()) {
                reader.add(results);
                keyOfRow.add(results.getInt(shape.columns().size() + 1));
            }
            return Lookup.Found.of(reader.take(), keyOfRow.build().toArray(), end - start);
        }
    }

    /** Text for a column of numbers goes as the number that it spells, or as NULL. MySQL would take 'x' for 0. */
    private void bind(PreparedStatement statement, int index, int column, Vector values, int row) throws SQLException {
        Key key = shape.keys().get(column);
        if (!key.isNumber() || !key.isDeclaredText()) {
            parameters.get(column).bind(statement, index, values, row);
            return;
        }
        String text = String.valueOf(values.boxed(row));
        if (!NUMBER.matcher(text).matches() || (key.isWhole() && text.contains("."))) {
            statement.setNull(index, Types.BIGINT);
        } else if (key.isWhole() && text.length() <= DataType.Decimal.MAX_LONG_PRECISION) {
            statement.setLong(index, Long.parseLong(text));
        } else {
            statement.setBigDecimal(index, new BigDecimal(text));
        }
    }

    private String statement(int keys) {
        String select = "SELECT " + shape.selected() + ", ";
        String table = shape.table().quoted() + " t";
        if (joinCondition == null) {
            String condition =
                    shape.keys().stream().map(key -> key.name() + " = ?").collect(Collectors.joining(" AND "));
            return list(keys, key -> select + key + " FROM " + table + " WHERE " + condition, " UNION ALL ");
        }
        String opening = shape.table().dialect() == Dialect.MYSQL ? "ROW(" : "(";
        String closing = ",?".repeat(parameters.size()) + ")";
        return select + "k.n FROM (VALUES " + list(keys, key -> opening + key + closing, ",") + ") k (n, "
                + list(parameters.size(), column -> "k" + column, ", ") + ") JOIN " + table + " ON " + joinCondition;
    }

    private static String list(int count, IntFunction<String> item, String separator) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }

    /** They came with 8.0.19. MariaDB's are spelt differently. */
    private static boolean hasValuesLists(DatabaseMetaData server) throws SQLException {
        String version = server.getDatabaseProductVersion();
        return server.getDatabaseMajorVersion() >= 8 && !version.matches("8\\.0\\.1?\\d(\\D.*)?|.*(MariaDB|TiDB).*");
    }

    /** Whether a column of a VALUES list compares with the key's column just as a parameter would. */
    private static boolean joins(Key key, boolean mysql) {
        boolean whole = key.declared().is(LogicalTypeFamily.INTEGER_NUMERIC);
        boolean text = mysql
                ? key.typeName().endsWith("CHAR")
                : List.of("text", "varchar").contains(key.typeName());
        return text
                ? whole || key.isDeclaredText()
                : key.isNumber()
                        && !key.typeName().equals("YEAR")
                        && (key.isDeclaredText() || key.declared().is(LogicalTypeFamily.EXACT_NUMERIC));
    }

    /**
     * Gives the key the column's character set and collation, without which MySQL would not use the index. A character
     * that the set lacks would become '?', so such a key is left out.
     */
    private static String collated(Shape shape, Key key, String asked, Connection connection) throws SQLException {
        String column = "(SELECT " + key.name() + " FROM " + shape.table().quoted() + " t LIMIT 0)";
        try (PreparedStatement statement =
                        connection.prepareStatement("SELECT CHARSET(" + column + "), COLLATION(" + column + ")");
                ResultSet described = statement.executeQuery()) {
            described.next();
            String converted = "CONVERT(" + asked + " USING " + Dialect.MYSQL.quote(described.getString(1)) + ")";
            String equal = key.name() + " = " + converted + " COLLATE " + Dialect.MYSQL.quote(described.getString(2));
            return described.getString(1).equals("utf8mb4")
                    ? equal
                    : equal + " AND CONVERT(" + converted + " USING utf8mb4) = CONVERT(" + asked
                            + " USING utf8mb4) COLLATE utf8mb4_bin";
        }
    }
}
