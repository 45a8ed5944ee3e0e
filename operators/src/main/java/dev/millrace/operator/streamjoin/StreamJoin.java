package dev.millrace.operator.streamjoin;

import java.io.Serializable;
import java.util.List;

/** A join of two streams, whose rows arrive shuffled by key: the left ones on port 0 and the right ones on port 1. */
public sealed interface StreamJoin extends Serializable permits RegularJoin, IntervalJoin {
    JoinInput left();

    JoinInput right();

    /** For EXPLAIN. Its first word is the operator's role, by which checkpoints know it. */
    String describe();

    default List<Integer> keys(int port) {
        return (port == 0 ? left() : right()).keys();
    }
}
