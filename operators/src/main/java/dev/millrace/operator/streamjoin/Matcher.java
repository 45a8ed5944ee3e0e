package dev.millrace.operator.streamjoin;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.expression.Expr;
import dev.millrace.expression.compile.Selection;
import dev.millrace.operator.join.JoinKind;
import java.util.List;
import java.util.function.Consumer;

/** The logic of both joins: it works out the results of a change, and stores it. */
final class Matcher {
    private final Results results;
    private final SideMatcher[] sides;

    Matcher(StreamJoin join, List<Side> sides, EvaluationContext context, Consumer<Batch> sink) {
        if (join.kind() == JoinKind.MARK) {
            throw new IllegalArgumentException("two streams have no " + join.kind() + " join");
        }
        Expr expression = join.condition();
        Selection condition = expression == null ? null : Selection.compile(expression, context);
        // Where state does not depend on the condition, it is tested on whole batches of results.
        boolean filters = join.kind() == JoinKind.INNER && sides.stream().noneMatch(side -> side.updating);
        results = new Results(
                join.kind().yieldsPairs() ? sides : sides.subList(0, 1),
                join instanceof RegularJoin regular ? regular.yields() : Changes.APPEND,
                filters ? condition : null,
                sink);
        Candidates candidates = new Candidates(sides, filters ? null : condition);
        this.sides = sides.stream()
                .map(side -> new SideMatcher(side, sides.get(1 - side.port), candidates, results))
                .toArray(SideMatcher[]::new);
    }

    void apply(Change change, SideRows own, SideRows others) {
        sides[change.side.port].apply(change, own, others);
    }

    /** Yields a row that can have no partner any more. */
    void pad(Row row) {
        results.insert(row, null);
    }

    void flush() {
        results.flush();
    }
}
