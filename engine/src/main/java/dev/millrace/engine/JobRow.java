package dev.millrace.engine;

import static java.util.Objects.requireNonNull;

import dev.millrace.catalog.StoredJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import dev.millrace.engine.job.Job;
import dev.millrace.engine.job.ProblemCounts;
import dev.millrace.operator.task.Activity;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job's status, as LIST and DESCRIBE show it. */
final class JobRow {
    static final List<String> COLUMNS = List.of(
            "streamid",
            "sql",
            "status",
            "problem_rows",
            "last_error",
            "pending",
            "name",
            "state",
            "rows_in_per_second",
            "rows_out_per_second",
            "lag",
            "watermark",
            "last_checkpoint");

    private JobRow() {}

    /** A value for each column. {@code live} gives the job if it runs, and throws if its cluster does not answer. */
    static List<String> of(StoredJob stored, Supplier<Optional<Job>> live) {
        Map<String, String> values = new HashMap<>();
        values.put("streamid", stored.id());
        values.put("sql", Secrets.maskText(stored.statement().text()));
        values.put("name", Objects.requireNonNullElse(stored.statement().name(), ""));
        try {
            live.get().ifPresentOrElse(job -> addRunning(job, values), () -> addEnded(stored, values));
        } catch (MillraceException e) {
            values.put("status", Job.Status.UNREACHABLE.name());
            values.put("last_error", requireNonNull(e.getMessage()));
        }
        return COLUMNS.stream().map(column -> values.getOrDefault(column, "")).toList();
    }

    private static void addEnded(StoredJob stored, Map<String, String> values) {
        values.put(
                "status",
                stored.status() == StoredJob.Status.RUNNING
                        ? "INTERRUPTED"
                        : stored.status().name());
        values.put("last_error", Objects.requireNonNullElse(stored.failure(), ""));
    }

    private static void addRunning(Job job, Map<String, String> values) {
        values.put("status", job.status().name());
        values.put("problem_rows", problems(job.problems()));
        values.put("last_error", job.trouble().or(job::lastRestart).orElse(""));
        job.watermark()
                .ifPresent(time -> values.put(
                        "pending", "windows that end after " + time.toString().replace('T', ' ')));
        values.put("state", job.state().describe());
        addActivity(job, values);
    }

    private static void addActivity(Job job, Map<String, String> values) {
        Activity activity = job.activity();
        values.put("rows_in_per_second", rate(activity.rowsInPerSecond()));
        values.put("rows_out_per_second", rate(activity.rowsOutPerSecond()));
        values.put("lag", Objects.toString(activity.lag(), ""));
        Optional<String> watermark = job.watermark().map(time -> time.toString().replace('T', ' '));
        values.put(
                "watermark",
                activity.slowest().isEmpty()
                        ? watermark.orElse("")
                        : watermark.orElse("none") + ", held by " + activity.slowest());
        job.lastCheckpoint()
                .ifPresent(last -> values.put(
                        "last_checkpoint",
                        String.format(
                                Locale.ROOT,
                                "%d, %d s ago, took %d ms, %d KiB",
                                last.number(),
                                Math.max(
                                        0,
                                        Duration.between(last.completed(), Instant.now())
                                                .toSeconds()),
                                last.took().toMillis(),
                                (last.bytes() + 1023) / 1024)));
    }

    /** A trickle is not shown as nothing. */
    private static String rate(double perSecond) {
        return perSecond == 0 || perSecond >= 10
                ? Long.toString(Math.round(perSecond))
                : String.format(Locale.ROOT, "%.1f", Math.max(0.1, perSecond));
    }

    private static String problems(ProblemCounts counts) {
        String extra = counts.rowsWithExtraFields() == 0 ? "" : counts.rowsWithExtraFields() + " with extra fields";
        return Stream.of(counts.describeKinds(), extra)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
    }
}
