package dev.millrace.planner.logical;

import dev.millrace.core.type.DataType;
import dev.millrace.operator.frame.AnalyticCall;
import dev.millrace.operator.sort.SortKey;
import java.util.List;

/**
 * The calls that share a PARTITION BY and an ORDER BY. Keys and arguments are positions of operands.
 *
 * @param orderBy on a plain stream, what orders the rows of equal time
 */
public record Over(List<Integer> partitionBy, List<SortKey> orderBy, List<AnalyticCall> calls) {
    List<DataType> types() {
        return calls.stream().map(AnalyticCall::type).toList();
    }
}
