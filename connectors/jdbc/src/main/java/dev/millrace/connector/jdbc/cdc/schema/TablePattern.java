package dev.millrace.connector.jdbc.cdc.schema;

import java.io.Serializable;
import java.util.Set;
import java.util.regex.Pattern;

/** The tables that the options {@code database-name} and {@code table-name} choose. Letter case is ignored. */
public final class TablePattern implements Serializable {
    private static final Set<String> SYSTEM_DATABASES =
            Set.of("mysql", "sys", "information_schema", "performance_schema");

    private final Pattern databases;
    private final Pattern tables;

    public TablePattern(String databases, String tables) {
        this.databases = Pattern.compile(databases, Pattern.CASE_INSENSITIVE);
        this.tables = Pattern.compile(tables, Pattern.CASE_INSENSITIVE);
    }

    public boolean matchesDatabase(String database) {
        return matches(databases, database) && !SYSTEM_DATABASES.contains(database);
    }

    public boolean matches(TableName name) {
        return matchesDatabase(name.database()) && matches(tables, name.table());
    }

    /** A name such as {@code a$b} stands for itself too. */
    private static boolean matches(Pattern pattern, String name) {
        return pattern.pattern().equals(name) || pattern.matcher(name).matches();
    }

    @Override
    public String toString() {
        return databases + "." + tables;
    }
}
