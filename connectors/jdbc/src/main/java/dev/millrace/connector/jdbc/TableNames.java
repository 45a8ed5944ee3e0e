package dev.millrace.connector.jdbc;

import dev.millrace.connector.jdbc.database.Dialect;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the option {@code table-name}: one or two names with a dot between them, each of which may be in quotes. */
final class TableNames {
    private static final String PART = "(`(?:[^`]|``)++`|\"(?:[^\"]|\"\")++\"|[^.`\"()]++)";
    private static final Pattern NAME = Pattern.compile(PART + "(?:\\." + PART + ")?");
    private static final int LONGEST = 500;

    private TableNames() {}

    /** As it goes into SQL. Empty if it is no such name. */
    static Optional<String> quote(Dialect dialect, String name) {
        Matcher parts = NAME.matcher(name.strip());
        if (name.length() > LONGEST || !parts.matches()) {
            return Optional.empty();
        }
        return Optional.of(Stream.of(parts.group(1), parts.group(2))
                .filter(Objects::nonNull)
                .map(part -> dialect.quote(meaning(dialect, part)))
                .collect(Collectors.joining(".")));
    }

    /** PostgreSQL puts the ASCII letters of a name without quotes in lower case. */
    static String folded(String name) {
        StringBuilder folded = new StringBuilder();
        name.chars().forEach(each -> folded.append((char) (each < 0x80 ? Character.toLowerCase(each) : each)));
        return folded.toString();
    }

    private static String meaning(Dialect dialect, String part) {
        String first = part.substring(0, 1);
        if (first.equals("`") || first.equals("\"")) {
            return part.substring(1, part.length() - 1).replace(first + first, first);
        }
        return dialect == Dialect.POSTGRESQL ? folded(part) : part;
    }
}
