package dev.millrace.catalog;

import java.util.Map;

/**
 * What CREATE STREAMJOB declares.
 *
 * @param database the one that its unqualified names belong to
 */
public record StreamJob(String application, String name, String sql, String database, Map<String, String> properties) {
    /** The rest may hold secrets. */
    @Override
    public String toString() {
        return application + "." + name;
    }
}
