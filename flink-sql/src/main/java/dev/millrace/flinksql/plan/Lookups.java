package dev.millrace.flinksql.plan;

import dev.millrace.core.error.MillraceException;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.join.JoinKind;
import dev.millrace.operator.table.LookupTable;
import dev.millrace.operator.table.TableJoin;
import dev.millrace.operator.window.BoundsColumns;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.rowdata.FlinkTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalLookupJoin;
import org.apache.flink.table.planner.plan.schema.TableSourceTable;
import org.apache.flink.table.planner.plan.utils.FunctionCallUtil;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.TinyIntType;
import scala.collection.JavaConverters;

/**
 * Puts {@code FOR SYSTEM_TIME AS OF} processing time on the batched lookup. The joined row is the stream's columns, its
 * kinds if it has them, the keys, and the table's columns.
 */
final class Lookups {
    private final Lowering lowering;
    private final List<LookupTable> tables = new ArrayList<>();
    private final List<Connected> connected = new ArrayList<>();

    Lookups(Lowering lowering) {
        this.lowering = lowering;
    }

    List<LookupTable> tables() {
        return tables;
    }

    List<Connected> connected() {
        return connected;
    }

    Flow steps(StreamPhysicalLookupJoin join, Flow next) {
        Expressions expressions = lowering.expressions;
        PlannedSource source = (PlannedSource) ((TableSourceTable) join.temporalTable()).tableSource();
        String name = source.connected.table().name();
        if (join.retryOptions().isDefined()) {
            throw new MillraceException(
                    "the LOOKUP hint on " + name + " asks to retry misses, which Millrace does not do",
                    "Remove its retry options, or join a mysql-cdc table, which corrects a miss when the row appears.");
        }
        List<LogicalType> stream = new ArrayList<>(Rels.types(join.getInput()));
        int width = stream.size();
        boolean hasKinds = Rels.changes(join.getInput()).hasKinds();
        if (hasKinds) {
            stream.add(new TinyIntType(false));
        }
        List<LogicalType> table = FlinkTypeFactory.toLogicalRowType(
                        join.temporalTable().getRowType())
                .getChildren();
        NavigableMap<Integer, RexNode> keys = keys(join, stream, table, name);

        List<RexNode> asked = new ArrayList<>(columns(stream));
        asked.addAll(keys.values());
        List<LogicalType> joined = Stream.concat(
                        asked.stream().map(Rels::type), table.stream().map(type -> type.copy(true)))
                .toList();
        List<RexNode> found = columns(joined).subList(asked.size(), joined.size());
        Calculation onTable = onTable(join, found);
        JoinKind kind = Rels.kind(join.joinType());
        RexNode condition = condition(join, width, onTable);
        TableJoin operation = new TableJoin(
                kind,
                IntStream.range(stream.size(), asked.size()).boxed().toList(),
                table.stream().map(FlinkTypes::heldAs).toList(),
                List.copyOf(keys.keySet()),
                Collections.nCopies(keys.size(), false),
                condition.isAlwaysTrue() ? null : expressions.condition(joined, condition),
                BoundsColumns.readBy(List.of(), joined.size(), WindowGrid.FINITE));

        List<RexNode> outputs = new ArrayList<>(asked.subList(0, width));
        onTable.outputs().forEach(output -> outputs.add(ifFound(found.get(keys.firstKey()), output)));
        outputs.addAll(asked.subList(width, stream.size()));
        tables.add(source.lookup(List.copyOf(keys.keySet())));
        connected.add(source.connected);
        lowering.stages.describeOurs("LookupJoin (" + kind + ", asks " + name + " for its current rows in batches)");
        Flow lookup = new Flow.LookupJoin(
                operation, tables.size() - 1, expressions.steps(joined, false, new Calculation(null, outputs), next));
        return expressions.steps(stream, false, new Calculation(null, asked), lookup);
    }

    /** By the table's column, its value over the stream's row. */
    private NavigableMap<Integer, RexNode> keys(
            StreamPhysicalLookupJoin join, List<LogicalType> stream, List<LogicalType> table, String name) {
        NavigableMap<Integer, RexNode> keys = new TreeMap<>();
        JavaConverters.mapAsJavaMap(join.allLookupKeys()).forEach((column, key) -> {
            RexNode value = key instanceof FunctionCallUtil.FieldRef field
                    ? lowering.expressions.column(field.index, stream.get(field.index))
                    : ((FunctionCallUtil.Constant) key).literal;
            LogicalType type = table.get((Integer) column).copy(true);
            boolean fits = FlinkTypes.heldAs(Rels.type(value)).equals(FlinkTypes.heldAs(type));
            if (fits || key instanceof FunctionCallUtil.Constant) {
                keys.put((Integer) column, fits ? value : lowering.expressions.cast(value, type));
            }
        });
        if (keys.size() < Math.max(1, join.allLookupKeys().size())) {
            throw new MillraceException(
                    "the lookup in " + name + " needs keys of the same types as the table's columns",
                    "Join on an equality with a plain column of " + name + ", and CAST the other side to its type.");
        }
        return keys;
    }

    /** What the query does to the table's rows before it joins them, over the joined row. */
    private static Calculation onTable(StreamPhysicalLookupJoin join, List<RexNode> found) {
        if (join.calcOnTemporalTable().isEmpty()) {
            return new Calculation(null, found);
        }
        Calculation own = Calculation.of(join.calcOnTemporalTable().get());
        UnaryOperator<RexNode> moved =
                expression -> Expressions.replaceColumns(expression, column -> found.get(column.getIndex()));
        return new Calculation(
                own.condition() == null ? null : moved.apply(own.condition()),
                own.outputs().stream().map(moved).toList());
    }

    private RexNode condition(StreamPhysicalLookupJoin join, int width, Calculation onTable) {
        List<RexNode> parts = new ArrayList<>();
        Optional.ofNullable(onTable.condition()).ifPresent(parts::add);
        Stream.of(join.finalPreFilterCondition(), join.finalRemainingCondition())
                .filter(scala.Option::isDefined)
                .forEach(part -> parts.add(Expressions.replaceColumns(
                        part.get(),
                        column -> column.getIndex() < width
                                ? column
                                : onTable.outputs().get(column.getIndex() - width))));
        return RexUtil.composeConjunction(lowering.expressions.rex(), parts);
    }

    /** A row without a partner has NULL for all that comes from the table, also for what is computed from it. */
    private RexNode ifFound(RexNode key, RexNode value) {
        RexBuilder rex = lowering.expressions.rex();
        return Expressions.columnOf(value).isPresent()
                ? value
                : lowering.expressions.onlyIf(rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, key), value);
    }

    private List<RexNode> columns(List<LogicalType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(column -> lowering.expressions.column(column, types.get(column)))
                .toList();
    }
}
