package dev.millrace.planner.bind;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.expression.Expr;
import dev.millrace.operator.frame.Frame;
import dev.millrace.planner.logical.Columns;
import dev.millrace.planner.logical.Conditions;
import dev.millrace.planner.logical.Plan;
import dev.millrace.sql.tree.Expression;
import dev.millrace.sql.tree.OverClause;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds the functions with OVER of one SELECT. They are computed after HAVING, which is bound later than they are, since it
 * may use the select list's aliases. So each result is first a <em>placeholder</em>, a column far beyond any real one.
 */
final class Analytics implements Names {
    private static final int FIRST_PLACEHOLDER = 1 << 30;

    private record Result(OverGroup group, int call) {}

    private final Environment environment;
    private final ExpressionBinder operands;
    private final List<Expression.Analytic> calls;
    private final @Nullable StreamOvers stream;
    private final Map<OverGroup.Keys, OverGroup> groups = new LinkedHashMap<>();
    private final Numbering<Result> results = new Numbering<>();

    /** {@code clauses} are the select list and ORDER BY, and {@code names} what they see but for aliases. */
    Analytics(Environment environment, Stream<Expression> clauses, Scope scope, Names names, Subqueries rows) {
        this.environment = environment;
        operands = new ExpressionBinder(environment.functions(), scope, names, rows, "another function with OVER");
        calls = clauses.flatMap(Analytics::callsIn).toList();
        stream = rows.rows().flow() instanceof Flow.Plain plain
                        && (plain.batchMillis().isEmpty()
                                || calls.stream()
                                        .map(Expression.Analytic::over)
                                        .anyMatch(over -> StreamOvers.looksBackInTime(over, order(over))))
                ? new StreamOvers(plain.origin())
                : null;
    }

    private static Stream<Expression.Analytic> callsIn(Expression node) {
        return node instanceof Expression.Analytic call
                ? Stream.of(call)
                : node.operands().stream().flatMap(Analytics::callsIn);
    }

    /** The error for a function with OVER in a clause that takes none. */
    static MillraceException misplaced(String clause) {
        return new MillraceException(
                "a function with OVER cannot be used in " + clause,
                "Compute it in a subquery in FROM, and use its column here.");
    }

    boolean isEmpty() {
        return calls.isEmpty();
    }

    @Override
    public @Nullable Expr find(Expression node) {
        return node instanceof Expression.Analytic call ? Scalars.at(node.span(), () -> bind(call)) : null;
    }

    /** Computes the calls over the selection's input, and puts their results in place of the placeholders. */
    Selection addTo(Selection selection) {
        if (calls.isEmpty()) {
            return selection;
        }
        Span span = calls.get(0).span();
        if (!selection.correlation().isEmpty()) {
            throw Correlation.unsupported("OVER in a subquery that refers to the outer query", span);
        } else if (selection.input().plan().flatten().anyMatch(Analytics::readsPlaceholder)) {
            throw misplaced("HAVING, or in a test of a subquery").at(span);
        }
        Rows rows = stream == null ? selection.input().batched() : stream.timed(selection.input(), environment, span);
        rows.flow().requireBounded("given to a function with OVER");
        Plan plan = rows.plan();
        Map<OverGroup, Integer> firstColumns = new HashMap<>();
        for (Map.Entry<OverGroup.Keys, OverGroup> entry : inOrder()) {
            OverGroup group = entry.getValue();
            firstColumns.put(group, plan.types().size());
            plan = stream == null ? group.onWindows(plan) : group.onStream(plan, stream.intervalOf(entry.getKey()));
            PlanSize.requireModest(plan, span);
        }
        UnaryOperator<Expr> resolve = value -> Columns.renumber(value, column -> {
            Result result = column < FIRST_PLACEHOLDER ? null : results.get(column - FIRST_PLACEHOLDER);
            return result == null ? column : requireNonNull(firstColumns.get(result.group())) + result.call();
        });
        return new Selection(
                new Rows(plan, rows.flow()),
                selection.outputs().stream().map(resolve).toList(),
                selection.names(),
                selection.sortValues().stream().map(resolve).toList(),
                Correlation.NONE,
                null);
    }

    /** A group that leaves out rows, or may be told to, must be the last. */
    private List<Map.Entry<OverGroup.Keys, OverGroup>> inOrder() {
        return groups.entrySet().stream()
                .sorted(Comparator.comparing(entry -> stream == null
                        ? entry.getValue().mayBeLimited()
                        : stream.intervalOf(entry.getKey()).isPresent()))
                .toList();
    }

    private Expr bind(Expression.Analytic analytic) {
        Expression.Call call = analytic.call();
        String name = call.function().text();
        boolean onlyAnalytic = AnalyticFunctions.isOne(call.function(), environment.functions());
        if (!onlyAnalytic && !AggregateFunctions.isAggregate(environment.functions(), call)) {
            throw new MillraceException(
                    call.function().span(),
                    name + " is neither an aggregate nor an analytic function, so it takes no OVER",
                    Scope.choices(name, AnalyticFunctions.NAMES, "analytic functions"));
        } else if (analytic.ignoresNulls() && !(name.equals("first_value") || name.equals("last_value"))) {
            throw new MillraceException(
                    "IGNORE NULLS is for first_value and last_value",
                    "For the latest value that is not NULL, use last_value(x) IGNORE NULLS.");
        }
        AnalyticFunctions functions = functions(analytic.over());
        List<Expr> arguments = operands.bindAll(call.arguments());
        return onlyAnalytic
                ? functions.bind(analytic, arguments)
                : new AggregateFunctions(environment.functions(), functions).bind(call, arguments);
    }

    private AnalyticFunctions functions(OverClause over) {
        Set<Expr> partitionBy = new LinkedHashSet<>();
        for (Expression key : over.partitionBy()) {
            Expr value = operands.bind(key);
            Scalars.requireOrdered(value.type(), "partition by", key.span());
            if (!Aggregation.isSameThroughoutWindow(value)) {
                partitionBy.add(value);
            }
        }
        if (stream != null) {
            return functions(over, stream.keys(over, partitionBy, order(over)), () -> stream.frame(over));
        } else if (over.intervalMillis().isPresent()) {
            throw new MillraceException(
                    over.span(),
                    "INTERVAL in OVER is for a stream that has no window, in the order of its time",
                    "Leave it out: every row of a window or a table has a result.");
        }
        List<OverGroup.Order> order = OverFrames.measurable(over, order(over));
        return functions(over, new OverGroup.Keys(partitionBy, order), () -> OverFrames.onWindows(over, order));
    }

    private AnalyticFunctions functions(OverClause over, OverGroup.Keys keys, Supplier<Frame> frame) {
        OverGroup group = groups.computeIfAbsent(keys, OverGroup::new);
        return new AnalyticFunctions(group, over, frame, stream, call -> {
            int result = results.include(new Result(group, group.add(call)));
            return new Expr.Input(FIRST_PLACEHOLDER + result, call.type());
        });
    }

    private List<OverGroup.Order> order(OverClause over) {
        return over.orderBy().stream()
                .map(item -> {
                    Expr value = operands.bind(item.expression());
                    Scalars.requireOrdered(
                            value.type(), "sort by", item.expression().span());
                    return new OverGroup.Order(value, item.descending(), item.nullsFirst());
                })
                .toList();
    }

    private static boolean readsPlaceholder(Plan plan) {
        List<Expr> values = plan instanceof Plan.Filter filter
                ? List.of(filter.condition())
                : plan instanceof Plan.Join join
                        ? Conditions.conjuncts(join.condition())
                        : plan instanceof Plan.Project project ? project.expressions() : List.of();
        return Columns.references(values).anyMatch(column -> column >= FIRST_PLACEHOLDER);
    }
}
