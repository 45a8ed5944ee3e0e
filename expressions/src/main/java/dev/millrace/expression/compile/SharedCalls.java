package dev.millrace.expression.compile;

import dev.millrace.expression.Expr;
import dev.millrace.expression.library.Library;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds the work that several expressions of a projection have in common, and moves it to extra columns, which are computed
 * first and numbered -1, -2 and so on. That is a call that makes a string or a collection and is written more than once, as
 * in {@code split(line, ' ')[0], split(line, ' ')[1]}, and the parse of a JSON string from which several values are taken.
 */
final class SharedCalls {
    private final Set<Expr> seen = new HashSet<>();
    private final Set<Expr> repeated = new HashSet<>();
    private final Set<Expr> alwaysEvaluated = new HashSet<>();
    private final Map<Expr, Expr> columnOfCall = new HashMap<>();
    private final List<Expr> extras = new ArrayList<>();
    private final List<Expr> outputs;

    SharedCalls(List<Expr> expressions) {
        List<Expr> parsedOnce = JsonCalls.parsingOnce(expressions);
        parsedOnce.forEach(this::findRepeats);
        parsedOnce.forEach(this::findAlwaysEvaluated);
        // A row must not be set aside by a call that its CASE would have passed over.
        repeated.removeIf(call -> Library.canFail(call) && !alwaysEvaluated.contains(call));
        outputs = parsedOnce.stream().map(this::share).toList();
    }

    /** Each may read those before it. */
    List<Expr> extras() {
        return extras;
    }

    List<Expr> outputs() {
        return outputs;
    }

    private void findRepeats(Expr expression) {
        if (expression instanceof Expr.Call call) {
            boolean isCostly = Nodes.carrier(call.type()) == Object.class;
            if (isCostly && !seen.add(call) && ConstantFolding.isDeterministic(call) && standsAlone(call)) {
                repeated.add(call);
            } else {
                call.arguments().forEach(this::findRepeats);
            }
        }
    }

    private static boolean standsAlone(Expr call) {
        return call.flatten().noneMatch(Expr.Previous.class::isInstance);
    }

    private void findAlwaysEvaluated(Expr expression) {
        if (!repeated.isEmpty() && expression instanceof Expr.Call call) {
            alwaysEvaluated.add(call);
            IntStream.range(0, call.arguments().size())
                    .filter(call::alwaysEvaluates)
                    .mapToObj(call.arguments()::get)
                    .forEach(this::findAlwaysEvaluated);
        }
    }

    private Expr share(Expr expression) {
        if (repeated.isEmpty() || !(expression instanceof Expr.Call call)) {
            return expression;
        }
        Expr column = columnOfCall.get(call);
        if (column != null) {
            return column;
        }
        Expr rewritten = new Expr.Call(
                call.function(), call.arguments().stream().map(this::share).toList(), call.type());
        if (!repeated.contains(call)) {
            return rewritten;
        }
        extras.add(rewritten);
        column = new Expr.Input(-extras.size(), call.type());
        columnOfCall.put(call, column);
        return column;
    }
}
