package dev.millrace.expression.library;

import dev.millrace.expression.Expr;
import dev.millrace.expression.function.FunctionRegistry;
import java.util.List;

/** The built-in functions. A new class of functions is added to the list here. */
public final class Library {
    public static final FunctionRegistry FUNCTIONS = new FunctionRegistry(List.of(
            Arithmetic.class,
            MathFunctions.class,
            Rounding.class,
            RandomFunctions.class,
            StringFunctions.class,
            StringSearch.class,
            OracleFunctions.class,
            NumberPicture.class,
            LikePattern.class,
            Regex.class,
            EncodingFunctions.class,
            JsonScanner.class,
            DateFunctions.class,
            TimestampFunctions.class,
            TimePatternFunctions.class,
            RowCountChecks.class,
            FlinkFunctions.class,
            CollectionFunctions.class));

    private Library() {}

    /** Whether computing an expression may set a row aside. */
    public static boolean canFail(Expr expression) {
        return expression
                .flatten()
                .anyMatch(node -> node instanceof Expr.Callee
                        || (node instanceof Expr.Call call && FUNCTIONS.canFail(call.function())));
    }
}
