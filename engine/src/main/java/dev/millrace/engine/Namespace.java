package dev.millrace.engine;

import dev.millrace.catalog.Catalog;
import dev.millrace.catalog.Database;
import dev.millrace.catalog.Definition;
import dev.millrace.catalog.Definitions;
import dev.millrace.catalog.ObjectName;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.SqlState;
import dev.millrace.core.error.Suggestions;
import dev.millrace.core.language.Dialect;
import dev.millrace.engine.code.NamedFunctions;
import dev.millrace.engine.query.QueryPlanner;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.engine.storage.SystemDatabase;
import dev.millrace.flinksql.session.Surroundings;
import dev.millrace.sql.Declarations;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.QualifiedName;
import dev.millrace.sql.tree.Statement.ObjectKind;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that a session sees, and the errors for those that are missing or of the wrong kind. */
record Namespace(Catalog catalog, SessionState state, StoredData data) implements Declarations {
    static String kindOf(Definition definition) {
        if (definition instanceof Definition.FlinkView) {
            return "view";
        }
        return definition instanceof Definition.Table || definition instanceof Definition.FlinkTable
                ? "table"
                : definition instanceof Definition.Stream ? "stream" : "derived stream";
    }

    /** A view counts as a table, as it does in Flink's SHOW TABLES. */
    static boolean isOfKind(Definition definition, ObjectKind kind) {
        return (definition instanceof Definition.Table || definition instanceof Definition.Flink)
                == (kind == ObjectKind.TABLE);
    }

    Definitions definitions() {
        return Definitions.of(state.temporary().values()).over(SystemDatabase.addedTo(catalog));
    }

    Surroundings surroundings() {
        return new Surroundings(
                definitions(),
                databaseNames(),
                state.database(),
                state.temporary().keySet(),
                new NamedFunctions(data.code()));
    }

    @Override
    public Optional<Dialect> forced() {
        return state.settings().get(SettingKeys.DIALECT).flatMap(dialect -> dialect);
    }

    @Override
    public Optional<Dialect> of(@Nullable String database, String name) {
        return definitions()
                .find(new ObjectName(meantBy(database), name))
                .map(definition -> definition instanceof Definition.Flink ? Dialect.FLINK : Dialect.SLIPSTREAM);
    }

    @Override
    public Optional<Dialect> ofNearest(@Nullable String database, String name) {
        return Suggestions.nearest(name, namesIn(meantBy(database))).flatMap(nearest -> of(database, nearest));
    }

    /** Like {@link #database}, but it also takes Flink's name for the default one. */
    String databaseMeantBy(Name name) {
        return database(new Name(meantBy(name.text()), name.span())).name();
    }

    QueryPlanner planner() {
        return new QueryPlanner(definitions(), state.database(), state.settings(), data);
    }

    List<Database> databases() {
        return Stream.concat(catalog.databases().stream(), Stream.of(SystemDatabase.DATABASE))
                .sorted(Comparator.comparing(Database::name))
                .toList();
    }

    /** One that another session drops meanwhile is left out. */
    List<Definition> definitionsIn(String database, Predicate<String> named) {
        Definitions definitions = definitions();
        return definitions.names(database).stream()
                .filter(name -> named.test(name.name()))
                .flatMap(name -> definitions.find(name).stream())
                .toList();
    }

    Optional<Database> findDatabase(String name) {
        return databases().stream()
                .filter(database -> database.name().equals(name))
                .findAny();
    }

    Database database(Name name) {
        return findDatabase(name.text())
                .orElseThrow(() -> new MillraceException(
                                name.span(),
                                "there is no database " + name.text(),
                                Suggestions.nearest(name.text(), databaseNames())
                                        .map(nearest -> "Did you mean " + nearest + "?")
                                        .orElse("Create it with CREATE DATABASE."))
                        .as(SqlState.NO_SUCH_DATABASE));
    }

    Optional<Definition> find(QualifiedName name) {
        return definitions().find(state.qualify(name));
    }

    Definition require(QualifiedName name) {
        ObjectName full = state.qualify(name);
        database(new Name(full.database(), name.span()));
        return find(name).orElseThrow(() -> {
            List<String> names = namesIn(full.database());
            return new MillraceException(
                            name.span(),
                            "there is no stream or table " + full,
                            Suggestions.nearest(full.name(), names)
                                    .map(nearest -> "Did you mean " + nearest + "?")
                                    .orElse("SHOW STREAMS and SHOW TABLES list those that exist."))
                    .as(SqlState.NO_SUCH_TABLE);
        });
    }

    Definition require(QualifiedName name, ObjectKind kind) {
        Definition definition = require(name);
        if (!isOfKind(definition, kind)) {
            throw new MillraceException(
                    name.span(),
                    definition.name() + " is a " + kindOf(definition) + ", not a "
                            + kind.name().toLowerCase(Locale.ROOT),
                    "This statement applies to a " + kind.name() + " only.");
        }
        return definition;
    }

    /** A table that is about to be changed. */
    Definition.Table writableTable(QualifiedName name) {
        writable(name);
        return table(name);
    }

    /** A table whose rows Millrace keeps. */
    Definition.Table table(QualifiedName name) {
        Definition definition = require(name, ObjectKind.TABLE);
        if (definition instanceof Definition.Table table) {
            return table;
        }
        throw notKeptHere(definition, name);
    }

    static MillraceException notKeptHere(Definition definition, QualifiedName name) {
        return new MillraceException(
                name.span(),
                "this statement does not apply to " + definition.name() + ", which is a " + kindOf(definition)
                        + " of Flink SQL",
                "Millrace only reads such tables and inserts into them. Change their rows in the system that keeps them.");
    }

    /** The full name of something that is about to be created, changed or written. */
    ObjectName writable(QualifiedName name) {
        ObjectName full = state.qualify(name);
        SystemDatabase.requireWritable(full.database(), name.span());
        database(new Name(full.database(), name.span()));
        return full;
    }

    private String meantBy(@Nullable String database) {
        return database == null ? state.database() : Database.meantBy(database, databaseNames());
    }

    private List<String> databaseNames() {
        return databases().stream().map(Database::name).toList();
    }

    private List<String> namesIn(String database) {
        return definitions().names(database).stream().map(ObjectName::name).toList();
    }
}
