package dev.millrace.engine.job;
import java.util.function.Supplier;
import dev.millrace.flinksql.plan.FlinkPlan;

import dev.millrace.catalog.Catalog;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.time.ManualClock;
import dev.millrace.engine.cluster.FlinkFailures;
import dev.millrace.engine.cluster.Polling;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import dev.millrace.planner.bind.BoundQuery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Keeps one copy of each job of a home running, and ends them together. Any thread may call it. */
public final class JobSupervisor {
    private final Catalog catalog;
    private final JobLauncher launcher;
    /** Those that this engine has started or attached to; of each id, the latest. */
    private final List<Job> jobs = new CopyOnWriteArrayList<>();

    private final List<StreamingQuery> queries = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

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
            StoredJob.Statement statement, Consumer<String> notices) {
requireOpen();
        Settings settings = new Settings(statement.settings());
        String id = settings.get(SettingKeys.JOB_ID)
                .filter(chosen -> !chosen.isEmpty())
                .orElseGet(statement::identity);
        Optional<StoredJob> known = stored(job -> job.statement().identity().equals(statement.identity()))
                .or(() -> stored(job -> job.id().equalsIgnoreCase(id)));
        Blueprint blueprint = launcher.plan(statement, settings.zone());
        if (known.isPresent()) {
            StoredJob stored = known.get();
            Optional<String> change = launcher.change(stored, statement, blueprint);
            if (change.isPresent()) {
                JobChanges.requireConsent(stored, statement, change.get());
            } else if (!JobChanges.mayReplace(statement)
                    || live(stored, settings).isPresent()
                    || launcher.isIntact(stored)) {
                return resume(stored, statement, blueprint, notices);
            }
        }
        if (!id.equalsIgnoreCase(known.map(StoredJob::id).orElse(id))
                && stored(job -> job.id().equalsIgnoreCase(id)).isPresent()) {
            throw JobChanges.idTaken(id);
        }
        if (known.isPresent()) {
            live(known.get(), settings).ifPresent(Job::stop);
        }
        long startNanos = System.nanoTime();
        StoredJob fresh = launcher.prepare(id, statement, blueprint);
        Duration preparation = Duration.ofNanos(System.nanoTime() - startNanos);
        known.ifPresent(replaced -> {
            forget(replaced);
            notices.accept("Job " + replaced.id() + " cannot resume, so it starts afresh.");
        });
        Job job = launcher.submit(fresh, blueprint, settings.parallelism(), notices);
        job.wasPreparedIn(preparation);
        return Optional.of(track(job));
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
                            stored, blueprint, parallelism.orElse(stored.attempt().parallelism()), notice -> {}));
                })));
        return resumed;
    }

    /** Every job that the home knows, oldest first. */
    public List<StoredJob> all() {
        running();
        return catalog.jobs();
    }

    public List<Job> running() {
        return jobs.stream().filter(job -> !job.hasEnded()).toList();
    }

    /** The job if it is running, here or on a remote cluster where an earlier engine left it. */
    public synchronized Optional<Job> live(StoredJob stored, Settings settings) {
        Optional<Job> tracked =
                jobs.stream().filter(job -> job.id().equals(stored.id())).findAny();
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

    /** Removes a job that is not running, with its position and state. */
    public synchronized void forget(StoredJob stored) {
        jobs.removeIf(job -> job.id().equals(stored.id()));
        launcher.forget(stored);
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
        return closed;
    }

    public void requireOpen() {
        if (closed) {
            throw new MillraceException("Millrace is shutting down");
        }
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

    private Optional<Job> resume(
            StoredJob stored, StoredJob.Statement statement, Blueprint planned, Consumer<String> notices) {
Settings settings = new Settings(statement.settings());
        Optional<Job> live = live(stored, settings);
        if (live.isPresent()) {
            notices.accept("Job " + stored.id() + " is already running, with the settings that it was started with.");
            return live;
        }
        // Asking may have brought its end to light, and into the catalog.
        StoredJob latest = stored(job -> job.id().equals(stored.id())).orElseThrow();
        if (launcher.hasFinished(latest)) {
            catalog.save(latest.with(StoredJob.Status.FINISHED, latest.checkpoint(), null));
            return Optional.empty();
        }
        StoredJob resumed = latest.with(statement, planned.brokers());
        // A job keeps the time zone of its first start, even where the machine's has changed since.
        Blueprint blueprint = settings.zone().getId().equals(latest.origin().zone()) ? planned : launcher.plan(resumed);
        launcher.checkResumption(resumed, blueprint);
        Job job = track(launcher.submit(resumed, blueprint, settings.parallelism(), notices));
        notices.accept("Job " + stored.id() + " resumes where it left off"
                + (statement.bounded() ? ", and reads up to where its streams ended when it first started." : "."));
        return Optional.of(job);
    }

    private void end(Consumer<Job> ending) {
        synchronized (this) {
            closed = true;
        }
        try (launcher) {
            try {
                together(jobs, ending);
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

    private Job track(Job job) {
        jobs.removeIf(earlier -> earlier.id().equals(job.id()));
        jobs.add(job);
        return job;
    }

    private Optional<StoredJob> stored(Predicate<StoredJob> condition) {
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

    private static <T> void forEachDespiteFailures(List<T> items, Consumer<T> action) {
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
