package dev.millrace.flinksql.plan;

import dev.millrace.core.type.Storage;
import dev.millrace.rowdata.FlinkTypes;
import java.util.List;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** The types in which a SELECT returns its values, which are those that both dialects have. */
final class ShownTypes {
    private ShownTypes() {}

    /** An instant is shown on the session's wall clock. What only Flink has is shown as Flink casts it to a string. */
    static LogicalType of(LogicalType type) {
        List<LogicalType> parts =
                type.getChildren().stream().map(ShownTypes::of).toList();
        return switch (type.getTypeRoot()) {
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                FlinkTypes.heldAs(type).storage() == Storage.LONG
                        ? new TimestampType(LogicalTypeChecks.getPrecision(type))
                        : VarCharType.STRING_TYPE;
            case TIME_WITHOUT_TIME_ZONE, INTERVAL_YEAR_MONTH, INTERVAL_DAY_TIME, RAW, VARIANT ->
                VarCharType.STRING_TYPE;
            case ARRAY -> new ArrayType(parts.get(0));
            case MAP -> new MapType(parts.get(0), parts.get(1));
            case ROW ->
                RowType.of(
                        parts.toArray(LogicalType[]::new),
                        LogicalTypeChecks.getFieldNames(type).toArray(String[]::new));
            default -> type.copy(true);
        };
    }
}
