package dev.millrace.connector.kafka;

import dev.millrace.core.error.MillraceException;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Some topics: those that are named, or else those that match a pattern.
 *
 * @param directory where a job keeps the names that matched; null until it reads
 */
record Subscription(
        List<String> names,
        @Nullable Pattern pattern,
        @Nullable String directory) implements Serializable {
    private static final Pattern NAME = Pattern.compile("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,249}");

    Subscription {
        names = List.copyOf(names);
        names.forEach(Subscription::checkName);
    }

    static Subscription of(String name) {
        return new Subscription(List.of(name), null, null);
    }

    static void checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new MillraceException(
                    "'" + name + "' is not a Kafka topic's name",
                    "Name one topic, in at most 249 ASCII letters, digits, dots, underscores and hyphens.");
        }
    }

    Subscription keptIn(String scanDirectory) {
        return new Subscription(names, pattern, scanDirectory);
    }

    boolean isSingle() {
        return names.size() == 1;
    }

    boolean includes(String name) {
        return pattern == null
                ? names.contains(name)
                : NAME.matcher(name).matches() && pattern.matcher(name).matches();
    }
}
