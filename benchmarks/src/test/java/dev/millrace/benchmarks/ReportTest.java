package dev.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.benchmarks.nexmark.Query;
import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.benchmarks.trial.Measurement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What is made of measurements. */
class ReportTest {
    private static final Task TASK =
            new WorkloadTask(Workload.SLIDE_MAX, new Shape(1000, 10, 1, 25), Duration.ofSeconds(1));
    private static final Checksum OUTPUT = new Checksum(7, 0xABC);

    @Test
    void theMedianRunsGiveTheRatio() throws Exception {
        Report report = report(
                List.of(run(9, 3, OUTPUT), run(1, 3, OUTPUT), run(2, 3, OUTPUT)),
                List.of(run(10, 9, OUTPUT), run(50, 9, OUTPUT), run(8, 9, OUTPUT)));
        JsonNode workload = new ObjectMapper().readTree(report.json()).at("/workloads/0");
        assertThat(workload.get("name").asText()).isEqualTo("slide-max");
        assertThat(workload.get("millrace_rows_per_s").asLong()).isEqualTo(500);
        assertThat(workload.get("flink_rows_per_s").asLong()).isEqualTo(100);
        assertThat(workload.get("ratio").asDouble()).isEqualTo(5);
        assertThat(workload.get("outputs_equal").asBoolean()).isTrue();
        assertThat(report.table()).contains("5.0x", "equal").doesNotContain("fewer than");
    }

    @Test
    void oneOddRunIsEnoughToDifferOrToLackCheckpoints() {
        Report report = report(
                List.of(run(1, 2, new Checksum(7, 0xABD)), run(2, 3, OUTPUT), run(3, 3, OUTPUT)),
                List.of(run(8, 9, OUTPUT)));
        assertThat(report.table())
                .contains("DIFFER", "Millrace wrote 7 rows with checksum 0000000000000abd")
                .contains("slide-max: Millrace completed fewer than 3 checkpoints")
                .doesNotContain("Flink SQL completed");
    }

    @Test
    void aBareClientIsNamedAndOwesNoCheckpoints() throws Exception {
        Report report = new Report(List.of(new Comparison(
                "es-write",
                TASK.shape(),
                TASK.checkpointInterval(),
                TASK.heapMegabytes(),
                List.of(run(10, 3, OUTPUT)),
                Side.BARE_CLIENT,
                List.of(run(8.4, 0, OUTPUT)),
                null)));
        JsonNode workload = new ObjectMapper().readTree(report.json()).at("/workloads/0");
        assertThat(workload.get("bare_client_rows_per_s").asLong()).isEqualTo(119);
        assertThat(workload.has("flink_rows_per_s")).isFalse();
        assertThat(report.table()).contains("bare client", "0.84x").doesNotContain("Flink", "fewer than");
    }

    @Test
    void millraceIsStillShownWhenFlinkFails() throws Exception {
        Report report = new Report(List.of(
                new Comparison(TASK, List.of(run(2, 3, OUTPUT)), List.of(), "Flink SQL failed: out of memory")));
        assertThat(report.table())
                .containsPattern("slide-max +1,000 +Millrace +500 ")
                .contains("slide-max: Flink SQL failed: out of memory")
                .doesNotContain("DIFFER", "equal");
        JsonNode workload = new ObjectMapper().readTree(report.json()).at("/workloads/0");
        assertThat(workload.get("millrace_rows_per_s").asLong()).isEqualTo(500);
        assertThat(workload.get("outputs_equal").asBoolean()).isFalse();
        assertThat(workload.has("ratio")).isFalse();
    }

    @Test
    void nexmarksQueriesHaveAGeometricMean() throws Exception {
        List<Task> tasks = new Nexmark(Set.of(Query.Q0, Query.Q1))
                .groups(TASK.shape(), TASK.checkpointInterval())
                .get(0);
        Report report = new Report(List.of(
                new Comparison(TASK, List.of(run(1, 3, OUTPUT)), List.of(run(50, 3, OUTPUT)), null),
                new Comparison(tasks.get(0), List.of(run(1, 3, OUTPUT)), List.of(run(2, 3, OUTPUT)), null),
                new Comparison(tasks.get(1), List.of(run(1, 3, OUTPUT)), List.of(run(8, 3, OUTPUT)), null)));
        assertThat(report.table()).contains("the geometric mean of 2 ratios is 4.00x, and the least is 2.00x");
        JsonNode json = new ObjectMapper().readTree(report.json());
        assertThat(json.at("/nexmark/geometric_mean").asDouble()).isCloseTo(4, within(1e-9));
        assertThat(json.at("/workloads/2/name").asText()).isEqualTo("nexmark-q1");
    }

    private static Report report(List<Measurement> millrace, List<Measurement> flink) {
        return new Report(List.of(new Comparison(TASK, millrace, flink, null)));
    }

    private static Measurement run(double seconds, long checkpoints, Checksum output) {
        return new Measurement(seconds, seconds, 1 << 20, checkpoints, output);
    }
}
