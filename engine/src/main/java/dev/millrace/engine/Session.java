package dev.millrace.engine;

import dev.millrace.catalog.Catalog;
import dev.millrace.catalog.Database;
import dev.millrace.catalog.Definition;
import dev.millrace.catalog.ObjectName;
import dev.millrace.catalog.StreamJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Span;
import dev.millrace.core.error.SqlState;
import dev.millrace.engine.code.UserCode;
import dev.millrace.engine.concurrent.Cancellation;
import dev.millrace.engine.editing.Completions;
import dev.millrace.engine.job.ForAll;
import dev.millrace.engine.job.JobSupervisor;
import dev.millrace.engine.query.FiniteRows;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.sql.ParsedStatement;
import dev.millrace.sql.ScriptParser;
import dev.millrace.sql.tree.JobStatement;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.Statement;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One user's current database, settings and variables. One thread at a time executes, and any may look. */
public final class Session {
    private final SessionState state;
    private final EngineOptions options;
    private final Namespace names;
    private final StoredData data;
    private final JobSupervisor jobs;
    private final FiniteRows finite;

    Session(SessionState state, EngineOptions options, Catalog catalog, StoredData data, JobSupervisor jobs) {
        this.state = state;
        this.options = options;
        this.names = new Namespace(catalog, state, data);
        this.data = data;
        this.jobs = jobs;
        this.finite = new FiniteRows(data, state::settings, options.clock());
    }

    /**
     * Executes a script's statements one at a time, and hands over each one's outcome before it begins the next. The
     * first that fails ends the script, with a {@code MillraceException} that has a place.
     */
    public void execute(Script script, Consumer<Outcome> outcomes) {
        BoundedRun boundedRun = options.bounded() ? new BoundedRun(jobs) : null;
        try {
            ScriptParser parser = new ScriptParser(script);
            while (parser.hasNext()) {
                ParsedStatement parsed = parser.next(state.variables()::get, names);
                placing(parsed.span(), () -> execute(parsed, boundedRun, outcomes));
            }
        } finally {
            if (boundedRun != null) {
                boundedRun.end();
            }
            code().library().sweep();
        }
    }

    public String database() {
        return state.database();
    }

    /** Whether a script would end with a result, as far as its text tells. It executes nothing. */
    public boolean endsWithRows(Script script) {
        boolean rows = false;
        try {
            for (ScriptParser parser = new ScriptParser(script); parser.hasNext(); ) {
                rows = ReadOnly.givesRows(parser.next(state.variables()::get, names));
            }
        } catch (MillraceException e) {
            return false;
        }
        return rows;
    }

    /** Does what USE does. The name is only a name, whatever characters it has. */
    public void use(String database) {
        Span place = new Span(new Script("database", database), 0, database.length());
        state.use(names.databaseMeantBy(new Name(database.toLowerCase(Locale.ROOT), place)));
    }

    /** Does what SET does, and returns its notice if it has one. */
    public Optional<String> set(String key, String value) {
        return state.set(key, value);
    }

    /** Executes some statements with settings that hold for them alone. */
    public void with(Map<String, String> settings, Runnable statements) {
        state.with(settings, statements);
    }

    /** Those that SHOW FUNCTIONS lists. */
    public List<String> functions() {
        List<String> functions = new ArrayList<>();
        ((Result.Rows) new ShowStatements(names).functions(new Statement.ShowFunctions(null)))
                .forEachBatch(batch -> IntStream.range(0, batch.size())
                        .forEach(row ->
                                functions.add(String.valueOf(batch.column(0).boxed(row)))));
        return functions;
    }

    /** They may hold secrets. */
    public Settings settings() {
        return state.settings();
    }

    /** In order of name, with {@code system}. */
    public List<Database> databases() {
        return names.databases();
    }

    /** The streams, tables and views of a database, with this session's temporary ones. They may hold secrets. */
    public List<Definition> definitions(String database) {
        return definitions(database, name -> true);
    }

    /** Those of them with certain names. The others are not read. */
    public List<Definition> definitions(String database, Predicate<String> named) {
        return names.definitionsIn(database, named);
    }

    /** The one with a name, if there is one. */
    public Optional<Definition> definition(ObjectName name) {
        return names.definitions().find(name);
    }

    /** What may be typed at a cursor, which is an index into the text. The text may hold several statements. */
    public Completions complete(String text, int cursor) {
        return Completer.complete(names, text, cursor);
    }

    /** A copy that lies over other settings, and that may be bounded where the engine is not. */
    Session over(Settings base, boolean bounded) {
        Catalog catalog = names.catalog();
        return new Session(state.over(base, catalog.applications()), options.withBounded(bounded), catalog, data, jobs);
    }

    /** Does some of a statement's work, such as reading its rows, and places any failure at the statement. */
    public static void placing(Span statement, Runnable work) {
        try {
            work.run();
        } catch (MillraceException e) {
            // The state is settled first, since a failure that had no place of its own is no mistake in the text.
            throw e.as(e.state()).at(statement);
        } catch (UncheckedIOException e) {
            throw new MillraceException(statement, "the statement failed: " + e.getCause(), null, e)
                    .as(SqlState.GENERAL);
        }
    }

    UserCode code() {
        return data.code();
    }

    SessionState state() {
        return state;
    }

    private void execute(ParsedStatement parsed, @Nullable BoundedRun boundedRun, Consumer<Outcome> outcomes) {
        jobs.requireOpen();
        Cancellation.ofStatement().requireNotCancelled();
        code().beginStatement(List.of());
        if (state.isReadOnly()) {
            ReadOnly.require(parsed);
        }
        if (!(parsed.statement() instanceof Statement.OnJobs about
                && about.statement() instanceof JobStatement.OnApplications)) {
            state.requireApplication();
        }
        if (parsed.statement() instanceof Statement.OnJobs onJobs
                && onJobs.statement() instanceof JobStatement.Start start) {
            jobs.claims()
                    .perform(
                            StatementClaims.of(onJobs, state), () -> start(start, parsed.span(), boundedRun, outcomes));
        } else {
            outcomes.accept(outcome(parsed, parsed.span(), boundedRun));
        }
    }

    /** Each job has an outcome of its own, and one that cannot start does not keep the others from it. */
    private void start(
            JobStatement.Start start, Span span, @Nullable BoundedRun boundedRun, Consumer<Outcome> outcomes) {
        JobStatements declared = new JobStatements(names, jobs, notice -> {});
        List<StreamJob> chosen = start.name() == null ? declared.declared() : List.of(declared.require(start.name()));
        if (chosen.isEmpty()) {
            outcomes.accept(new Outcome(
                    span,
                    List.of("The application " + state.application() + " has no STREAMJOB to start."),
                    Result.DONE));
        }
        ForAll.inTurn(chosen, job -> {
            code().beginStatement(jobs.classesOf(job));
            Session own = new Session(state.starting(job, start.from()), options, names.catalog(), data, jobs);
            outcomes.accept(own.outcome(JobStatements.parse(job, own.names), span, boundedRun));
        });
    }

    private Outcome outcome(ParsedStatement parsed, Span span, @Nullable BoundedRun boundedRun) {
        List<String> notices = new ArrayList<>();
        Result result = jobs.claims()
                .holding(StatementClaims.of(parsed.statement(), state), () -> result(parsed, boundedRun, notices::add));
        return new Outcome(span, notices, result);
    }

    private Result result(ParsedStatement parsed, @Nullable BoundedRun boundedRun, Consumer<String> notices) {
        Statement statement = parsed.statement();
        JobStarts starts = new JobStarts(state, code(), jobs, boundedRun, notices);
        QueryStatements queries = new QueryStatements(names, data, finite, jobs, starts, notices);
        ShowStatements shows = new ShowStatements(names);
        if (statement instanceof Statement.Flink flink) {
            return new FlinkCommands(names, data, jobs, starts, notices).execute(flink, parsed);
        } else if (statement instanceof Statement.Select select) {
            return queries.select(select);
        } else if (statement instanceof Statement.Insert insert && !insert.overwrite()) {
            return queries.insert(insert, parsed);
        } else if (statement instanceof Statement.Explain explain) {
            return queries.explain(explain);
        } else if (statement instanceof Statement.OnJobs onJobs) {
            return onJobs.statement() instanceof JobStatement.OnApplications onApplications
                    ? new ApplicationStatements(names.catalog().applications(), state, jobs, notices)
                            .execute(onApplications)
                    : new JobStatements(names, jobs, notices).execute(onJobs.statement());
        } else if (statement instanceof Statement.ShowObjects show) {
            return shows.objects(show);
        } else if (statement instanceof Statement.ShowDatabases show) {
            return shows.databases(show);
        } else if (statement instanceof Statement.ShowFunctions show) {
            return shows.functions(show);
        } else if (statement instanceof Statement.ShowPartitions show) {
            return shows.partitions(show, data);
        } else if (statement instanceof Statement.ShowCreate show) {
            return shows.create(show);
        } else if (statement instanceof Statement.ShowSettings show) {
            return shows.settings(show, notices);
        } else if (statement instanceof Statement.Describe describe) {
            return shows.describe(describe);
        } else if (statement instanceof Statement.DescribeDatabase describe) {
            return shows.describeDatabase(describe);
        } else if (statement instanceof Statement.DescribeFunction describe) {
            return shows.describeFunction(describe);
        } else if (statement instanceof Statement.OnCode onCode) {
            return new CodeStatements(names, notices).execute(onCode.statement());
        }
        change(statement, notices);
        return Result.DONE;
    }

    private void change(Statement statement, Consumer<String> notices) {
        CreateStatements creates = new CreateStatements(names, data, finite, notices);
        DropStatements drops = new DropStatements(names, data, jobs, notices);
        ChangeStatements changes = new ChangeStatements(names, data, finite);
        if (ChangeStatements.isChange(statement)) {
            changes.run(statement);
        } else if (statement instanceof Statement.Load load) {
            changes.load(load);
        } else if (statement instanceof Statement.Use use) {
            state.use(names.databaseMeantBy(use.database()));
        } else if (statement instanceof Statement.Reset reset) {
            state.reset(reset.key());
        } else if (statement instanceof Statement.SetValue set) {
            state.set(set.key(), set.value()).ifPresent(notices);
        } else if (statement instanceof Statement.CreateDatabase create) {
            creates.createDatabase(create);
        } else if (statement instanceof Statement.CreateStream create) {
            creates.createStream(create);
        } else if (statement instanceof Statement.CreateDerivedStream create) {
            creates.createDerivedStream(create);
        } else if (statement instanceof Statement.CreateTable create) {
            creates.createTable(create);
        } else if (statement instanceof Statement.RenameStream rename) {
            creates.rename(rename);
        } else if (statement instanceof Statement.SetStreamProperties alter) {
            creates.setProperties(alter);
        } else if (statement instanceof Statement.AddStreamColumns alter) {
            creates.addColumns(alter);
        } else if (statement instanceof Statement.Drop drop) {
            drops.drop(drop);
        } else if (statement instanceof Statement.DropDatabase drop) {
            drops.dropDatabase(drop);
        } else if (statement instanceof Statement.Truncate truncate) {
            drops.truncate(truncate);
        } else {
            throw new IllegalArgumentException("no way to execute " + statement.getClass());
        }
    }
}
