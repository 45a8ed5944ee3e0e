package dev.millrace.engine.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.checkpoint.CheckpointFailureManager;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.runtime.checkpoint.CheckpointProperties;
import org.apache.flink.runtime.checkpoint.CheckpointRetentionPolicy;
import org.apache.flink.runtime.checkpoint.NoOpCheckpointStatsTracker;
import org.apache.flink.runtime.executiongraph.ExecutionAttemptID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Flink itself words the failure, so a change in its wording shows here. */
class CheckpointFailuresTest {
    @TempDir
    Path directory;

    @Test
    void namesWhatKeepsTheDirectoryFromBeingWritten() throws IOException {
        Path blocked = Files.createFile(directory.resolve("file")).resolve("job");

        assertThat(CheckpointFailures.explain(flinksFailure(), blocked.toString()))
                .startsWith("cannot write a checkpoint to " + blocked + ": ");
    }

    @Test
    void blamesNoDirectoryThatCanBeWritten() {
        assertThat(CheckpointFailures.explain(flinksFailure(), directory.toString()))
                .startsWith("a checkpoint to " + directory + " failed: Checkpoint expired before completing. ");
        assertThat(CheckpointFailures.explain("the broker is down", directory.toString()))
                .isEqualTo("the broker is down");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void namesTheCheckpointOfDamagedState() {
        String failure = "org.rocksdb.RocksDBException: block checksum mismatch: stored = 1, computed = 2 in db/7.sst";

        assertThat(CheckpointFailures.explain(failure, "/checkpoints/job"))
                .contains("damaged (checksum mismatch)", "/checkpoints/job");
    }

    private static String flinksFailure() {
        StringBuilder text = new StringBuilder();
        CheckpointFailureManager.FailJobCallback job = new CheckpointFailureManager.FailJobCallback() {
            @Override
            public void failJob(Throwable cause) {
                text.append(cause);
            }

            @Override
            public void failJobDueToTaskFailure(Throwable cause, ExecutionAttemptID task) {
                failJob(cause);
            }
        };
        new CheckpointFailureManager(0, job)
                .handleCheckpointException(
                        null,
                        CheckpointProperties.forCheckpoint(CheckpointRetentionPolicy.RETAIN_ON_CANCELLATION),
                        new CheckpointException(CheckpointFailureReason.CHECKPOINT_EXPIRED),
                        null,
                        new JobID(),
                        null,
                        NoOpCheckpointStatsTracker.INSTANCE);
        return text.toString();
    }
}
