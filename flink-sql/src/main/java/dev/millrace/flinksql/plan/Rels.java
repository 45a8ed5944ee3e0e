package dev.millrace.flinksql.plan;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.DataType;
import dev.millrace.operator.join.JoinKind;
import dev.millrace.rowdata.FlinkTypes;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalExchange;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalMiniBatchAssigner;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalRel;
import org.apache.flink.table.planner.plan.utils.ChangelogPlanUtils;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.RowKind;

/** Questions about the nodes of Flink's physical plan, answered in Millrace's terms. */
final class Rels {
    private Rels() {}

    static RowType rowType(RelNode rel) {
        return FlinkTypeFactory.toLogicalRowType(rel.getRowType());
    }

    static List<LogicalType> types(RelNode rel) {
        return rowType(rel).getChildren();
    }

    static LogicalType type(RexNode expression) {
        return FlinkTypeFactory.toLogicalType(expression.getType());
    }

    /** Without the column of kinds. */
    static List<DataType> held(RelNode rel) {
        return FlinkTypes.held(rowType(rel));
    }

    /** Whether a batch's values of a type have Flink's order. */
    static boolean isOrderedAsHeld(LogicalType type) {
        return type.is(LogicalTypeFamily.PREDEFINED) && !type.is(LogicalTypeFamily.BINARY_STRING);
    }

    static int width(RelNode rel) {
        return rel.getRowType().getFieldCount();
    }

    static Changes changes(RelNode rel) {
        ChangelogMode mode = mode(rel);
        if (mode.containsOnly(RowKind.INSERT)) {
            return Changes.APPEND;
        }
        return mode.contains(RowKind.UPDATE_AFTER) && !mode.contains(RowKind.UPDATE_BEFORE)
                ? Changes.UPSERT
                : Changes.RETRACT;
    }

    static boolean deletes(RelNode rel) {
        return mode(rel).contains(RowKind.DELETE);
    }

    /** Whether a node only arranges how rows travel, which is our operators' own business. */
    static boolean passesRowsOn(RelNode rel) {
        return rel instanceof StreamPhysicalExchange || rel instanceof StreamPhysicalMiniBatchAssigner;
    }

    static RelNode belowExchange(RelNode rel) {
        return rel instanceof StreamPhysicalExchange exchange ? exchange.getInput() : rel;
    }

    /** Each of the nodes and all below them, once, and each before its inputs. */
    static List<RelNode> topDown(List<RelNode> roots) {
        Deque<RelNode> order = new ArrayDeque<>();
        Set<RelNode> seen = identitySet();
        roots.forEach(root -> visit(root, seen, order));
        return List.copyOf(order);
    }

    static <T> Set<T> identitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }

    static JoinKind kind(JoinRelType type) {
        return JoinKind.valueOf(type.name());
    }

    static List<Integer> list(int[] numbers) {
        return Arrays.stream(numbers).boxed().toList();
    }

    static Map<String, org.apache.flink.table.types.DataType> dataTypes(Map<String, LogicalType> types) {
        Map<String, org.apache.flink.table.types.DataType> converted = new TreeMap<>();
        types.forEach((key, type) -> converted.put(key, TypeConversions.fromLogicalToDataType(type)));
        return converted;
    }

    private static ChangelogMode mode(RelNode rel) {
        return ChangelogPlanUtils.getChangelogMode((StreamPhysicalRel) rel).get();
    }

    private static void visit(RelNode rel, Set<RelNode> seen, Deque<RelNode> order) {
        if (seen.add(rel)) {
            rel.getInputs().forEach(input -> visit(input, seen, order));
            order.push(rel);
        }
    }
}
