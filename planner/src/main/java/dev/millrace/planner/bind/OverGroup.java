package dev.millrace.planner.bind;

import dev.millrace.expression.Expr;
import dev.millrace.operator.frame.AnalyticCall;
import dev.millrace.operator.frame.Ranking;
import dev.millrace.operator.sort.SortKey;
import dev.millrace.operator.sort.Top;
import dev.millrace.planner.logical.Columns;
import dev.millrace.planner.logical.Over;
import dev.millrace.planner.logical.OverStream;
import dev.millrace.planner.logical.OverWindow;
import dev.millrace.planner.logical.Plan;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Builds one {@link Over}: the calls of a SELECT that divide and order the rows alike. Equal calls are shared. */
final class OverGroup {
    /** One entry of ORDER BY. */
    record Order(Expr value, boolean descending, boolean nullsFirst) {}

    /** What calls must have in common. The order of PARTITION BY makes no difference. */
    record Keys(Set<Expr> partitionBy, List<Order> orderBy) {}

    private final Numbering<Expr> operands = new Numbering<>();
    private final List<Integer> partitionBy;
    private final List<SortKey> orderBy;
    private final Numbering<AnalyticCall> calls = new Numbering<>();

    OverGroup(Keys keys) {
        partitionBy = positions(keys.partitionBy());
        orderBy = keys.orderBy().stream()
                .map(order -> new SortKey(operands.include(order.value()), order.descending(), order.nullsFirst()))
                .toList();
    }

    /** Makes some values operands. */
    List<Integer> positions(Collection<Expr> values) {
        return values.stream().map(operands::include).toList();
    }

    /** Returns its position among the calls. */
    int add(AnalyticCall call) {
        return calls.include(call);
    }

    /** Whether a filter on one of its places could spare it rows. */
    boolean mayBeLimited() {
        return calls.toList().stream().allMatch(AnalyticCall::looksOnlyBack)
                && calls.toList().stream().anyMatch(Ranking.class::isInstance);
    }

    Plan onWindows(Plan input) {
        return new Plan.Widen(input, operands.toList(), new OverWindow(over(), Top.ALL));
    }

    /** The input's last column is the time, and so is the result's. */
    Plan onStream(Plan input, OptionalLong intervalMillis) {
        Expr time = Columns.of(input).get(input.types().size() - 1);
        return new Plan.Widen(
                input,
                Stream.concat(operands.toList().stream(), Stream.of(time)).toList(),
                new OverStream(over(), intervalMillis));
    }

    private Over over() {
        return new Over(partitionBy, orderBy, calls.toList());
    }
}
