package dev.millrace.engine.query;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.Definitions;
import dev.millrace.catalog.ObjectName;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.type.Column;
import dev.millrace.engine.code.NamedFunctions;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.planner.bind.BindSettings;
import dev.millrace.planner.bind.Binder;
import dev.millrace.planner.bind.BoundInsert;
import dev.millrace.planner.bind.BoundQuery;
import dev.millrace.planner.logical.Plan;
import dev.millrace.planner.rewrite.Optimizer;
import dev.millrace.sql.ParsedStatement;
import dev.millrace.sql.ScriptParser;
import dev.millrace.sql.tree.Query;
import dev.millrace.sql.tree.Statement;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Binds and optimizes one statement, and notes which definitions it used. */
public final class QueryPlanner {
    private final Map<ObjectName, Definition> used = new LinkedHashMap<>();
    private final Binder binder;
    private final ZoneId zone;

    public QueryPlanner(Definitions definitions, String database, Settings settings, StoredData data) {
        this.binder = new Binder(
                noting(definitions, settings, data),
                new NamedFunctions(data.code()),
                new BindSettings(database, settings.usesEventTime(), settings.batchMillis(), settings.zone()));
        this.zone = settings.zone();
    }

    /** Plans a stored job from the definitions that it keeps, whatever the catalog holds now. */
    public static PlannedInsert replan(StoredJob.Statement stored, ZoneId zone, StoredData data) {
        Definitions definitions = Definitions.of(stored.definitions());
        Statement insert = parseStored("the job's statement", stored.text()).statement();
        return new QueryPlanner(definitions, stored.database(), new Settings(stored.settings()).in(zone), data)
                .insert((Statement.Insert) insert);
    }

    /** Equal for derived streams that differ only in layout, comments and letter case. */
    public static String normalized(Definition.DerivedStream stream) {
        return stream.defaultDatabase() + "\n"
                + parseStored(stream.name().toString(), stream.query()).normalizedText();
    }

    /** The streams and tables that a plan reads. */
    public static List<Definition> scanned(Plan plan) {
        return plan.flatten()
                .<Definition>mapMulti((node, found) -> {
                    if (node instanceof Plan.StreamScan scan) {
                        found.accept(scan.stream());
                    } else if (node instanceof Plan.TableScan scan) {
                        found.accept(scan.table());
                    }
                })
                .toList();
    }

    public BoundQuery select(Query query) {
        return optimize(binder.bindQuery(query));
    }

    /** The query of CREATE TABLE AS. */
    public BoundQuery tableContent(Query query) {
        return optimize(binder.bindTableQuery(query));
    }

    public PlannedInsert insert(Statement.Insert insert) {
        BoundInsert bound = binder.bindInsert(insert);
        return new PlannedInsert(bound.target(), optimize(bound.query()), List.copyOf(used.values()));
    }

    public List<Column> derivedColumns(Query query) {
        return binder.bindDerivedStream(query);
    }

    /** For stored text. Its variables were substituted before it was stored, so whatever still looks like one is text. */
    public static @Nullable String leaveVariable(String variable) {
        return variable.startsWith("hivevar:") ? null : "${" + variable + "}";
    }

    private static ParsedStatement parseStored(String name, String text) {
        return ScriptParser.parseStored(new Script(name, text));
    }

    private BoundQuery optimize(BoundQuery query) {
        return new BoundQuery(
                Optimizer.optimize(query.plan(), zone),
                query.columns(),
                query.streaming(),
                query.rowLimit(),
                query.functions());
    }

    /** Notes each definition as it was declared, and gives the binder a stand-in for one of Flink SQL. */
    private Definitions noting(Definitions definitions, Settings settings, StoredData data) {
        return new Definitions() {
            @Override
            public Optional<Definition> find(ObjectName name) {
                return find(name, table -> data.standInForReading(table, settings));
            }

            @Override
            public Optional<Definition> findTarget(ObjectName name) {
                return find(name, table -> data.standInForWriting(table, settings));
            }

            private Optional<Definition> find(ObjectName name, Function<Definition.FlinkTable, Definition> standIn) {
                return definitions.find(name).map(definition -> {
                    used.put(name, definition);
                    if (definition instanceof Definition.FlinkView) {
                        throw new MillraceException(
                                "a Slipstream query cannot use " + name + ", which is a view of Flink SQL",
                                "Read its tables instead, or use it in a query whose tables were all declared in Flink SQL.");
                    }
                    return definition instanceof Definition.FlinkTable table ? standIn.apply(table) : definition;
                });
            }

            @Override
            public List<ObjectName> names(String database) {
                return definitions.names(database);
            }
        };
    }
}
