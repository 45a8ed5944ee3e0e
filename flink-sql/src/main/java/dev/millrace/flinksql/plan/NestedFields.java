package dev.millrace.flinksql.plan;

import dev.millrace.rowdata.task.FieldColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** Rewrites expressions to read each field of a ROW column from a column of its own, and lists those fields. */
final class NestedFields extends RexShuttle {
    private final int firstColumn;
    private final List<FieldColumns.Field> fields = new ArrayList<>();

    NestedFields(int firstColumn) {
        this.firstColumn = firstColumn;
    }

    /** The column, then the field of it and so on, if an expression is no more than that. */
    static Optional<List<Integer>> path(RexNode expression) {
        RexNode bare = Expressions.withoutIdleCasts(expression);
        if (bare instanceof RexFieldAccess access) {
            return path(access.getReferenceExpr())
                    .map(row -> Stream.concat(
                                    row.stream(), Stream.of(access.getField().getIndex()))
                            .toList());
        }
        return bare instanceof RexInputRef column ? Optional.of(List.of(column.getIndex())) : Optional.empty();
    }

    List<FieldColumns.Field> fields() {
        return List.copyOf(fields);
    }

    @Override
    public RexNode visitFieldAccess(RexFieldAccess access) {
        Optional<List<Integer>> path = path(access);
        if (path.isEmpty()) {
            return super.visitFieldAccess(access);
        }
        FieldColumns.Field field = new FieldColumns.Field(path.get(), Rels.type(access));
        if (!fields.contains(field)) {
            fields.add(field);
        }
        return new RexInputRef(firstColumn + fields.indexOf(field), access.getType());
    }
}
