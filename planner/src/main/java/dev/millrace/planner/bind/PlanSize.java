package dev.millrace.planner.bind;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.planner.logical.Plan;
import java.util.List;

/** Limits a plan as it grows. WITH and derived streams are expanded at each use, so a short text can stand for a huge one. */
final class PlanSize {
    private static final int MAX_NODES = 20_000;
    private static final int MAX_DEPTH = 150;

    private PlanSize() {}

    static void requireModest(Plan plan, Span span) {
        List<Plan> level = List.of(plan);
        int nodes = 0;
        for (int depth = 0; !level.isEmpty(); depth++) {
            nodes += level.size();
            if (nodes > MAX_NODES || depth > MAX_DEPTH) {
                throw new MillraceException(
                        span,
                        "the query's plan has more than " + MAX_NODES + " steps, or more than " + MAX_DEPTH
                                + " in a row",
                        "Split it, and keep the result of the first part in a stream or table.");
            }
            level = level.stream().flatMap(node -> node.inputs().stream()).toList();
        }
    }
}
