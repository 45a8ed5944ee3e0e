package dev.millrace.engine.storage;

import dev.millrace.catalog.Database;
import dev.millrace.catalog.Definition;
import dev.millrace.catalog.Definitions;
import dev.millrace.catalog.ObjectName;
import dev.millrace.catalog.TableLayout;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The database {@code system}, whose tables users may only read. They are not in the catalog. */
public final class SystemDatabase {
    public static final Database DATABASE = new Database("system", "Millrace's own tables");

    static final Definition.Table DUAL = table("dual", Map.of(), new Column("dummy", DataType.STRING));
    static final Definition.Table STREAM_ERRORS = table(
            "stream_errors",
            Map.of("millrace.max.bytes", Long.toString(64L << 20)),
            new Column("job", DataType.STRING),
            new Column("source", DataType.STRING),
            new Column("position", DataType.STRING),
            new Column("noticed_at", DataType.TIMESTAMP),
            new Column("kind", DataType.STRING),
            new Column("reason", DataType.STRING),
            new Column("raw", DataType.STRING));

    private static final List<Definition> TABLES = List.of(DUAL, STREAM_ERRORS);

    private SystemDatabase() {}

    /** The catalog's definitions together with these. */
    public static Definitions addedTo(Definitions catalog) {
        return Definitions.of(TABLES).over(catalog);
    }

    public static void requireWritable(String database, @Nullable Span place) {
        if (database.equals(DATABASE.name())) {
            throw new MillraceException(place, "the database system is read-only", "Use another database.");
        }
    }

    private static Definition.Table table(String name, Map<String, String> properties, Column... columns) {
        ObjectName fullName = new ObjectName(DATABASE.name(), name);
        return new Definition.Table(
                fullName,
                List.of(columns),
                Map.of(),
                RowFormat.UNSPECIFIED,
                properties,
                Locations.inWarehouse(fullName),
                false,
                TableLayout.TEXT);
    }
}
