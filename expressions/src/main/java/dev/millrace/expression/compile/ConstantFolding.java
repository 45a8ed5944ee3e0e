package dev.millrace.expression.compile;

import dev.millrace.expression.EvaluationContext;
import dev.millrace.expression.Expr;
import dev.millrace.expression.function.Environment;
import dev.millrace.expression.function.RowFailure;
import dev.millrace.expression.library.Library;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replaces calls on constants by their values, without the compiler. */
public final class ConstantFolding {
    private ConstantFolding() {}

    public static Expr fold(Expr expression, EvaluationContext context) {
        return fold(expression, null, context);
    }

    /** @param previous the value of the step before this one, if that is a constant */
    private static Expr fold(Expr expression, @Nullable Expr previous, EvaluationContext context) {
        if (!(expression instanceof Expr.Call call)) {
            return expression instanceof Expr.Previous && previous != null ? previous : expression;
        } else if (call.function().equals(Expr.Previous.STEPS)) {
            return foldSteps(call.arguments(), context);
        }
        List<Expr> arguments = new ArrayList<>();
        for (Expr argument : call.arguments()) {
            arguments.add(fold(argument, previous, context));
        }
        Expr folded = new Expr.Call(call.function(), arguments, call.type());
        if (!arguments.stream()
                        .allMatch(argument -> argument instanceof Expr.Literal || argument instanceof Expr.Callee)
                || !isDeterministic(folded)) {
            return folded;
        }
        Node node = new Lowering(new Environment(context)).lower(folded);
        try {
            return new Expr.Literal(new Interpreter().evaluate(Nodes.convert(node, Object.class)), call.type());
        } catch (RowFailure e) {
            // It fails only the rows that come to it.
            return folded;
        }
    }

    private static Expr foldSteps(List<Expr> steps, EvaluationContext context) {
        List<Expr> left = new ArrayList<>();
        for (Expr step : steps) {
            Expr constant = left.size() == 1 && left.get(0) instanceof Expr.Literal ? left.remove(0) : null;
            left.add(fold(step, constant, context));
        }
        return Expr.inSteps(left);
    }

    public static boolean isDeterministic(Expr expression) {
        if (expression instanceof Expr.Call call) {
            for (Expr argument : call.arguments()) {
                if (!isDeterministic(argument)) {
                    return false;
                }
            }
            return Library.FUNCTIONS.isDeterministic(call.function());
        }
        return !(expression instanceof Expr.Callee callee)
                || callee.code().function().isBuiltIn();
    }
}
