package dev.millrace.planner.bind;

import dev.millrace.expression.Expr;
import dev.millrace.planner.logical.Casts;
import dev.millrace.planner.logical.Columns;
import dev.millrace.planner.logical.Conditions;
import dev.millrace.planner.logical.Plan;
import java.util.List;
import java.util.stream.Stream;

/** Proves, where it can, that a subquery gives each outer row at most one row. */
final class SingleRow {
    private SingleRow() {}

    static boolean isCertain(Plan plan, Correlation correlation) {
        return isCertain(plan, correlation.onlyEqualities() ? correlation.innerValues() : List.of());
    }

    /** Whether at most one row has any given values of {@code fixed}. */
    private static boolean isCertain(Plan plan, List<Expr> fixed) {
        if (plan instanceof Plan.Aggregate aggregate) {
            return fixed.containsAll(
                    Columns.of(plan).subList(0, aggregate.keys().size()));
        }
        if (plan instanceof Plan.Project project) {
            return isCertain(
                    project.input(),
                    fixed.stream()
                            .filter(Expr.Input.class::isInstance)
                            .map(column -> Columns.substitute(column, project.expressions()))
                            .toList());
        }
        if (plan instanceof Plan.Filter filter) {
            Stream<Expr> constant =
                    Conditions.conjuncts(filter.condition()).stream().flatMap(SingleRow::equalToConstant);
            return isCertain(
                    filter.input(), Stream.concat(fixed.stream(), constant).toList());
        }
        if (plan instanceof Plan.TableScan scan) {
            Expr key = Columns.of(scan).get(0);
            return scan.table().hasKey()
                    && fixed.stream()
                            .anyMatch(value ->
                                    Casts.operand(value).equals(key) && Casts.isOneToOne(key.type(), value.type()));
        }
        if (plan instanceof Plan.Sort sort) {
            return sort.limit() <= 1 || isCertain(sort.input(), fixed);
        }
        return plan instanceof Plan.Values values && values.rows().size() <= 1;
    }

    private static Stream<Expr> equalToConstant(Expr condition) {
        return Conditions.isEquality(condition)
                        && condition instanceof Expr.Call equality
                        && equality.arguments().stream().anyMatch(Expr.Literal.class::isInstance)
                ? equality.arguments().stream()
                : Stream.empty();
    }
}
