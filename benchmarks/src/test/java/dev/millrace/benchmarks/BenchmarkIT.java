package dev.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.benchmarks.nexmark.Query;
import dev.millrace.connector.jdbc.server.TestDatabases;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;

/** Runs every workload on both sides, on few rows that are spread over many windows. */
class BenchmarkIT {
    @Test
    @Timeout(600)
    void bothSidesAgreeOnEveryWorkload(@TempDir Path directory) throws Exception {
        Shape shape = new Shape(6000, 50, 42, 10);
        try (Benchmark benchmark = new Benchmark(directory, progress -> {})) {
            boolean hasMySql = startMySql(benchmark);
            List<Task> tasks = Stream.of(Workload.values())
                    .filter(workload -> hasMySql || !workload.readsMySql())
                    .<Task>map(workload -> new WorkloadTask(workload, shape, Duration.ofMillis(100)))
                    .toList();
            assertThat(benchmark.compare(List.of(), tasks, 1))
                    .hasSameSizeAs(tasks)
                    .allSatisfy(comparison -> {
                        assertThat(comparison.baselineFailure()).isNull();
                        assertThat(comparison.outputs(Side.MILLRACE))
                                .as("%s", comparison.name())
                                .isEqualTo(comparison.outputs(Side.FLINK));
                        assertThat(comparison.median(Side.FLINK).output().rows())
                                .isGreaterThan(500);
                    });
        }
    }

    @Test
    @Timeout(600)
    void bothSidesAgreeOnNexmark(@TempDir Path directory) throws Exception {
        Shape shape = new Shape(8000, 1, 42, 100);
        try (Benchmark benchmark = new Benchmark(directory, progress -> {})) {
            boolean hasMySql = startMySql(benchmark);
            List<Task> tasks = Stream.of(Query.values())
                    .filter(query -> hasMySql || query != Query.Q13)
                    .<Task>map(query -> new NexmarkTask(query, shape, Duration.ofMillis(100), shape.rows()))
                    .toList();
            assertThat(benchmark.compare(List.of(), tasks, 1))
                    .hasSameSizeAs(tasks)
                    .allSatisfy(comparison -> {
                        assertThat(comparison.baselineFailure()).isNull();
                        assertThat(comparison.outputs(Side.MILLRACE))
                                .as("%s", comparison.name())
                                .isEqualTo(comparison.outputs(Side.FLINK));
                        assertThat(comparison.median(Side.FLINK).output().rows())
                                .isPositive();
                    });
        }
    }

    @Test
    @Timeout(300)
    void bothSidesAnswerEveryRowOfTheLatencyWorkload(@TempDir Path directory) throws Exception {
        try (Benchmark benchmark = new Benchmark(directory, progress -> {})) {
            LatencyComparison comparison = new LatencyBenchmark(benchmark, 2000, 42).compare(1);
            assertThat(comparison.outputsEqual()).isTrue();
            assertThat(comparison.median(Side.FLINK).output().rows()).isGreaterThan(1500);
        }
    }

    /** A machine that cannot get it has been told so, and runs the other workloads. */
    private static boolean startMySql(Benchmark benchmark) {
        try {
            benchmark.use(TestDatabases.newMysql(Benchmark.MYSQL_OPTIONS.toArray(String[]::new)));
            return true;
        } catch (TestAbortedException e) {
            return false;
        }
    }
}
