package dev.millrace.engine.client;

import dev.millrace.engine.Outcome;
import dev.millrace.engine.Result;
import dev.millrace.engine.job.Job;
import dev.millrace.engine.job.ProblemCounts;
import dev.millrace.engine.job.StreamingQuery;
import java.util.ArrayList;
import java.util.List;

/**
 * What every client is told of jobs: that they started, and what went wrong on their way.
 *
 * @param howToSeeProblems advice that the query for problem rows follows, such as "run"
 */
public record JobNotices(String howToSeeProblems) {
    /** The statement's own notices, and news of the jobs that it started or ended. */
    public List<String> of(Outcome outcome) {
        List<String> notices = new ArrayList<>(outcome.notices());
        if (outcome.result() instanceof Result.Started started && notices.isEmpty()) {
            notices.add("Started job " + started.job().label() + ".");
        } else if (outcome.result() instanceof Result.Ended ended) {
            ended.jobs().forEach(job -> notices.addAll(atEnd(job)));
        }
        return notices;
    }

    public List<String> atEnd(Job job) {
        List<String> notices = new ArrayList<>();
        job.uncleanStop()
                .ifPresent(cause -> notices.add("Job " + job.label() + " stopped without a last checkpoint: " + cause
                        + "\n  Run it again to resume from the one before."
                        + " Until then, Hive and Spark do not see its latest rows."));
        notices.addAll(ofProblems("Job " + job.label(), job.problems()));
        return notices;
    }

    public List<String> atEnd(StreamingQuery query) {
        return ofProblems("The SELECT", query.problems());
    }

    private List<String> ofProblems(String reader, ProblemCounts problems) {
        List<String> notices = new ArrayList<>();
        if (problems.rowsWithExtraFields() > 0) {
            notices.add(reader + " ignored extra fields in " + rows(problems.rowsWithExtraFields()) + ".");
        }
        if (!problems.byKind().isEmpty()) {
            long total = problems.byKind().values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
            String first =
                    problems.first().isEmpty() ? "" : "\n  The first is in " + String.join("\n    ", problems.first());
            notices.add(reader + " had a problem with " + rows(total) + ": " + problems.describeKinds() + "." + first
                    + "\n  To see why, " + howToSeeProblems + ": SELECT * FROM system.stream_errors");
        }
        return notices;
    }

    private static String rows(long count) {
        return count + (count == 1 ? " row" : " rows");
    }
}
