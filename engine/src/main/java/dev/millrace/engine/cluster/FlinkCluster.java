package dev.millrace.engine.cluster;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;

/** A Flink cluster. Beside Flink's own client, it has what that client lacks or what differs by kind of cluster. */
public sealed interface FlinkCluster extends AutoCloseable permits EmbeddedFlink, RemoteFlink {
    /** A failure after which a job restarted, or gave up. */
    record Failure(long epochMillis, String cause) {}

    /** A complete checkpoint. */
    record Checkpoint(long number, Instant completed, Duration took, long bytes) {}

    /** Those that a job has completed under its present JobManager. */
    record Checkpoints(long completed, Optional<Checkpoint> last) {
        static final Checkpoints NONE = new Checkpoints(0, Optional.empty());
    }

    /** Closing it does nothing: Flink's job client closes it after every request. */
    ClusterClient<?> client();

    /** Job settings that suit this cluster, and that the user's override. */
    Configuration jobDefaults();

    /** Attaches the code that the job's tasks need and the cluster lacks. {@code libraries} has one class of each connector's jar. */
    void addCode(JobGraph job, List<String> libraries);

    /** Whoever wants to ask about a job after its end holds on to this from before its submission. */
    Object ticket(JobID job);

    CompletableFuture<Integer> freeSlots();

    CompletableFuture<List<Failure>> failures(JobID job);

    CompletableFuture<Checkpoints> checkpoints(JobID job);

    @Override
    void close();
}
