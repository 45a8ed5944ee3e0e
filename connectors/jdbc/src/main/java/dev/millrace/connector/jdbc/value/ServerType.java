package dev.millrace.connector.jdbc.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kinds of column that a database has, by how their values are fetched. */
public enum ServerType {
    /** A whole number that a long holds. */
    INTEGER,
    DECIMAL,
    FLOAT,
    DOUBLE,
    BOOLEAN,
    /** MySQL's BIT. */
    BITS,
    TEXT,
    BYTES,
    DATE,
    TIME,
    /** PostgreSQL's timestamp, MySQL's DATETIME, and its TIMESTAMP, which it shows in the connection's time zone. */
    WALL_CLOCK,
    /** PostgreSQL's timestamptz. */
    INSTANT,
    ARRAY,
    /** Known only by its text, as a uuid is. */
    OTHER;

    /** Columns count from 1. */
    public static ServerType of(ResultSetMetaData columns, int column) throws SQLException {
        // MySQL's names are in capitals, and PostgreSQL's are not.
        return switch (columns.getColumnTypeName(column)) {
            case "BIGINT UNSIGNED" -> DECIMAL;
            case "YEAR" -> INTEGER;
            case "BIT" -> BITS;
            case "timestamptz" -> INSTANT;
            case "bit", "money", "timetz" -> OTHER;
            default ->
                switch (columns.getColumnType(column)) {
                    case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> INTEGER;
                    case Types.DECIMAL, Types.NUMERIC -> DECIMAL;
                    case Types.REAL -> FLOAT;
                    case Types.FLOAT, Types.DOUBLE -> DOUBLE;
                    case Types.BIT, Types.BOOLEAN -> BOOLEAN;
                    case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR -> TEXT;
                    case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> BYTES;
                    case Types.DATE -> DATE;
                    case Types.TIME -> TIME;
                    case Types.TIMESTAMP -> WALL_CLOCK;
                    case Types.ARRAY -> ARRAY;
                    default -> OTHER;
                };
        };
    }

    /** The value as {@link Coercion} takes it. */
    @Nullable
    Object fetch(ResultSet row, int column) throws SQLException {
        Object value = switch (this) {
            case INTEGER -> row.getLong(column);
            case DECIMAL -> row.getBigDecimal(column);
            case FLOAT -> row.getFloat(column);
            case DOUBLE -> row.getDouble(column);
            case BOOLEAN -> row.getBoolean(column);
            case BITS -> unsigned(row.getBytes(column));
            case TEXT, OTHER -> row.getString(column);
            case BYTES -> row.getBytes(column);
            case DATE -> row.getObject(column, LocalDate.class);
            case TIME -> row.getObject(column, LocalTime.class);
            case WALL_CLOCK -> row.getObject(column, LocalDateTime.class);
            case INSTANT -> instant(row.getObject(column, OffsetDateTime.class));
            case ARRAY -> elements(row.getArray(column));
        };
        return row.wasNull() ? null : value;
    }

    private static @Nullable BigDecimal unsigned(byte @Nullable [] bits) {
        return bits == null ? null : new BigDecimal(new BigInteger(1, bits));
    }

    private static @Nullable Instant instant(@Nullable OffsetDateTime time) {
        return time == null ? null : time.toInstant();
    }

    private static @Nullable List<@Nullable Object> elements(@Nullable Array array) throws SQLException {
        if (array == null) {
            return null;
        }
        // Its first column is the element's index.
        try (ResultSet elements = array.getResultSet()) {
            List<@Nullable Object> values = new ArrayList<>();
            while (elements.next()) {
                values.add(of(elements.getMetaData(), 2).fetch(elements, 2));
            }
            return values;
        }
    }
}
