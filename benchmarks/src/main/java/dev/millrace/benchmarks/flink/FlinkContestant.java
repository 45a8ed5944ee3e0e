package dev.millrace.benchmarks.flink;

import static java.util.Objects.requireNonNull;

import dev.millrace.benchmarks.trial.Contestant;
import dev.millrace.benchmarks.trial.Tally;
import dev.millrace.benchmarks.trial.Trial;
import dev.millrace.benchmarks.trial.Updates;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** Runs trials as Flink SQL, on a cluster that stays up between them. Planning is not timed. */
public final class FlinkContestant implements Contestant {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int SLOTS = 2;
    private static final long PROGRESS_POLL_MILLIS = 10;
    private static final Duration LONGEST_WAIT_FOR_CLOCK = Duration.ofMinutes(1);

    private final MiniCluster cluster;
    private final Set<String> doneInDatabase = new HashSet<>();

    private FlinkContestant(Path directory) throws Exception {
        System.setProperty("derby.system.home", directory.toString());
        Configuration configuration = new Configuration()
                .set(CoreOptions.TMP_DIRS, directory.toString())
                .set(RestOptions.ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_PORT, "0");
        configuration.setString("metrics.reporter.progress.factory.class", SourceProgress.class.getName());
        cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(configuration)
                .setNumSlotsPerTaskManager(SLOTS)
                .setCommonBindAddress(LOOPBACK)
                .build());
        cluster.start();
    }

    public static void main(String[] arguments) {
        Path directory = Path.of(arguments[0]);
        Contestant.serve(directory, () -> new FlinkContestant(directory));
    }

    @Override
    public Callable<Finished> prepare(Trial trial, Path directory) throws SQLException {
        fillDatabase(trial.databaseStatements());
        Configuration configuration = Configuration.fromMap(trial.settings())
                .set(
                        CheckpointingOptions.CHECKPOINTS_DIRECTORY,
                        directory.toUri().toString());
        StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment(configuration);
        StreamTableEnvironment tables = StreamTableEnvironment.create(environment);
        tables.getConfig().addConfiguration(configuration);
        trial.definitions().forEach(tables::executeSql);
        tables.createStatementSet().addInsertSql(trial.insert()).attachAsDataStream();
        JobGraph job = environment.getStreamGraph().getJobGraph();
        Updates updates = trial.updates();
        if (trial.stopFile() != null) {
            return () -> runUntilTold(job, trial);
        } else if (trial.awaitedRows() > 0) {
            return () -> runAndAwaitClock(job, trial);
        }
        return () -> updates == null ? run(job, trial.stopAfterRows(), directory) : run(job, updates);
    }

    private void fillDatabase(List<String> statements) throws SQLException {
        for (String sql : statements) {
            if (doneInDatabase.add(sql)) {
                try (Connection connection = DriverManager.getConnection(Trial.DATABASE);
                        Statement statement = connection.createStatement()) {
                    statement.execute(sql);
                }
            }
        }
    }

    private Finished run(JobGraph job, long stopAfterRows, Path directory) throws Exception {
        long start = System.nanoTime();
        cluster.submitJob(job).get();
        CompletableFuture<JobResult> ending = cluster.requestJobResult(job.getJobID());
        if (stopAfterRows > 0) {
            awaitRead(stopAfterRows, ending);
            if (!ending.isDone()) {
                cluster.stopWithSavepoint(
                                job.getJobID(), directory.toUri().toString(), true, SavepointFormatType.NATIVE)
                        .get();
            }
        }
        JobResult result = ending.get();
        Duration runTime = Duration.ofNanos(System.nanoTime() - start);
        requireSuccess(result);
        return new Finished(runTime, checkpoints(job));
    }

    private Finished run(JobGraph job, Updates updates) throws Exception {
        long start = System.nanoTime();
        cluster.submitJob(job).get();
        CompletableFuture<JobResult> ending = cluster.requestJobResult(job.getJobID());
        Duration idle = updates.applyAndAwaitOutput(new Updates.Follower() {
            @Override
            public boolean hasReadSnapshot() {
                return SourceProgress.rowsRead(updates.table()) >= updates.tableRows();
            }

            // Flink's source turns to the binlog only once a checkpoint has completed after its snapshot.
            @Override
            public boolean hasOnlyTheBinlogToWaitFor() {
                return SourceProgress.rowsRead(updates.table()) == updates.tableRows()
                        && SourceProgress.rowsRead() == updates.tableRows() + updates.streamRows();
            }

            @Override
            public void requireRunning() throws Exception {
                FlinkContestant.this.requireRunning(ending);
            }
        });
        Finished finished =
                new Finished(Duration.ofNanos(System.nanoTime() - start).minus(idle), checkpoints(job));
        cluster.cancelJob(job.getJobID()).get();
        ending.get();
        updates.undo();
        return finished;
    }

    private Finished runAndAwaitClock(JobGraph job, Trial trial) throws Exception {
        long start = System.nanoTime();
        cluster.submitJob(job).get();
        CompletableFuture<JobResult> ending = cluster.requestJobResult(job.getJobID());
        awaitRead(trial.stopAfterRows(), ending);
        Finished finished = new Finished(Duration.ofNanos(System.nanoTime() - start), checkpoints(job));
        long deadline = System.nanoTime() + LONGEST_WAIT_FOR_CLOCK.toNanos();
        while (Tally.total().rows() < trial.awaitedRows() && System.nanoTime() < deadline) {
            requireRunning(ending);
            Thread.sleep(PROGRESS_POLL_MILLIS);
        }
        cluster.cancelJob(job.getJobID()).get();
        ending.get();
        return finished;
    }

    private static void awaitRead(long rows, CompletableFuture<JobResult> ending) throws InterruptedException {
        while (SourceProgress.rowsRead() < rows && !ending.isDone()) {
            Thread.sleep(PROGRESS_POLL_MILLIS);
        }
    }

    private Finished runUntilTold(JobGraph job, Trial trial) throws Exception {
        long start = System.nanoTime();
        cluster.submitJob(job).get();
        CompletableFuture<JobResult> ending = cluster.requestJobResult(job.getJobID());
        trial.awaitStop(() -> requireRunning(ending));
        return new Finished(Duration.ofNanos(System.nanoTime() - start), checkpoints(job));
    }

    private void requireRunning(CompletableFuture<JobResult> ending) throws Exception {
        if (ending.isDone()) {
            requireSuccess(ending.get());
        }
    }

    private void requireSuccess(JobResult result) throws Exception {
        result.toJobExecutionResult(getClass().getClassLoader());
    }

    private long checkpoints(JobGraph job) throws Exception {
        return requireNonNull(
                        cluster.getArchivedExecutionGraph(job.getJobID()).get().getCheckpointStatsSnapshot())
                .getCounts()
                .getNumberOfCompletedCheckpoints();
    }
}
