package dev.millrace.engine;

import dev.millrace.catalog.StoredJob;
import dev.millrace.catalog.StreamJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Secrets;
import dev.millrace.core.error.Suggestions;
import dev.millrace.engine.job.Job;
import dev.millrace.engine.job.JobSupervisor;
import dev.millrace.engine.query.QueryPlanner;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.status.JobStatus;
import dev.millrace.sql.ParsedStatement;
import dev.millrace.sql.ScriptParser;
import dev.millrace.sql.tree.JobStatement;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The statements about the jobs of the current application, all but START. */
record JobStatements(Namespace names, JobSupervisor jobs, Consumer<String> notices) {
    /** How Flink SQL's INSERT and its statement sets begin. */
    private static final List<String> INSERTS = List.of("insert ", "execute ", "begin ");

    /** A named job's INSERT, in the dialect that its tables have now. */
    static ParsedStatement parse(StreamJob job, Namespace names) {
        ScriptParser parser = new ScriptParser(new Script("STREAMJOB " + job.name(), job.sql()));
        ParsedStatement parsed = parser.hasNext() ? parser.next(QueryPlanner::leaveVariable, names) : null;
        boolean isInsert = parsed != null
                && (parsed.statement() instanceof Statement.Insert
                        || (parsed.statement() instanceof Statement.Flink
                                && INSERTS.stream().anyMatch(parsed.normalizedText()::startsWith)));
        if (parsed == null || !isInsert || parser.hasNext()) {
            throw new MillraceException(
                    "the text of STREAMJOB " + job.name() + " must be one INSERT",
                    "Write INSERT INTO a table or stream, then the query.");
        }
        return parsed;
    }

    Result execute(JobStatement statement) {
        if (statement instanceof JobStatement.ListJobs) {
            return Result.Rows.ofStrings(
                    JobRow.COLUMNS,
                    started().stream().map(this::status).map(JobRow::of).toList());
        } else if (statement instanceof JobStatement.Show) {
            return Result.Rows.ofStrings(
                    List.of("streamjob", "sql"),
                    declared().stream()
                            .map(job -> List.of(job.name(), Secrets.maskText(job.sql())))
                            .toList());
        } else if (statement instanceof JobStatement.Describe describe) {
            return describe(describe.job());
        } else if (statement instanceof JobStatement.Stop stop) {
            return stop(stop.job());
        } else if (statement instanceof JobStatement.StopAll) {
            return stop(started(), "No job is running.");
        } else if (statement instanceof JobStatement.Drop drop) {
            return drop(drop);
        } else if (statement instanceof JobStatement.Alter alter) {
            StreamJob job = require(alter.name());
            save(new StreamJob(
                    job.application(),
                    job.name(),
                    job.sql(),
                    job.database(),
                    ApplicationStatements.settings(job.properties(), alter.properties(), notices)));
        } else {
            create((JobStatement.Create) statement);
        }
        return Result.DONE;
    }

    List<StreamJob> declared() {
        return names.catalog().applications().jobs(names.state().application());
    }

    StreamJob require(Name name) {
        return find(name.text())
                .orElseThrow(() -> new MillraceException(
                        name.span(),
                        "there is no STREAMJOB " + name.text() + " in the application "
                                + names.state().application(),
                        nearest(name.text()).orElse("SHOW STREAMJOBS lists those that exist.")));
    }

    private void create(JobStatement.Create create) {
        SessionState state = names.state();
        StreamJob job = new StreamJob(
                state.application(),
                create.name().text(),
                create.sql(),
                state.database(),
                ApplicationStatements.settings(Map.of(), create.properties(), notices));
        parse(
                job,
                new Namespace(names.catalog(), state.starting(job, JobStatement.From.WHERE_IT_STOPPED), names.data()));
        Optional<StreamJob> existing = find(job.name());
        if (existing.isPresent() && create.ifNotExists()) {
            return;
        } else if (existing.equals(Optional.of(job))) {
            notices.accept("The STREAMJOB " + job.name() + " already exists, as declared here.");
        } else if (existing.isPresent() && !create.orReplace()) {
            throw new MillraceException(
                    create.name().span(),
                    "the STREAMJOB " + job.name() + " already exists, with another text or other properties",
                    "Write CREATE OR REPLACE STREAMJOB. The new job goes on from the old one's position.");
        } else {
            save(job);
        }
    }

    private void save(StreamJob job) {
        names.catalog().applications().save(job);
        if (matching(job.name()).stream()
                .anyMatch(started -> jobs.live(started, settings()).isPresent())) {
            notices.accept(
                    "Job " + job.name() + " is running as it was started. STOP and START it for this to take effect.");
        }
    }

    /** Its position and state stay, for a job that is created under its name. */
    private Result drop(JobStatement.Drop drop) {
        Optional<StreamJob> job = find(drop.name().text());
        if (job.isEmpty()) {
            if (!drop.ifExists()) {
                notices.accept("There is no STREAMJOB " + drop.name().text() + " to drop.");
            }
            return Result.DONE;
        }
        List<Job> stopped = jobs.stop(matching(job.get().name()), settings());
        names.catalog().applications().remove(job.get());
        return new Result.Ended(stopped);
    }

    private Result stop(Name job) {
        List<StoredJob> chosen = matching(job.text());
        return stop(
                chosen,
                chosen.isEmpty() && find(job.text()).isEmpty()
                        ? "There is no job " + job.text() + " to stop."
                                + nearest(job.text()).map(hint -> " " + hint).orElse("")
                        : "Job " + job.text() + " is not running.");
    }

    private Result stop(List<StoredJob> chosen, String ifNoneRuns) {
        List<Job> stopped = jobs.stop(chosen, settings());
        if (stopped.isEmpty()) {
            notices.accept(ifNoneRuns);
        }
        return new Result.Ended(stopped);
    }

    private Result describe(Name name) {
        Optional<StoredJob> started = matching(name.text()).stream().findFirst();
        Optional<StreamJob> declared = started.isEmpty()
                ? Optional.of(require(name))
                : Optional.ofNullable(started.get().statement().name()).flatMap(this::find);
        Map<String, String> facts = new LinkedHashMap<>();
        declared.ifPresent(job -> {
            facts.put("name", job.name());
            facts.put("application", job.application());
            facts.put("database", job.database());
            facts.put("sql", Secrets.maskText(job.sql()));
        });
        Optional<JobStatus> status = started.map(this::status);
        status.map(JobRow::of)
                .ifPresent(values -> IntStream.range(0, values.size())
                        .forEach(column -> facts.putIfAbsent(JobRow.COLUMNS.get(column), values.get(column))));
        facts.putIfAbsent("status", "NOT STARTED");
        List<List<String>> rows = new ArrayList<>();
        facts.forEach((key, value) -> rows.add(List.of(key, value)));
        status.map(JobRow::details).ifPresent(rows::addAll);
        declared.ifPresent(job -> rows.addAll(ApplicationStatements.describe(job.properties())));
        return Result.Rows.ofStrings(List.of("key", "value"), rows);
    }

    private JobStatus status(StoredJob job) {
        return JobStatus.of(job, () -> jobs.live(job, settings()));
    }

    /** Those of the application, but not what is kept of dropped ones. */
    private List<StoredJob> started() {
        Set<String> declared = declared().stream().map(StreamJob::name).collect(Collectors.toSet());
        return jobs.of(names.state().application()).stream()
                .filter(job -> job.statement().name() == null
                        || declared.contains(job.statement().name()))
                .toList();
    }

    /** The job with a name. Failing that, the one with an id, in any application. */
    private List<StoredJob> matching(String nameOrId) {
        return find(nameOrId)
                .map(declared -> jobs.find(job -> job.statement().application().equals(declared.application())
                        && declared.name().equals(job.statement().name())))
                .orElseGet(() -> jobs.find(job -> job.id().equalsIgnoreCase(nameOrId)));
    }

    private Optional<StreamJob> find(String name) {
        return names.catalog().applications().job(names.state().application(), name);
    }

    private Optional<String> nearest(String word) {
        List<String> known = Stream.concat(
                        declared().stream().map(StreamJob::name),
                        started().stream().map(StoredJob::id))
                .toList();
        return Suggestions.nearest(word, known).map(nearest -> "Did you mean " + nearest + "?");
    }

    private Settings settings() {
        return names.state().settings();
    }
}
