package dev.millrace.planner.bind;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.Definitions;
import dev.millrace.catalog.ObjectName;
import dev.millrace.catalog.TableLayout;
import dev.millrace.core.error.Script;
import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import dev.millrace.sql.ScriptParser;
import dev.millrace.sql.tree.ColumnDeclaration;
import dev.millrace.sql.tree.Property;
import dev.millrace.sql.tree.QualifiedName;
import dev.millrace.sql.tree.Statement;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Definitions held in memory and made from CREATE statements, with the binding of one statement against them. */
public final class TestCatalog implements Definitions {
    private static final String DATABASE = "default";

    private final Map<ObjectName, Definition> definitions = new LinkedHashMap<>();
    private final Map<String, String> settings = new HashMap<>();

    private UserFunctions userFunctions = UserFunctions.NONE;

    public TestCatalog(String script) {
        run(script);
    }

    @Override
    public Optional<Definition> find(ObjectName name) {
        return Optional.ofNullable(definitions.get(name));
    }

    @Override
    public List<ObjectName> names(String database) {
        return definitions.keySet().stream()
                .filter(name -> name.database().equals(database))
                .toList();
    }

    public TestCatalog with(UserFunctions functions) {
        userFunctions = functions;
        return this;
    }

    /** Runs a script, in which CREATE replaces what exists, and returns its last query. */
    public BoundQuery run(String script) {
        ScriptParser parser = new ScriptParser(new Script("test.sql", script));
        BoundQuery last = null;
        while (parser.hasNext()) {
            Statement statement = parser.next(settings::get).statement();
            Binder binder = new Binder(
                    this,
                    userFunctions,
                    new BindSettings(
                            DATABASE,
                            Boolean.parseBoolean(settings.get("streamsql.use.eventtime")),
                            OptionalLong.empty(),
                            ZoneOffset.UTC));
            if (statement instanceof Statement.Select select) {
                last = binder.bindQuery(select.query());
            } else if (statement instanceof Statement.Insert insert) {
                last = binder.bindInsert(insert).query();
            } else if (statement instanceof Statement.CreateTable table && table.query() != null) {
                last = binder.bindTableQuery(table.query());
            } else if (statement instanceof Statement.SetValue set) {
                settings.put(set.key(), set.value());
            } else {
                Definition definition = define(statement, binder);
                definitions.put(definition.name(), definition);
            }
        }
        return last;
    }

    private static Definition define(Statement statement, Binder binder) {
        if (statement instanceof Statement.CreateStream stream) {
            return new Definition.Stream(
                    name(stream.name()),
                    columns(stream.columns()),
                    Map.of(),
                    RowFormat.UNSPECIFIED,
                    Property.toMap(stream.storage().properties()));
        }
        if (statement instanceof Statement.CreateDerivedStream stream) {
            return new Definition.DerivedStream(
                    name(stream.name()), binder.bindDerivedStream(stream.query()), stream.queryText(), DATABASE);
        }
        Statement.CreateTable table = (Statement.CreateTable) statement;
        return new Definition.Table(
                name(table.name()),
                columns(table.columns()),
                Map.of(),
                RowFormat.UNSPECIFIED,
                Map.of(),
                "unused",
                false,
                // By their names, since these tests do not read STORED AS.
                table.name().name().startsWith("keyed")
                        ? new TableLayout(TableLayout.Kind.ELASTICSEARCH, 0)
                        : TableLayout.TEXT);
    }

    private static ObjectName name(QualifiedName name) {
        return new ObjectName(name.databaseOr(DATABASE), name.name());
    }

    private static List<Column> columns(List<ColumnDeclaration> declarations) {
        return declarations.stream().map(ColumnDeclaration::column).toList();
    }

    /** Streams, window streams and tables that most tests can do with. */
    public static TestCatalog standard() {
        return new TestCatalog("""
                CREATE STREAM a (id STRING, letter STRING, n INT, ts STRING) TBLPROPERTIES ('timefield'='TS', 'timeformat'='yyyyMMddHHmmss');
                CREATE STREAM b (id STRING, letter STRING, n BIGINT, at TIMESTAMP);
                CREATE STREAM a5 AS SELECT * FROM a STREAMWINDOW (INTERVAL '5' SECOND);
                CREATE STREAM b5 AS SELECT * FROM b STREAMWINDOW (LENGTH '15' SECOND SLIDE '5' SECOND);
                CREATE STREAM b10 AS SELECT * FROM b STREAMWINDOW (INTERVAL '10' SECOND);
                CREATE STREAM ever AS SELECT * FROM b STREAMWINDOW (LENGTH INFINITE SLIDE '5' SECOND);
                CREATE TABLE t (x STRING, y INT);
                CREATE TABLE keyed (k STRING, v INT);
                CREATE TABLE u (x STRING, z DECIMAL(7,2), m MAP<STRING,INT>, p STRUCT<q:INT>);
                """);
    }
}
