package dev.millrace.planner.bind;

import dev.millrace.catalog.Definition;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.Query;
import dev.millrace.sql.tree.QueryBody;
import dev.millrace.sql.tree.Statement;
import java.util.List;
import java.util.stream.Stream;

/**
 * Fits the query of an INSERT to its target. Columns match by position, and those left out are NULL. Static partition
 * columns take their values from PARTITION.
 */
final class InsertBinder {
    private final Environment environment;
    private final Statement.Insert insert;
    private final Definition.Stored target;
    private final PartitionClause partition;

    /** The columns that get a value, in the order of the values. */
    private final List<Column> filled;

    InsertBinder(Environment environment, Statement.Insert insert) {
        this.environment = environment;
        this.insert = insert;
        if (!(environment.target(insert.target()) instanceof Definition.Stored stored)) {
            throw new MillraceException(
                    insert.target().span(),
                    "cannot insert into " + insert.target() + ", which is a derived stream",
                    "Insert into a table, or into a stream that has a topic.");
        }
        this.target = stored;
        this.partition = PartitionClause.bind(stored, insert.partition());
        this.filled = insert.columns().isEmpty()
                ? stored.declaredColumns().stream()
                        .filter(column -> !partition.fixed().containsKey(column))
                        .toList()
                : listedColumns(stored, insert.columns(), partition);
    }

    /** Dynamic partition columns that the list leaves out follow it. */
    private static List<Column> listedColumns(Definition.Stored target, List<Name> names, PartitionClause partition) {
        List<Column> listed = ColumnList.find(names, target.columns(), "column", target.name());
        for (int index = 0; index < names.size(); index++) {
            if (partition.fixed().containsKey(listed.get(index))) {
                throw new MillraceException(
                        names.get(index).span(),
                        "column " + names.get(index).text() + " already has a value, in PARTITION",
                        "Leave it out of this list.");
            }
        }
        return Stream.concat(listed.stream(), partition.dynamic().stream())
                .distinct()
                .toList();
    }

    Definition.Stored target() {
        return target;
    }

    NamedRows bind() {
        Rows source = source();
        List<Expr> values = source.columns();
        Numbering<Column> positions = Numbering.of(filled);
        List<Expr> row = target.columns().stream()
                .map(column -> positions.indexOf(column) >= 0
                        ? values.get(positions.indexOf(column))
                        : partition.fixed().getOrDefault(column, new Expr.Literal(null, column.type())))
                .toList();
        List<Name> names = target.columns().stream()
                .map(column -> new Name(column.name(), insert.target().span()))
                .toList();
        return new NamedRows(source.project(row), names);
    }

    private Rows source() {
        Query query = insert.query();
        List<DataType> types = filled.stream().map(Column::type).toList();
        // Each value goes straight to its column's type: by way of a common one, 1 beside 2.5 would become '1.0'.
        if (query.body() instanceof QueryBody.Values values && query.orderBy().isEmpty() && query.limit() == null) {
            requireWidth(values.rows().get(0).values().size());
            return new ValuesBinder(environment.functions(), Names.ofSession(environment.database()))
                    .bind(values, types)
                    .rows();
        }
        NamedRows result = new QueryBinder(environment).bind(query);
        requireWidth(result.names().size());
        return result.castTo(types).rows();
    }

    private void requireWidth(int width) {
        if (width != filled.size()) {
            throw new MillraceException(
                    insert.target().span(),
                    "the insert into " + insert.target() + " needs " + NamedRows.count(filled.size()) + " but is given "
                            + width,
                    "Give a value for each of these, in order: " + ColumnList.names(filled) + ".");
        }
    }
}
