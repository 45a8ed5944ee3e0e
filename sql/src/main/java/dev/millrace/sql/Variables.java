package dev.millrace.sql;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the variables that a statement uses, in its strings too but not in its comments. */
final class Variables {
    /** Any other prefix, such as {@code env:}, is not ours to expand. */
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(?:hivevar:|(hiveconf:))?([\\p{L}\\p{Nd}_.-]+)}");

    private Variables() {}

    /** Whether SET defines a variable by this key, and not a setting. A variable's value keeps its quotes. */
    static boolean isVariable(String key) {
        return key.startsWith("hivevar:") || !key.contains(".");
    }

    static List<Substitution> find(Span statement, List<Lexeme> comments, Function<String, @Nullable String> settings) {
        return find(statement, comments, settings, true);
    }

    /** Flink SQL has no variables of its own, so there a reference to one that is not set is only text. */
    static List<Substitution> findSet(
            Span statement, List<Lexeme> comments, Function<String, @Nullable String> settings) {
        return find(statement, comments, settings, false);
    }

    private static List<Substitution> find(
            Span statement, List<Lexeme> comments, Function<String, @Nullable String> settings, boolean required) {
        List<Substitution> substitutions = new ArrayList<>();
        Matcher matcher = REFERENCE.matcher(statement.script().text()).region(statement.start(), statement.end());
        int comment = 0;
        while (matcher.find()) {
            Span reference = new Span(statement.script(), matcher.start(), matcher.end());
            while (comment < comments.size() && comments.get(comment).end() <= reference.start()) {
                comment++;
            }
            if (comment < comments.size() && comments.get(comment).start() <= reference.start()) {
                continue;
            }
            String name = matcher.group(2);
            String value = matcher.group(1) == null ? settings.apply("hivevar:" + name) : null;
            if (value == null) {
                value = settings.apply(name);
            }
            if (value != null) {
                substitutions.add(new Substitution(reference.start(), reference.end(), value));
            } else if (required) {
                throw new MillraceException(
                        reference,
                        "variable " + name + " is not set",
                        "Set it first, with SET " + name + "=value. To keep these characters in a string, write $\\{.");
            }
        }
        return substitutions;
    }
}
