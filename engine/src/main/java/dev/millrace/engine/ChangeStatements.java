package dev.millrace.engine;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.query.FiniteRows;
import dev.millrace.engine.query.PlannedInsert;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.engine.storage.TableWrites;
import dev.millrace.planner.bind.BoundQuery;
import dev.millrace.planner.bind.ColumnList;
import dev.millrace.planner.bind.PartitionClause;
import dev.millrace.planner.bind.RowChanges;
import dev.millrace.planner.logical.Plan;
import dev.millrace.sql.tree.QualifiedName;
import dev.millrace.sql.tree.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** INSERT OVERWRITE, UPDATE, DELETE and LOAD DATA: the writes that read no stream, and may take rows away. */
record ChangeStatements(Namespace names, StoredData data, FiniteRows finite) {
    /** A statement that is ready to run. {@code action} is its last line in EXPLAIN. */
    record Change(Plan plan, String action, Consumer<Consumer<Consumer<Batch>>> write) {}

    static boolean isChange(Statement statement) {
        return statement instanceof Statement.Update
                || statement instanceof Statement.Delete
                || (statement instanceof Statement.Insert insert && insert.overwrite());
    }

    void run(Statement statement) {
        Change change = plan(statement);
        if (statement instanceof Statement.Insert insert) {
            requireNoLogs(names.writableTable(insert.target()), change.plan());
        }
        change.write().accept(finite.of(change.plan()));
    }

    Change plan(Statement statement) {
        if (statement instanceof Statement.Update update) {
            Definition.Table table = keyedTable(update.target().name(), "UPDATE");
            BoundQuery rows =
                    names.planner().insert(RowChanges.asInsert(update, table)).query();
            List<Integer> columns = RowChanges.assigned(update, table).stream()
                    .map(table.columns()::indexOf)
                    .toList();
            return new Change(
                    onTables(rows, "UPDATE"),
                    "Update " + table.name(),
                    all -> writes(table).update(columns, all));
        } else if (statement instanceof Statement.Delete delete) {
            Definition.Table table = keyedTable(delete.target().name(), "DELETE");
            BoundQuery keys = names.planner().select(RowChanges.keys(delete, table));
            return new Change(
                    onTables(keys, "DELETE"),
                    "Delete from " + table.name(),
                    all -> writes(table).delete(all));
        }
        return overwrite((Statement.Insert) statement);
    }

    void load(Statement.Load load) {
        Definition.Table table = names.writableTable(load.target());
        PartitionClause clause = PartitionClause.bind(table, load.partition());
        List<@Nullable Object> partition = clause.partition()
                .orElseThrow(() -> new MillraceException(
                        load.target().span(),
                        "LOAD DATA needs a value for " + ColumnList.names(clause.dynamic()),
                        "Files go into one partition. Name it with PARTITION (column = value, ...)."));
        writes(table).load(partition, load.path(), load.local(), load.overwrite());
    }

    private Change overwrite(Statement.Insert insert) {
        names.writable(insert.target());
        if (names.find(insert.target()).orElse(null) instanceof Definition.Flink) {
            throw Namespace.notKeptHere(names.require(insert.target()), insert.target());
        }
        PlannedInsert planned = names.planner().insert(insert);
        if (!(planned.target() instanceof Definition.Table table)) {
            throw new MillraceException(
                    insert.target().span(),
                    "cannot overwrite " + planned.target().name() + ", which is a stream",
                    "Write INSERT INTO to publish to its topic.");
        } else if (planned.query().streaming()) {
            throw new MillraceException(
                    insert.query().span(),
                    "INSERT OVERWRITE cannot read a stream, which has no end",
                    "Write INSERT INTO, after TRUNCATE TABLE to start empty."
                            + " A table STORED AS ES or HBASE then keeps the latest row of each key.");
        }
        Optional<List<@Nullable Object>> partition =
                PartitionClause.bind(table, insert.partition()).partition().filter(values -> !values.isEmpty());
        return new Change(
                planned.query().plan(),
                "Overwrite " + table.name(),
                all -> writes(table).overwrite(partition, all));
    }

    /** The overwrite would drop rows flushed after its scan, and keep rows that a resumed job writes again. */
    private void requireNoLogs(Definition.Table table, Plan query) {
        if (table.layout().kind().isKeyed() || !reads(query, table)) {
            return;
        }
        for (StoredJob job : names.catalog().jobs()) {
            if (job.statement().writes(table.name())
                    && (job.status() == StoredJob.Status.RUNNING
                            || data.forReading(table, names.state().settings())
                                    .hasLogs(job.origin().key()))) {
                throw new MillraceException(
                        "cannot overwrite " + table.name() + " from itself while job " + job.label()
                                + " writes it or has not stopped cleanly",
                        "First run STOP STREAMJOB " + job.id()
                                + ". If it failed or was killed, resume it before that.");
            }
        }
    }

    private static boolean reads(Plan plan, Definition.Table table) {
        return plan instanceof Plan.TableScan scan
                ? scan.table().name().equals(table.name())
                : plan.inputs().stream().anyMatch(input -> reads(input, table));
    }

    private Definition.Table keyedTable(QualifiedName name, String statement) {
        Definition.Table table = names.writableTable(name);
        if (!table.layout().kind().isKeyed()) {
            throw new MillraceException(
                    name.span(),
                    statement + " needs a keyed table, and " + table.name() + " is kept in files",
                    "Rewrite it with INSERT OVERWRITE TABLE " + name + " SELECT ... FROM " + name
                            + ", or keep its rows in a table STORED AS ES or HBASE.");
        }
        return table;
    }

    private static Plan onTables(BoundQuery query, String statement) {
        if (query.streaming()) {
            throw new MillraceException(
                    statement + " cannot read a stream", "INSERT the stream INTO a table, and read that.");
        }
        return query.plan();
    }

    private TableWrites writes(Definition.Table table) {
        return data.writes(table, names.state().settings());
    }
}
