package dev.millrace.connector.jdbc;

import dev.millrace.connector.jdbc.value.ResultReader;
import dev.millrace.connector.jdbc.value.ServerType;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.FoundRows;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.ValueReader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/**
 * Asks with an IN list, which costs the server least. It is for one column of whole numbers, where a row's own value says
 * which key found it. If the column is declared STRING, a key is the text that the number is read as, so '07' finds nothing.
 */
final class IntegerKeyQuery implements KeyQuery {
    private static final int TYPICAL_DIGITS = 10;

    private final Shape shape;
    private final Key key;
    private final String head;
    private final ValueReader integers = ValueReader.of(DataType.BIGINT, ZoneOffset.UTC);
    private @Nullable ResultReader reader;

    IntegerKeyQuery(Shape shape) {
        this.shape = shape;
        key = shape.keys().get(0);
        head = "SELECT " + shape.selected() + " FROM " + shape.table().quoted() + " t WHERE " + key.name() + " IN (";
    }

    static boolean suits(List<Key> keys) {
        return keys.size() == 1
                && (keys.get(0).actual() == ServerType.INTEGER || isUnsignedLong(keys.get(0)))
                // MySQL takes 24 for the year 2024.
                && !keys.get(0).typeName().equals("YEAR")
                && keys.get(0)
                        .declared()
                        .isAnyOf(LogicalTypeFamily.INTEGER_NUMERIC, LogicalTypeFamily.CHARACTER_STRING);
    }

    private static boolean isUnsignedLong(Key key) {
        return key.isWhole() && key.declared().is(LogicalTypeFamily.INTEGER_NUMERIC);
    }

    @Override
    public Lookup.Found find(Connection connection, Batch keys) throws SQLException {
        Vector column = keys.column(0);
        int[] asked = IntStream.range(0, keys.size())
                .filter(row -> column instanceof LongVector || isNumber(((BytesVector) column).get(row)))
                .toArray();
        if (asked.length == 0) {
            return new FoundRows(shape.types(), keys.size()).found();
        }
        long[] sorted = new long[asked.length];
        Arrays.setAll(sorted, index -> number(column, asked[index]));
        // Both the server's range planner and its index are quicker with keys in order.
        Arrays.sort(sorted);
        int[] keyOfRank = new int[sorted.length];
        for (int row : asked) {
            keyOfRank[Arrays.binarySearch(sorted, number(column, row))] = row;
        }
        Batch rows = ask(connection, sorted);
        Vector found = rows.column(key.position());
        int[] keyOfRow = new int[rows.size()];
        Arrays.setAll(keyOfRow, row -> keyOfRank[Arrays.binarySearch(sorted, number(found, row))]);
        return Lookup.Found.of(rows, keyOfRow, keys.size());
    }

    private Batch ask(Connection connection, long[] numbers) throws SQLException {
        StringBuilder query = new StringBuilder(head.length() + numbers.length * TYPICAL_DIGITS).append(head);
        for (long number : numbers) {
            query.append(number).append(',');
        }
        query.setCharAt(query.length() - 1, ')');
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            ResultSet results = statement.executeQuery(query.toString());
            if (reader == null) {
                reader = shape.table().reader(shape.columns(), results.getMetaData());
            }
            while (results.next()) {
                reader.add(results);
            }
            return reader.take();
        }
    }

    private boolean isNumber(Text text) {
        return integers.read(text) && Long.toString(integers.longValue()).equals(text.toString());
    }

    private long number(Vector column, int row) {
        if (column instanceof LongVector numbers) {
            return numbers.values()[row];
        }
        integers.read(((BytesVector) column).get(row));
        return integers.longValue();
    }
}
