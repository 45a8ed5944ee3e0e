package dev.millrace.planner.bind;

import dev.millrace.core.error.Span;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.typing.Literals;
import dev.millrace.operator.join.JoinKind;
import dev.millrace.operator.sort.SortKey;
import dev.millrace.operator.window.WindowSpec;
import dev.millrace.planner.logical.Columns;
import dev.millrace.planner.logical.Conditions;
import dev.millrace.planner.logical.Plan;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.Query;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A plan under construction, with its flow. Each step refuses rows that it cannot take. */
record Rows(Plan plan, Flow flow) {
    /** The one row that a SELECT with no FROM reads. */
    static Rows dual(Span span) {
        Plan row = new Plan.Values(List.of(DataType.STRING), List.of(List.of(Literals.string("X"))));
        return new Rows(row, new Flow.Finite(new Name("dual", span)));
    }

    int width() {
        return plan.types().size();
    }

    List<Expr> columns() {
        return Columns.of(plan);
    }

    Rows filter(Expr condition) {
        return new Rows(new Plan.Filter(plan, condition), flow);
    }

    Rows project(List<Expr> expressions) {
        return new Rows(Columns.project(plan, expressions), flow);
    }

    /** The condition is over these columns, then those of {@code right}. */
    Rows join(JoinKind kind, Rows right, List<Expr> conditions) {
        return flow instanceof Flow.Finite || right.flow instanceof Flow.Finite
                ? joinAsTheyAre(kind, right, conditions)
                : batched().joinAsTheyAre(kind, right.batched(), conditions);
    }

    /** In micro-batch mode, a plain stream as a window of one batch, on system time. Any other rows as they are. */
    Rows batched() {
        if (flow instanceof Flow.Plain plain && plain.batchMillis().isPresent()) {
            long millis = plain.batchMillis().getAsLong();
            return windowed(new WindowSpec(millis, millis, null));
        }
        return this;
    }

    Rows windowed(WindowSpec window) {
        return new Rows(
                new Plan.Window(plan, window),
                new Flow.Windowed(flow.origin(), window, Set.of(window.lengthMillis()), window.isInfinite()));
    }

    private Rows joinAsTheyAre(JoinKind kind, Rows right, List<Expr> conditions) {
        Flow joined = flow.joinedWith(right.flow);
        Expr condition = Conditions.allOf(conditions);
        if (flow instanceof Flow.Finite != right.flow instanceof Flow.Finite) {
            return new Rows(TableJoins.bind(kind, this, right, condition), joined);
        }
        return new Rows(
                new Plan.Join(kind, plan, right.plan, List.of(), condition, null),
                kind.yieldsPairs() || flow instanceof Flow.Finite ? joined : flow);
    }

    Rows sort(List<SortKey> keys, Query.@Nullable Limit limit, Span span) {
        Rows input = batched();
        input.flow.requireEnd(keys.isEmpty() ? "apply this LIMIT to" : "sort", span);
        flow.requireBounded("sorted or limited");
        return new Rows(
                new Plan.Sort(
                        input.plan,
                        keys,
                        limit == null ? 0 : limit.offset(),
                        limit == null ? Plan.Sort.NO_LIMIT : limit.count()),
                input.flow);
    }

    /** These rows once each. */
    Rows distinct(List<Span> columnSpans, Span span) {
        Aggregation aggregation = new Aggregation(this, span);
        List<Expr> columns = columns();
        List<Expr> keys = IntStream.range(0, columns.size())
                .mapToObj(column -> aggregation.key(columns.get(column), columnSpans.get(column)))
                .toList();
        return aggregation.rows().project(keys);
    }
}
