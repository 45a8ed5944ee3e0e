package dev.millrace.benchmarks.interfaces;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.benchmarks.Benchmark;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class PipelineBenchmarkIT {
    @Test
    @Timeout(300)
    void theKeyedTableGivesBackWhatItsBareClientDoes(@TempDir Path directory) throws Exception {
        try (Benchmark servers = new Benchmark(directory, progress -> {})) {
            List<PipelineBenchmark.Result> results =
                    new PipelineBenchmark(servers, 6000, 42).compare(List.of(Pipeline.KEYED));
            assertThat(results)
                    .filteredOn(PipelineBenchmark.Result::outputsEqual)
                    .extracting(PipelineBenchmark.Result::name)
                    .containsExactly("keyed write", "keyed read");
            assertThat(results.get(1).ours().output().rows()).isEqualTo(1000);
        }
    }
}
