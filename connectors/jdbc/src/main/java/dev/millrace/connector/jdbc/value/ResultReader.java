package dev.millrace.connector.jdbc.value;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.rowdata.FlinkTypes;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Reads the first columns of query results into batches of the declared types. A value that its type cannot hold is an
 * error that names the column. One thread uses an instance, for any results with the same columns.
 */
public final class ResultReader {
    private static final int BATCH_BYTES = 2 << 20;

    /** Appends the current row's value, and returns about how many bytes it takes. */
    private interface Copier {
        int copy(ResultSet row, Vector values) throws SQLException;
    }

    private final String table;
    private final RowType columns;
    private final ZoneId zone;
    private final List<DataType> held;
    private final Copier[] copiers;
    private Vector[] vectors;
    private int size;
    private long bytes;

    /**
     * Chooses how to copy each column, from its actual and its declared type.
     *
     * @param table its name, for messages
     * @param zone relates an instant to a wall clock, where the column is one and the declared type the other
     */
    public ResultReader(String table, RowType columns, ResultSetMetaData actual, ZoneId zone) throws SQLException {
        this.table = table;
        this.columns = columns;
        this.zone = zone;
        held = FlinkTypes.held(columns);
        copiers = new Copier[held.size()];
        for (int column = 0; column < copiers.length; column++) {
            copiers[column] = copier(column + 1, ServerType.of(actual, column + 1));
        }
        vectors = emptyVectors();
    }

    /** Hands over all the remaining rows, in batches of a bounded size. */
    public void readAll(ResultSet results, Consumer<Batch> batches) throws SQLException {
        while (results.next()) {
            add(results);
            if (size == Batch.PREFERRED_SIZE || bytes >= BATCH_BYTES) {
                batches.accept(take());
            }
        }
        if (size > 0) {
            batches.accept(take());
        }
    }

    /** Adds the current row. After a failure this reader is of no more use. */
    public void add(ResultSet row) throws SQLException {
        for (int column = 0; column < copiers.length; column++) {
            try {
                bytes += copiers[column].copy(row, vectors[column]);
            } catch (SQLException | DateTimeException e) {
                if (row.isClosed()) {
                    throw e;
                }
                throw new MillraceException(
                        "cannot read column " + columns.getFieldNames().get(column) + " of " + table + ": "
                                + e.getMessage(),
                        "Correct the value. For MySQL's zero dates, zeroDateTimeBehavior=CONVERT_TO_NULL in the url reads them as NULL.");
            }
        }
        size++;
    }

    /** The rows added since the last call. */
    public Batch take() {
        Batch rows = new Batch(List.of(vectors), size);
        vectors = emptyVectors();
        size = 0;
        bytes = 0;
        return rows;
    }

    private Copier copier(int index, ServerType actual) {
        LogicalType type = columns.getTypeAt(index - 1);
        boolean text = type.is(LogicalTypeFamily.CHARACTER_STRING);
        if ((text && actual == ServerType.TEXT)
                || (type.is(LogicalTypeFamily.BINARY_STRING)
                        && (actual == ServerType.BYTES || actual == ServerType.BITS))) {
            return (row, values) -> copyBytes(row.getBytes(index), (BytesVector) values);
        }
        Coercion coercion = new Coercion(type, zone);
        if (actual == ServerType.INTEGER && type.is(LogicalTypeFamily.INTEGER_NUMERIC)) {
            return integers(index, type.getTypeRoot(), coercion);
        }
        // MySQL's TIME may be negative or longer than a day.
        ServerType fetched =
                text && (actual == ServerType.TIME || actual == ServerType.ARRAY) ? ServerType.TEXT : actual;
        return (row, values) -> {
            Object value = fetched.fetch(row, index);
            if (value == null) {
                values.appendNull();
                return Long.BYTES;
            }
            Object box = coercion.box(value);
            if (box == null) {
                throw misfit(index, coercion, value);
            }
            values.appendBoxed(box);
            return box instanceof Text bytes
                    ? bytes.length()
                    : Long.BYTES * (box instanceof List<?> list ? list.size() : 1);
        };
    }

    private Copier integers(int index, LogicalTypeRoot root, Coercion coercion) {
        int spareBits = Long.SIZE
                - switch (root) {
                    case TINYINT -> Byte.SIZE;
                    case SMALLINT -> Short.SIZE;
                    case INTEGER -> Integer.SIZE;
                    default -> Long.SIZE;
                };
        return (row, values) -> {
            long value = row.getLong(index);
            if (value == 0 && row.wasNull()) {
                values.appendNull();
            } else if ((value << spareBits) >> spareBits == value) {
                ((LongVector) values).append(value);
            } else {
                throw misfit(index, coercion, value);
            }
            return Long.BYTES;
        };
    }

    private static int copyBytes(byte @Nullable [] value, BytesVector values) {
        if (value == null) {
            values.appendNull();
            return 0;
        }
        values.append(value, 0, value.length);
        return value.length;
    }

    private MillraceException misfit(int index, Coercion coercion, Object value) {
        return coercion.misfit(table, columns.getFieldNames().get(index - 1), value);
    }

    /** The last batch's size is the best guess of the next one's. */
    private Vector[] emptyVectors() {
        return held.stream().map(type -> Vector.create(type.storage(), size)).toArray(Vector[]::new);
    }
}
