package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.GroupFunction;
import dev.millrace.operator.aggregate.AggregateCall;
import dev.millrace.planner.logical.Columns;
import dev.millrace.planner.logical.Plan;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds one {@link Plan.Aggregate}: first all its keys, then its calls. Equal keys and equal calls are shared. */
final class Aggregation implements AggregateCalls {
    private final Rows input;
    private final Flow flow;
    private final Span span;
    private final Numbering<Expr> keys = new Numbering<>();
    private final Numbering<AggregateCall> calls = new Numbering<>();

    /** What the aggregate reads: the keys, then the arguments that are not among them. */
    private final Numbering<Expr> columns = new Numbering<>();

    Aggregation(Rows input, Span span) {
        this.input = input.batched();
        this.flow = this.input.flow().aggregated(span);
        this.span = span;
    }

    /** Groups by a value over the input, and returns that value over the output. */
    Expr key(Expr value, Span keySpan) {
        Scalars.requireOrdered(value.type(), "group by", keySpan);
        if ((flow instanceof Flow.Windowed || flow instanceof Flow.Sessions) && isSameThroughoutWindow(value)) {
            return value;
        }
        columns.include(value);
        return new Expr.Input(keys.include(value), value.type());
    }

    static boolean isSameThroughoutWindow(Expr value) {
        return Columns.readBy(value).isEmpty() && Columns.isRepeatable(value);
    }

    /** A value over the input as one over the output, if the keys determine it. */
    Optional<Expr> overKeys(Expr value) {
        int key = keys.indexOf(value);
        if (key >= 0) {
            return Optional.of(new Expr.Input(key, value.type()));
        }
        if (!(value instanceof Expr.Call call)) {
            return value instanceof Expr.Input ? Optional.empty() : Optional.of(value);
        }
        List<Expr> arguments = call.arguments().stream()
                .map(this::overKeys)
                .flatMap(Optional::stream)
                .toList();
        return arguments.size() == call.arguments().size()
                ? Optional.of(new Expr.Call(call.function(), arguments, call.type()))
                : Optional.empty();
    }

    @Override
    public Expr call(AggregateCall.Kind kind, List<Expr> arguments, boolean distinct, DataType type) {
        return add(new AggregateCall(kind, include(arguments), distinct, type));
    }

    @Override
    public Expr call(GroupFunction function, List<Expr> arguments, boolean distinct) {
        if (!distinct
                && function.growth() == GroupFunction.Growth.WITH_ROWS
                && input.flow() instanceof Flow.Windowed windowed
                && windowed.unbounded()) {
            throw new MillraceException(
                    function.name() + " keeps its rows, which under an INFINITE window would be for ever",
                    "Give the window a finite LENGTH, or keep each value once with DISTINCT.");
        }
        return add(AggregateCall.of(function, include(arguments), distinct));
    }

    private List<Integer> include(List<Expr> arguments) {
        return arguments.stream().map(columns::include).toList();
    }

    private Expr add(AggregateCall call) {
        return new Expr.Input(keys.size() + calls.include(call), call.type());
    }

    /** The value that an output column has over no rows, unless that is NULL. */
    Optional<Expr> overNoRows(int column) {
        if (column < keys.size() || column >= keys.size() + calls.size()) {
            return Optional.empty();
        }
        AggregateCall call = calls.get(column - keys.size());
        GroupFunction function = call.function();
        Object value = function != null
                ? Scalars.at(span, () -> Optional.ofNullable(function.open().resultOfNoRow()))
                        .orElse(null)
                : call.kind() == AggregateCall.Kind.COUNT ? Long.valueOf(0) : null;
        return Optional.ofNullable(value).map(present -> new Expr.Literal(present, call.type()));
    }

    Rows rows() {
        return rows(keys.size() == 0 ? List.of(List.of()) : List.of());
    }

    /** On tables, the groups with these keys have a result even if no row has them. */
    Rows rows(List<List<Expr>> standingGroups) {
        Plan read = input.project(columns.toList()).plan();
        if (input.flow() instanceof Flow.Windowed windowed
                && windowed.unbounded()
                && usesWindowBound(read, Columns.of(read))) {
            throw new MillraceException(
                    span,
                    "under an INFINITE window, window_end cannot be used before the rows are aggregated",
                    "The rows would have to be kept for ever. Select window_end next to the aggregate.");
        }
        Plan aggregate = new Plan.Aggregate(
                read,
                IntStream.range(0, keys.size()).boxed().toList(),
                calls.toList(),
                flow instanceof Flow.Finite ? standingGroups : List.of());
        return new Rows(aggregate, flow);
    }

    /** Whether these values, or which rows there are, depend on the bounds of the window below. */
    private static boolean usesWindowBound(Plan plan, List<Expr> values) {
        if (values.stream().anyMatch(Columns::usesWindowBound)) {
            return true;
        }
        if (plan instanceof Plan.Project project) {
            return usesWindowBound(
                    project.input(),
                    Columns.readBy(values).stream()
                            .map(project.expressions()::get)
                            .toList());
        }
        if (plan instanceof Plan.Widen widen) {
            List<Expr> passed = Columns.of(widen.input());
            return usesWindowBound(
                    widen.input(),
                    Stream.concat(
                                    Columns.readBy(values).headSet(passed.size()).stream()
                                            .map(passed::get),
                                    widen.operands().stream())
                            .toList());
        }
        if (plan instanceof Plan.Filter filter) {
            return usesWindowBound(
                    filter.input(),
                    Stream.concat(values.stream(), Stream.of(filter.condition()))
                            .toList());
        }
        return plan instanceof Plan.Union && plan.inputs().stream().anyMatch(input -> usesWindowBound(input, values));
    }
}
