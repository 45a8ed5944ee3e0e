package dev.millrace.flinksql.session;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.ObjectName;
import dev.millrace.flinksql.plan.FlinkPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a valid Flink SQL statement asks for. */
public sealed interface FlinkCommand {
    /** A query whose rows go to the user. */
    record Select(FlinkPlan plan) implements FlinkCommand {}

    /**
     * An INSERT, or a statement set.
     *
     * @param definitions its targets, and all that it reads directly or through views
     */
    record Insert(FlinkPlan plan, List<ObjectName> targets, List<Definition> definitions) implements FlinkCommand {}

    /** EXPLAIN of a query, or of an INSERT into these targets. */
    record Explain(FlinkPlan plan, List<ObjectName> targets) implements FlinkCommand {}

    /** CREATE TABLE or CREATE VIEW. */
    record Create(Definition.Flink definition, boolean ifNotExists, boolean temporary) implements FlinkCommand {}

    /** CREATE TABLE … AS. */
    record CreateAs(Create create, Insert insert) implements FlinkCommand {}

    /** ALTER TABLE or ALTER VIEW. The new definition may have another name. */
    record Alter(ObjectName name, Definition.Flink altered) implements FlinkCommand {}

    /** DROP TABLE or DROP VIEW. */
    record Drop(ObjectName name, boolean view, boolean ifExists, boolean temporary) implements FlinkCommand {}

    /** USE of a database that exists. */
    record Use(String database) implements FlinkCommand {}

    /** The answer to SHOW or DESCRIBE, with secrets masked. */
    record Show(List<String> columns, List<List<@Nullable String>> rows) implements FlinkCommand {}

    /** A statement that is already true, such as ALTER TABLE IF EXISTS of a table that does not. */
    record Nothing() implements FlinkCommand {}
}
