package dev.millrace.sql;

import dev.millrace.sql.grammar.SlipstreamLexer;
import dev.millrace.sql.grammar.SlipstreamParser.AlterApplicationContext;
import dev.millrace.sql.grammar.SlipstreamParser.AlterJobContext;
import dev.millrace.sql.grammar.SlipstreamParser.CreateApplicationContext;
import dev.millrace.sql.grammar.SlipstreamParser.CreateJobContext;
import dev.millrace.sql.grammar.SlipstreamParser.DescribeApplicationContext;
import dev.millrace.sql.grammar.SlipstreamParser.DescribeJobContext;
import dev.millrace.sql.grammar.SlipstreamParser.DropApplicationContext;
import dev.millrace.sql.grammar.SlipstreamParser.DropJobContext;
import dev.millrace.sql.grammar.SlipstreamParser.JobContext;
import dev.millrace.sql.grammar.SlipstreamParser.ListApplicationsContext;
import dev.millrace.sql.grammar.SlipstreamParser.ListJobsContext;
import dev.millrace.sql.grammar.SlipstreamParser.ShowApplicationsContext;
import dev.millrace.sql.grammar.SlipstreamParser.ShowJobsContext;
import dev.millrace.sql.grammar.SlipstreamParser.StartJobsContext;
import dev.millrace.sql.grammar.SlipstreamParser.StopAllJobsContext;
import dev.millrace.sql.grammar.SlipstreamParser.StopJobContext;
import dev.millrace.sql.grammar.SlipstreamParser.UseApplicationContext;
import dev.millrace.sql.grammar.SlipstreamParserBaseVisitor;
import dev.millrace.sql.tree.JobStatement;
import dev.millrace.sql.tree.JobStatement.From;
import dev.millrace.sql.tree.Name;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;

/** Builds the syntax tree of a statement about jobs or applications. */
final class JobBuilder extends SlipstreamParserBaseVisitor<JobStatement> {
    private final Source source;
    private final StorageBuilder storage;

    JobBuilder(Source source, StorageBuilder storage) {
        this.source = source;
        this.storage = storage;
    }

    @Override
    public JobStatement visitCreateJob(CreateJobContext context) {
        return new JobStatement.Create(
                source.name(context.name()),
                context.REPLACE() != null,
                context.ifNotExists() != null,
                context.STRING().stream()
                        .map(part -> Quoting.text(part.getSymbol()))
                        .collect(Collectors.joining()),
                storage.properties(context.properties()));
    }

    @Override
    public JobStatement visitAlterJob(AlterJobContext context) {
        return new JobStatement.Alter(source.name(context.name()), storage.properties(context.properties()));
    }

    @Override
    public JobStatement visitDropJob(DropJobContext context) {
        return new JobStatement.Drop(source.name(context.name()), context.ifExists() != null);
    }

    @Override
    public JobStatement visitDescribeJob(DescribeJobContext context) {
        return new JobStatement.Describe(nameOrId(context.job()));
    }

    @Override
    public JobStatement visitShowJobs(ShowJobsContext context) {
        return new JobStatement.Show();
    }

    @Override
    public JobStatement visitListJobs(ListJobsContext context) {
        return new JobStatement.ListJobs();
    }

    @Override
    public JobStatement visitStartJobs(StartJobsContext context) {
        From from = context.EARLIEST() != null
                ? From.EARLIEST
                : context.LATEST() != null
                        ? From.LATEST
                        : context.DISCARD() != null ? From.POSITION_ALONE : From.WHERE_IT_STOPPED;
        return new JobStatement.Start(context.name() == null ? null : source.name(context.name()), from);
    }

    @Override
    public JobStatement visitStopAllJobs(StopAllJobsContext context) {
        return new JobStatement.StopAll();
    }

    @Override
    public JobStatement visitStopJob(StopJobContext context) {
        return new JobStatement.Stop(nameOrId(context.job()));
    }

    @Override
    public JobStatement visitCreateApplication(CreateApplicationContext context) {
        return new JobStatement.CreateApplication(
                source.name(context.name()), context.ifNotExists() != null, storage.properties(context.properties()));
    }

    @Override
    public JobStatement visitAlterApplication(AlterApplicationContext context) {
        return new JobStatement.AlterApplication(source.name(context.name()), storage.properties(context.properties()));
    }

    @Override
    public JobStatement visitDropApplication(DropApplicationContext context) {
        return new JobStatement.DropApplication(
                source.name(context.name()), context.ifExists() != null, context.CASCADE() != null);
    }

    @Override
    public JobStatement visitUseApplication(UseApplicationContext context) {
        return new JobStatement.UseApplication(source.name(context.name()));
    }

    @Override
    public JobStatement visitDescribeApplication(DescribeApplicationContext context) {
        return new JobStatement.DescribeApplication(source.name(context.name()));
    }

    @Override
    public JobStatement visitShowApplications(ShowApplicationsContext context) {
        return new JobStatement.ShowApplications(context.CURRENT() != null);
    }

    @Override
    public JobStatement visitListApplications(ListApplicationsContext context) {
        return new JobStatement.ListApplications();
    }

    private Name nameOrId(JobContext context) {
        Token word = context.getStop();
        return new Name(
                word.getType() == SlipstreamLexer.QUOTED_IDENTIFIER ? Quoting.name(word) : Quoting.text(word),
                source.span(word));
    }
}
