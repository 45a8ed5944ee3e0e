package dev.millrace.engine;

import dev.millrace.catalog.Database;
import dev.millrace.catalog.Definition;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import dev.millrace.core.type.Column;
import dev.millrace.core.value.ValueText;
import dev.millrace.engine.code.NamedFunctions;
import dev.millrace.engine.storage.Locations;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.planner.bind.ColumnList;
import dev.millrace.planner.bind.FunctionManual;
import dev.millrace.planner.bind.KnownFunctions;
import dev.millrace.planner.bind.PartitionClause;
import dev.millrace.planner.bind.UserFunctions;
import dev.millrace.sql.tree.Name;
import dev.millrace.sql.tree.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SHOW, DESCRIBE, and SET with no value. Secrets are masked in all of them. */
record ShowStatements(Namespace names) {
    Result objects(Statement.ShowObjects show) {
        Name named = show.database();
        String database = named == null ? names.state().database() : names.databaseMeantBy(named);
        return matching(
                show.kind().name().toLowerCase(Locale.ROOT),
                names.definitionsIn(database, name -> true).stream()
                        .filter(definition -> Namespace.isOfKind(definition, show.kind()))
                        .map(definition -> definition.name().name()),
                show.pattern());
    }

    /** The database {@code system} is left out, since nothing in it is the user's. */
    Result databases(Statement.ShowDatabases show) {
        return matching("database", names.catalog().databases().stream().map(Database::name), show.pattern());
    }

    Result functions(Statement.ShowFunctions show) {
        return matching(
                "function",
                Stream.concat(
                                KnownFunctions.NAMES.stream(),
                                names.data().code().functionNames(names.state().database()).stream())
                        .distinct(),
                show.pattern());
    }

    Result describeFunction(Statement.DescribeFunction describe) {
        Name name = new Name(describe.name().toString(), describe.name().span());
        UserFunctions users = new NamedFunctions(names.data().code());
        String database = names.state().database();
        List<String> lines = users.find(database, name.text())
                .map(function -> FunctionManual.describe(function, describe.extended()))
                .orElseGet(() -> FunctionManual.describe(name.text(), describe.extended()));
        if (lines.isEmpty()) {
            throw KnownFunctions.unknown(name, users.names(database));
        }
        return Result.Rows.ofStrings(
                List.of("description"), lines.stream().map(List::of).toList());
    }

    Result partitions(Statement.ShowPartitions show, StoredData data) {
        Definition.Table table = names.table(show.table());
        List<Column> columns = table.partitionColumns();
        if (columns.isEmpty()) {
            throw new MillraceException(
                    show.table().span(), table.name() + " has no partitions", "It was created without PARTITIONED BY.");
        }
        PartitionClause wanted = PartitionClause.bind(table, show.partition());
        return matching(
                "partition",
                data.forReading(table, names.state().settings()).partitions().stream()
                        .filter(wanted::covers)
                        .map(values -> IntStream.range(0, columns.size())
                                .mapToObj(index -> columns.get(index).name() + "="
                                        + ValueText.of(columns.get(index).type(), values.get(index)))
                                .collect(Collectors.joining("/"))),
                null);
    }

    Result create(Statement.ShowCreate show) {
        String sql = DefinitionText.of(names.require(show.name(), show.kind()));
        return Result.Rows.ofStrings(
                List.of("statement"), sql.lines().map(List::of).toList());
    }

    Result describe(Statement.Describe describe) {
        Definition definition = names.require(describe.name());
        Map<String, String> comments = definition instanceof Definition.Stored stored ? stored.comments() : Map.of();
        List<List<String>> rows = new ArrayList<>();
        for (Column column : definition.columns()) {
            rows.add(List.of(column.name(), column.type().toString(), comments.getOrDefault(column.name(), "")));
        }
        if (definition instanceof Definition.Table table
                && !table.partitionColumns().isEmpty()) {
            rows.add(List.of("# partitioned by", ColumnList.names(table.partitionColumns()), ""));
        }
        if (describe.extended()) {
            details(definition).forEach((key, value) -> rows.add(List.of("# " + key, value, "")));
        }
        return Result.Rows.ofStrings(List.of("col_name", "data_type", "comment"), rows);
    }

    Result describeDatabase(Statement.DescribeDatabase describe) {
        Database database = names.database(describe.name());
        return Result.Rows.ofStrings(
                List.of("database", "comment"), List.of(List.of(database.name(), database.comment())));
    }

    Result settings(Statement.ShowSettings show, Consumer<String> notices) {
        // Hive's tools ask for all of them with -v.
        String key = show.key() == null || show.key().equals("-v") ? null : SessionState.keyOf(show.key());
        List<List<String>> rows = Secrets.mask(names.state().settings().values()).entrySet().stream()
                .filter(setting -> key == null || setting.getKey().equals(key))
                .map(setting -> List.of(setting.getKey(), setting.getValue()))
                .toList();
        if (rows.isEmpty() && key != null) {
            notices.accept(key + " is not set.");
        }
        return Result.Rows.ofStrings(List.of("key", "value"), rows);
    }

    private static Map<String, String> details(Definition definition) {
        Map<String, String> details = new LinkedHashMap<>();
        details.put("kind", Namespace.kindOf(definition));
        if (definition instanceof Definition.Table table) {
            details.put("kind", table.external() ? "external table" : "table");
            details.put("stored as", DefinitionText.storage(table));
            boolean keyed = table.layout().kind().isKeyed();
            if (keyed) {
                details.put("key", table.columns().get(0).name());
            }
            details.put("location", table.location() + (keyed && Locations.isInHome(table) ? " (embedded)" : ""));
        }
        if (definition instanceof Definition.Stored stored) {
            stored.properties().forEach((key, value) -> details.put("property " + key, value));
        } else if (definition instanceof Definition.DerivedStream derived) {
            details.put("query", derived.query());
        } else if (definition instanceof Definition.FlinkTable table) {
            table.options().forEach((key, value) -> details.put("option " + key, value));
        } else if (definition instanceof Definition.FlinkView view) {
            details.put("query", view.query());
        }
        return Secrets.mask(details);
    }

    private static Result matching(String column, Stream<String> names, @Nullable String pattern) {
        return Result.Rows.ofStrings(
                List.of(column),
                names.filter(name -> pattern == null
                                || Stream.of(pattern.toLowerCase(Locale.ROOT).split("\\|"))
                                        .anyMatch(choice -> matches(name, choice.strip())))
                        .sorted()
                        .map(List::of)
                        .toList());
    }

    /** Hive's patterns have {@code *} for any text, and LIKE has taught users {@code %}. */
    private static boolean matches(String name, String pattern) {
        String[] parts = pattern.split("[*%]", -1);
        if (parts.length == 1 || !name.startsWith(parts[0])) {
            return name.equals(pattern);
        }
        int position = parts[0].length();
        for (int i = 1; i < parts.length - 1; i++) {
            int found = name.indexOf(parts[i], position);
            if (found < 0) {
                return false;
            }
            position = found + parts[i].length();
        }
        return name.substring(position).endsWith(parts[parts.length - 1]);
    }
}
