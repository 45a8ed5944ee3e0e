package dev.millrace.operator.flow;

import java.io.Serializable;

/** Where a flow ends: a port of a stage, or the query's results. */
public record Destination(int stage, int port) implements Serializable {
    public static final Destination RESULTS = results(0);

    /** The results for one of a job's targets. */
    public static Destination results(int target) {
        return new Destination(-1 - target, 0);
    }

    public static boolean isResults(int stage) {
        return stage < 0;
    }
}
