package dev.millrace.catalog;

import java.util.Map;

/** A group of jobs, with settings that apply to all of them. */
public record Application(String name, Map<String, String> properties) {
    public static final String DEFAULT = "default";

    /** The properties may hold secrets. */
    @Override
    public String toString() {
        return name;
    }
}
