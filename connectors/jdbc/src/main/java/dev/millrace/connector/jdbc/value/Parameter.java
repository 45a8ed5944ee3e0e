package dev.millrace.connector.jdbc.value;

import static java.util.Objects.requireNonNull;

import dev.millrace.connector.jdbc.database.Dialect;
import dev.millrace.core.batch.Vector;
import dev.millrace.rowdata.Conversion;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** Gives a statement the values of one declared column. One thread uses an instance. */
public final class Parameter {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final String BAD_VALUE = "22003";

    private final Dialect dialect;
    private final LogicalType element;
    private final boolean array;
    private final Conversion conversion;
    private final boolean toInstant;
    private final boolean toText;
    private final String typeName;
    private final ZoneId zone;

    /**
     * Chooses how values are bound.
     *
     * @param actual the column's type in the database, or OTHER if that is not known
     * @param typeName the database's name for it
     */
    public Parameter(Dialect dialect, LogicalType declared, ServerType actual, String typeName, ZoneId zone) {
        this.dialect = dialect;
        this.typeName = typeName;
        this.zone = zone;
        array = declared.is(LogicalTypeRoot.ARRAY);
        element = array ? declared.getChildren().get(0) : declared;
        conversion = Conversion.of(element);
        toInstant = typeName.endsWith("timestamptz");
        // MySQL would compare a text column with a number as numbers, without its index.
        toText = actual == ServerType.TEXT && declared.is(LogicalTypeFamily.INTEGER_NUMERIC);
    }

    /** Parameters count from 1. */
    public void bind(PreparedStatement statement, int index, Vector values, int row) throws SQLException {
        Object box = values.boxed(row);
        if (box == null) {
            statement.setNull(index, Types.OTHER);
        } else if (array) {
            statement.setArray(
                    index, statement.getConnection().createArrayOf(elementTypeName(), elements((List<?>) box)));
        } else if (toText) {
            statement.setString(index, box.toString());
        } else {
            statement.setObject(index, value(box));
        }
    }

    /** Binds an integer or a decimal as the text that a text column holds for it, and anything else as usual. */
    public void bindAsText(PreparedStatement statement, int index, Vector values, int row) throws SQLException {
        Object box = values.boxed(row);
        if (box == null || array || !element.is(LogicalTypeFamily.EXACT_NUMERIC)) {
            bind(statement, index, values, row);
        } else {
            statement.setString(index, flink(box).toString());
        }
    }

    /** PostgreSQL names an array type after its element's, with an underscore before it. */
    private String elementTypeName() {
        return typeName.substring(typeName.indexOf('_') + 1);
    }

    private @Nullable Object[] elements(List<?> boxes) throws SQLException {
        @Nullable
        Object[] values =
                element.is(LogicalTypeFamily.BINARY_STRING) ? new byte[boxes.size()][] : new Object[boxes.size()];
        for (int index = 0; index < values.length; index++) {
            values[index] = boxes.get(index) == null ? null : value(boxes.get(index));
        }
        return values;
    }

    private Object value(Object box) throws SQLException {
        if (box instanceof Double number && !Double.isFinite(number) && dialect == Dialect.MYSQL) {
            throw new SQLDataException("MySQL has no value " + number, BAD_VALUE);
        }
        return switch (element.getTypeRoot()) {
            case CHAR, VARCHAR -> box.toString();
            case DECIMAL -> ((DecimalData) flink(box)).toBigDecimal();
            case DATE -> LocalDate.ofEpochDay((Long) box);
            case TIME_WITHOUT_TIME_ZONE -> LocalTime.ofNanoOfDay((Long) box * NANOS_PER_MILLI);
            case TIMESTAMP_WITHOUT_TIME_ZONE -> time(((TimestampData) flink(box)).toLocalDateTime());
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> time(((TimestampData) flink(box)).toInstant());
            default -> flink(box);
        };
    }

    private Object time(LocalDateTime wallClock) {
        return toInstant ? wallClock.atZone(zone).toOffsetDateTime() : wallClock;
    }

    private Object time(Instant instant) {
        return toInstant ? instant.atOffset(ZoneOffset.UTC) : LocalDateTime.ofInstant(instant, zone);
    }

    private Object flink(Object box) {
        return requireNonNull(conversion.toFlink(box));
    }
}
