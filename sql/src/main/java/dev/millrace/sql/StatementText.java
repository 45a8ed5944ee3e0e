package dev.millrace.sql;

import dev.millrace.core.error.Script;
import dev.millrace.core.error.Span;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One statement as a parser is given it, and the way back from a place in that to the user's script. */
final class StatementText {
    private final Span statement;
    private final String text;

    /** By where each one's value begins in the text. Of several that begin at one place, all but the last are empty. */
    private final NavigableMap<Integer, Substitution> substitutions = new TreeMap<>();

    /** Of substitutions that overlap, the first counts. Those outside the statement are left out. */
    StatementText(Span statement, List<Substitution> substitutions) {
        this.statement = statement;
        String script = statement.script().text();
        StringBuilder substituted = new StringBuilder();
        int position = statement.start();
        for (Substitution substitution : substitutions.stream()
                .filter(each -> each.end() <= statement.end())
                .sorted(Comparator.comparingInt(Substitution::start))
                .toList()) {
            if (substitution.start() < position) {
                continue;
            }
            substituted.append(script, position, substitution.start());
            this.substitutions.put(substituted.length(), substitution);
            substituted.append(substitution.value());
            position = substitution.end();
            StatementLimits.requireLength(substituted.length(), statement);
        }
        this.text = substituted.append(script, position, statement.end()).toString();
    }

    /** Text that was stored, in which nothing is substituted any more. */
    static StatementText stored(Script script) {
        return new StatementText(new Span(script, 0, script.text().length()), List.of());
    }

    String text() {
        return text;
    }

    Span span() {
        return statement;
    }

    /** The part of the script that gave the characters of {@link #text} from {@code start} up to {@code end}. */
    Span span(int start, int end) {
        int from = origin(start).start();
        return new Span(statement.script(), from, end > start ? origin(end - 1).end() : from);
    }

    private Span origin(int offset) {
        Map.Entry<Integer, Substitution> entry = substitutions.floorEntry(offset);
        int position = statement.start() + offset;
        if (entry != null) {
            Substitution last = entry.getValue();
            int pastValue = offset - entry.getKey() - last.value().length();
            if (pastValue < 0) {
                return new Span(statement.script(), last.start(), last.end());
            }
            position = last.end() + pastValue;
        }
        return new Span(
                statement.script(), Math.min(position, statement.end()), Math.min(position + 1, statement.end()));
    }
}
