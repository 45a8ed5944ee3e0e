package dev.millrace.connector.jdbc.cdc.schema;

/** A table of MySQL. */
public record TableName(String database, String table) {
    /** As a query names it. */
    public String quoted() {
        return quote(database) + "." + quote(table);
    }

    public static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
