package dev.millrace.engine;

import dev.millrace.catalog.StoredJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.language.Dialect;
import dev.millrace.engine.job.JobSupervisor;
import dev.millrace.engine.query.FlinkQueries;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.flinksql.plan.FlinkPlan;
import dev.millrace.flinksql.session.FlinkCommand;
import dev.millrace.sql.ParsedStatement;
import dev.millrace.sql.tree.Statement;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Carries out Flink SQL statements. Every query runs as a job, and one whose tables all end is waited for. */
record FlinkCommands(Namespace names, StoredData data, JobSupervisor jobs, JobStarts starts, Consumer<String> notices) {
    Result execute(Statement.Flink statement, ParsedStatement parsed) {
        FlinkCommand command =
                FlinkQueries.read(statement.text(), names.surroundings(), settings(), data, statement.touchesRows());
        if (command instanceof FlinkCommand.Select select) {
            return new Result.Streaming(jobs.select(select.plan(), settings(), starts.isBackfill(), notices));
        } else if (command instanceof FlinkCommand.Insert insert) {
            return starts.start(job(insert, parsed));
        } else if (command instanceof FlinkCommand.CreateAs createAs) {
            return createAs(createAs.create(), job(createAs.insert(), parsed));
        } else if (command instanceof FlinkCommand.Explain explain) {
            return explain(explain.plan());
        } else if (command instanceof FlinkCommand.Show show) {
            return Result.Rows.ofStrings(show.columns(), show.rows());
        } else if (command instanceof FlinkCommand.Create create) {
            boolean unused = definitions().create(create);
        } else if (command instanceof FlinkCommand.Alter alter) {
            definitions().alter(alter);
        } else if (command instanceof FlinkCommand.Drop drop) {
            definitions().drop(drop);
        } else if (command instanceof FlinkCommand.Use use) {
            names.state().use(use.database());
        }
        return Result.DONE;
    }

    private StoredJob.Statement job(FlinkCommand.Insert insert, ParsedStatement parsed) {
        return starts.statement(
                Dialect.FLINK,
                parsed,
                insert.targets().get(0),
                insert.definitions(),
                insert.plan().ends());
    }

    /** Run again, it resumes its job if there is one, and never fills the table a second time. */
    private Result createAs(FlinkCommand.Create create, StoredJob.Statement statement) {
        if (definitions().create(create)) {
            try {
                return starts.start(statement);
            } catch (MillraceException e) {
                if (!jobs.isClosed() && !isKnown(statement)) {
                    definitions().remove(create.definition().name());
                }
                throw e;
            }
        }
        return isKnown(statement) ? starts.start(statement) : Result.DONE;
    }

    private boolean isKnown(StoredJob.Statement statement) {
        return jobs.all().stream().anyMatch(job -> job.statement().identity().equals(statement.identity()));
    }

    private Result explain(FlinkPlan plan) {
        return QueryStatements.plan(Stream.concat(
                        Stream.of(
                                "Dialect: Flink SQL",
                                QueryStatements.asJob(starts.isBackfill() || plan.ends(), settings())),
                        plan.explain().stream())
                .toList());
    }

    private FlinkDefinitions definitions() {
        return new FlinkDefinitions(names, data, new DropStatements(names, data, jobs, notices), notices);
    }

    private Settings settings() {
        return names.state().settings();
    }
}
