package dev.millrace.engine;

import dev.millrace.core.language.Dialect;
import dev.millrace.engine.job.JobRequest;
import dev.millrace.engine.job.JobSupervisor;
import dev.millrace.engine.job.JobTables;
import dev.millrace.engine.query.FiniteRows;
import dev.millrace.engine.query.PlannedInsert;
import dev.millrace.engine.query.QueryPlanner;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.planner.bind.BoundQuery;
import dev.millrace.planner.logical.Plan;
import dev.millrace.planner.physical.JobPlan;
import dev.millrace.sql.ParsedStatement;
import dev.millrace.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** SELECT, INSERT and EXPLAIN. What reads only tables runs in this process, and what reads a stream runs as a job. */
record QueryStatements(
        Namespace names,
        StoredData data,
        FiniteRows finite,
        JobSupervisor jobs,
        JobStarts starts,
        Consumer<String> notices) {
    Result select(Statement.Select select) {
        BoundQuery query = names.planner().select(select.query());
        if (names.state().isReadOnly()) {
            QueryPlanner.scanned(query.plan()).forEach(ReadOnly::requireHarmless);
        }
        return query.streaming()
                ? new Result.Streaming(
                        jobs.select(query, data.code(), names.state().settings(), starts.isBackfill(), notices))
                : new Result.Rows(query.columns(), finite.of(query.plan()));
    }

    Result insert(Statement.Insert insert, ParsedStatement parsed) {
        PlannedInsert planned = plan(insert);
        Settings settings = names.state().settings();
        if (!planned.query().streaming()) {
            data.insert(planned.target(), settings, finite.of(planned.query().plan()));
            return Result.DONE;
        }
        return starts.start(JobRequest.of(
                starts.statement(Dialect.SLIPSTREAM, parsed, planned.target().name(), planned.definitions(), false),
                planned));
    }

    Result explain(Statement.Explain explain) {
        List<String> lines = new ArrayList<>(List.of("Dialect: Slipstream"));
        if (ChangeStatements.isChange(explain.statement())) {
            ChangeStatements.Change change = new ChangeStatements(names, data, finite).plan(explain.statement());
            lines.addAll(FiniteRows.explain(change.plan()));
            lines.add(change.action());
        } else if (explain.statement() instanceof Statement.Insert insert) {
            PlannedInsert planned = plan(insert);
            lines.addAll(operators(planned.query(), plan -> JobPlan.of(plan, planned.target())));
            lines.add("Write " + planned.target().name());
        } else {
            lines.addAll(
                    operators(names.planner().select(((Statement.Select) explain.statement()).query()), JobPlan::of));
            lines.add("Return the rows");
        }
        return plan(lines);
    }

    /** What EXPLAIN gives. */
    static Result plan(List<String> lines) {
        return Result.Rows.ofStrings(
                List.of("plan"), lines.stream().map(List::of).toList());
    }

    /** The line of EXPLAIN that says how a job would run. */
    static String asJob(boolean bounded, Settings settings) {
        return "Runs as a " + (bounded ? "bounded " : "") + "job, at parallelism " + settings.parallelism();
    }

    private PlannedInsert plan(Statement.Insert insert) {
        names.writable(insert.target());
        return names.planner().insert(insert);
    }

    private List<String> operators(BoundQuery query, Function<Plan, JobPlan> asJob) {
        List<String> lines = new ArrayList<>();
        if (query.streaming()) {
            lines.add(asJob(starts.isBackfill(), names.state().settings()));
            lines.addAll(asJob.apply(query.plan()).explain(table -> JobTables.wouldBeSmall(table, finite)));
        } else {
            lines.addAll(FiniteRows.explain(query.plan()));
        }
        return lines;
    }
}
