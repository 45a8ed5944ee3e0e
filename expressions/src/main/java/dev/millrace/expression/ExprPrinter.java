package dev.millrace.expression;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.ValueText;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Writes an expression for people to read, much as SQL spells it, with its implicit casts shown. */
public final class ExprPrinter {
    private static final Set<String> INFIX =
            Set.of("+ - * / % div & | ^ = <> < <= > >= <=> and or like rlike".split(" "));
    private static final Set<String> OTHER_OPERATORS =
            Set.of("not", "negate", "~", "is_null", "is_not_null", "in", "between");

    private final IntFunction<String> columnName;

    private ExprPrinter(IntFunction<String> columnName) {
        this.columnName = columnName;
    }

    /** Prints with the name that {@code columnName} gives to each column of the input. */
    public static String print(Expr expression, IntFunction<String> columnName) {
        return new ExprPrinter(columnName).text(expression);
    }

    private String text(Expr expression) {
        if (expression instanceof Expr.Input input) {
            return columnName.apply(input.index());
        } else if (expression instanceof Expr.Literal literal) {
            return literal(literal);
        } else if (expression instanceof Expr.WindowBound bound) {
            return bound.name();
        } else if (expression instanceof Expr.Previous) {
            return "previous";
        }
        return call((Expr.Call) expression);
    }

    private String call(Expr.Call call) {
        String name = call.function();
        List<Expr> arguments = call.arguments();
        if (INFIX.contains(name)) {
            return arguments.stream()
                    .map(this::operand)
                    .collect(Collectors.joining(" " + name.toUpperCase(Locale.ROOT) + " "));
        }
        return switch (name) {
            case Expr.Callee.CALL ->
                ((Expr.Callee) arguments.get(0)).code().function().name()
                        + list(arguments.subList(1, arguments.size()));
            case "not" -> "NOT " + operand(arguments.get(0));
            case "negate" -> "-" + operand(arguments.get(0));
            case "~" -> "~" + operand(arguments.get(0));
            case "is_null" -> operand(arguments.get(0)) + " IS NULL";
            case "is_not_null" -> operand(arguments.get(0)) + " IS NOT NULL";
            case "in" -> operand(arguments.get(0)) + " IN " + list(arguments.subList(1, arguments.size()));
            case "between" ->
                operand(arguments.get(0)) + " BETWEEN " + operand(arguments.get(1)) + " AND "
                        + operand(arguments.get(2));
            case "cast" -> "CAST(" + text(arguments.get(0)) + " AS " + call.type() + ")";
            case "subscript" -> operand(arguments.get(0)) + "[" + text(arguments.get(1)) + "]";
            case "field" -> operand(arguments.get(0)) + "." + fieldName(arguments.get(0), arguments.get(1));
            case "case" -> searchedCase(arguments);
            default -> name.replace("$", "") + list(arguments);
        };
    }

    private String operand(Expr expression) {
        boolean needsBrackets = expression instanceof Expr.Call call
                && (INFIX.contains(call.function()) || OTHER_OPERATORS.contains(call.function()));
        return needsBrackets ? "(" + text(expression) + ")" : text(expression);
    }

    private String list(List<Expr> expressions) {
        return expressions.stream().map(this::text).collect(Collectors.joining(", ", "(", ")"));
    }

    private String searchedCase(List<Expr> arguments) {
        StringBuilder out = new StringBuilder("CASE");
        for (int when = 0; when + 1 < arguments.size(); when += 2) {
            out.append(" WHEN ")
                    .append(text(arguments.get(when)))
                    .append(" THEN ")
                    .append(text(arguments.get(when + 1)));
        }
        return out + " ELSE " + text(arguments.get(arguments.size() - 1)) + " END";
    }

    private static String fieldName(Expr struct, Expr index) {
        long position = (Long) requireNonNull(((Expr.Literal) index).value());
        return ((DataType.StructOf) struct.type()).fields().get((int) position).name();
    }

    private static String literal(Expr.Literal literal) {
        String text = ValueText.of(literal.type(), literal.value());
        if (literal.value() instanceof Text) {
            return "'"
                    + text.replace("\\", "\\\\")
                            .replace("'", "\\'")
                            .replace("\n", "\\n")
                            .replace("\t", "\\t") + "'";
        }
        boolean isTime = literal.type() == DataType.DATE || literal.type() == DataType.TIMESTAMP;
        return isTime && literal.value() != null
                ? literal.type().toString().toUpperCase(Locale.ROOT) + " '" + text + "'"
                : text;
    }
}
