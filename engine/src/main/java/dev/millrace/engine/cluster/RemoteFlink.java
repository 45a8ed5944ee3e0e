package dev.millrace.engine.cluster;

import dev.millrace.core.error.MillraceException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.JobExceptionsHeaders;
import org.apache.flink.runtime.rest.messages.JobMessageParameters;
import org.apache.flink.runtime.rest.messages.checkpoints.CheckpointingStatisticsHeaders;
import org.apache.flink.runtime.rest.messages.job.JobExceptionsMessageParameters;
import org.apache.flink.runtime.util.EnvironmentInformation;

/** A session cluster that is reached through its REST addresses, and has nothing of Millrace's in its {@code lib/}. */
final class RemoteFlink implements FlinkCluster {
    private final JobManagers jobManagers;
    private final TaskJars jars;

    private RemoteFlink(JobManagers jobManagers, TaskJars jars) {
        this.jobManagers = jobManagers;
        this.jars = jars;
    }

    /** {@code settings} may hold Flink's {@code rest.} and {@code security.ssl.} keys. */
    static RemoteFlink connect(String address, Configuration settings, TaskJars jars) {
        JobManagers jobManagers = new JobManagers(address, settings);
        try {
            requireSameRelease(address, jobManagers.flinkVersion());
        } catch (MillraceException e) {
            jobManagers.close();
            throw e;
        }
        return new RemoteFlink(jobManagers, jars);
    }

    @Override
    public RestClusterClient<String> client() {
        return jobManagers.client();
    }

    @Override
    public Configuration jobDefaults() {
        return new Configuration();
    }

    @Override
    public void addCode(JobGraph job, List<String> libraries) {
        // Ours go before the user's, so that they win here as they do on embedded Flink.
        job.getUserJars()
                .addAll(
                        0,
                        jars.paths(libraries).stream()
                                .map(jar -> new org.apache.flink.core.fs.Path(jar.toUri()))
                                .toList());
    }

    /** The cluster's own settings say how long it remembers a job. */
    @Override
    public Object ticket(JobID job) {
        return job;
    }

    @Override
    public CompletableFuture<Integer> freeSlots() {
        return client().getClusterOverview().thenApply(overview -> overview.getNumSlotsAvailable());
    }

    @Override
    public CompletableFuture<List<Failure>> failures(JobID job) {
        JobExceptionsMessageParameters parameters = new JobExceptionsMessageParameters();
        parameters.jobPathParameter.resolve(job);
        return client().sendRequest(JobExceptionsHeaders.getInstance(), parameters, EmptyRequestBody.getInstance())
                .thenApply(info -> info.getExceptionHistory().getEntries().stream()
                        .map(entry -> new Failure(entry.getTimestamp(), FlinkFailures.causeIn(entry.getStacktrace())))
                        .toList());
    }

    @Override
    public CompletableFuture<Checkpoints> checkpoints(JobID job) {
        JobMessageParameters parameters = new JobMessageParameters();
        parameters.jobPathParameter.resolve(job);
        return client().sendRequest(
                        CheckpointingStatisticsHeaders.getInstance(), parameters, EmptyRequestBody.getInstance())
                .thenApply(statistics -> new Checkpoints(
                        statistics.getCounts().getNumberCompletedCheckpoints(),
                        Optional.ofNullable(statistics.getLatestCheckpoints().getCompletedCheckpointStatistics())
                                .map(last -> new Checkpoint(
                                        last.getId(),
                                        Instant.ofEpochMilli(last.getLatestAckTimestamp()),
                                        Duration.ofMillis(last.getDuration()),
                                        last.getStateSize()))));
    }

    @Override
    public void close() {
        jobManagers.close();
    }

    private static void requireSameRelease(String address, String version) {
        String ours = EnvironmentInformation.getVersion();
        String release = ours.substring(0, ours.lastIndexOf('.'));
        if (!version.startsWith(release + ".") && !version.startsWith(release + "-")) {
            throw new MillraceException(
                    "the cluster at " + address + " runs Flink " + version, "Use a Flink " + release + " cluster.");
        }
    }
}
