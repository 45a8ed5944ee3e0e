package dev.millrace.engine;

import static java.util.Objects.requireNonNull;

import dev.millrace.catalog.StoredJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import dev.millrace.core.error.Suggestions;
import dev.millrace.engine.job.Job;
import dev.millrace.engine.job.JobSupervisor;
import dev.millrace.engine.job.ProblemCounts;
import dev.millrace.engine.setting.Settings;
import dev.millrace.sql.tree.Statement;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** LIST STREAMJOBS and STOP. */
record JobStatements(JobSupervisor jobs, Settings settings, Consumer<String> notices) {
    Result list() {
        return Result.Rows.ofStrings(
                List.of("streamid", "sql", "status", "problem_rows", "last_error", "pending", "state"),
                jobs.all().stream().map(this::describe).toList());
    }

    Result stop(Statement.StopJob stop) {
        List<StoredJob> all = jobs.all();
        List<StoredJob> chosen =
                all.stream().filter(job -> job.id().equalsIgnoreCase(stop.id())).toList();
        List<Job> stopped = jobs.stop(chosen, settings);
        if (chosen.isEmpty()) {
            notices.accept("There is no job " + stop.id() + " to stop."
                    + Suggestions.nearest(
                                    stop.id(), all.stream().map(StoredJob::id).toList())
                            .map(nearest -> " Did you mean " + nearest + "?")
                            .orElse(""));
        } else if (stopped.isEmpty()) {
            notices.accept("Job " + stop.id() + " is not running.");
        }
        return new Result.Ended(stopped);
    }

    Result stopAll() {
        List<Job> stopped = jobs.stop(jobs.all(), settings);
        if (stopped.isEmpty()) {
            notices.accept("No job is running.");
        }
        return new Result.Ended(stopped);
    }

    private static String problems(Job job) {
        ProblemCounts counts = job.problems();
        String extra = counts.rowsWithExtraFields() == 0 ? "" : counts.rowsWithExtraFields() + " with extra fields";
        return Stream.of(counts.describeKinds(), extra)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
    }

    private static String awaited(Job job) {
        return job.watermark()
                .map(time -> "windows that end after " + time.toString().replace('T', ' '))
                .orElse("");
    }

    private List<String> describe(StoredJob stored) {
        String sql = Secrets.maskText(stored.statement().text());
        try {
            return jobs.live(stored, settings)
                    .map(job -> List.of(
                            job.id(),
                            sql,
                            job.status().name(),
                            problems(job),
                            job.lastRestart().orElse(""),
                            awaited(job), job.state().describe()))
                    .orElseGet(() -> List.of(
                            stored.id(),
                            sql,
                            stored.status() == StoredJob.Status.RUNNING
                                    ? "INTERRUPTED"
                                    : stored.status().name(),
                            "",
                            Objects.requireNonNullElse(stored.failure(), ""), "", ""));
        } catch (MillraceException e) {
            return List.of(stored.id(), sql, Job.Status.UNREACHABLE.name(), "", requireNonNull(e.getMessage()), "", "");
        }
    }
}
