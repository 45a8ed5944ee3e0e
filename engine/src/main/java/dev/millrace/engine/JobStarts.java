package dev.millrace.engine;

import dev.millrace.catalog.Application;
import dev.millrace.catalog.Definition;
import dev.millrace.catalog.ObjectName;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.language.Dialect;
import dev.millrace.engine.code.UserCode;
import dev.millrace.engine.job.Job;
import dev.millrace.engine.job.JobClaims;
import dev.millrace.engine.job.JobIds;
import dev.millrace.engine.job.JobRequest;
import dev.millrace.engine.job.JobSupervisor;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import dev.millrace.sql.ParsedStatement;
import dev.millrace.sql.tree.JobStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes a job of a planned INSERT, in either dialect, and starts it. One that is bounded is waited for. */
record JobStarts(
        SessionState state,
        UserCode code,
        JobSupervisor jobs,
        @Nullable BoundedRun boundedRun,
        Consumer<String> notices) {
    /** Whether every stream is read only to its present end. */
    boolean isBackfill() {
        return boundedRun != null;
    }

    /** @param ends whether all that it reads ends by itself */
    StoredJob.Statement statement(
            Dialect dialect, ParsedStatement parsed, ObjectName target, List<Definition> definitions, boolean ends) {
        boolean bounded = boundedRun != null || ends;
        String name = state.starting().map(SessionState.Starting::name).orElse(null);
        List<String> key = new ArrayList<>(List.of(state.database(), bounded ? "bounded" : ""));
        if (dialect == Dialect.FLINK) {
            key.add("flink");
        }
        key.add(parsed.normalizedText());
        // Jobs that were stored before there were applications keep their identities.
        if (name != null || !state.application().equals(Application.DEFAULT)) {
            key.add(state.application());
            key.add(Objects.requireNonNullElse(name, ""));
        }
        // The id that SET chose is for a job that outlasts its statement.
        Settings settings =
                state.settings().with(ends && boundedRun == null ? Map.of(SettingKeys.JOB_ID.key(), "") : Map.of());
        return new StoredJob.Statement(
                JobIds.of(key),
                parsed.text(),
                state.database(),
                bounded,
                target,
                definitions,
                settings.values(),
                dialect,
                state.application(),
                // A backfill is a job of its own, and leaves the named one's position alone.
                bounded ? null : name,
                code.uses(definitions));
    }

    Result start(JobRequest request) {
        StoredJob.Statement statement = request.statement();
        if (!statement.bounded()) {
            JobStatement.From from =
                    state.starting().map(SessionState.Starting::from).orElse(JobStatement.From.WHERE_IT_STOPPED);
            return new Result.Started(jobs.start(request, from, notices).orElseThrow());
        }
        // The same INSERT from two sessions is two statements, and the second must not take the first's job for its
        // own.
        return jobs.claims().holding(JobClaims.onStatement(statement), () -> runToEnd(request));
    }

    private Result runToEnd(JobRequest request) {
        BoundedRun run = boundedRun != null ? boundedRun : new BoundedRun(jobs);
        Optional<Job> job = run.run(request, notices);
        if (boundedRun == null) {
            run.end();
        }
        return new Result.Ended(job.stream().toList());
    }
}
