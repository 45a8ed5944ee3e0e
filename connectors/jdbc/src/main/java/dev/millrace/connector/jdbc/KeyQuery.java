package dev.millrace.connector.jdbc;

import dev.millrace.connector.jdbc.value.ServerType;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.type.DataType;
import dev.millrace.rowdata.FlinkTypes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/**
 * A way to ask for many keys in one statement. A key finds the rows that {@code WHERE column = key} would, so the server's
 * collation decides, as it does for Flink's lookup. One thread uses an instance.
 */
sealed interface KeyQuery permits IntegerKeyQuery, NumberedKeyQuery {
    Lookup.Found find(Connection connection, Batch keys) throws SQLException;

    /**
     * One key column.
     *
     * @param name as it goes into SQL, where the table is called {@code t}
     * @param position among the selected columns
     */
    record Key(String name, int position, LogicalType declared, ServerType actual, String typeName) {
        boolean isWhole() {
            return actual == ServerType.INTEGER || typeName.equals("BIGINT UNSIGNED");
        }

        boolean isNumber() {
            return actual == ServerType.INTEGER || actual == ServerType.DECIMAL;
        }

        boolean isDeclaredText() {
            return declared.is(LogicalTypeFamily.CHARACTER_STRING);
        }
    }

    /** What is asked. {@code selected} is the columns as they go into SQL. */
    record Shape(JdbcTable table, List<Integer> columns, String selected, List<Key> keys) {
        List<DataType> types() {
            return FlinkTypes.held(table.select(columns));
        }
    }
}
