package dev.millrace.connector.jdbc.cdc.row;

import dev.millrace.connector.jdbc.cdc.schema.ColumnDefinition;
import dev.millrace.connector.jdbc.cdc.schema.ColumnKind;
import dev.millrace.connector.jdbc.cdc.schema.TableName;
import dev.millrace.core.value.Digits;
import dev.millrace.core.value.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Fetches a column's raw values in a session whose time zone is UTC, so that neither server nor driver converts them. */
public final class QueriedColumn {
    private static final int DATE_LENGTH = "0000-00-00".length();
    private static final int MICRO_DIGITS = 6;

    private QueriedColumn() {}

    /** What to select. A FLOAT by itself would come with only six digits. */
    public static String expression(ColumnDefinition column) {
        String name = TableName.quote(column.name());
        return switch (column.kind()) {
            case INTEGER -> column.unsigned() ? "CAST(" + name + " AS SIGNED)" : name;
            case BIT, YEAR, ENUM, SET -> "CAST(" + name + " AS SIGNED)";
            case FLOAT, DOUBLE -> name + " * 1e0";
            case DECIMAL -> name;
            default -> "CAST(" + name + " AS BINARY)";
        };
    }

    public static @Nullable Object read(ResultSet row, int position, ColumnKind kind) throws SQLException {
        Object value = switch (kind) {
            case INTEGER, BIT, YEAR, ENUM, SET -> row.getLong(position);
            case FLOAT, DOUBLE -> RawValues.floating(row.getDouble(position));
            case DECIMAL -> row.getBigDecimal(position);
            default -> {
                byte[] bytes = row.getBytes(position);
                yield bytes == null ? null : parse(bytes, kind);
            }
        };
        return row.wasNull() ? null : value;
    }

    private static @Nullable Object parse(byte[] text, ColumnKind kind) {
        return switch (kind) {
            case TIME -> text[0] == '-' ? -micros(text, 1) : micros(text, 0);
            case DATE, DATETIME, TIMESTAMP ->
                RawValues.dateTime(
                        number(text, 0, 4),
                        number(text, 5, 7),
                        number(text, 8, DATE_LENGTH),
                        text.length == DATE_LENGTH ? 0 : micros(text, DATE_LENGTH + 1));
            default -> Text.of(text);
        };
    }

    /** Reads two or three digits of hours, minutes, seconds, and any fraction. */
    private static long micros(byte[] text, int start) {
        int colon = text[start + 2] == ':' ? start + 2 : start + 3;
        int fraction = Math.min(colon + ":00:00.".length(), text.length);
        return RawValues.micros(
                        number(text, start, colon),
                        number(text, colon + 1, colon + 3),
                        number(text, colon + 4, colon + 6))
                + number(text, fraction, text.length) * Digits.powerOfTen(MICRO_DIGITS - (text.length - fraction));
    }

    private static int number(byte[] text, int start, int end) {
        int number = 0;
        for (int index = start; index < end; index++) {
            number = number * 10 + text[index] - '0';
        }
        return number;
    }
}
