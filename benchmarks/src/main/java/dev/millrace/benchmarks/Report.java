package dev.millrace.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.benchmarks.trial.Measurement;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;

/** Comparisons as a table for people, and as JSON. */
record Report(List<Comparison> comparisons, List<LatencyComparison> latencies) {
    private static final int LEAST_CHECKPOINTS = 3;
    private static final String ROW = "%-17s %12s  %-11s %12s %8s %8s %16s %7s  %s";

    private static final String LATENCY_ROW = "%-17s %12s  %-11s %8s %8s %9s %7s  %s";
    private static final List<Side> LATENCY_SIDES = List.of(Side.MILLRACE, Side.FLINK);

    Report(List<Comparison> comparisons) {
        this(comparisons, List.of());
    }

    boolean isEmpty() {
        return comparisons.isEmpty() && latencies.isEmpty();
    }

    boolean outputsEqual() {
        return comparisons.stream().allMatch(Comparison::outputsEqual)
                && latencies.stream().allMatch(LatencyComparison::outputsEqual);
    }

    String table() {
        List<String> lines = new ArrayList<>();
        if (!comparisons.isEmpty()) {
            lines.add(format(
                    ROW,
                    "workload",
                    "rows",
                    "engine",
                    "rows/s",
                    "CPU s",
                    "peak MB",
                    "checkpoints",
                    "ratio",
                    "outputs"));
        }
        for (Comparison comparison : comparisons) {
            for (Side side : comparison.sides()) {
                lines.add(row(comparison, side).stripTrailing());
            }
        }
        DoubleSummaryStatistics logRatios = nexmarkLogRatios();
        if (logRatios.getCount() > 1) {
            lines.add(format(
                    "nexmark: the geometric mean of %d ratios is %.2fx, and the least is %.2fx.",
                    logRatios.getCount(), Math.exp(logRatios.getAverage()), Math.exp(logRatios.getMin())));
        }
        for (Comparison comparison : comparisons) {
            lines.addAll(caveats(comparison));
        }
        for (LatencyComparison latency : latencies) {
            lines.add(format(
                    LATENCY_ROW, "workload", "rows", "engine", "p50 ms", "p99 ms", "p99.9 ms", "ratio", "outputs"));
            LATENCY_SIDES.forEach(side -> lines.add(row(latency, side).stripTrailing()));
        }
        return String.join(System.lineSeparator(), lines);
    }

    String json() {
        ObjectNode report = new ObjectMapper()
                .createObjectNode()
                .put("processors", Runtime.getRuntime().availableProcessors())
                .put("java", Runtime.version().toString())
                .put("jvm_options", Side.COLLECTOR)
                .put("parallelism", Side.PARALLELISM);
        DoubleSummaryStatistics logRatios = nexmarkLogRatios();
        if (logRatios.getCount() > 0) {
            report.putObject("nexmark")
                    .put("queries", logRatios.getCount())
                    .put("geometric_mean", Math.exp(logRatios.getAverage()))
                    .put("least_ratio", Math.exp(logRatios.getMin()));
        }
        ArrayNode workloads = report.putArray("workloads");
        for (Comparison comparison : comparisons) {
            ObjectNode workload = workloads
                    .addObject()
                    .put("name", comparison.name())
                    .put("rows", comparison.shape().rows())
                    .put("keys", comparison.shape().keys())
                    .put("seed", comparison.shape().seed())
                    .put(
                            "checkpoint_interval_ms",
                            comparison.checkpointInterval().toMillis())
                    .put("heap_megabytes", comparison.heapMegabytes())
                    .put("outputs_equal", comparison.outputsEqual());
            if (comparison.isComplete()) {
                workload.put("ratio", comparison.ratio());
            } else {
                workload.put("failure", comparison.baselineFailure());
            }
            for (Side side : comparison.sides()) {
                String prefix = side.name().toLowerCase(Locale.ROOT) + "_";
                Measurement median = comparison.median(side);
                workload.put(prefix + "rows_per_s", comparison.rowsPerSecond(side))
                        .put(prefix + "cpu_s", median.cpuSeconds())
                        .put(prefix + "peak_memory_bytes", comparison.peakMemoryBytes(side))
                        .put(prefix + "checkpoints", comparison.checkpoints(side))
                        .put(prefix + "output_rows", median.output().rows());
                ArrayNode seconds = workload.putArray(prefix + "run_s");
                comparison.runs(side).forEach(run -> seconds.add(run.seconds()));
            }
        }
        latencies.forEach(latency -> add(latency, workloads.addObject()));
        return report.toPrettyString() + System.lineSeparator();
    }

    private DoubleSummaryStatistics nexmarkLogRatios() {
        return comparisons.stream()
                .filter(comparison ->
                        comparison.isComplete() && comparison.name().startsWith(Nexmark.ALL.toString()))
                .mapToDouble(comparison -> Math.log(comparison.ratio()))
                .summaryStatistics();
    }

    private static void add(LatencyComparison latency, ObjectNode workload) {
        workload.put("name", Latency.LATENCY.toString())
                .put("rows", latency.rows())
                .put("seed", latency.seed())
                .put("outputs_equal", latency.outputsEqual())
                .put("ratio", latency.ratio());
        for (Side side : LATENCY_SIDES) {
            String prefix = side.name().toLowerCase(Locale.ROOT) + "_";
            workload.put(prefix + "rows_per_s", Latency.ROWS_PER_SECOND)
                    .put(prefix + "p50_ms", latency.median(side).p50Millis())
                    .put(prefix + "p99_ms", latency.median(side).p99Millis());
            ArrayNode runs = workload.putArray(prefix + "run_p99_ms");
            latency.runs(side).forEach(run -> runs.add(run.p99Millis()));
        }
    }

    private static String row(LatencyComparison latency, Side side) {
        boolean first = side == Side.MILLRACE;
        LatencyComparison.Run run = latency.median(side);
        return format(
                LATENCY_ROW,
                first ? Latency.LATENCY : "",
                first ? format("%,d", latency.rows()) : "",
                side,
                format("%.1f", run.p50Millis()),
                format("%.1f", run.p99Millis()),
                format("%.1f", run.p999Millis()),
                first ? format("%.2fx", latency.ratio()) : "",
                first ? (latency.outputsEqual() ? "equal" : "DIFFER") : "");
    }

    private static String row(Comparison comparison, Side side) {
        boolean first = side == Side.MILLRACE;
        String checkpoints = format(
                "%d at %d ms",
                comparison.checkpoints(side), comparison.checkpointInterval().toMillis());
        boolean compared = first && comparison.isComplete();
        long peakBytes = comparison.peakMemoryBytes(side);
        return format(
                ROW,
                first ? comparison.name() : "",
                first ? format("%,d", comparison.shape().rows()) : "",
                side,
                format("%,d", comparison.rowsPerSecond(side)),
                format("%.1f", comparison.median(side).cpuSeconds()),
                peakBytes == 0 ? "unknown" : format("%,d", peakBytes >> 20),
                side.takesCheckpoints() ? checkpoints : "none",
                compared ? format(comparison.ratio() < 2 ? "%.2fx" : "%.1fx", comparison.ratio()) : "",
                compared ? (comparison.outputsEqual() ? "equal" : "DIFFER") : "");
    }

    private static List<String> caveats(Comparison comparison) {
        List<String> caveats = new ArrayList<>();
        if (!comparison.isComplete()) {
            caveats.add(comparison.name() + ": " + comparison.baselineFailure());
        }
        for (Side side : comparison.sides()) {
            if (comparison.isComplete() && !comparison.outputsEqual()) {
                comparison
                        .outputs(side)
                        .forEach(output -> caveats.add(format(
                                "%s: %s wrote %,d rows with checksum %016x.",
                                comparison.name(), side, output.rows(), output.sum())));
            }
            if (side.takesCheckpoints() && comparison.checkpoints(side) < LEAST_CHECKPOINTS) {
                caveats.add(format(
                        "%s: %s completed fewer than %d checkpoints in a run, so the ratio does not count."
                                + " Raise --rows or lower --checkpoint-interval.",
                        comparison.name(), side, LEAST_CHECKPOINTS));
            }
        }
        return caveats;
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
