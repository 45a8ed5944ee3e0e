package dev.millrace.catalog;

import java.util.List;
import java.util.Locale;

/** A group of streams and tables. Its name is in lower case. */
public record Database(String name, String comment) {
    public static final String DEFAULT = "default";

    /** The database that a name in any letter case means. Flink calls the first one {@code default_database}. */
    public static String meantBy(String name, List<String> databases) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        return lowerCase.equals("default_database") && !databases.contains(lowerCase) ? DEFAULT : lowerCase;
    }
}
