package dev.millrace.engine.cluster;

import dev.millrace.core.error.MillraceException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.deployment.ClusterClientJobClientAdapter;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.core.execution.CheckpointType;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.messages.FlinkJobNotFoundException;
import org.apache.flink.runtime.rest.util.RestClientException;
import org.apache.flink.util.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One submission to a Flink cluster. Its methods wait for the cluster's answer. */
public final class FlinkJob {
    private static final Logger LOG = LoggerFactory.getLogger(FlinkJob.class);
    private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration SNAPSHOT_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration DEPLOY_TIMEOUT = Duration.ofSeconds(30);

    private static final int NOT_FOUND = 404;

    private final FlinkCluster cluster;
    private final JobID id;
    private final String name;

    @SuppressWarnings("UnusedVariable") // Holding it is its use.
    private final Object ticket;

    private FlinkJob(FlinkCluster cluster, JobID id, String name) {
        this.cluster = cluster;
        this.id = id;
        this.name = name;
        this.ticket = cluster.ticket(id);
    }

    /**
     * Returns once the cluster has loaded the job and its state, or has failed to.
     *
     * @param libraries one class of each jar that its connectors need
     * @param name what messages call it
     */
    public static FlinkJob submit(FlinkCluster cluster, JobGraph graph, List<String> libraries, String name) {
        FlinkJob job = new FlinkJob(cluster, graph.getJobID(), name);
        cluster.addCode(graph, libraries);
        FlinkFailures.await(cluster.client().submitJob(graph), SNAPSHOT_TIMEOUT, "cannot submit " + name);
        Polling.until(() -> job.status() != JobStatus.INITIALIZING, SNAPSHOT_TIMEOUT);
        return job;
    }

    /**
     * The submission with this id, if the cluster remembers it. It is asked for by id, because the cluster's list of jobs
     * leaves out one that is slow to answer, as it is while it recovers.
     */
    public static Optional<FlinkJob> find(FlinkCluster cluster, JobID id, String name) {
        FlinkJob job = new FlinkJob(cluster, id, name);
        return job.askIfKnown(cluster.client().getJobStatus(id)).map(status -> job);
    }

    /** A job that the cluster has forgotten, as it does when it restarts without high availability, has failed. */
    public JobStatus status() {
        return askIfKnown(cluster.client().getJobStatus(id)).orElse(JobStatus.FAILED);
    }

    /** Why a job whose status is FAILED failed. */
    public MillraceException failure() {
        return askIfKnown(cluster.client().requestJobResult(id))
                .flatMap(result -> result.getSerializedThrowable())
                .map(cause -> FlinkFailures.explain(name + " failed", cause))
                .orElseGet(() -> new MillraceException(name + " failed: the cluster no longer knows it"));
    }

    /** The latest failure, also if the job has recovered from it. */
    public Optional<FlinkCluster.Failure> lastFailure() {
        return ask(cluster.failures(id)).stream().max(Comparator.comparingLong(FlinkCluster.Failure::epochMillis));
    }

    public Map<String, Object> accumulators() {
        return askIfKnown(cluster.client().getAccumulators(id, FlinkJob.class.getClassLoader()))
                .orElse(Map.of());
    }

    public FlinkCluster.Checkpoints checkpoints() {
        return askIfKnown(cluster.checkpoints(id)).orElse(FlinkCluster.Checkpoints.NONE);
    }

    /** For fetching the rows of a SELECT. */
    public JobClient jobClient() {
        return jobClient(cluster.client());
    }

    private <T> JobClient jobClient(ClusterClient<T> client) {
        return new ClusterClientJobClientAdapter<>(() -> client, id, FlinkJob.class.getClassLoader());
    }

    public void checkpoint() {
        snapshot(() -> cluster.client().triggerCheckpoint(id, CheckpointType.CONFIGURED));
    }

    /**
     * Stops with a savepoint, leaving open windows open. A job that cannot take one is cancelled. So is one that fails
     * after its savepoint is complete; the savepoint then stays in the directory, and is as good as any.
     *
     * @return why it was cancelled, if it was
     */
    public Optional<String> stop(String savepointDirectory) {
        try {
            snapshot(() ->
                    cluster.client().stopWithSavepoint(id, false, savepointDirectory, SavepointFormatType.NATIVE));
            awaitEnd();
            return Optional.empty();
        } catch (MillraceException e) {
            LOG.warn("Cancelling {}, which did not stop cleanly", name, e);
            cancel();
            return Optional.ofNullable(e.getMessage());
        }
    }

    /** Returns once all its tasks have ended. */
    public void cancel() {
        try {
            ask(cluster.client().cancel(id));
        } catch (MillraceException e) {
            if (!status().isGloballyTerminalState()) {
                throw e;
            }
        }
        awaitEnd();
    }

    private void awaitEnd() {
        if (!Polling.until(() -> status().isGloballyTerminalState(), SNAPSHOT_TIMEOUT)) {
            throw new MillraceException(name + " has not ended after " + SNAPSHOT_TIMEOUT.toSeconds() + " seconds");
        }
    }

    /** Flink refuses a snapshot until every task runs, and a job is RUNNING a moment before its tasks are. */
    private void snapshot(Supplier<CompletableFuture<?>> trigger) {
        long deadline = System.nanoTime() + DEPLOY_TIMEOUT.toNanos();
        while (true) {
            try {
                FlinkFailures.await(trigger.get(), SNAPSHOT_TIMEOUT, "cannot checkpoint " + name);
                return;
            } catch (MillraceException e) {
                JobStatus status = status();
                boolean starting = status == JobStatus.CREATED || status == JobStatus.RUNNING;
                if (!starting || System.nanoTime() - deadline > 0) {
                    throw e;
                }
                Polling.pause(Duration.ofMillis(100));
            }
        }
    }

    private <T> T ask(CompletableFuture<T> answer) {
        return FlinkFailures.await(answer, ANSWER_TIMEOUT, "cannot ask Flink about " + name);
    }

    private <T> Optional<T> askIfKnown(CompletableFuture<T> answer) {
        try {
            return Optional.of(ask(answer));
        } catch (MillraceException e) {
            // Over REST the exception arrives as text.
            if (ExceptionUtils.stringifyException(e).contains(FlinkJobNotFoundException.class.getName())
                    || ExceptionUtils.findThrowable(e, RestClientException.class)
                            .filter(refusal -> refusal.getHttpResponseStatus().code() == NOT_FOUND)
                            .isPresent()) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
