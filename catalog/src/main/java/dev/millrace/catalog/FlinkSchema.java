package dev.millrace.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns and constraints of a Flink SQL table. Types and expressions are in Flink SQL, and names keep their case.
 *
 * @param primaryKey null if it declares none
 */
public record FlinkSchema(
        List<Field> fields,
        @Nullable Watermark watermark,
        @Nullable Key primaryKey,
        List<String> partitionKeys) {
    /** Where a column's values come from. Only those of PHYSICAL and METADATA columns are written. */
    public enum Origin {
        PHYSICAL,
        METADATA,
        VIRTUAL_METADATA,
        COMPUTED
    }

    /**
     * One column.
     *
     * @param source the expression of a computed column, or the key of a metadata column that has one after FROM
     */
    public record Field(
            String name,
            String type,
            Origin origin,
            @Nullable String source,
            @Nullable String comment) {}

    /**
     * WATERMARK FOR a column AS an expression.
     *
     * @param delayMillis how far the expression is behind the column; null unless that is a constant
     */
    public record Watermark(
            String column, String expression, @Nullable Long delayMillis) {}

    /** A PRIMARY KEY, with the name of its constraint. */
    public record Key(String name, List<String> columns) {}
}
