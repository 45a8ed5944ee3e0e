package dev.millrace.engine.job;

import dev.millrace.catalog.Catalog;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.time.ManualClock;
import dev.millrace.engine.cluster.FlinkFailures;
import dev.millrace.engine.cluster.Polling;
import dev.millrace.engine.setting.Settings;
import dev.millrace.flinksql.plan.FlinkPlan;
import dev.millrace.planner.bind.BoundQuery;
import dev.millrace.sql.tree.JobStatement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Keeps one copy of each job of a home running, and ends them together. Any thread may call it. */
public final class JobSupervisor {
    private final Catalog catalog;
    private final JobLauncher launcher;
    /** Those that this engine has started or attached to; of each id, the latest. */
    private final List<Job> jobs = new CopyOnWriteArrayList<>();

    private final List<StreamingQuery> queries = new CopyOnWriteArrayList<>();

    public JobSupervisor(Catalog catalog, JobLauncher launcher) {
        this.catalog = catalog;
        this.launcher = launcher;
    }

    /**
     * Starts an INSERT as a new job, resumes the job that it already is, or leaves that running.
     *
     * @return nothing if it is a bounded job that has already finished
     */
    public synchronized Optional<Job> start(
            StoredJob.Statement statement, JobStatement.From from, Consumer<String> notices) {
        requireOpen();
        return new JobStart(this, launcher, statement, notices).run(from);
    }

    public StreamingQuery select(BoundQuery query, Settings settings, boolean bounded, Consumer<String> notices) {
        return trackQuery(() -> launcher.select(query, settings, bounded, notices));
    }

    public StreamingQuery select(FlinkPlan plan, Settings settings, boolean bounded, Consumer<String> notices) {
        return trackQuery(() -> launcher.select(plan, settings, bounded, notices));
    }

    /** One job that cannot resume does not keep the others from it. Its cause is thrown at the end. */
    public synchronized List<Job> resumeAll(OptionalInt parallelism, Settings settings) {
        requireOpen();
        List<StoredJob> due = catalog.jobs().stream()
                .filter(job -> job.status() == StoredJob.Status.RUNNING
                        && !job.statement().bounded())
                .toList();
        List<Job> resumed = new ArrayList<>();
        forEachDespiteFailures(
                due,
                stored -> resumed.add(live(stored, settings).orElseGet(() -> {
                    Blueprint blueprint = launcher.plan(stored);
                    JobChanges.requireSameBrokers(stored, blueprint.brokers());
                    return track(launcher.submit(
                            stored,
                            blueprint,
                            parallelism.orElse(stored.attempt().parallelism()),
                            notice -> {}));
                })));
        return resumed;
    }

    /** Every job that the home knows, oldest first. */
    public List<StoredJob> all() {
        running();
        return catalog.jobs();
    }

    /** Those of one application. */
    public List<StoredJob> of(String application) {
        return all().stream()
                .filter(job -> job.statement().application().equals(application))
                .toList();
    }

    public List<Job> running() {
        return jobs.stream().filter(job -> !job.hasEnded()).toList();
    }

    /** The job if it is running, here or on a remote cluster where an earlier engine left it. */
    public synchronized Optional<Job> live(StoredJob stored, Settings settings) {
        Optional<Job> tracked = jobs.stream()
                .filter(job -> job.id().equals(stored.id()))
                // A later submission that got no answer may be running all the same.
                .filter(job ->
                        !job.isKnownToHaveEnded() || job.stored().attempt().equals(stored.attempt()))
                .findAny();
        return tracked.isPresent()
                ? tracked.filter(job -> !job.hasEnded())
                : launcher.attach(stored, settings).map(this::track);
    }

    /** Stops jobs cleanly, all at once, and returns those that were running. None of them will resume by itself. */
    public List<Job> stop(List<StoredJob> chosen, Settings settings) {
        List<Job> stopping = new ArrayList<>();
        for (StoredJob stored : chosen) {
            Optional<Job> live = live(stored, settings);
            live.ifPresent(stopping::add);
            if (live.isEmpty()) {
                stored(job -> job.id().equals(stored.id()) && job.status() == StoredJob.Status.RUNNING)
                        .ifPresent(job -> catalog.save(job.with(StoredJob.Status.STOPPED, job.checkpoint(), null)));
            }
        }
        return together(stopping, Job::stop);
    }

    public List<Job> stopAll() {
        return together(running(), Job::stop);
    }

    /** Publishes what a job that is not running wrote up to its last checkpoint, before one of its tables is dropped. */
    public synchronized void settleTargets(StoredJob stored, Consumer<String> notices) {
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
    public synchronized void forget(StoredJob stored) {
        jobs.removeIf(job -> job.id().equals(stored.id()));
        catalog.removeJob(stored.id());
        launcher.discard(stored);
    }

    /** Waits until no job runs, then throws the cause of the first that failed. */
    public void await(Consumer<String> warnings) {
        JobWatch watch = new JobWatch(warnings);
        Polling.until(() -> jobs.stream().filter(watch::isRunning).count() == 0, Polling.FOR_EVER);
        watch.throwFirstFailure();
    }

    public void settle(ManualClock clock) {
        List<Job> unended =
                jobs.stream().filter(job -> !job.isKnownToHaveEnded()).toList();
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
        end(job -> {
            if (job.stored().attempt().cluster() == null) {
                job.stop();
            } else {
                job.detach();
            }
        });
    }

    /** Puts a new job in the place of one that is not running, in one step. */
    void replace(StoredJob old, StoredJob fresh) {
        catalog.replaceJob(old.id(), fresh);
        jobs.removeIf(job -> job.id().equals(old.id()));
        launcher.discard(old);
    }

    private void end(Consumer<Job> ending) {
        launcher.shutdown().cancel();
        List<Job> started;
        // A start that is under way has either given up or tracked its job by the time that it lets go.
        synchronized (this) {
            started = List.copyOf(jobs);
        }
        try (launcher) {
            try {
                together(started, ending);
            } finally {
                together(queries, StreamingQuery::close);
            }
        } finally {
            // Whoever still waits for a job must not ask a cluster or a catalog that has been closed.
            jobs.forEach(Job::detach);
        }
    }

    private synchronized StreamingQuery trackQuery(Supplier<StreamingQuery> start) {
        requireOpen();
        queries.removeIf(StreamingQuery::hasEnded);
        StreamingQuery running = start.get();
        queries.add(running);
        return running;
    }

    Job track(Job job) {
        jobs.removeIf(earlier -> earlier.id().equals(job.id()));
        jobs.add(job);
        return job;
    }

    Optional<StoredJob> stored(Predicate<StoredJob> condition) {
        return catalog.jobs().stream().filter(condition).findFirst();
    }

    private static <T> List<T> together(List<T> items, Consumer<T> action) {
        List<CompletableFuture<Void>> actions = items.stream()
                .map(item -> CompletableFuture.runAsync(
                        () -> action.accept(item), task -> new Thread(task, "job-ending").start()))
                .toList();
        forEachDespiteFailures(actions, done -> FlinkFailures.await(done, Polling.FOR_EVER, "cannot end a job"));
        return items;
    }

    /** Throws the first failure at the end. */
    public static <T> void forEachDespiteFailures(List<T> items, Consumer<T> action) {
        MillraceException first = null;
        for (T item : items) {
            try {
                action.accept(item);
            } catch (MillraceException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
