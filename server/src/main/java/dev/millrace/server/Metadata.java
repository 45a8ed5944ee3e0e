package dev.millrace.server;

import dev.millrace.catalog.Database;
import dev.millrace.catalog.Definition;
import dev.millrace.catalog.FlinkSchema;
import dev.millrace.catalog.ObjectName;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.engine.Session;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.engine.storage.SystemDatabase;
import java.sql.DatabaseMetaData;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answers to JDBC's {@code DatabaseMetaData}. A database is a schema, and there are no catalogs. */
record Metadata(Session session) {
    private static final List<String> TABLE_TYPES = List.of("STREAM", "SYSTEM TABLE", "TABLE", "VIEW");

    static Listing catalogs() {
        return new Listing("TABLE_CAT");
    }

    static Listing tableTypes() {
        Listing listing = new Listing("TABLE_TYPE");
        TABLE_TYPES.forEach(type -> listing.row().with("TABLE_TYPE", type));
        return listing;
    }

    static Listing foreignKeys() {
        return new Listing("""
                PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME
                KEY_SEQ:int UPDATE_RULE:smallint DELETE_RULE:smallint FK_NAME PK_NAME DEFERRABILITY:smallint""");
    }

    static Listing types() {
        Listing listing = new Listing("""
                TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:smallint
                CASE_SENSITIVE:boolean SEARCHABLE:smallint UNSIGNED_ATTRIBUTE:boolean FIXED_PREC_SCALE:boolean
                AUTO_INCREMENT:boolean LOCAL_TYPE_NAME MINIMUM_SCALE:smallint MAXIMUM_SCALE:smallint SQL_DATA_TYPE:int
                SQL_DATETIME_SUB:int NUM_PREC_RADIX:int""");
        Stream.of(HiveType.values())
                .sorted(Comparator.comparingInt(type -> type.jdbcCode))
                .forEach(type -> listing.row()
                        .with("TYPE_NAME", type.name())
                        .with("DATA_TYPE", type.jdbcCode)
                        .with("PRECISION", type.size)
                        .with("LITERAL_PREFIX", type == HiveType.STRING ? "'" : null)
                        .with("LITERAL_SUFFIX", type == HiveType.STRING ? "'" : null)
                        .with("CREATE_PARAMS", type == HiveType.DECIMAL ? "precision,scale" : null)
                        .with("NULLABLE", DatabaseMetaData.typeNullable)
                        .with("CASE_SENSITIVE", type == HiveType.STRING)
                        .with("SEARCHABLE", DatabaseMetaData.typeSearchable)
                        .with("UNSIGNED_ATTRIBUTE", false)
                        .with("FIXED_PREC_SCALE", false)
                        .with("AUTO_INCREMENT", false)
                        .with("MINIMUM_SCALE", 0)
                        .with("MAXIMUM_SCALE", type == HiveType.DECIMAL ? DataType.Decimal.MAX_PRECISION : 0)
                        .with("NUM_PREC_RADIX", type.radix()));
        return listing;
    }

    Listing schemas(@Nullable String schema) {
        Listing listing = new Listing("TABLE_SCHEM TABLE_CATALOG");
        databases(schema)
                .forEach(name -> listing.row().with("TABLE_SCHEM", name).with("TABLE_CATALOG", ""));
        return listing;
    }

    /** With no types, those of every type. */
    Listing tables(@Nullable String schema, @Nullable String table, @Nullable List<String> types) {
        Listing listing = new Listing("""
                TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
                SELF_REFERENCING_COL_NAME REF_GENERATION""");
        definitions(schema, table)
                .filter(definition -> types == null
                        || types.isEmpty()
                        || types.stream().anyMatch(typeOf(definition)::equalsIgnoreCase))
                .sorted(Comparator.comparing(Metadata::typeOf))
                .forEach(definition -> rowOf(definition, listing)
                        .with("TABLE_TYPE", typeOf(definition))
                        .with("REMARKS", comment(definition)));
        return listing;
    }

    Listing columns(@Nullable String schema, @Nullable String table, @Nullable String column) {
        Listing listing = new Listing("""
                TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int BUFFER_LENGTH:int
                DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS COLUMN_DEF SQL_DATA_TYPE:int
                SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA
                SCOPE_TABLE SOURCE_DATA_TYPE:smallint IS_AUTOINCREMENT IS_GENERATEDCOLUMN""");
        Predicate<String> wanted = NamePattern.of(column);
        definitions(schema, table).forEach(definition -> {
            List<String> names = columnNames(definition);
            IntStream.range(0, names.size())
                    .filter(index -> wanted.test(names.get(index)))
                    .forEach(index -> addColumn(definition, index, names.get(index), listing));
        });
        return listing;
    }

    /** These are names, not patterns. */
    Listing primaryKeys(@Nullable String schema, @Nullable String table) {
        Listing listing = new Listing("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:int PK_NAME");
        String database = schema == null || schema.isEmpty() ? session.database() : schema.toLowerCase(Locale.ROOT);
        for (Definition definition : named(database, Objects.toString(table, "").toLowerCase(Locale.ROOT))) {
            List<String> key = key(definition);
            key.stream()
                    .sorted()
                    .forEach(column -> rowOf(definition, listing)
                            .with("COLUMN_NAME", column)
                            .with("KEY_SEQ", key.indexOf(column) + 1)
                            .with("PK_NAME", definition.name().name() + "_key"));
        }
        return listing;
    }

    Listing functions(@Nullable String function) {
        Listing listing =
                new Listing("FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:int SPECIFIC_NAME");
        session.functions().stream()
                .filter(NamePattern.of(function))
                .forEach(name -> listing.row()
                        .with("FUNCTION_NAME", name)
                        .with("REMARKS", "")
                        .with("FUNCTION_TYPE", DatabaseMetaData.functionResultUnknown)
                        .with("SPECIFIC_NAME", name));
        return listing;
    }

    private Stream<String> databases(@Nullable String pattern) {
        return session.databases().stream().map(Database::name).filter(NamePattern.of(pattern));
    }

    private Stream<Definition> definitions(@Nullable String schema, @Nullable String table) {
        return databases(schema)
                .flatMap(database -> NamePattern.literal(table)
                        .map(name -> named(database, name))
                        .orElseGet(() -> session.definitions(database, NamePattern.of(table)))
                        .stream()
                        .sorted(Comparator.comparing(
                                definition -> definition.name().name())));
    }

    /** A browser asks about each table in turn, so one name must not cost a listing. */
    private List<Definition> named(String database, String name) {
        return session.definition(new ObjectName(database, name)).stream().toList();
    }

    private static Listing rowOf(Definition definition, Listing listing) {
        return listing.row()
                .with("TABLE_SCHEM", definition.name().database())
                .with("TABLE_NAME", definition.name().name());
    }

    private static void addColumn(Definition definition, int index, String name, Listing listing) {
        DataType type = definition.columns().get(index).type();
        HiveType kind = HiveType.of(type);
        FlinkSchema.Field field = definition instanceof Definition.FlinkTable table
                ? table.schema().fields().get(index)
                : null;
        boolean nullable = !key(definition).contains(name);
        rowOf(definition, listing)
                .with("COLUMN_NAME", name)
                .with("DATA_TYPE", kind.jdbcCode)
                .with(
                        "TYPE_NAME",
                        kind == HiveType.DECIMAL || type instanceof DataType.Simple
                                ? type.toString().toUpperCase(Locale.ROOT)
                                : type.toString())
                .with("COLUMN_SIZE", kind.size)
                .with("NUM_PREC_RADIX", kind.radix())
                .with("NULLABLE", nullable ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls)
                .with("REMARKS", field == null ? null : field.comment())
                .with("ORDINAL_POSITION", index + 1)
                .with("IS_NULLABLE", nullable ? "YES" : "NO")
                .with("IS_AUTOINCREMENT", "NO")
                .with(
                        "IS_GENERATEDCOLUMN",
                        field != null && field.origin() == FlinkSchema.Origin.COMPUTED ? "YES" : "NO");
        if (definition instanceof Definition.Stored stored) {
            listing.with("REMARKS", stored.comments().get(name));
        }
        if (type instanceof DataType.Decimal decimal) {
            listing.with("COLUMN_SIZE", decimal.precision()).with("DECIMAL_DIGITS", decimal.scale());
        } else if (kind == HiveType.TIMESTAMP) {
            listing.with("DECIMAL_DIGITS", 6);
        }
    }

    /** Flink SQL minds the letter case of names. */
    private static List<String> columnNames(Definition definition) {
        if (definition instanceof Definition.FlinkTable table) {
            return table.schema().fields().stream().map(FlinkSchema.Field::name).toList();
        }
        return definition instanceof Definition.FlinkView view
                ? view.columnNames()
                : definition.columns().stream().map(Column::name).toList();
    }

    private static List<String> key(Definition definition) {
        if (definition instanceof Definition.FlinkTable table) {
            return Optional.ofNullable(table.schema().primaryKey())
                    .map(FlinkSchema.Key::columns)
                    .orElse(List.of());
        }
        return definition instanceof Definition.Table table && table.hasKey()
                ? List.of(table.columns().get(0).name())
                : List.of();
    }

    private static String typeOf(Definition definition) {
        if (definition.name().database().equals(SystemDatabase.DATABASE.name())) {
            return "SYSTEM TABLE";
        } else if (definition instanceof Definition.Table || definition instanceof Definition.FlinkTable) {
            return "TABLE";
        }
        return definition instanceof Definition.FlinkView ? "VIEW" : "STREAM";
    }

    private static @Nullable String comment(Definition definition) {
        if (definition instanceof Definition.Stored stored) {
            return stored.properties().get(StoredData.COMMENT);
        } else if (definition instanceof Definition.FlinkTable table) {
            return table.comment();
        }
        return definition instanceof Definition.FlinkView view ? view.comment() : null;
    }
}
