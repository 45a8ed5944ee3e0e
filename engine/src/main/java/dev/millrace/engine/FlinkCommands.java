package dev.millrace.engine;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.FlinkSchema;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.language.Dialect;
import dev.millrace.engine.concurrent.Claim;
import dev.millrace.engine.job.JobRequest;
import dev.millrace.engine.job.JobSupervisor;
import dev.millrace.engine.query.FlinkQueries;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.flinksql.plan.FlinkPlan;
import dev.millrace.flinksql.session.FlinkCommand;
import dev.millrace.sql.ParsedStatement;
import dev.millrace.sql.Spellings;
import dev.millrace.sql.tree.Statement;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Carries out Flink SQL statements. Every query runs as a job, and one whose tables all end is waited for. */
record FlinkCommands(Namespace names, StoredData data, JobSupervisor jobs, JobStarts starts, Consumer<String> notices) {
    Result execute(Statement.Flink statement, ParsedStatement parsed) {
        long changes = jobs.claims().changes();
        FlinkCommand command = read(statement);
        if (names.state().isReadOnly()) {
            ReadOnly.require(command);
        }
        List<Claim> claims = StatementClaims.of(command);
        // Another session may have changed what it names since it was read.
        return jobs.claims()
                .holding(
                        claims,
                        () -> execute(
                                claims.isEmpty() || jobs.claims().changes() == changes ? command : read(statement),
                                parsed));
    }

    private FlinkCommand read(Statement.Flink statement) {
        return FlinkQueries.read(statement.text(), names.surroundings(), settings(), data, statement.touchesRows());
    }

    private Result execute(FlinkCommand command, ParsedStatement parsed) {
        if (command instanceof FlinkCommand.Select select) {
            return new Result.Streaming(
                    jobs.select(select.plan(), data.code(), settings(), starts.isBackfill(), notices));
        } else if (command instanceof FlinkCommand.Insert insert) {
            return starts.start(job(insert, parsed));
        } else if (command instanceof FlinkCommand.CreateAs createAs) {
            return createAs(createAs.create(), job(createAs.insert(), parsed));
        } else if (command instanceof FlinkCommand.Explain explain) {
            return explain(explain.plan());
        } else if (command instanceof FlinkCommand.Show show) {
            return Result.Rows.ofStrings(show.columns(), show.rows());
        } else if (command instanceof FlinkCommand.Create create) {
            definitions().create(create);
        } else if (command instanceof FlinkCommand.Alter alter) {
            definitions().alter(alter);
        } else if (command instanceof FlinkCommand.Drop drop) {
            definitions().drop(drop);
        } else if (command instanceof FlinkCommand.Use use) {
            names.state().use(use.database());
        }
        return Result.DONE;
    }

    private JobRequest job(FlinkCommand.Insert insert, ParsedStatement parsed) {
        List<String> tables = insert.definitions().stream()
                .flatMap(
                        table -> Stream.of(table.name().database(), table.name().name()))
                .toList();
        List<String> columns = insert.definitions().stream()
                .flatMap(FlinkCommands::spelledColumns)
                .toList();
        StoredJob.Statement statement = starts.statement(
                Dialect.FLINK,
                Spellings.keptIn(parsed, tables, columns),
                insert.targets().get(0),
                insert.definitions(),
                insert.plan().ends());
        return JobRequest.of(statement, insert.plan());
    }

    /** In the letter case of their declaration. */
    private static Stream<String> spelledColumns(Definition definition) {
        if (definition instanceof Definition.FlinkTable table) {
            return table.schema().fields().stream().map(FlinkSchema.Field::name);
        }
        return definition instanceof Definition.FlinkView view ? view.columnNames().stream() : Stream.empty();
    }

    /**
     * The table is stored after its job, so no crash leaves one that nothing fills. Run again, the statement resumes its
     * job if there is one, and never fills the table a second time.
     */
    private Result createAs(FlinkCommand.Create create, JobRequest request) {
        StoredJob.Statement statement = request.statement();
        if (definitions().admit(create)) {
            Result result;
            try {
                result = starts.start(request);
            } catch (RuntimeException e) {
                if (!jobs.isClosed() && isKnown(statement)) {
                    definitions().store(create);
                }
                throw e;
            }
            definitions().store(create);
            return result;
        } else if (isKnown(statement)) {
            return starts.start(request);
        }
        notices.accept("No job was started, since the table exists. To run this query, write INSERT INTO "
                + create.definition().name() + " before it, or drop the table first.");
        return Result.DONE;
    }

    private boolean isKnown(StoredJob.Statement statement) {
        return !jobs.find(job -> job.statement().identity().equals(statement.identity()))
                .isEmpty();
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
