package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.FunctionClass;
import dev.millrace.expression.aggregate.GroupFunctions;
import dev.millrace.hive.HiveAggregate;
import dev.millrace.operator.aggregate.AggregateCall.Kind;
import dev.millrace.sql.tree.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** SQL's aggregate functions, with Hive's result types, in terms of the primitives of {@link AggregateCall} and of functions. */
final class AggregateFunctions {
    /** Those that are not classes. */
    static final Set<String> NAMES = Stream.concat(
                    Stream.of("avg", "count", "max", "min", "sum"), GroupFunctions.NAMES.stream())
            .collect(Collectors.toUnmodifiableSet());

    private static final Set<DataType> INTEGERS =
            Set.of(DataType.TINYINT, DataType.SMALLINT, DataType.INT, DataType.BIGINT);
    private static final Set<DataType> SUMMED_AS_DOUBLE =
            Set.of(DataType.FLOAT, DataType.DOUBLE, DataType.STRING, DataType.VOID);
    private static final int SUM_EXTRA_DIGITS = 10;
    private static final int AVERAGE_EXTRA_SCALE = 4;

    private final Functions functions;
    private final AggregateCalls aggregation;

    AggregateFunctions(Functions functions, AggregateCalls aggregation) {
        this.functions = functions;
        this.aggregation = aggregation;
    }

    static boolean isAggregate(Functions functions, Expression.Call call) {
        return functions
                .classOf(call.function())
                .map(function -> function.kind() == FunctionClass.Kind.AGGREGATE)
                .orElse(NAMES.contains(call.function().text()));
    }

    /** For a call of any other kind of function. */
    static void refuseDistinct(Expression.Call call) {
        if (call.distinct()) {
            throw new MillraceException(
                    call.span(),
                    "DISTINCT is for aggregates, and " + call.function().text() + " is not one",
                    null);
        }
    }

    /** The outermost aggregate calls in some expressions, leaving out those of subqueries. */
    static List<Expression.Call> callsIn(Functions functions, Stream<Expression> expressions) {
        List<Expression.Call> calls = new ArrayList<>();
        expressions.forEach(expression -> collect(functions, expression, calls));
        return calls;
    }

    private static void collect(Functions functions, Expression expression, List<Expression.Call> calls) {
        if (expression instanceof Expression.Call call && isAggregate(functions, call)) {
            calls.add(call);
        } else {
            expression.operands().forEach(operand -> collect(functions, operand, calls));
        }
    }

    /** The result of a call, over the aggregate's output. */
    Expr bind(Expression.Call call, List<Expr> arguments) {
        String name = call.function().text();
        Optional<GroupFunctions.Bound> function = Scalars.at(call.span(), () -> function(call, arguments));
        if (function.isPresent()) {
            GroupFunctions.Bound bound = function.get();
            if (bound.distinct()) {
                bound.arguments()
                        .forEach(argument -> Scalars.requireOrdered(argument.type(), "apply DISTINCT to", call.span()));
            }
            return Scalars.at(
                    call.span(),
                    () -> aggregation.call(
                            GroupFunctions.merging(bound.function()), bound.arguments(), bound.distinct()));
        }
        if (name.equals("count")) {
            return count(call, arguments);
        }
        if (arguments.size() != 1) {
            throw new MillraceException(call.span(), name + " takes one argument", null);
        }
        Expr argument = arguments.get(0);
        if (name.equals("min") || name.equals("max")) {
            Scalars.requireOrdered(argument.type(), "take the " + name + " of", call.span());
            return aggregation.call(name.equals("min") ? Kind.MIN : Kind.MAX, arguments, false, argument.type());
        }
        Expr number = number(call, argument);
        return name.equals("sum")
                ? aggregation.call(Kind.SUM, List.of(number), call.distinct(), sumType(number.type()))
                : average(call, number);
    }

    /** Nothing if the call is made of primitives. */
    private Optional<GroupFunctions.Bound> function(Expression.Call call, List<Expr> arguments) {
        String name = call.function().text();
        return functions
                .classOf(call.function())
                .map(function -> function.isFlinks()
                        ? FlinkFunctions.aggregate(function, arguments, call.distinct())
                        : new GroupFunctions.Bound(
                                HiveAggregate.of(function, arguments, functions.zone()), arguments, call.distinct()))
                .or(() -> GroupFunctions.NAMES.contains(name)
                        ? Optional.of(GroupFunctions.bind(name, arguments, call.distinct()))
                        : Optional.empty());
    }

    private Expr count(Expression.Call call, List<Expr> arguments) {
        if (call.distinct()) {
            arguments.forEach(
                    argument -> Scalars.requireOrdered(argument.type(), "count the distinct values of", call.span()));
            return aggregation.call(Kind.COUNT, arguments, true, DataType.BIGINT);
        }
        if (arguments.size() > 1) {
            throw new MillraceException(call.span(), "count takes several arguments only with DISTINCT", null);
        }
        boolean neverNull = arguments.stream()
                .allMatch(argument -> argument instanceof Expr.Literal literal && literal.value() != null);
        return aggregation.call(Kind.COUNT, neverNull ? List.of() : arguments, false, DataType.BIGINT);
    }

    private Expr number(Expression.Call call, Expr argument) {
        if (SUMMED_AS_DOUBLE.contains(argument.type())) {
            return Scalars.cast(argument, DataType.DOUBLE, call.span());
        }
        if (INTEGERS.contains(argument.type()) || argument.type() instanceof DataType.Decimal) {
            return argument;
        }
        throw new MillraceException(
                call.span(),
                call.function().text() + " takes a number or a string, not " + argument.type(),
                "Convert it with CAST.");
    }

    private static DataType sumType(DataType number) {
        if (number instanceof DataType.Decimal decimal) {
            return new DataType.Decimal(
                    Math.min(DataType.Decimal.MAX_PRECISION, decimal.precision() + SUM_EXTRA_DIGITS), decimal.scale());
        }
        return INTEGERS.contains(number) ? DataType.BIGINT : DataType.DOUBLE;
    }

    private Expr average(Expression.Call call, Expr number) {
        // A sum of BIGINTs wraps around, as in Hive, but their average must not.
        DataType sumType = number.type().equals(DataType.BIGINT)
                ? new DataType.Decimal(DataType.Decimal.MAX_PRECISION, 0)
                : sumType(number.type());
        Expr sum = aggregation.call(Kind.SUM, List.of(number), call.distinct(), sumType);
        Expr count = aggregation.call(Kind.COUNT, List.of(number), call.distinct(), DataType.BIGINT);
        if (!(number.type() instanceof DataType.Decimal decimal)) {
            return Scalars.call("/", List.of(Scalars.cast(sum, DataType.DOUBLE, call.span()), count), call.span());
        }
        int extraScale = Math.min(AVERAGE_EXTRA_SCALE, DataType.Decimal.MAX_PRECISION - decimal.precision());
        DataType type = new DataType.Decimal(decimal.precision() + extraScale, decimal.scale() + extraScale);
        return Scalars.cast(Scalars.call("/", List.of(sum, count), call.span()), type, call.span());
    }
}
