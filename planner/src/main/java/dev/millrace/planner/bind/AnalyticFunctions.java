package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.GroupFunction;
import dev.millrace.expression.function.TypeFamilies;
import dev.millrace.expression.typing.HiveTyping;
import dev.millrace.expression.typing.Literals;
import dev.millrace.operator.aggregate.AggregateCall;
import dev.millrace.operator.frame.AnalyticCall;
import dev.millrace.operator.frame.Frame;
import dev.millrace.operator.frame.FrameCall;
import dev.millrace.operator.frame.FrameCall.Kind;
import dev.millrace.operator.frame.Ranking;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.OverClause;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Binds one function with OVER, with Hive's result types, in terms of {@link Ranking} and {@link FrameCall}.
 *
 * @param frames gives the frame of the clause, which the functions that take none never ask for
 * @param stream present on a plain stream
 * @param results adds a call to the group, and returns its result
 */
record AnalyticFunctions(
        OverGroup group,
        OverClause over,
        Supplier<Frame> frames,
        @Nullable StreamOvers stream,
        Function<AnalyticCall, Expr> results)
        implements AggregateCalls {
    /** The functions that exist only with OVER. */
    static final List<String> NAMES = List.of(
            "cume_dist",
            "dense_rank",
            "first_value",
            "lag",
            "last_value",
            "lead",
            "ntile",
            "percent_rank",
            "rank",
            "row_number");

    /** A user's function of the same name comes first. */
    static boolean isOne(Name name, Functions functions) {
        return NAMES.contains(name.text()) && functions.classOf(name).isEmpty();
    }

    Expr bind(Expression.Analytic analytic, List<Expr> arguments) {
        Expression.Call call = analytic.call();
        String name = call.function().text();
        AggregateFunctions.refuseDistinct(call);
        return switch (name) {
            case "first_value" -> edge(Kind.FIRST_VALUE, analytic, arguments);
            case "last_value" -> edge(Kind.LAST_VALUE, analytic, arguments);
            case "lag", "lead" -> neighbour(call, arguments);
            default -> ranking(call, arguments);
        };
    }

    @Override
    public Expr call(AggregateCall.Kind kind, List<Expr> arguments, boolean distinct, DataType type) {
        return aggregate(Kind.valueOf(kind.name()), null, arguments, distinct, type);
    }

    @Override
    public Expr call(GroupFunction function, List<Expr> arguments, boolean distinct) {
        return aggregate(Kind.FUNCTION, function, arguments, distinct, function.type());
    }

    private Expr aggregate(
            Kind kind, @Nullable GroupFunction function, List<Expr> arguments, boolean distinct, DataType type) {
        Frame frame = frames.get();
        if (stream != null
                && function != null
                && function.growth() == GroupFunction.Growth.WITH_ROWS
                && !distinct
                && !frame.slides()) {
            throw new MillraceException(
                    function.name() + " keeps every row, so on a stream that has no window its frame must have a start",
                    "Give one, such as ROWS 100 PRECEDING or RANGE '1' HOUR PRECEDING.");
        }
        return results.apply(new FrameCall(
                kind, function, group.positions(arguments), distinct, function == null || distinct, 0, type, frame));
    }

    private Expr ranking(Expression.Call call, List<Expr> arguments) {
        Ranking.Kind kind = Ranking.Kind.valueOf(call.function().text().toUpperCase(Locale.ROOT));
        int count = kind == Ranking.Kind.NTILE ? 1 : 0;
        requireArguments(call, count, count, count == 1 ? "one argument, the number of tiles" : "no argument");
        if (stream == null) {
            return results.apply(new Ranking(kind, count == 1 ? wholeNumber(call, arguments, 0, 1) : 0));
        } else if (kind != Ranking.Kind.ROW_NUMBER) {
            throw stream.refuse(call.function());
        }
        return rowsIn(stream.frameUpToRow(over));
    }

    private Expr edge(Kind kind, Expression.Analytic analytic, List<Expr> arguments) {
        Expression.Call call = analytic.call();
        requireArguments(call, 1, 2, "a value, and perhaps TRUE to ignore NULLs");
        boolean ignoresNulls = analytic.ignoresNulls();
        if (arguments.size() == 2) {
            if (!(call.arguments().get(1) instanceof Expression.BooleanLiteral truth)) {
                throw new MillraceException(
                        call.arguments().get(1).span(),
                        "the second argument of " + call.function().text() + " is TRUE or FALSE",
                        "It says whether to ignore NULLs.");
            }
            ignoresNulls |= truth.value();
        }
        return valueIn(frames.get(), kind, arguments.get(0), ignoresNulls);
    }

    /** Among sorted rows, {@code lag} and {@code lead} are the first value of a frame of one row. */
    private Expr neighbour(Expression.Call call, List<Expr> arguments) {
        requireArguments(call, 1, 3, "a value, and perhaps an offset and a default");
        boolean leads = call.function().text().equals("lead");
        if (stream != null && leads) {
            throw stream.refuse(call.function());
        }
        int offset = arguments.size() > 1 ? wholeNumber(call, arguments, 1, 0) : 1;
        int distance = leads ? offset : -offset;
        Frame frame = stream == null ? Frame.rows(distance, distance) : stream.frameUpToRow(over);
        Expr argument = arguments.get(0);
        Expr value = stream == null
                ? valueIn(frame, Kind.FIRST_VALUE, argument, false)
                : results.apply(new FrameCall(
                        Kind.LAG,
                        null,
                        group.positions(List.of(argument)),
                        false,
                        false,
                        offset,
                        argument.type(),
                        frame));
        if (arguments.size() < 3) {
            return value;
        }
        Span span = call.arguments().get(2).span();
        Expr exists = Scalars.call(">", List.of(rowsIn(frame), Literals.integer(stream == null ? 0 : offset)), span);
        Expr fallback =
                value.type() == DataType.VOID ? arguments.get(2) : Scalars.cast(arguments.get(2), value.type(), span);
        return Scalars.call("if", List.of(exists, value, fallback), span);
    }

    private Expr valueIn(Frame frame, Kind kind, Expr value, boolean ignoresNulls) {
        return results.apply(new FrameCall(
                kind, null, group.positions(List.of(value)), false, ignoresNulls, 0, value.type(), frame));
    }

    private Expr rowsIn(Frame frame) {
        return results.apply(new FrameCall(Kind.COUNT, null, List.of(), false, true, 0, DataType.BIGINT, frame));
    }

    private static void requireArguments(Expression.Call call, int least, int most, String wanted) {
        if (call.arguments().size() < least || call.arguments().size() > most) {
            throw new MillraceException(call.span(), call.function().text() + " takes " + wanted, null);
        }
    }

    private static int wholeNumber(Expression.Call call, List<Expr> arguments, int index, int least) {
        Expr argument = arguments.get(index);
        if (TypeFamilies.isInteger(argument.type())
                && HiveTyping.foldInAnyZone(argument) instanceof Expr.Literal literal
                && literal.value() instanceof Long number
                && number >= least
                && number <= Integer.MAX_VALUE) {
            return number.intValue();
        }
        throw new MillraceException(
                call.arguments().get(index).span(),
                call.function().text() + " needs a constant whole number here, from " + least + " to "
                        + Integer.MAX_VALUE,
                null);
    }
}
