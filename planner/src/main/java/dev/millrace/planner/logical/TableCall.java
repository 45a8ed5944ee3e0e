package dev.millrace.planner.logical;

import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.TableFunction;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * A table function, whose arguments are the operands. A row is repeated beside each row that the function yields for it.
 *
 * @param outer whether a row for which it yields none is kept, beside NULLs
 */
public record TableCall(TableFunction function, boolean outer) implements Widening {
    @Override
    public List<DataType> addedTypes() {
        return function.columns().stream().map(Column::type).toList();
    }

    /** A value over the results as one over the input, if the function's columns that it reads can be had without it. */
    public Optional<Expr> overInput(Expr value, int inputWidth, List<Expr> operands) {
        IntFunction<Optional<Expr>> added = column -> function.asExpression(column - inputWidth, operands);
        if (Columns.readBy(value).tailSet(inputWidth).stream()
                .anyMatch(column -> added.apply(column).isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(value.replaceLeaves(leaf -> leaf instanceof Expr.Input input && input.index() >= inputWidth
                ? added.apply(input.index()).orElseThrow()
                : leaf));
    }

    @Override
    public Reach reach() {
        return Reach.ROW;
    }
}
