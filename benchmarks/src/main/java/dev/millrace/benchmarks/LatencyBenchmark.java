package dev.millrace.benchmarks;

import dev.millrace.benchmarks.trial.Measurement;
import dev.millrace.benchmarks.trial.Trial;
import dev.millrace.connector.kafka.Topics;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

/** Runs {@link Latency}: one job on each side in turn, which serves the warm-up and then each measured run. */
record LatencyBenchmark(Benchmark benchmark, int rows, long seed) {
    /** Millrace's default, which Flink gets too. */
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(10);

    /** At this rate, one run is too short for the compiler to finish, or for Flink's cache to fill. */
    private static final int WARM_UP_RUNS = 2;

    LatencyComparison compare(int runs) throws IOException, InterruptedException {
        Path items = benchmark.newDirectory("items");
        Items.write(items, seed);
        return new LatencyComparison(rows, seed, measure(Side.MILLRACE, items, runs), measure(Side.FLINK, items, runs));
    }

    private List<LatencyComparison.Run> measure(Side side, Path items, int runs)
            throws IOException, InterruptedException {
        String input = "latency-in-" + side.name();
        String output = "latency-out-" + side.name();
        List.of(input, output).forEach(topic -> new Topics(benchmark.brokers()).create(topic, Benchmark.PARTITIONS));
        Path stop = benchmark.newDirectory("latency").resolve("stop");
        Trial trial = side == Side.MILLRACE
                ? Latency.onMillrace(benchmark.brokers(), input, output, items)
                : Latency.onFlink(benchmark.brokers(), input, output, items, CHECKPOINT_INTERVAL);
        FutureTask<List<Measurement>> job = new FutureTask<>(() ->
                benchmark.run(side, Latency.LATENCY.toString(), List.of(trial.until(stop)), Side.USUAL_HEAP_MEGABYTES));
        new Thread(job, "latency-job").start();
        List<LatencyComparison.Run> measured;
        try (LatencyProbe probe = new LatencyProbe(benchmark.brokers(), input, output, () -> throwIfFailed(job))) {
            probe.awaitJob();
            measured = IntStream.range(0, WARM_UP_RUNS + runs)
                    .mapToObj(run -> probe.run(rows, seed + run))
                    .toList();
        } finally {
            Files.createFile(stop);
        }
        await(job);
        return measured.subList(WARM_UP_RUNS, measured.size());
    }

    private static void throwIfFailed(FutureTask<?> job) {
        if (job.isDone()) {
            await(job);
        }
    }

    private static void await(FutureTask<?> job) {
        try {
            job.get();
        } catch (ExecutionException | InterruptedException e) {
            throw e.getCause() instanceof MillraceException known ? known : new IllegalStateException(e);
        }
    }
}
