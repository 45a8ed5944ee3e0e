package dev.millrace.console.status;

import dev.millrace.engine.job.StateReport;
import dev.millrace.engine.status.JobStatus;
import dev.millrace.engine.status.LiveGraph;
import dev.millrace.engine.status.Reason;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job's status, as the API gives it. Instants are in epoch milliseconds, and times of rows on the job's wall clock. */
public record JobView(
        String application,
        @Nullable String name,
        @Nullable String id,
        String sql,
        JobStatus.Phase phase,
        @Nullable String error,
        @Nullable Figures figures,
        LiveGraph graph,
        List<Reason> reasons) {
    public record All(long takenAt, List<JobView> jobs) {}

    /** {@code problems} counts rows by kind, over the job's life. */
    public record Figures(
            long runMillis,
            double rowsInPerSecond,
            double rowsOutPerSecond,
            @Nullable Long lag,
            @Nullable LocalDateTime watermark,
            State state,
            Map<String, Long> problems,
            long checkpoints,
            @Nullable Checkpoint lastCheckpoint) {}

    public record State(
            long memoryBytes, long spilledBytes, @Nullable Long bytesPerMinute, boolean unbounded) {}

    public record Checkpoint(long number, long completedAt, long tookMillis, long bytes) {}

    static All of(Instant takenAt, List<JobStatus> jobs) {
        return new All(takenAt.toEpochMilli(), jobs.stream().map(JobView::of).toList());
    }

    private static JobView of(JobStatus job) {
        return new JobView(
                job.application(),
                job.name(),
                job.id(),
                job.sql(),
                job.phase(),
                job.error(),
                job.figures() == null ? null : figures(job.figures()),
                job.graph(),
                job.reasons());
    }

    private static Figures figures(JobStatus.Figures figures) {
        Map<String, Long> problems = new LinkedHashMap<>();
        figures.problems().byKind().forEach((kind, rows) -> problems.put(kind.label(), rows));
        StateReport state = figures.state();
        return new Figures(
                figures.runTime().toMillis(),
                figures.rowsInPerSecond(),
                figures.rowsOutPerSecond(),
                figures.lag(),
                figures.watermark(),
                new State(
                        state.size().memoryBytes(),
                        state.size().spilledBytes(),
                        state.bytesPerMinute().stream().boxed().findAny().orElse(null),
                        state.size().unbounded()),
                problems,
                figures.checkpoints().completed(),
                figures.checkpoints()
                        .last()
                        .map(last -> new Checkpoint(
                                last.number(),
                                last.completed().toEpochMilli(),
                                last.took().toMillis(),
                                last.bytes()))
                        .orElse(null));
    }
}
