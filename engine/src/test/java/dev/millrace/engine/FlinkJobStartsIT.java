package dev.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which Flink SQL statements start a job, and what they store. */
class FlinkJobStartsIT {
    @TempDir
    private Path home;

    @Test
    void aColumnsCaseMakesAnotherJobAndAnEditedCreateAsSaysThatItMadeNone() throws IOException {
        try (User user = new User(EngineOptions.of(home))) {
            user.run("CREATE TABLE t (p INT, P INT) WITH ('connector' = 'datagen', 'rows-per-second' = '1')");
            String create = "CREATE TABLE b WITH ('connector' = 'blackhole') AS SELECT p FROM t";
            user.start(create);
            user.run(create + " WHERE p > 0");
            assertThat(user.notices).anyMatch(notice -> notice.startsWith("No job was started"));

            user.start("INSERT INTO b SELECT p FROM t");
            user.start("INSERT INTO b SELECT P FROM t");
            user.start("insert into B select P from T");
            try (Stream<Path> jobs = Files.list(home.resolve("checkpoints"))) {
                assertThat(jobs)
                        .hasSize(3)
                        .allSatisfy(job -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(job)))
                                .isEqualTo("rwx------"));
            }
        }
    }
}
