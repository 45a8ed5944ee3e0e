package dev.millrace.sql;

import dev.millrace.core.error.Span;
import java.util.function.Supplier;

/** Counts how deep the tree being built is, so that no later walk over it can overflow the stack. */
final class Depth {
    private int depth;

    /** Builds something that stands {@code levels} further down. */
    <T> T descend(int levels, Span span, Supplier<T> builder) {
        depth += levels;
        if (depth > StatementLimits.MAX_DEPTH) {
            throw StatementLimits.tooDeep(span);
        }
        T built = builder.get();
        depth -= levels;
        return built;
    }
}
