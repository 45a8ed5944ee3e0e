package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.typing.HiveTyping;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Hive's typing of scalar expressions, with each failure given its place in the user's text. */
final class Scalars {
    private Scalars() {}

    static <T> T at(Span span, Supplier<T> typing) {
        try {
            return typing.get();
        } catch (MillraceException failure) {
            throw failure.at(span);
        }
    }

    static Expr call(String function, List<Expr> arguments, Span span) {
        return at(span, () -> HiveTyping.call(function, arguments));
    }

    static Expr cast(Expr value, DataType type, Span span) {
        return at(span, () -> HiveTyping.cast(value, type));
    }

    /** Makes each of {@code types} wide enough for the one of {@code others} in its column. */
    static void widen(List<DataType> types, List<DataType> others, IntFunction<Span> spans) {
        for (int column = 0; column < types.size(); column++) {
            List<DataType> both = List.of(types.get(column), others.get(column));
            types.set(column, at(spans.apply(column), () -> HiveTyping.commonType(both)));
        }
    }

    /** Refuses a type that holds a MAP, which has neither an order nor a canonical form. */
    static void requireOrdered(DataType type, String verb, Span span) {
        if (holdsMap(type)) {
            throw new MillraceException(
                    span, "cannot " + verb + " a value of type " + type, "Use an entry of the map, as in m['key'].");
        }
    }

    private static boolean holdsMap(DataType type) {
        return type instanceof DataType.MapOf
                || (type instanceof DataType.ArrayOf array && holdsMap(array.element()))
                || (type instanceof DataType.StructOf struct
                        && struct.fields().stream().anyMatch(field -> holdsMap(field.type())));
    }
}
