package dev.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.benchmarks.nexmark.Query;
import dev.millrace.connector.jdbc.server.TestDatabases;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;

/** Runs every workload on both sides, on few rows that are spread over many windows. */
class BenchmarkIT {
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofMillis(100);
    private static final int SEED = 42;

    private static Benchmark benchmark;
    private static boolean hasMySql;

    /** A machine that cannot get MySQL has been told so, and runs the other workloads. */
    @BeforeAll
    static void startServers(@TempDir Path directory) {
        benchmark = new Benchmark(directory, progress -> {});
        try {
            benchmark.use(TestDatabases.newMysql(Benchmark.MYSQL_OPTIONS.toArray(String[]::new)));
            hasMySql = true;
        } catch (TestAbortedException e) {
            hasMySql = false;
        }
    }

    @AfterAll
    static void stopServers() {
        benchmark.close();
    }

    @Test
    @Timeout(600)
    void bothSidesAgreeOnEveryWorkloadAndOnNexmark() throws Exception {
        Shape sales = new Shape(6000, 50, SEED, 10);
        Shape events = new Shape(8000, 1, SEED, 100);
        List<Task> tasks = Stream.<Task>concat(
                        Stream.of(Workload.values())
                                .filter(workload -> hasMySql || !workload.readsMySql())
                                .map(workload -> new WorkloadTask(workload, sales, CHECKPOINT_INTERVAL)),
                        Stream.of(Query.values())
                                .filter(query -> hasMySql || query != Query.Q13)
                                .map(query -> new NexmarkTask(query, events, CHECKPOINT_INTERVAL, events.rows())))
                .toList();
        assertThat(benchmark.compare(List.of(), tasks, 1)).hasSameSizeAs(tasks).allSatisfy(comparison -> {
            assertThat(comparison.baselineFailure()).isNull();
            assertThat(comparison.outputs(Side.MILLRACE))
                    .as("%s", comparison.name())
                    .isEqualTo(comparison.outputs(Side.FLINK));
            assertThat(comparison.median(Side.FLINK).output().rows())
                    .as("%s", comparison.name())
                    .isGreaterThan(comparison.name().startsWith("nexmark") ? 0 : 500);
        });
    }

    @Test
    @Timeout(300)
    void bothSidesAnswerEveryRowOfTheLatencyWorkload() throws Exception {
        LatencyComparison comparison = new LatencyBenchmark(benchmark, 2000, SEED).compare(1);
        assertThat(comparison.outputsEqual()).isTrue();
        assertThat(comparison.median(Side.FLINK).output().rows()).isGreaterThan(1500);
    }
}
