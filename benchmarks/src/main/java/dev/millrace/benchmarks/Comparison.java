package dev.millrace.benchmarks;

import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.benchmarks.trial.Measurement;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The measured runs of one workload, on Millrace and on what it is compared with.
 *
 * @param baselineFailure why the baseline has no runs, if it has none
 */
record Comparison(
        String name,
        Shape shape,
        Duration checkpointInterval,
        int heapMegabytes,
        List<Measurement> millrace,
        Side baseline,
        List<Measurement> baselineRuns,
        @Nullable String baselineFailure) {
    Comparison(Task task, List<Measurement> millrace, List<Measurement> flink, @Nullable String flinkFailure) {
        this(
                task.name(),
                task.shape(),
                task.checkpointInterval(),
                task.heapMegabytes(),
                millrace,
                Side.FLINK,
                flink,
                flinkFailure);
    }

    boolean isComplete() {
        return baselineFailure == null;
    }

    /** Those that have runs. */
    List<Side> sides() {
        return isComplete() ? List.of(Side.MILLRACE, baseline) : List.of(Side.MILLRACE);
    }

    List<Measurement> runs(Side side) {
        return side == Side.MILLRACE ? millrace : baselineRuns;
    }

    /** The run of median time. Of two in the middle, the slower. */
    Measurement median(Side side) {
        List<Measurement> sorted = runs(side).stream()
                .sorted(Comparator.comparingDouble(Measurement::seconds))
                .toList();
        return sorted.get(sorted.size() / 2);
    }

    long rowsPerSecond(Side side) {
        return Math.round(shape.rows() / median(side).seconds());
    }

    double ratio() {
        return median(baseline).seconds() / median(Side.MILLRACE).seconds();
    }

    long peakMemoryBytes(Side side) {
        return runs(side).stream().mapToLong(Measurement::peakMemoryBytes).max().orElseThrow();
    }

    /** In the run that completed the fewest. */
    long checkpoints(Side side) {
        return runs(side).stream().mapToLong(Measurement::checkpoints).min().orElseThrow();
    }

    /** The different outputs that a side's runs gave. */
    Set<Checksum> outputs(Side side) {
        return runs(side).stream().map(Measurement::output).collect(Collectors.toSet());
    }

    /** Whether every run of both sides gave the same rows. */
    boolean outputsEqual() {
        return outputs(Side.MILLRACE).size() == 1 && outputs(Side.MILLRACE).equals(outputs(baseline));
    }
}
