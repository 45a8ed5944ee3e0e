package dev.millrace.flinksql.plan;

import dev.millrace.core.type.DataType;
import dev.millrace.core.type.Storage;
import dev.millrace.operator.changelog.ChangelogInput;
import dev.millrace.operator.changelog.ChangelogOperation;
import dev.millrace.operator.changelog.DistinctMarks;
import dev.millrace.operator.changelog.GroupAggregate;
import dev.millrace.operator.changelog.RunningCall;
import dev.millrace.operator.changelog.RunningCall.Kind;
import dev.millrace.rowdata.FlinkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupAggregate;
import org.apache.flink.table.planner.plan.utils.AggregateUtil;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import scala.collection.JavaConverters;

/** Translates a GROUP BY with no window: a stage for each column whose DISTINCT values it takes, then the aggregate. */
final class GroupAggregates {
    private GroupAggregates() {}

    /** None if we lack one of its functions. */
    static List<ChangelogOperation> operations(StreamPhysicalGroupAggregate aggregate, ChangelogInput input) {
        List<AggregateCall> planned = JavaConverters.seqAsJavaList(aggregate.aggCalls());
        boolean[] withdrawn = AggregateUtil.deriveAggCallNeedRetractions(
                aggregate, input.keys().size(), aggregate.aggCalls());
        List<RunningCall> calls = new ArrayList<>();
        Map<Integer, List<Integer>> distinctCalls = new TreeMap<>();
        for (AggregateCall each : planned) {
            RunningCall call = translate(each, withdrawn[calls.size()], Rels.types(aggregate.getInput()))
                    .orElse(null);
            if (call == null) {
                return List.of();
            }
            if (each.isDistinct()) {
                distinctCalls
                        .computeIfAbsent(call.argument(), unused -> new ArrayList<>())
                        .add(calls.size());
            }
            calls.add(call);
        }
        List<ChangelogOperation> operations = new ArrayList<>();
        ChangelogInput rows = input;
        for (Map.Entry<Integer, List<Integer>> column : distinctCalls.entrySet()) {
            List<Integer> filters = column.getValue().stream()
                    .map(position -> calls.get(position).filter())
                    .distinct()
                    .toList();
            for (int position : column.getValue()) {
                RunningCall call = calls.get(position);
                calls.set(position, call.filteredBy(rows.types().size() + filters.indexOf(call.filter())));
            }
            DistinctMarks marks = new DistinctMarks(rows, column.getKey(), filters);
            operations.add(marks);
            rows = marks.output();
        }
        operations.add(new GroupAggregate(rows, List.copyOf(calls), Rels.changes(aggregate)));
        return operations;
    }

    private static Optional<RunningCall> translate(AggregateCall call, boolean withdrawn, List<LogicalType> input) {
        Kind kind = switch (call.getAggregation().getKind()) {
            case COUNT -> Kind.COUNT;
            case SUM -> Kind.SUM;
            case SUM0 -> Kind.SUM_OR_ZERO;
            case AVG -> Kind.AVERAGE;
            case MIN -> withdrawn ? Kind.LEAST : Kind.MIN;
            case MAX -> withdrawn ? Kind.GREATEST : Kind.MAX;
            case FIRST_VALUE -> withdrawn ? null : Kind.FIRST;
            case LAST_VALUE -> withdrawn ? null : Kind.LAST;
            default -> null;
        };
        if (kind == null || call.getArgList().size() > 1 || call.isApproximate()) {
            return Optional.empty();
        }
        int argument = call.getArgList().isEmpty()
                ? RunningCall.NONE
                : call.getArgList().get(0);
        DataType type = FlinkTypes.heldAs(FlinkTypeFactory.toLogicalType(call.getType()));
        return kind == Kind.COUNT || takes(kind, input.get(argument), type)
                ? Optional.of(
                        new RunningCall(kind, argument, call.hasFilter() ? call.filterArg : RunningCall.NONE, type))
                : Optional.empty();
    }

    private static boolean takes(Kind kind, LogicalType argument, DataType result) {
        DataType held = FlinkTypes.heldAs(argument);
        if (kind.chooses() || kind.keepsValues()) {
            return Rels.isOrderedAsHeld(argument) && held.equals(result);
        }
        return argument.is(LogicalTypeFamily.NUMERIC)
                && (held instanceof DataType.Decimal ? result.storage() == Storage.OBJECT : held.equals(result));
    }
}
