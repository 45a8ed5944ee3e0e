package dev.millrace.server;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** JDBC's pattern for names: {@code %} is any text, {@code _} any character, and a backslash quotes either. */
final class NamePattern {
    private static final int ANY_TEXT = -1;
    private static final int ANY_CHARACTER = -2;

    private NamePattern() {}

    /** No pattern matches all, and so does an empty one, as in Hive, which also takes {@code *}. Letter case is ignored. */
    static Predicate<String> of(@Nullable String pattern) {
        if (pattern == null || pattern.isEmpty()) {
            return name -> true;
        }
        int[] wanted = parse(pattern);
        return name -> matches(wanted, codePoints(name));
    }

    /** The one name, in lower case, that a pattern with no wildcard matches. */
    static Optional<String> literal(@Nullable String pattern) {
        return Optional.ofNullable(pattern)
                .map(NamePattern::parse)
                .filter(parts -> parts.length > 0 && IntStream.of(parts).allMatch(Character::isValidCodePoint))
                .map(parts -> new String(parts, 0, parts.length));
    }

    private static int[] parse(String pattern) {
        IntStream.Builder parts = IntStream.builder();
        boolean quoted = false;
        for (int character : codePoints(pattern)) {
            if (quoted || character != '\\') {
                parts.add(
                        quoted
                                ? character
                                : character == '%' || character == '*'
                                        ? ANY_TEXT
                                        : character == '_' ? ANY_CHARACTER : character);
            }
            quoted = !quoted && character == '\\';
        }
        return parts.build().toArray();
    }

    private static int[] codePoints(String text) {
        return text.toLowerCase(Locale.ROOT).codePoints().toArray();
    }

    /** Only the latest {@code %} ever takes more, so no pattern takes long, as one could as a regular expression. */
    private static boolean matches(int[] pattern, int[] name) {
        int part = 0;
        int position = 0;
        int afterWildcard = -1;
        int wildcardEnd = 0;
        while (position < name.length) {
            if (part < pattern.length && pattern[part] == ANY_TEXT) {
                afterWildcard = ++part;
                wildcardEnd = position;
            } else if (part < pattern.length && (pattern[part] == ANY_CHARACTER || pattern[part] == name[position])) {
                part++;
                position++;
            } else if (afterWildcard >= 0) {
                part = afterWildcard;
                position = ++wildcardEnd;
            } else {
                return false;
            }
        }
        return Arrays.stream(pattern, part, pattern.length).allMatch(rest -> rest == ANY_TEXT);
    }
}
