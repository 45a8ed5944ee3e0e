package dev.millrace.operator.streamjoin;

import dev.millrace.expression.Expr;
import dev.millrace.operator.join.JoinKind;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A join of two streams, whose rows arrive shuffled by key: the left ones on port 0 and the right ones on port 1. */
public sealed interface StreamJoin extends Serializable permits RegularJoin, IntervalJoin {
    JoinKind kind();

    JoinInput left();

    JoinInput right();

    List<Boolean> nullSafe();

    @Nullable
    Expr condition();

    /** For EXPLAIN. Its first word is the operator's role, by which checkpoints know it. */
    String describe();

    default List<Integer> keys(int port) {
        return (port == 0 ? left() : right()).keys();
    }
}
