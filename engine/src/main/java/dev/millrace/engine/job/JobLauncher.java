package dev.millrace.engine.job;

import dev.millrace.catalog.Catalog;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.language.Dialect;
import dev.millrace.core.time.JobClock;
import dev.millrace.engine.cluster.Clusters;
import dev.millrace.engine.cluster.FlinkCluster;
import dev.millrace.engine.cluster.FlinkFailures;
import dev.millrace.engine.cluster.FlinkJob;
import dev.millrace.engine.cluster.LocalServices;
import dev.millrace.engine.concurrent.Cancellation;
import dev.millrace.engine.home.Home;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.task.JobTarget;
import dev.millrace.planner.physical.JobContext;
import dev.millrace.planner.physical.JobOutline;
import dev.millrace.sql.tree.JobStatement;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;

/** Puts jobs on Flink. A job is in the catalog before it is submitted, so a crash at any moment leaves it resumable. */
public final class JobLauncher implements AutoCloseable {

    private final Home home;
    private final Catalog catalog;
    private final StoredData data;
    private final JobClock clock;
    private final Placement placement;
    private final Cancellation shutdown = new Cancellation();
    private final SelectLauncher selects;

    public JobLauncher(
            Home home, Catalog catalog, StoredData data, LocalServices services, JobClock clock, boolean sandbox) {
        this.home = home;
        this.catalog = catalog;
        this.data = data;
        this.clock = clock;
        this.placement = new Placement(new Clusters(services, home.directory().resolve("jars")), sandbox);
        this.selects = new SelectLauncher(home.directory().resolve("queries"), data, clock, placement, shutdown);
    }

    SelectLauncher selects() {
        return selects;
    }

    Placement placement() {
        return placement;
    }

    Cancellation shutdown() {
        return shutdown;
    }

    Blueprint plan(JobRequest request, ZoneId zone) {
        return request.blueprint(data, zone);
    }

    Blueprint plan(StoredJob job) {
        return plan(
                        JobRequest.unplanned(job.statement()),
                        ZoneId.of(job.origin().zone()))
                .continuing(job);
    }

    /** Fixes all that must stay the same through a new job's restarts. It is not in the catalog yet. */
    StoredJob prepare(
            String id,
            StoredJob.Statement statement,
            Blueprint blueprint,
            JobStatement.From from,
            Optional<Predecessor> continued) {
        Settings settings = new Settings(statement.settings());
        String key =
                id.toLowerCase(Locale.ROOT) + "-" + new JobID().toHexString().substring(0, 8);
        String root = placement.checkpointRoot(settings);
        Snapshots snapshots = new Snapshots(CheckpointLogin.open(root, settings), key, home);
        snapshots.create();
        Map<String, StoredJob.Input> inputs;
        try {
            if (statement.dialect() == Dialect.FLINK && placement.address(settings) == null) {
                snapshots.makePrivate();
            }
            if (continued.isPresent()) {
                continued.get().bequeath(blueprint, snapshots.tables());
            }
            inputs = cancellably(() -> blueprint.survey(new Positions(statement.bounded(), from), snapshots.tables()));
        } catch (IOException e) {
            snapshots.delete();
            throw FlinkFailures.explain("cannot copy the files of job " + id, e);
        } catch (RuntimeException e) {
            snapshots.delete();
            throw e;
        }
        StoredJob.Origin origin =
                new StoredJob.Origin(key, clock.epochMillis(), settings.zone().getId(), root, inputs);
        StoredJob.Attempt none = new StoredJob.Attempt(new JobID().toHexString(), null, settings.parallelism());
        return new StoredJob(id, statement, origin, none, StoredJob.Status.STOPPED, 0, null);
    }

    /** What keeps a job from resuming as a statement, if anything does. */
    Optional<String> change(StoredJob job, StoredJob.Statement statement, Blueprint blueprint) {
        return JobChanges.between(job, statement, blueprint.brokers(), data);
    }

    /** Fails if a job could not resume now, because a broker or the cluster cannot be reached. */
    void checkResumption(StoredJob job, Blueprint blueprint) {
        placement.check(
                job.statement().definitions(), new Settings(job.statement().settings()), blueprint);
        blueprint.checkInputs(snapshots(job).tables());
    }

    /** The job, if its last submission still runs on a remote cluster. */
    Optional<Job> attach(StoredJob stored, Settings settings) {
        return placement
                .lastCluster(stored, settings)
                .flatMap(cluster -> FlinkJob.find(
                                cluster, JobID.fromHexString(stored.attempt().flinkId()), name(stored))
                        .filter(flink -> !flink.status().isGloballyTerminalState())
                        .map(flink -> new Job(
                                stored,
                                flink,
                                snapshots(stored),
                                catalog,
                                () -> wiringOf(stored, cluster),
                                System.nanoTime())));
    }

    /** Builds the graph of a job that is already running. It runs whether or not that can be done here. */
    private Job.Wiring wiringOf(StoredJob stored, FlinkCluster cluster) {
        try {
            return assemble(stored, plan(stored), cluster, false).wiring();
        } catch (MillraceException e) {
            return new Job.Wiring(List.of(), JobOutline.NONE);
        }
    }

    /** Whether a bounded job reached its end, also if nobody was there to record that. It is not running. */
    boolean hasFinished(StoredJob stored) {
        return stored.status() == StoredJob.Status.FINISHED
                || (stored.status() == StoredJob.Status.RUNNING
                        && stored.statement().bounded()
                        && snapshots(stored).wereDeleted(stored.attempt()));
    }

    /** Whether a job that is not running has all that it needs to resume. */
    boolean isIntact(StoredJob stored) {
        try {
            if (!hasFinished(stored)) {
                Optional<Snapshots.Snapshot> unused = snapshots(stored).toResume(stored);
            }
            return true;
        } catch (MillraceException e) {
            return false;
        }
    }

    /** Submits a job that is not running, from its latest snapshot or else from its start positions. */
    Job submit(StoredJob previous, Blueprint blueprint, int parallelism, Consumer<String> notices) {
        Settings settings = new Settings(previous.statement().settings());
        Snapshots snapshots = snapshots(previous);
        Optional<Snapshots.Snapshot> snapshot = snapshots.toResume(previous);
        FlinkCluster cluster = placement.cluster(settings, parallelism, notices);
        JobID flinkId = new JobID();
        StoredJob stored = new StoredJob(
                previous.id(),
                previous.statement(),
                previous.origin(),
                new StoredJob.Attempt(flinkId.toHexString(), placement.address(settings), parallelism),
                StoredJob.Status.RUNNING,
                snapshot.map(Snapshots.Snapshot::number).orElse(0L),
                null);

        // The catalog has the job as running only once its tables are whole, so a crash cannot leave it half of one.
        Assembly assembly = assemble(
                stored,
                snapshot.map(blueprint::resuming).orElse(blueprint),
                cluster,
                previous.status() != StoredJob.Status.RUNNING);
        JobGraph graph = assembly.environment()
                .graph("millrace " + stored.id(), flinkId, blueprint.data().code());
        snapshot.ifPresent(from -> graph.setSavepointRestoreSettings(
                SavepointRestoreSettings.forPath(from.path().toString(), false, RecoveryClaimMode.NO_CLAIM)));
        snapshots.keepOnly(snapshot);
        catalog.save(stored);

        long startNanos = System.nanoTime();
        FlinkJob flink = FlinkJob.submit(cluster, graph, blueprint.taskLibraries(), name(stored));
        Job.Wiring wiring = assembly.wiring();
        Job job = new Job(stored, flink, snapshots, catalog, () -> wiring, startNanos);
        if (job.hasEnded() && job.failure().isPresent()) {
            throw job.failure().get();
        } else if (stored.attempt().cluster() != null && !snapshots.isSharedWith(stored.attempt())) {
            flink.cancel();
            job.stop();
            throw new MillraceException(
                    "the cluster does not share the directory " + snapshots.directory(),
                    "Keep the home, and " + SettingKeys.CHECKPOINT_DIRECTORY.key()
                            + " if it is set, where this machine and the cluster's see them at the same path.");
        }
        return job;
    }

    /** Deletes the checkpoints of a job that is not running. */
    void discard(StoredJob stored) {
        snapshots(stored).delete();
    }

    void recordFinished(StoredJob stored) {
        catalog.save(stored.with(StoredJob.Status.FINISHED, stored.checkpoint(), null));
    }

    /** Fails if its latest checkpoint is missing or damaged. */
    Predecessor predecessor(StoredJob stored) {
        return new Predecessor(
                stored,
                plan(stored),
                new SavedState(snapshots(stored)
                        .toResume(stored)
                        .map(Snapshots.Snapshot::operators)
                        .orElse(List.of())),
                snapshots(stored).tables());
    }

    Optional<Predecessor> predecessorIfIntact(StoredJob stored, Consumer<String> notices) {
        try {
            return Optional.of(predecessor(stored));
        } catch (MillraceException e) {
            notices.accept(
                    "Rows that job " + stored.label() + " had not yet published stay as they are: " + e.getMessage());
            return Optional.empty();
        }
    }

    void settle(Predecessor predecessor) throws IOException {
        predecessor.settle(data.problems());
    }

    @Override
    public void close() {
        placement.clusters().close();
    }

    private record Assembly(JobEnvironment environment, List<String> writers) {
        Job.Wiring wiring() {
            return new Job.Wiring(writers, environment.outline());
        }
    }

    private Assembly assemble(StoredJob stored, Blueprint blueprint, FlinkCluster cluster, boolean readsTablesAnew) {
        StoredJob.Origin origin = stored.origin();
        Snapshots snapshots = snapshots(stored);
        UnaryOperator<Target> asJob =
                target -> new JobTarget(target, origin.key(), snapshots.commitMark(stored.attempt()));
        JobContext context = new JobContext(
                stored.id(),
                new EvaluationContext(ZoneId.of(origin.zone()), clock),
                origin.firstStartMillis(),
                stored.statement().bounded(),
                stored.attempt().parallelism(),
                blueprint.futureTolerance(new Settings(stored.statement().settings())),
                asJob.apply(data.problems()));
        JobEnvironment environment = new JobEnvironment(JobConfiguration.ofInsert(cluster, stored, snapshots));
        Blueprint.Submission submission = new Blueprint.Submission(
                environment,
                context,
                origin.inputs(),
                snapshots.tables(),
                stored.attempt().flinkId());
        if (readsTablesAnew) {
            blueprint.takeSnapshots(submission);
        }
        return new Assembly(environment, blueprint.writeTo(submission, asJob));
    }

    private <T> T cancellably(Supplier<T> work) {
        return shutdown.run(() -> Cancellation.ofStatement().run(work));
    }

    private Snapshots snapshots(StoredJob stored) {
        Settings settings = new Settings(stored.statement().settings());
        return new Snapshots(
                CheckpointLogin.open(stored.origin().checkpointRoot(), settings),
                stored.origin().key(),
                home);
    }

    private static String name(StoredJob stored) {
        return "job " + stored.label();
    }
}
