package dev.millrace.planner.bind;

import dev.millrace.catalog.Definition;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.expression.Expr;
import dev.millrace.expression.typing.HiveTyping;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.PartitionEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A PARTITION clause, checked against its table. A partition column that it gives no value is dynamic.
 *
 * @param columns all the table's partition columns
 * @param fixed the static values, each of its column's type
 */
public record PartitionClause(List<Column> columns, Map<Column, Expr.Literal> fixed) {
    public static PartitionClause bind(Definition.Stored target, List<PartitionEntry> entries) {
        List<Column> columns = target instanceof Definition.Table table ? table.partitionColumns() : List.of();
        if (columns.isEmpty() && !entries.isEmpty()) {
            throw new MillraceException(
                    entries.get(0).column().span(),
                    target.name() + " has no partitions",
                    "Leave PARTITION out, or use a table that is PARTITIONED BY this column.");
        }
        List<Column> named = ColumnList.find(
                entries.stream().map(PartitionEntry::column).toList(), columns, "partition column", target.name());
        Map<Column, Expr.Literal> fixed = new HashMap<>();
        int lastDynamic = -1;
        for (int index = 0; index < entries.size(); index++) {
            Column column = named.get(index);
            Expression value = entries.get(index).value();
            if (value != null) {
                fixed.put(column, literal(value, column));
            } else if (columns.indexOf(column) > lastDynamic) {
                lastDynamic = columns.indexOf(column);
            } else {
                throw new MillraceException(
                        entries.get(index).column().span(),
                        "these partition columns are out of order",
                        "Values match by position, so name them as the table does: " + ColumnList.names(columns) + ".");
            }
        }
        return new PartitionClause(columns, fixed);
    }

    public List<Column> dynamic() {
        return columns.stream().filter(column -> !fixed.containsKey(column)).toList();
    }

    /** The boxed values of the one partition that it names, unless some column is dynamic. */
    public Optional<List<@Nullable Object>> partition() {
        List<@Nullable Object> values = new ArrayList<>();
        for (Column column : columns) {
            Expr.Literal value = fixed.get(column);
            if (value == null) {
                return Optional.empty();
            }
            values.add(value.value());
        }
        return Optional.of(values);
    }

    /** Whether a partition has the static values. */
    public boolean covers(List<@Nullable Object> partition) {
        return fixed.entrySet().stream()
                .allMatch(entry ->
                        Objects.equals(entry.getValue().value(), partition.get(columns.indexOf(entry.getKey()))));
    }

    private static Expr.Literal literal(Expression node, Column column) {
        Expr written = ExpressionBinder.simple(Functions.builtIn(), Scope.empty(), Names.NONE, "PARTITION")
                .bind(node);
        if (!(written instanceof Expr.Literal literal)) {
            throw new MillraceException(
                    node.span(),
                    "the value of a partition column must be a literal",
                    "To compute it, write PARTITION (" + column.name() + ") and select the value last.");
        }
        // A partition's name must not depend on the session's zone.
        Expr.Literal cast = (Expr.Literal) HiveTyping.foldInAnyZone(Scalars.cast(literal, column.type(), node.span()));
        if (cast.value() == null && literal.value() != null) {
            throw new MillraceException(
                    node.span(), "this is no value for " + column.name() + ", whose type is " + column.type(), null);
        }
        return cast;
    }
}
