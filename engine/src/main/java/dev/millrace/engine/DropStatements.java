package dev.millrace.engine;

import dev.millrace.catalog.Catalog;
import dev.millrace.catalog.Database;
import dev.millrace.catalog.Definition;
import dev.millrace.catalog.ObjectName;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.language.Dialect;
import dev.millrace.engine.job.JobSupervisor;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.engine.storage.SystemDatabase;
import dev.millrace.sql.tree.Statement;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** DROP and TRUNCATE, and what they mean for the jobs that use the stream or table. */
record DropStatements(Namespace names, StoredData data, JobSupervisor jobs, Consumer<String> notices) {
    /** A job keeps its own copy of each definition. */
    static void tellOfReaders(Catalog catalog, ObjectName name, Consumer<String> notices) {
        for (StoredJob job : catalog.jobs()) {
            if (job.status() == StoredJob.Status.RUNNING
                    && job.statement().definitions().stream()
                            .anyMatch(definition -> definition.name().equals(name))) {
                notices.accept(
                        "Job " + job.label() + " keeps the definition of " + name + " that it was started with.");
            }
        }
    }

    void drop(Statement.Drop drop) {
        ObjectName name = names.state().qualify(drop.name());
        if (names.find(drop.name()).isEmpty()) {
            if (!drop.ifExists()) {
                notices.accept("There is no " + drop.kind().name().toLowerCase(Locale.ROOT) + " " + name + " to drop.");
            }
            return;
        }
        SystemDatabase.requireWritable(name.database(), drop.name().span());
        dropAll(List.of(names.require(drop.name(), drop.kind())));
    }

    void dropDatabase(Statement.DropDatabase drop) {
        String name = drop.name().text();
        SystemDatabase.requireWritable(name, drop.name().span());
        if (name.equals(Database.DEFAULT)) {
            throw new MillraceException(
                    drop.name().span(),
                    "the database default cannot be dropped",
                    "Drop its streams and tables instead.");
        } else if (names.findDatabase(name).isEmpty()) {
            if (!drop.ifExists()) {
                notices.accept("There is no database " + name + " to drop.");
            }
            return;
        }
        List<Definition> content = names.catalog().definitions().stream()
                .filter(definition -> definition.name().database().equals(name))
                .toList();
        if (!content.isEmpty() && !drop.cascade()) {
            throw new MillraceException(
                    drop.name().span(),
                    "the database " + name + " is not empty",
                    "Add CASCADE to drop its streams and tables with it.");
        }
        dropAll(content);
        names.state().temporary().keySet().removeIf(table -> table.database().equals(name));
        names.catalog().removeDatabase(name);
        if (names.state().database().equals(name)) {
            names.state().use(Database.DEFAULT);
            notices.accept("The current database is now default.");
        }
    }

    /** A job that writes the table goes on from where it is. A bounded one starts over, so that the table is whole. */
    void truncate(Statement.Truncate truncate) {
        Definition.Table table = names.writableTable(truncate.name());
        List<StoredJob> backfills = writers(table.name()).stream()
                .filter(job -> job.statement().bounded())
                .toList();
        backfills.forEach(job -> requireStopped(job, table.name(), "truncate"));
        data.writes(table, names.state().settings()).truncate();
        backfills.forEach(jobs::forget);
    }

    void dropAll(List<Definition> definitions) {
        definitions.stream()
                .filter(Definition.Table.class::isInstance)
                .forEach(table -> writers(table.name()).forEach(job -> requireStopped(job, table.name(), "drop")));
        for (Definition definition : definitions) {
            if (definition instanceof Definition.Table table) {
                dropRows(table);
            } else {
                tellOfReaders(names.catalog(), definition.name(), notices);
            }
            names.catalog().remove(definition.name());
        }
    }

    /** A job's position says which rows its table already has, so it goes with them. */
    private void dropRows(Definition.Table table) {
        // Only a statement set has other targets, which would keep a crashed job's unpublished rows for ever.
        writers(table.name()).stream()
                .filter(job -> job.statement().dialect() == Dialect.FLINK && !table.external() && !job.hasLostTarget())
                .forEach(job -> jobs.settleTargets(job, notices));
        data.drop(table, names.state().settings());
        if (table.external()) {
            return;
        }
        for (StoredJob job : writers(table.name())) {
            if (job.statement().name() != null) {
                names.catalog().save(job.withoutTarget());
                notices.accept("Job " + job.label() + " wrote " + table.name()
                        + ". It keeps its position, and loses its state.");
                continue;
            }
            jobs.forget(job);
            if (job.status() != StoredJob.Status.FINISHED) {
                notices.accept("Job " + job.id() + " wrote " + table.name() + ", and is dropped with it.");
            }
        }
    }

    private List<StoredJob> writers(ObjectName table) {
        return jobs.find(job -> job.statement().writes(table));
    }

    private void requireStopped(StoredJob job, ObjectName table, String verb) {
        if (jobs.live(job, names.state().settings()).isPresent()) {
            throw new MillraceException(
                    "cannot " + verb + " " + table + " while job " + job.label() + " writes it",
                    "First run STOP STREAMJOB " + job.label() + ".");
        }
    }
}
