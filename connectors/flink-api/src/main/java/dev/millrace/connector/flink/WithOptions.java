package dev.millrace.connector.flink;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Suggestions;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.configuration.MemorySize;

/**
 * A table's options, read as Flink reads them: keys keep their letter case, and durations and sizes have Flink's units.
 * It remembers which were asked for, so that the rest can be reported.
 */
public final class WithOptions {
    private final DeclaredTable table;
    private final Set<String> known = new TreeSet<>(Set.of("connector"));

    public WithOptions(DeclaredTable table) {
        this.table = table;
    }

    public Optional<String> text(String key) {
        known.add(key);
        return Optional.ofNullable(table.options().get(key));
    }

    public String required(String key) {
        return text(key)
                .orElseThrow(() -> new MillraceException(
                        table.name() + " needs the option '" + key + "'", "Add it to the table's WITH clause."));
    }

    public boolean flag(String key, boolean fallback) {
        return parsed(key, "'true' or 'false'", value -> ConfigurationUtils.<Boolean>convertValue(value, Boolean.class))
                .orElse(fallback);
    }

    public Optional<Long> whole(String key, long least, long most) {
        String range = most == Long.MAX_VALUE && least > Long.MIN_VALUE
                ? "of at least " + least
                : "from " + least + " to " + most;
        return parsed(key, "a whole number " + range, Long::valueOf, value -> value >= least && value <= most);
    }

    public Optional<Duration> duration(String key) {
        return parsed(
                key, "a duration, such as '30 s'", value -> ConfigurationUtils.convertValue(value, Duration.class));
    }

    public Optional<Long> bytes(String key) {
        return parsed(key, "a size, such as '128 MB'", MemorySize::parseBytes);
    }

    /** One of some words, in any letter case. The first is the default. */
    public String choice(String key, List<String> choices) {
        return parsed(
                        key,
                        "one of " + String.join(", ", choices),
                        value -> value.toLowerCase(Locale.ROOT),
                        choices::contains)
                .orElse(choices.get(0));
    }

    /** The parser refuses a value by throwing an {@code IllegalArgumentException}. Not for secrets: errors show the value. */
    public <T> Optional<T> parsed(String key, String expected, Function<String, T> parser) {
        return parsed(key, expected, parser, value -> true);
    }

    public <T> Optional<T> parsed(String key, String expected, Function<String, T> parser, Predicate<T> allowed) {
        return text(key).map(text -> {
            try {
                T value = parser.apply(text.strip());
                if (allowed.test(value)) {
                    return value;
                }
            } catch (IllegalArgumentException e) {
                throw wrong(key, "Set it to " + expected + ".");
            }
            throw wrong(key, "Set it to " + expected + ".");
        });
    }

    /** The error for an option's value. */
    public MillraceException wrong(String key, String remedy) {
        return new MillraceException(
                "'" + key + "' of " + table.name() + " cannot be '"
                        + table.options().get(key) + "'",
                remedy);
    }

    /** Tells of a harmless option that is not honoured, if it is set. */
    public void noteIgnored(String key, String reason, Consumer<String> notices) {
        text(key)
                .ifPresent(value ->
                        notices.accept("'" + key + "' of " + table.name() + " has no effect: " + reason + "."));
    }

    /** Tells of each option that nothing has asked for. */
    public void noteUnknown(Consumer<String> notices) {
        for (String key : new TreeSet<>(table.options().keySet())) {
            if (!known.contains(key)) {
                notices.accept("'" + key + "' is not an option of " + table.name() + ", and has no effect."
                        + Suggestions.nearest(key, known)
                                .map(near -> " Did you mean '" + near + "'?")
                                .orElse(""));
            }
        }
    }
}
