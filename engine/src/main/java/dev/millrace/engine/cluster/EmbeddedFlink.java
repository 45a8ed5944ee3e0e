package dev.millrace.engine.cluster;

import dev.millrace.engine.home.FileTrees;
import dev.millrace.engine.setting.FlinkKeys;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.client.program.MiniClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.highavailability.HighAvailabilityServices;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.runtime.scheduler.ExecutionGraphInfo;
import org.apache.flink.state.rocksdb.RocksDBOptions;

/** Flink in this process. It listens on loopback only, and its working files are deleted when it closes. */
final class EmbeddedFlink implements FlinkCluster {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int SLOTS = 512;
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final Path directory;
    private final InspectableCluster cluster;
    private final MiniClusterClient client;

    private EmbeddedFlink(Path directory, InspectableCluster cluster) {
        this.directory = directory;
        this.cluster = cluster;
        this.client = new MiniClusterClient(cluster.getConfiguration(), cluster);
    }

    static EmbeddedFlink start(Path directory, Map<String, String> settings) {
        InspectableCluster cluster = new InspectableCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(configuration(directory, settings))
                .setNumSlotsPerTaskManager(SLOTS)
                .setCommonBindAddress(LOOPBACK)
                .build());
        try {
            // Submitted jobs are kept here, with their passwords.
            FileTrees.recreatePrivately(directory);
            cluster.start();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return new EmbeddedFlink(directory, cluster);
    }

    private static Configuration configuration(Path directory, Map<String, String> settings) {
        Configuration configuration = new Configuration()
                .set(CoreOptions.TMP_DIRS, directory.toString())
                // A user's jar may bundle other versions of Hive, of Kafka's client or of the API.
                .set(CoreOptions.CLASSLOADER_RESOLVE_ORDER, "parent-first")
                // Threads that jobs share, such as those of an HDFS client, inherit the loader of the first.
                .set(CoreOptions.CHECK_LEAKED_CLASSLOADER, false)
                .set(WebOptions.TMP_DIR, directory.toString())
                .set(RestOptions.ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_PORT, "0")
                .set(RestOptions.SERVER_NUM_THREADS, 1)
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
                // Else a task that is slow to cancel would end the only TaskManager, and every job with it.
                .set(TaskManagerOptions.TASK_CANCELLATION_TIMEOUT, Duration.ZERO)
                // Asking for tokens would start Hadoop, for users who have no use for it too.
                .set(SecurityOptions.DELEGATION_TOKENS_ENABLED, false)
                // Flink's own window operators buffer rows in their slot's share. It is allocated only as they do.
                .set(
                        TaskManagerOptions.MANAGED_MEMORY_SIZE,
                        MemorySize.ofMebiBytes(64).multiply(SLOTS))
                .set(RocksDBOptions.FIX_PER_TM_MEMORY_SIZE, MemorySize.ofMebiBytes(256));
        settings.forEach((key, value) -> {
            if (FlinkKeys.sizesEmbeddedFlink(key)) {
                configuration.setString(key, value);
            }
        });
        if (!configuration.contains(TaskManagerOptions.NETWORK_MEMORY_MIN)
                && !configuration.contains(TaskManagerOptions.NETWORK_MEMORY_MAX)) {
            configuration.set(TaskManagerOptions.NETWORK_MEMORY_MAX, MemorySize.ofMebiBytes(128));
        }
        return configuration;
    }

    @Override
    public ClusterClient<?> client() {
        return client;
    }

    /** Managed memory is divided among all the slots, so jobs share one budget for RocksDB instead. */
    @Override
    public Configuration jobDefaults() {
        return new Configuration()
                .set(RocksDBOptions.USE_MANAGED_MEMORY, false)
                .set(RocksDBOptions.OPTIONS_FACTORY, SmallManifests.class.getName());
    }

    @Override
    public void addCode(JobGraph job, List<String> libraries) {
        // Tasks run on this process's class path.
    }

    @Override
    public Object ticket(JobID job) {
        return cluster.endedJobs.ticket(job);
    }

    @Override
    public CompletableFuture<Integer> freeSlots() {
        return cluster.requestClusterOverview().thenApply(overview -> overview.getNumSlotsAvailable());
    }

    @Override
    public CompletableFuture<List<Failure>> failures(JobID job) {
        return cluster.inspect(job)
                .thenApply(info -> StreamSupport.stream(
                                info.getExceptionHistory().spliterator(), false)
                        .map(entry ->
                                new Failure(entry.getTimestamp(), FlinkFailures.causeIn(entry.getExceptionAsString())))
                        .toList());
    }

    @Override
    public CompletableFuture<Checkpoints> checkpoints(JobID job) {
        return cluster.inspect(job).thenApply(info -> {
            CheckpointStatsSnapshot statistics =
                    info.getArchivedExecutionGraph().getCheckpointStatsSnapshot();
            return statistics == null
                    ? Checkpoints.NONE
                    : new Checkpoints(
                            statistics.getCounts().getNumberOfCompletedCheckpoints(),
                            Optional.ofNullable(statistics.getHistory().getLatestCompletedCheckpoint())
                                    .map(last -> new Checkpoint(
                                            last.getCheckpointId(),
                                            Instant.ofEpochMilli(last.getLatestAckTimestamp()),
                                            Duration.ofMillis(last.getEndToEndDuration()),
                                            last.getStateSize())));
        });
    }

    @Override
    public void close() {
        FlinkFailures.await(cluster.closeAsync(), TIMEOUT, "cannot stop embedded Flink");
        FileTrees.delete(directory);
    }

    /**
     * Opens the way to a job's history of failures, which {@code MiniCluster} keeps to its subclasses, closes its REST
     * API, and lets go of jobs that have ended.
     */
    private static final class InspectableCluster extends MiniCluster {
        final EndedJobs endedJobs = new EndedJobs();

        InspectableCluster(MiniClusterConfiguration configuration) {
            super(configuration);
        }

        /** No method chooses the heartbeats. This is the first to be called after their field is set. */
        @Override
        public void startTaskManager() throws Exception {
            Field heartbeats = MiniCluster.class.getDeclaredField("heartbeatServices");
            heartbeats.setAccessible(true);
            heartbeats.set(this, new InProcessHeartbeats());
            super.startTaskManager();
        }

        @Override
        protected HighAvailabilityServices createHighAvailabilityServices(Configuration settings, Executor executor) {
            return new ForgetfulHaServices(executor);
        }

        @Override
        protected DispatcherResourceManagerComponentFactory createDispatcherResourceManagerComponentFactory() {
            DispatcherResourceManagerComponentFactory factory = new DefaultDispatcherResourceManagerComponentFactory(
                    DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
                    StandaloneResourceManagerFactory.getInstance(),
                    new EmptyRestEndpoint());
            return (settings,
                    id,
                    io,
                    rpc,
                    ha,
                    blobs,
                    beats,
                    tokens,
                    metrics,
                    unusedStore,
                    queries,
                    enrichers,
                    errors) -> factory.create(
                    settings, id, io, rpc, ha, blobs, beats, tokens, metrics, endedJobs, queries, enrichers, errors);
        }

        CompletableFuture<ExecutionGraphInfo> inspect(JobID job) {
            return getDispatcherGatewayFuture()
                    .thenCompose(dispatcher -> dispatcher.requestExecutionGraphInfo(job, TIMEOUT));
        }
    }
}
