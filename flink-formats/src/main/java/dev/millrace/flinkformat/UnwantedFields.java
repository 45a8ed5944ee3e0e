package dev.millrace.flinkformat;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.NullType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;

/** A column that is not wanted, or such a field of a ROW, is given the type NULL. */
final class UnwantedFields {
    private UnwantedFields() {}

    static RowType allBut(List<Integer> wanted, RowType columns) {
        return new RowType(IntStream.range(0, columns.getFieldCount())
                .mapToObj(column -> wanted.contains(column)
                        ? columns.getFields().get(column)
                        : new RowType.RowField(columns.getFields().get(column).getName(), new NullType()))
                .toList());
    }

    /** For Flink's deserializers. Any value is good text, and the field still counts when a message lacks it. */
    static RowType asText(RowType row) {
        return new RowType(
                row.isNullable(),
                row.getFields().stream()
                        .map(field -> new RowType.RowField(field.getName(), asText(field.getType())))
                        .toList());
    }

    /** For a person, who declared no field of the type NULL. */
    static LogicalType leftOut(LogicalType type) {
        return type instanceof RowType row
                ? new RowType(row.getFields().stream()
                        .filter(field -> !field.getType().is(LogicalTypeRoot.NULL))
                        .map(field -> new RowType.RowField(field.getName(), leftOut(field.getType())))
                        .toList())
                : type;
    }

    private static LogicalType asText(LogicalType type) {
        if (type instanceof RowType row) {
            return asText(row);
        }
        return type.is(LogicalTypeRoot.NULL) ? VarCharType.STRING_TYPE : type;
    }
}
