package dev.millrace.engine;

import dev.millrace.catalog.Application;
import dev.millrace.catalog.Applications;
import dev.millrace.catalog.StoredJob;
import dev.millrace.catalog.StreamJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Secrets;
import dev.millrace.engine.concurrent.Claim;
import dev.millrace.engine.job.JobClaims;
import dev.millrace.engine.job.JobRequest;
import dev.millrace.engine.job.JobSupervisor;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.status.JobStatus;
import dev.millrace.sql.tree.JobStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The jobs of all applications, for whoever watches them without SQL. Any thread may call it. */
public final class JobBoard {
    private final Applications applications;
    private final JobSupervisor jobs;
    private final Settings settings;
    private final Supplier<Session> sessions;

    JobBoard(Applications applications, JobSupervisor jobs, Settings settings, Supplier<Session> sessions) {
        this.applications = applications;
        this.jobs = jobs;
        this.settings = settings;
        this.sessions = sessions;
    }

    /** By application: its STREAMJOBs in order of name, started or not, then its bare INSERTs, oldest first. */
    public List<JobStatus> statuses() {
        List<StoredJob> started = jobs.find(job -> true);
        List<JobStatus> statuses = new ArrayList<>();
        for (Application application : applications.all()) {
            List<StoredJob> own = started.stream()
                    .filter(job -> job.statement().application().equals(application.name()))
                    .toList();
            for (StreamJob declared : applications.jobs(application.name())) {
                statuses.add(own.stream()
                        .filter(job -> declared.name().equals(job.statement().name()))
                        .findAny()
                        .map(this::status)
                        .orElseGet(() -> JobStatus.of(declared)));
            }
            own.stream()
                    .filter(job -> job.statement().name() == null)
                    .map(this::status)
                    .forEach(statuses::add);
        }
        // An INSERT that was under way may have started its job after its application was dropped.
        started.stream()
                .filter(job -> job.status() == StoredJob.Status.RUNNING
                        && applications.find(job.statement().application()).isEmpty())
                .map(this::status)
                .forEach(statuses::add);
        return statuses;
    }

    /**
     * Starts a STREAMJOB by its name, or a bare INSERT by its id, and returns the notices. One that has run before has
     * the settings that it had then, since whoever starts it here has no SET to repeat them with.
     */
    public List<String> start(String application, String job) {
        List<String> notices = new ArrayList<>();
        Optional<StoredJob> earlier = find(application, job);
        if (earlier.isPresent() && earlier.get().statement().name() == null) {
            startBare(earlier.get(), notices::add);
        } else {
            Session session = sessions.get();
            session.with(
                    earlier.map(stored -> stored.statement().settings()).orElse(Map.of()),
                    () -> notices.addAll(execute(session, "START", application, job)));
        }
        return notices.stream().map(Secrets::maskText).toList();
    }

    /** Does what STOP STREAMJOB does, and returns the notices. */
    public List<String> stop(String application, String job) {
        return execute(sessions.get(), "STOP", application, job);
    }

    private void startBare(StoredJob seen, Consumer<String> notices) {
        // The statement of a bounded job keeps its claim until the job's end.
        if (jobs.live(seen, settings).isPresent()) {
            notices.accept("Job " + seen.label() + " is already running.");
            return;
        }
        List<Claim> claims = new ArrayList<>(JobClaims.onTargets(seen.statement()));
        claims.addAll(JobClaims.onStatement(seen.statement()));
        jobs.claims().perform(claims, () -> {
            // Started as a new job, one that has gone meanwhile would repeat its rows or write to a dropped table.
            StoredJob.Statement statement = find(seen.statement().application(), seen.label())
                    .map(StoredJob::statement)
                    .filter(seen.statement()::isSameJob)
                    .orElseThrow(() -> new MillraceException(
                            "job " + seen.label() + " has finished or was dropped meanwhile",
                            "To start a new job, run its INSERT again."));
            jobs.start(JobRequest.unplanned(statement), JobStatement.From.WHERE_IT_STOPPED, notices);
        });
    }

    private static List<String> execute(Session session, String verb, String application, String job) {
        String sql = "USE APPLICATION " + DefinitionText.name(application) + "; " + verb + " STREAMJOB "
                + DefinitionText.name(job);
        List<String> notices = new ArrayList<>();
        session.execute(new Script("job", sql), outcome -> notices.addAll(outcome.notices()));
        return notices;
    }

    private Optional<StoredJob> find(String application, String job) {
        return jobs
                .find(stored -> stored.statement().application().equalsIgnoreCase(application)
                        && stored.label().equalsIgnoreCase(job))
                .stream()
                .findFirst();
    }

    private JobStatus status(StoredJob job) {
        return JobStatus.of(job, () -> jobs.live(job, settings));
    }
}
