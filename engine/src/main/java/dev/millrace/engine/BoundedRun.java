package dev.millrace.engine;

import dev.millrace.catalog.StoredJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.cluster.Polling;
import dev.millrace.engine.concurrent.Cancellation;
import dev.millrace.engine.job.Job;
import dev.millrace.engine.job.JobRequest;
import dev.millrace.engine.job.JobSupervisor;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.sql.tree.JobStatement;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The jobs of one script under {@code --bounded}. Those that finish stay in the catalog until the script ends, so that
 * running an interrupted script again skips them, resumes the one that was cut short, and repeats no row.
 */
final class BoundedRun {
    private final JobSupervisor jobs;
    private final Set<String> finished = new HashSet<>();
    private boolean interrupted;

    BoundedRun(JobSupervisor jobs) {
        this.jobs = jobs;
    }

    /** Runs an INSERT to its end. Returns no job if an earlier run did that. */
    Optional<Job> run(JobRequest request, Consumer<String> notices) {
        StoredJob.Statement statement = request.statement();
        // Within one script, each statement runs, also one that repeats another or reuses its stream.id.
        Optional<String> id = SettingKeys.JOB_ID.in(statement.settings());
        forgetFinished(
                job -> job.statement().identity().equals(statement.identity()) || id.equals(Optional.of(job.id())));
        interrupted = true;
        Optional<Job> job = jobs.start(request, JobStatement.From.WHERE_IT_STOPPED, notices);
        job.ifPresentOrElse(
                this::awaitFinish,
                () -> notices.accept(
                        "This INSERT finished in an earlier run that was interrupted, and is not repeated."));
        interrupted = false;
        finished.add(statement.identity());
        return job;
    }

    /** The script has ended, at its last statement or at an error. */
    void end() {
        if (!interrupted && !finished.isEmpty() && !jobs.isClosed()) {
            forgetFinished(job -> true);
        }
    }

    private void awaitFinish(Job job) {
        Cancellation cancellation = Cancellation.ofStatement();
        Polling.until(() -> job.hasEnded() || cancellation.isCancelled(), Polling.FOR_EVER);
        if (!job.hasEnded()) {
            jobs.stop(job);
        }
        if (job.status() != Job.Status.FINISHED) {
            cancellation.requireNotCancelled();
            throw job.failure()
                    .orElseGet(() -> new MillraceException(
                            "job " + job.label() + " was stopped before its end",
                            "Run the same statement again to go on from where it stopped."));
        }
    }

    /** Another session may have started the same INSERT anew since it finished here. */
    private void forgetFinished(Predicate<StoredJob> condition) {
        jobs.find(job -> finished.contains(job.statement().identity()) && condition.test(job)).stream()
                .filter(job -> job.status() == StoredJob.Status.FINISHED)
                .forEach(jobs::forget);
    }
}
