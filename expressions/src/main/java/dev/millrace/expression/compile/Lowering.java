package dev.millrace.expression.compile;

import static dev.millrace.expression.compile.Nodes.balance;
import static dev.millrace.expression.compile.Nodes.choose;
import static dev.millrace.expression.compile.Nodes.convert;
import static java.util.Objects.requireNonNull;

import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.function.Environment;
import dev.millrace.expression.function.NullFlag;
import dev.millrace.expression.function.Overload;
import dev.millrace.expression.function.Preparation;
import dev.millrace.expression.library.CollectionFunctions;
import dev.millrace.expression.library.Library;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns a typed expression into nodes. Each node has the carrier of its expression's type. */
final class Lowering {
    private final Environment environment;
    private final @Nullable Node previous;

    Lowering(Environment environment) {
        this(environment, null);
    }

    private Lowering(Environment environment, @Nullable Node previous) {
        this.environment = environment;
        this.previous = previous;
    }

    Node lower(Expr expression) {
        Class<?> carrier = Nodes.carrier(expression.type());
        if (expression instanceof Expr.Input input) {
            return convert(new Node.Read(input.index(), input.type().storage()), carrier);
        } else if (expression instanceof Expr.Literal literal) {
            return carrier == boolean.class && literal.value() instanceof Long truth
                    ? Nodes.truth(truth != 0)
                    : new Node.Constant(literal.value(), carrier);
        } else if (expression instanceof Expr.Call call && call.function().equals(Expr.Callee.CALL)) {
            return convert(lowerClassCall(call), carrier);
        } else if (expression instanceof Expr.Call call && call.function().equals(Expr.Previous.STEPS)) {
            return lowerSteps(call.arguments());
        } else if (expression instanceof Expr.Previous) {
            return requireNonNull(previous);
        } else if (expression instanceof Expr.Call call) {
            List<Node> operands = new ArrayList<>();
            for (Expr argument : call.arguments()) {
                operands.add(lower(argument));
            }
            return lowerCall(call, operands);
        }
        throw new IllegalArgumentException("a window bound has to become a column before it is evaluated");
    }

    private Node lowerSteps(List<Expr> steps) {
        Node result = lower(steps.get(0));
        for (Expr step : steps.subList(1, steps.size())) {
            result = Nodes.let(result, value -> new Lowering(environment, value).lower(step));
        }
        return result;
    }

    private Node lowerClassCall(Expr.Call call) {
        List<Expr> arguments = call.arguments().subList(1, call.arguments().size());
        CallSite site = new CallSite(((Expr.Callee) call.arguments().get(0)).code(), arguments, environment.context());
        Node values = arguments.isEmpty()
                ? Nodes.object(new Object[0])
                : Nodes.pack(arguments.stream().map(this::lower).toList());
        return Nodes.invoke(CallSite.class, "call", Nodes.object(site), values);
    }

    private Node lowerCall(Expr.Call call, List<Node> operands) {
        return switch (call.function()) {
            case "and" -> balance(operands, Nodes::and);
            case "or" -> balance(operands, Nodes::or);
            case "not" -> Nodes.not(operands.get(0));
            case "is_null" -> new Node.IsNull(operands.get(0));
            case "is_not_null" -> Nodes.not(new Node.IsNull(operands.get(0)));
            case "coalesce" -> balance(operands, Nodes::coalesce);
            case "case" -> firstMatch(operands, UnaryOperator.identity());
            case "decode" ->
                Nodes.let(
                        operands.get(0),
                        subject -> firstMatch(
                                operands.subList(1, operands.size()),
                                candidate -> comparing(call).same(subject, candidate)));
            case "=", "<>", "<", "<=", ">", ">=", "<=>", "between", "in", "nullif", "greatest", "least" ->
                comparing(call).lower(call.function(), operands);
            case "cast" ->
                new CastLowering(environment)
                        .cast(operands.get(0), call.arguments().get(0).type(), call.type());
            case "field" ->
                convert(
                        Nodes.invoke(CollectionFunctions.class, "element", operands.get(0), operands.get(1)),
                        Nodes.carrier(call.type()));
            // Hive gives these a value where an argument is NULL.
            case "size" -> Nodes.coalesce(lowerFunction(call, operands), Nodes.constant(-1));
            case "array_contains" -> Nodes.coalesce(lowerFunction(call, operands), Nodes.truth(false));
            case "map_keys", "map_values" -> Nodes.coalesce(lowerFunction(call, operands), Nodes.object(List.of()));
            case "str_to_map" -> Nodes.coalesce(lowerFunction(call, operands), Nodes.object(Map.of()));
            default -> DecimalLowering.inLongs(call, operands).orElseGet(() -> lowerFunction(call, operands));
        };
    }

    private static ComparisonLowering comparing(Expr.Call call) {
        return new ComparisonLowering(call.arguments().get(0).type());
    }

    /** For operands that go when, then, when, then, ..., else. */
    private static Node firstMatch(List<Node> operands, UnaryOperator<Node> test) {
        Node result = operands.get(operands.size() - 1);
        for (int when = operands.size() - 3; when >= 0; when -= 2) {
            result = choose(test.apply(operands.get(when)), operands.get(when + 1), result);
        }
        return result;
    }

    private Node lowerFunction(Expr.Call call, List<Node> operands) {
        Overload overload = Library.FUNCTIONS
                .resolve(call.function(), call.arguments())
                .orElseThrow(() -> new IllegalArgumentException("not a typed call: " + call));
        List<Node> arguments = new ArrayList<>();
        int next = 0;
        for (Class<?> parameter : overload.method().getParameterTypes()) {
            if (parameter == Environment.class) {
                arguments.add(Nodes.object(environment));
            } else if (parameter == Object[].class) {
                arguments.add(Nodes.pack(operands.subList(next, operands.size())));
            } else if (parameter != NullFlag.class) {
                arguments.add(
                        pass(operands.get(next), call.arguments().get(next).type(), parameter));
                next++;
            }
        }
        Node result = new Node.Invoke(overload.method(), arguments);
        return overload.method().getReturnType() == BigDecimal.class
                ? DecimalLowering.fit(result, (DataType.Decimal) call.type())
                : CastLowering.wrap(convert(result, Nodes.carrier(call.type())), call.type());
    }

    private Node pass(Node operand, DataType type, Class<?> parameter) {
        if (parameter == BigDecimal.class) {
            return DecimalLowering.widen(operand, type);
        } else if (parameter.isPrimitive() || parameter == Object.class) {
            return convert(operand, parameter);
        }
        return Preparation.of(parameter, environment.zone())
                .map(preparation -> prepare(convert(operand, Object.class), preparation))
                .orElse(operand);
    }

    private static Node prepare(Node source, Preparation preparation) {
        return source instanceof Node.Constant constant && constant.value() != null
                ? Nodes.object(Preparation.prepareOrNull(preparation, constant.value()))
                : Nodes.invoke(Preparation.class, "prepareOrNull", Nodes.object(preparation), source);
    }
}
