package dev.millrace.rowdata.task;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.StructVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.type.Storage;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.rowdata.FlinkTypes;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * Adds a column for each of some fields of ROW columns, so that no expression has to build a whole ROW to read one.
 *
 * @param first adds its columns before these
 */
public record FieldColumns(@Nullable BatchFunction first, List<Field> fields) implements BatchFunction {
    /** {@code path} is a column, a field of that, and so on. */
    public record Field(List<Integer> path, LogicalType type) implements Serializable {
        Vector in(Batch rows) {
            Vector values = rows.column(path.get(0));
            for (int step = 1; step < path.size(); step++) {
                Storage storage =
                        step == path.size() - 1 ? FlinkTypes.heldAs(type).storage() : Storage.OBJECT;
                values = StructVector.field(values, path.get(step), storage);
            }
            return values;
        }
    }

    @Override
    public Running open(EvaluationContext context) {
        Running before = first == null ? null : first.open(context);
        return new Running() {
            @Override
            public Batch apply(Batch rows, Findings findings) {
                return (before == null ? rows : before.apply(rows, findings)).beside(of(rows, fields));
            }

            @Override
            public String show(Batch rows, int row) {
                return before == null ? "" : before.show(rows, row);
            }
        };
    }

    static List<Vector> of(Batch rows, List<Field> fields) {
        return fields.stream().map(field -> field.in(rows)).toList();
    }
}
