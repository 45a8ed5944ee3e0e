package dev.millrace.planner.logical;

import dev.millrace.catalog.Definition;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.ValueText;
import dev.millrace.expression.Expr;
import dev.millrace.expression.ExprPrinter;
import dev.millrace.operator.aggregate.AggregateCall;
import dev.millrace.operator.join.JoinKind;
import dev.millrace.operator.session.SessionRule;
import dev.millrace.operator.sort.SortKey;
import dev.millrace.operator.window.WindowSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Shows a plan as an indented tree, for tests to compare. A stored column goes by its name, and a computed one by a
 * number such as {@code $1}.
 */
public final class PlanPrinter {
    private static final Set<String> WORD_OPERATORS = Set.of("and", "or");

    private final List<String> lines = new ArrayList<>();
    private int computedColumns;

    private PlanPrinter() {}

    /** One line for each operator, with no line break after the last. */
    public static String print(Plan plan) {
        PlanPrinter printer = new PlanPrinter();
        printer.print(plan, "");
        return String.join("\n", printer.lines);
    }

    /** Prints a plan and returns the names of its columns. */
    private List<String> print(Plan plan, String indent) {
        int line = lines.size();
        lines.add(indent);
        List<String> inputs = new ArrayList<>();
        for (Plan input : plan.inputs()) {
            inputs.addAll(print(input, indent + "  "));
        }
        List<String> outputs = new ArrayList<>();
        lines.set(line, (indent + describe(plan, inputs, outputs)).stripTrailing());
        int width = plan.types().size();
        if (outputs.isEmpty()) {
            outputs.addAll(inputs.subList(0, Math.min(width, inputs.size())));
        }
        return outputs;
    }

    /** Describes one operator, and adds the names of its columns to {@code outputs} unless they are its input's. */
    private String describe(Plan plan, List<String> inputs, List<String> outputs) {
        if (plan instanceof Plan.StreamScan scan) {
            String time = scan.eventTime() == null
                    ? ""
                    : " event time " + scan.eventTime().name();
            return "StreamScan " + scan(scan.stream(), scan.columns(), outputs) + time;
        }
        if (plan instanceof Plan.TableScan scan) {
            return "TableScan " + scan(scan.table(), scan.columns(), outputs);
        }
        if (plan instanceof Plan.Values values) {
            values.types().forEach(type -> outputs.add(newName()));
            return "Values " + values.rows().size() + (values.rows().size() == 1 ? " row " : " rows ") + outputs;
        }
        if (plan instanceof Plan.Window window) {
            WindowSpec spec = window.window();
            return "Window length " + (spec.isInfinite() ? "infinite" : DurationText.of(spec.lengthMillis()))
                    + " slide " + DurationText.of(spec.slideMillis())
                    + (spec.startTime() == null ? "" : " start " + spec.startTime());
        }
        if (plan instanceof Plan.Filter filter) {
            return "Filter " + text(filter.condition(), inputs);
        }
        if (plan instanceof Plan.Project project) {
            return "Project "
                    + join(
                            project.expressions(),
                            value -> output(text(value, inputs), value instanceof Expr.Input, outputs));
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            String keys = join(aggregate.keys(), key -> output(inputs.get(key), true, outputs));
            return ("Aggregate by [" + keys + "] ")
                    + join(aggregate.calls(), call -> output(text(call, inputs), false, outputs));
        }
        if (plan instanceof Plan.Widen widen) {
            outputs.addAll(inputs);
            widen.operation().addedTypes().forEach(type -> outputs.add(newName()));
            List<String> operands =
                    widen.operands().stream().map(value -> text(value, inputs)).toList();
            return describe(widen.operation(), operands) + " as " + outputs.subList(inputs.size(), outputs.size());
        }
        if (plan instanceof Plan.Match match) {
            match.types().forEach(type -> outputs.add(newName()));
            return "Match " + match.pattern().shape() + " by ["
                    + join(match.pattern().keys(), inputs::get) + "] as " + outputs;
        }
        if (plan instanceof Plan.Sort sort) {
            return "Sort [" + join(sort.keys(), key -> text(key, inputs)) + "]"
                    + (sort.offset() == 0 ? "" : " offset " + sort.offset())
                    + (sort.limit() == Plan.Sort.NO_LIMIT ? "" : " limit " + sort.limit());
        }
        return plan instanceof Plan.Join join ? describeJoin(join, inputs, outputs) : "Union all";
    }

    private static String describe(Widening operation, List<String> operands) {
        if (operation instanceof TableCall call) {
            return "Generate " + (call.outer() ? "outer " : "")
                    + call.function().name() + "(" + String.join(", ", operands) + ")";
        } else if (operation instanceof OverWindow window) {
            return "Analytic " + describe(window.over(), operands)
                    + (window.top().isAll() ? "" : " top " + window.top().places());
        } else if (operation instanceof OverStream stream) {
            OptionalLong interval = stream.intervalMillis();
            return "Over " + describe(stream.over(), operands)
                    + (interval.isEmpty() ? "" : " interval " + DurationText.of(interval.getAsLong()));
        } else if (operation instanceof SessionWindow session) {
            SessionRule rule = session.rule();
            String expiry = rule.expiryMillis() == SessionRule.NO_EXPIRY
                    ? ""
                    : (rule.discardsExpired() ? ", discarded after " : ", complete after ")
                            + DurationText.of(rule.expiryMillis()) + " with no row,";
            return "SessionWindow by " + operands.subList(0, session.keyCount())
                    + describe(" from ", rule.init(), operands)
                    + describe(" to ", rule.end(), operands)
                    + expiry;
        }
        return "SessionResults with their time";
    }

    private static String describe(Over over, List<String> operands) {
        return "by [" + join(over.partitionBy(), operands::get) + "] order ["
                + join(over.orderBy(), key -> text(key, operands)) + "] "
                + join(over.calls(), call -> call.describe(operands));
    }

    private static String describe(String word, SessionRule.Boundary boundary, List<String> operands) {
        return boundary == null
                ? ""
                : word + operands.get(boundary.column()) + (boundary.included() ? "" : " excluded");
    }

    private String describeJoin(Plan.Join join, List<String> inputs, List<String> outputs) {
        int leftWidth = join.left().types().size();
        String keys = join(
                join.keys(),
                key -> inputs.get(key.left())
                        + (key.nullSafe() ? " <=> " : " = ")
                        + inputs.get(leftWidth + key.right()));
        String text = (join.isLookup() ? "Lookup " : "Join ") + join.kind() + " on [" + keys + "]"
                + (join.condition() == null ? "" : " where " + text(join.condition(), inputs));
        if (join.kind() != JoinKind.MARK) {
            return text;
        }
        outputs.addAll(inputs.subList(0, leftWidth));
        return output(text, false, outputs);
    }

    private static String scan(Definition source, List<Integer> columns, List<String> outputs) {
        List<String> names = columns.stream()
                .map(column -> column < source.columns().size()
                        ? source.columns().get(column).name()
                        : "$time")
                .toList();
        names.forEach(name -> outputs.add(source.name().name() + "." + name));
        return source.name() + " " + names;
    }

    private String output(String text, boolean isColumn, List<String> outputs) {
        String name = isColumn ? text : newName();
        outputs.add(name);
        return isColumn ? text : text + " as " + name;
    }

    private String newName() {
        return "$" + ++computedColumns;
    }

    private static String text(AggregateCall call, List<String> inputs) {
        String arguments = call.arguments().isEmpty() ? "*" : join(call.arguments(), inputs::get);
        return call.name() + "(" + (call.distinct() ? "distinct " : "") + arguments + ")";
    }

    private static String text(SortKey key, List<String> inputs) {
        String nulls = key.nullsFirst() ? " nulls first" : " nulls last";
        return inputs.get(key.column())
                + (key.descending() ? " desc" : "")
                + (key.nullsFirst() == key.descending() ? nulls : "");
    }

    private static String text(Expr expression, List<String> inputs) {
        if (expression instanceof Expr.Input input) {
            return inputs.get(input.index());
        }
        if (expression instanceof Expr.Literal literal) {
            String value = ValueText.of(literal.type(), literal.value());
            return literal.value() instanceof Text ? "'" + value + "'" : value;
        }
        if (expression instanceof Expr.WindowBound bound) {
            return bound.name();
        }
        Expr.Call call = (Expr.Call) expression;
        if (call.function().equals(Expr.Callee.CALL) || call.function().equals(Expr.Previous.STEPS)) {
            return ExprPrinter.print(call, inputs::get);
        }
        if (isInfix(call)) {
            return call.arguments().stream()
                    .map(operand -> isInfix(operand) ? "(" + text(operand, inputs) + ")" : text(operand, inputs))
                    .collect(Collectors.joining(" " + call.function() + " "));
        }
        String arguments = join(call.arguments(), argument -> text(argument, inputs));
        return call.function() + "(" + arguments + (call.function().equals("cast") ? " as " + call.type() : "") + ")";
    }

    private static boolean isInfix(Expr expression) {
        return expression instanceof Expr.Call call
                && call.arguments().size() > 1
                && (WORD_OPERATORS.contains(call.function())
                        || !Character.isJavaIdentifierStart(call.function().charAt(0)));
    }

    private static <T> String join(List<T> items, Function<T, String> text) {
        return items.stream().map(text).collect(Collectors.joining(", "));
    }
}
