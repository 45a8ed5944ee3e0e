package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The short form of the soak, through the real launcher. */
class SoakIT {
    @Test
    void losesNothingThroughThreeKills(@TempDir Path directory) throws Exception {
        try (Launch launch = new Launch(directory, "exec ./millrace soak --kills 3 --seed 7")) {
            Launch.Ended soak = launch.end(Duration.ofMinutes(10));

            assertThat(soak.status()).as(soak.out() + soak.err()).isZero();
            assertThat(soak.out())
                    .containsPattern("Kills: 3, of which [1-3] came after")
                    .endsWith("Passed.\n");
            assertThat(directory.resolve("tmp")).isEmptyDirectory();
        }
    }
}
