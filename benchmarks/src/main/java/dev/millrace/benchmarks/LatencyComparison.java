package dev.millrace.benchmarks;

import dev.millrace.benchmarks.trial.Checksum;
import java.util.Comparator;
import java.util.List;

/** The measured runs of {@link Latency}, on both sides. */
record LatencyComparison(long rows, long seed, List<Run> millrace, List<Run> flink) {
    /** Percentiles of the time from sending a row to receiving its result, and a checksum of the results. */
    record Run(double p50Millis, double p99Millis, double p999Millis, Checksum output) {}

    /** The run of median p99. Of two in the middle, the slower. */
    Run median(Side side) {
        List<Run> sorted = runs(side).stream()
                .sorted(Comparator.comparingDouble(Run::p99Millis))
                .toList();
        return sorted.get(sorted.size() / 2);
    }

    List<Run> runs(Side side) {
        return side == Side.MILLRACE ? millrace : flink;
    }

    double ratio() {
        return median(Side.FLINK).p99Millis() / median(Side.MILLRACE).p99Millis();
    }

    boolean outputsEqual() {
        return millrace.stream()
                .map(Run::output)
                .toList()
                .equals(flink.stream().map(Run::output).toList());
    }
}
