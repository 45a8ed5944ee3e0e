package dev.millrace.flinksql.plan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalDropUpdateBefore;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWatermarkAssigner;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.NullType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * Which fields of each node's ROW columns a plan reads. Only calculations pick fields, so a ROW that reaches any other
 * operator, and so perhaps its state, is used whole. Flink's plan stays as it is, and unused fields are NULL in it.
 */
final class UsedFields {
    /** For each node, the {@linkplain NestedFields#path paths} that are used whole. The empty one is its whole row. */
    private final IdentityHashMap<RelNode, Set<List<Integer>>> used = new IdentityHashMap<>();

    /** Each node comes before its inputs. */
    UsedFields(List<RelNode> nodes) {
        for (RelNode node : nodes) {
            Set<List<Integer>> read = readBy(node);
            node.getInputs()
                    .forEach(input -> used.computeIfAbsent(input, unused -> new HashSet<>())
                            .addAll(read));
        }
    }

    /** The types of a node's columns, in which each field that is not used has the type NULL. */
    List<LogicalType> types(RelNode rel) {
        Set<List<Integer>> paths = of(rel);
        List<LogicalType> types = Rels.types(rel);
        return IntStream.range(0, types.size())
                .mapToObj(column -> narrowed(types.get(column), within(paths, column)))
                .toList();
    }

    /** The names of a node's columns, or of the used fields of those that are not used whole. */
    List<String> names(RelNode rel) {
        List<LogicalType> types = types(rel);
        return IntStream.range(0, types.size())
                .boxed()
                .flatMap(column -> names(rel.getRowType().getFieldNames().get(column), types.get(column)))
                .toList();
    }

    private static Stream<String> names(String name, LogicalType type) {
        if (type instanceof RowType row && LogicalTypeChecks.hasNested(row, NullType.class::isInstance)) {
            return row.getFields().stream()
                    .filter(field -> !(field.getType() instanceof NullType))
                    .flatMap(field -> names(name + "." + field.getName(), field.getType()));
        }
        return Stream.of(name);
    }

    private Set<List<Integer>> of(RelNode rel) {
        return used.getOrDefault(rel, Set.of(List.of()));
    }

    private Set<List<Integer>> readBy(RelNode node) {
        Optional<Calculation> calculation = Lowering.calculation(node);
        Set<List<Integer>> read = new HashSet<>();
        if (calculation.isPresent()) {
            List<RexNode> outputs = calculation.get().outputs();
            Stream.ofNullable(calculation.get().condition()).forEach(condition -> addPaths(condition, read));
            for (int column = 0; column < outputs.size(); column++) {
                Optional<List<Integer>> path = NestedFields.path(outputs.get(column));
                if (path.isEmpty()) {
                    addPaths(outputs.get(column), read);
                } else {
                    within(of(node), column).forEach(rest -> read.add(joined(path.get(), rest)));
                }
            }
        } else if (node instanceof StreamPhysicalWatermarkAssigner assigner
                && Scans.leaf(node).isPresent()) {
            read.addAll(of(node));
            read.add(List.of(assigner.rowtimeFieldIndex()));
        } else {
            read.addAll(node instanceof StreamPhysicalDropUpdateBefore ? of(node) : Set.of(List.of()));
        }
        return read;
    }

    private static void addPaths(RexNode expression, Set<List<Integer>> paths) {
        Optional<List<Integer>> path = NestedFields.path(expression);
        if (path.isPresent()) {
            paths.add(path.get());
        } else if (expression instanceof RexFieldAccess access) {
            addPaths(access.getReferenceExpr(), paths);
        } else if (expression instanceof RexCall call) {
            call.getOperands().forEach(operand -> addPaths(operand, paths));
        }
    }

    /** What is used of one column or field, as paths from there on. */
    private static Set<List<Integer>> within(Set<List<Integer>> paths, int index) {
        return paths.stream()
                .filter(path -> path.isEmpty() || path.get(0) == index)
                .map(path -> path.isEmpty() ? path : path.subList(1, path.size()))
                .collect(Collectors.toSet());
    }

    private static List<Integer> joined(List<Integer> start, List<Integer> rest) {
        return Stream.concat(start.stream(), rest.stream()).toList();
    }

    private static LogicalType narrowed(LogicalType type, Set<List<Integer>> paths) {
        if (!(type instanceof RowType row)) {
            return type;
        }
        List<RowType.RowField> fields = new ArrayList<>();
        for (RowType.RowField field : row.getFields()) {
            Set<List<Integer>> inner = within(paths, fields.size());
            fields.add(new RowType.RowField(
                    field.getName(), inner.isEmpty() ? new NullType() : narrowed(field.getType(), inner)));
        }
        return new RowType(row.isNullable(), fields);
    }
}
