package dev.millrace.engine.job;

import dev.millrace.catalog.StoredJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.cluster.FlinkFailures;
import dev.millrace.engine.setting.Settings;
import dev.millrace.sql.tree.JobStatement.From;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** One start of a statement. It becomes a new job, resumes the job that it already is, or takes that job's place. */
final class JobStart {
    private final JobRoster jobs;
    private final JobLauncher launcher;
    private final StoredJob.Statement statement;
    private final Settings settings;
    private final Blueprint blueprint;
    private final Consumer<String> notices;

    JobStart(JobRoster jobs, JobLauncher launcher, JobRequest request, Consumer<String> notices) {
        this.jobs = jobs;
        this.launcher = launcher;
        this.statement = request.statement();
        this.notices = notices;
        settings = new Settings(statement.settings());
        blueprint = launcher.plan(request, settings.zone());
    }

    /** Returns nothing if it is a bounded job that has already finished. */
    Optional<Job> run(From from) {
        String id = JobIds.of(statement);
        Optional<StoredJob> holder = jobs.stored(job -> job.id().equalsIgnoreCase(id));
        StoredJob known = jobs.stored(job -> job.statement().isSameJob(statement))
                .or(() -> holder.filter(job -> job.statement().name() == null && statement.name() == null))
                .orElse(null);
        Optional<String> change = Optional.ofNullable(known).flatMap(job -> launcher.change(job, statement, blueprint));
        if (known != null && change.isEmpty() && from == From.WHERE_IT_STOPPED && !isGivenUp(known)) {
            return resume(known);
        } else if (holder.isPresent() && (known == null || !holder.get().id().equals(known.id()))) {
            throw JobChanges.idTaken(id);
        }
        launcher.placement().check(statement.definitions(), settings, blueprint);
        long startNanos = System.nanoTime();
        StoredJob fresh;
        if (known == null) {
            fresh = launcher.prepare(id, statement, blueprint, from, Optional.empty());
        } else if (statement.name() == null) {
            change.ifPresent(what -> JobChanges.requireConsent(known, statement, what));
            fresh = startOver(known, id, from);
            notices.accept("Job " + known.id() + " cannot resume, so it starts afresh.");
        } else {
            fresh = redeploy(known, id, from, change);
        }
        Duration preparation = Duration.ofNanos(System.nanoTime() - startNanos);
        Job job = submit(fresh);
        job.wasPreparedIn(preparation);
        return Optional.of(jobs.track(job));
    }

    /** A new job that fails before it is in the catalog, or is cancelled, leaves no files behind. */
    private Job submit(StoredJob fresh) {
        try {
            return JobGroup.submit(fresh, () -> launcher.submit(fresh, blueprint, settings.parallelism(), notices));
        } catch (RuntimeException e) {
            if (jobs.latest(fresh).isEmpty()) {
                launcher.discard(fresh);
            }
            throw e;
        }
    }

    /** Whether the user lets a bare INSERT start afresh, and its checkpoint is lost. */
    private boolean isGivenUp(StoredJob known) {
        return statement.name() == null
                && JobChanges.mayReplace(statement)
                && jobs.live(known, settings).isEmpty()
                && !launcher.isIntact(known);
    }

    private Optional<Job> resume(StoredJob known) {
        Optional<Job> live = jobs.live(known, settings);
        if (live.isPresent()) {
            notices.accept("Job " + known.label() + " is already running, with the settings "
                    + (known.statement().classes().isEmpty() ? "" : "and the jars ") + "that it was started with.");
            return live;
        }
        StoredJob latest = latest(known);
        if (launcher.hasFinished(latest)) {
            launcher.recordFinished(latest);
            return Optional.empty();
        }
        StoredJob resumed = latest.with(statement, blueprint.brokers());
        // A job keeps the time zone of its first start, even where the machine's has changed since.
        Blueprint inItsZone = settings.zone().getId().equals(latest.origin().zone())
                ? blueprint.continuing(resumed)
                : launcher.plan(resumed);
        launcher.checkResumption(resumed, inItsZone);
        Job job = jobs.track(
                JobGroup.submit(resumed, () -> launcher.submit(resumed, inItsZone, settings.parallelism(), notices)));
        notices.accept("Job " + known.label() + " resumes where it left off"
                + (statement.bounded() ? ", and reads up to where its streams ended when it first started." : "."));
        return Optional.of(job);
    }

    private StoredJob redeploy(StoredJob known, String id, From from, Optional<String> change) {
        if (from == From.WHERE_IT_STOPPED && !known.hasLostTarget() && !Predecessor.isStateless(launcher.plan(known))) {
            String start = "START STREAMJOB " + known.label();
            throw new MillraceException(
                    "job " + known.label() + " holds state that no longer fits, because of a change to "
                            + change.orElseThrow(),
                    "Undo the change to keep the state. To drop it and go on from the same position, run " + start
                            + " DISCARD STATE. To start over, run " + start + " FROM EARLIEST or FROM LATEST.");
        }
        if (from == From.WHERE_IT_STOPPED || from == From.POSITION_ALONE) {
            StoredJob fresh = takeOverPosition(known, id, from);
            notices.accept("Job " + known.label() + " goes on from its position, with no state from before.");
            return fresh;
        }
        StoredJob fresh = startOver(known, id, from);
        notices.accept("Job " + known.label() + " starts over, with no state from before.");
        return fresh;
    }

    /** The old job's checkpoint must be whole, since it has the position. */
    private StoredJob takeOverPosition(StoredJob known, String id, From from) {
        StoredJob old = stopped(known);
        Predecessor predecessor = launcher.predecessor(old);
        StoredJob fresh = launcher.prepare(id, statement, blueprint, from, Optional.of(predecessor));
        try {
            fresh = fresh.startingAt(
                    predecessor.handOver(blueprint, fresh.origin().inputs(), notices));
        } catch (IOException e) {
            throw giveUp(old, fresh, e);
        }
        return replace(old, Optional.of(predecessor), fresh);
    }

    /** A damaged checkpoint is no obstacle. It only keeps the old job's last rows from being published. */
    private StoredJob startOver(StoredJob known, String id, From from) {
        StoredJob old = stopped(known);
        Optional<Predecessor> intact = launcher.predecessorIfIntact(old, notices);
        return replace(old, intact, launcher.prepare(id, statement, blueprint, from, Optional.empty()));
    }

    /** Until the catalog has the new job in the old one's place, a crash or an error leaves the old one as it stopped. */
    private StoredJob replace(StoredJob old, Optional<Predecessor> toSettle, StoredJob fresh) {
        try {
            if (toSettle.isPresent()) {
                launcher.settle(toSettle.get());
            }
        } catch (IOException e) {
            throw giveUp(old, fresh, e);
        }
        jobs.replace(old, fresh);
        return fresh;
    }

    private MillraceException giveUp(StoredJob old, StoredJob fresh, IOException cause) {
        launcher.discard(fresh);
        return FlinkFailures.explain("cannot take over from job " + old.label(), cause);
    }

    private StoredJob stopped(StoredJob known) {
        jobs.live(known, settings).ifPresent(Job::stop);
        return latest(known);
    }

    /** Asking whether it runs may have brought its end to light, and into the catalog. */
    private StoredJob latest(StoredJob known) {
        return jobs.latest(known).orElseThrow();
    }
}
