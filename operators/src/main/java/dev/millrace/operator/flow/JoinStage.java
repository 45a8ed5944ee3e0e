package dev.millrace.operator.flow;

import dev.millrace.operator.streamjoin.StreamJoin;

/** A join of two streams and what follows it up to the next shuffle. */
public record JoinStage(int id, StreamJoin join, Flow flow) implements Receiver {}
