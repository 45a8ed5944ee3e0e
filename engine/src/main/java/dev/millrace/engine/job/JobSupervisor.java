package dev.millrace.engine.job;

import dev.millrace.catalog.Catalog;
import dev.millrace.catalog.ClassUse;
import dev.millrace.catalog.StoredJob;
import dev.millrace.catalog.StreamJob;
import dev.millrace.core.error.ErrorReport;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.SqlState;
import dev.millrace.core.time.ManualClock;
import dev.millrace.engine.cluster.FlinkFailures;
import dev.millrace.engine.cluster.Polling;
import dev.millrace.engine.code.UserCode;
import dev.millrace.engine.concurrent.Claim;
import dev.millrace.engine.concurrent.Claims;
import dev.millrace.engine.setting.Settings;
import dev.millrace.flinksql.plan.FlinkPlan;
import dev.millrace.planner.bind.BoundQuery;
import dev.millrace.sql.tree.JobStatement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Keeps one copy of each job of a home running, and ends them together. Any thread may call it. */
public final class JobSupervisor {
    /** Shared by whatever is putting something on Flink, and taken whole by the end. */
    private static final String SUBMISSIONS = "submissions";

    private final Claims claims = new Claims();
    private final Catalog catalog;
    private final JobLauncher launcher;
    private final JobRoster roster;
    private final List<StreamingQuery> queries = new CopyOnWriteArrayList<>();

    public JobSupervisor(Catalog catalog, JobLauncher launcher) {
        this.catalog = catalog;
        this.launcher = launcher;
        this.roster = new JobRoster(catalog, launcher, claims);
    }

    /** What keeps the statements of an engine's sessions, and its jobs' starts and stops, out of each other's way. */
    public Claims claims() {
        return claims;
    }

    /**
     * Starts an INSERT as a new job, resumes the job that it already is, or leaves that running.
     *
     * @return nothing if it is a bounded job that has already finished
     */
    public Optional<Job> start(JobRequest request, JobStatement.From from, Consumer<String> notices) {
        StoredJob.Statement statement = request.statement();
        return claims.holding(JobClaims.onStatement(statement), () -> {
            Stream<String> ids = Stream.concat(
                    Stream.of(JobIds.of(statement)),
                    roster.stored(job -> job.statement().isSameJob(statement)).map(StoredJob::id).stream());
            return claims.holding(
                    JobClaims.onJobs(ids),
                    () -> submitting(() -> new JobStart(roster, launcher, request, notices).run(from)));
        });
    }

    public StreamingQuery select(
            BoundQuery query, UserCode code, Settings settings, boolean bounded, Consumer<String> notices) {
        return trackQuery(() -> launcher.selects().select(query, code, settings, bounded, notices));
    }

    public StreamingQuery select(
            FlinkPlan plan, UserCode code, Settings settings, boolean bounded, Consumer<String> notices) {
        return trackQuery(() -> launcher.selects().select(plan, code, settings, bounded, notices));
    }

    /** One job that cannot resume does not keep the others from it. Its cause is thrown at the end. */
    public List<Job> resumeAll(OptionalInt parallelism, Settings settings) {
        requireOpen();
        List<Job> resumed = new ArrayList<>();
        ForAll.inTurn(due(), job -> resume(job, parallelism, settings).ifPresent(resumed::add));
        return resumed;
    }

    /** Resumes the jobs that were running, then tells of all jobs' troubles. It returns when the engine closes. */
    public void keep(Settings settings, Consumer<String> news) {
        new JobKeeper(this, roster, settings, news).run();
    }

    /**
     * The jobs that the home knows and that meet a condition, oldest first. Flink is asked about these alone, so that
     * their status is up to date. The condition must therefore not depend on it.
     */
    public List<StoredJob> find(Predicate<StoredJob> condition) {
        roster.tracked().stream().filter(job -> condition.test(job.stored())).forEach(Job::status);
        return catalog.jobs().stream().filter(condition).toList();
    }

    /** Those of one application. */
    public List<StoredJob> of(String application) {
        return find(job -> job.statement().application().equals(application));
    }

    /** The user's classes that a STREAMJOB last ran with. */
    public List<ClassUse> classesOf(StreamJob declared) {
        return roster.stored(job -> declared.name().equals(job.statement().name())
                        && declared.application().equals(job.statement().application()))
                .map(job -> job.statement().classes())
                .orElse(List.of());
    }

    public List<Job> running() {
        return roster.tracked().stream().filter(job -> !job.hasEnded()).toList();
    }

    /**
     * The job if it is running, here or on a remote cluster where an earlier engine left it. One that another session
     * is still starting is not.
     */
    public Optional<Job> live(StoredJob stored, Settings settings) {
        return roster.live(stored, settings);
    }

    /** Stops jobs cleanly, all at once, and returns those that were running. None of them will resume by itself. */
    public List<Job> stop(List<StoredJob> chosen, Settings settings) {
        return claims.holding(JobClaims.onJobs(chosen.stream().map(StoredJob::id)), () -> {
            List<Job> stopping = new ArrayList<>();
            for (StoredJob earlier : chosen) {
                Optional<Job> live = roster.latest(earlier).flatMap(stored -> live(stored, settings));
                live.ifPresent(stopping::add);
                roster.latest(earlier)
                        .filter(job -> live.isEmpty() && job.status() == StoredJob.Status.RUNNING)
                        .ifPresent(job -> catalog.save(job.with(StoredJob.Status.STOPPED, job.checkpoint(), null)));
            }
            return ForAll.atOnce(stopping, Job::stop);
        });
    }

    /** Stops the job of a statement that was cancelled. */
    public void stop(Job job) {
        job.stop();
    }

    /** Publishes what a job that is not running wrote up to its last checkpoint, before one of its tables is dropped. */
    public void settleTargets(StoredJob stored, Consumer<String> notices) {
        try {
            Optional<Predecessor> ended = launcher.predecessorIfIntact(stored, notices);
            if (ended.isPresent()) {
                launcher.settle(ended.get());
            }
        } catch (IOException e) {
            throw FlinkFailures.explain("cannot publish the rows of job " + stored.label(), e);
        }
    }

    /** Removes a job that is not running, with its position and state. */
    public void forget(StoredJob stored) {
        claims.perform(JobClaims.onJobs(Stream.of(stored.id())), () -> roster.remove(stored));
    }

    /** Waits until no job runs, then throws the cause of the first that failed. */
    public void await(Consumer<String> warnings) {
        JobWatch watch = new JobWatch(warnings);
        Polling.until(() -> roster.tracked().stream().filter(watch::isRunning).count() == 0, Polling.FOR_EVER);
        watch.throwFirstFailure();
    }

    public void settle(ManualClock clock) {
        List<Job> unended = roster.tracked().stream()
                .filter(job -> !job.isKnownToHaveEnded())
                .toList();
        Probe.settle(clock, unended, List.copyOf(queries));
    }

    public boolean isClosed() {
        return launcher.shutdown().isCancelled();
    }

    public void requireOpen() {
        launcher.shutdown().requireNotCancelled();
    }

    public void close() {
        end(Job::stop);
    }

    public void abandon() {
        end(Job::abandon);
    }

    public void detach() {
        endEmbedded(Job::stop);
    }

    public void suspend() {
        endEmbedded(Job::suspend);
    }

    /** Those that the catalog has as running, and that have no end. */
    List<StoredJob> due() {
        return catalog.jobs().stream().filter(JobSupervisor::isDue).toList();
    }

    /** Gives nothing if a statement has stopped or dropped it meanwhile. A failure is noted with the job, and thrown. */
    Optional<Job> resume(StoredJob due, OptionalInt parallelism, Settings settings) {
        List<Claim> needed = new ArrayList<>(JobClaims.onJobs(Stream.of(due.id())));
        needed.addAll(JobClaims.onTargets(due.statement()));
        return claims.holding(
                needed,
                () -> submitting(() -> roster.latest(due)
                        .filter(JobSupervisor::isDue)
                        .map(stored -> {
                            try {
                                return live(stored, settings).orElseGet(() -> resubmit(stored, parallelism));
                            } catch (MillraceException e) {
                                roster.latest(due)
                                        .ifPresent(job -> catalog.save(
                                                job.with(job.status(), job.checkpoint(), ErrorReport.cause(e))));
                                throw e;
                            }
                        })));
    }

    private static boolean isDue(StoredJob job) {
        return job.status() == StoredJob.Status.RUNNING && !job.statement().bounded();
    }

    private Job resubmit(StoredJob stored, OptionalInt parallelism) {
        Blueprint blueprint = launcher.plan(stored);
        JobChanges.requireSameBrokers(stored, blueprint.brokers());
        return roster.track(launcher.submit(
                stored, blueprint, parallelism.orElse(stored.attempt().parallelism()), notice -> {}));
    }

    private <T> T submitting(Supplier<T> work) {
        return claims.holding(List.of(new Claim(SUBMISSIONS, false)), () -> {
            requireOpen();
            return work.get();
        });
    }

    /** Jobs on a remote cluster are left running. */
    private void endEmbedded(Consumer<Job> ending) {
        end(job -> {
            if (job.stored().attempt().cluster() == null) {
                ending.accept(job);
            } else {
                job.detach();
            }
        });
    }

    private void end(Consumer<Job> ending) {
        launcher.shutdown().cancel(new MillraceException("Millrace is shutting down").as(SqlState.CONNECTION_CLOSED));
        // A start that is under way has either given up or tracked its job by the time that it lets go.
        List<Job> started = claims.holding(List.of(new Claim(SUBMISSIONS, true)), roster::tracked);
        try (launcher) {
            try {
                ForAll.atOnce(started, ending);
            } finally {
                ForAll.atOnce(queries, StreamingQuery::close);
            }
        } finally {
            // Whoever still waits for a job must not ask a cluster or a catalog that has been closed.
            roster.tracked().forEach(Job::detach);
        }
    }

    private StreamingQuery trackQuery(Supplier<StreamingQuery> start) {
        return submitting(() -> {
            queries.removeIf(StreamingQuery::hasEnded);
            StreamingQuery running = start.get();
            queries.add(running);
            return running;
        });
    }
}
