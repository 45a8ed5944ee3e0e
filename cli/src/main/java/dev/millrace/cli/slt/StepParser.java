package dev.millrace.cli.slt;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.InputFiles;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Span;
import dev.millrace.core.language.LookAlikes;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a test script's records. Each is a header line and the lines after it, up to a blank one. */
final class StepParser {
    private static final String SEPARATOR = "----";
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "ms", ChronoUnit.MILLIS,
            "s", ChronoUnit.SECONDS,
            "m", ChronoUnit.MINUTES,
            "h", ChronoUnit.HOURS,
            "d", ChronoUnit.DAYS);

    private final Script script;
    private final List<Span> lines = new ArrayList<>();
    private final Set<String> watches = new HashSet<>();

    private StepParser(Script script) {
        this.script = script;
        Matcher line = Pattern.compile("([^\r\n]*)(?:\r\n?|\n|\\z)").matcher(script.text());
        while (line.find()) {
            lines.add(new Span(script, line.start(1), line.end(1)));
        }
    }

    static List<Step> parse(Script script) {
        return new StepParser(script).steps();
    }

    private List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        int next = 0;
        while (next < lines.size()) {
            int first = next++;
            String header = words(lines.get(first));
            if (!header.isEmpty() && !header.startsWith("#")) {
                while (next < lines.size() && !words(lines.get(next)).isEmpty()) {
                    next++;
                }
                steps.add(step(lines.get(first), first + 1, lines.subList(first + 1, next)));
            }
        }
        if (steps.isEmpty()) {
            throw new MillraceException(script.name() + " has no record to run", "Begin one with \"statement ok\".");
        }
        return steps;
    }

    private Step step(Span header, int lineNumber, List<Span> body) {
        String keyword = words(header).split("\\s+")[0];
        return switch (keyword.toLowerCase(Locale.ROOT)) {
            case "statement" -> {
                Matcher form = match(header, "(?:(ok)|error(?: (.*))?)", "statement ok, or statement error TEXT");
                if (separator(body) >= 0) {
                    throw new MillraceException(
                            header, "a statement has no rows to check", "Begin this record with \"query\".");
                }
                Script sql = sql(header, lineNumber, body);
                yield form.group(1) != null
                        ? new Step.StatementOk(header, sql)
                        : new Step.StatementError(header, sql, Objects.toString(form.group(2), ""));
            }
            case "source" -> {
                String file = match(header, "(.+)", "source FILE").group(1);
                requireNone(body, keyword);
                yield new Step.StatementOk(header, sourced(header, file));
            }
            case "query" -> {
                Matcher form =
                        match(header, "(?:(?-i:[A-Z?]+)\\b ?)??(?:(rowsort)|nosort)?", "query [TYPES] [rowsort]");
                List<String> rows = rows(header, body);
                Script sql = sql(header, lineNumber, body.subList(0, separator(body)));
                yield new Step.Query(header, sql, form.group(1) != null, rows);
            }
            case "topic" -> {
                Matcher form = match(
                        header, "(\\S+) partitions ([1-9]\\d{0,2})", "topic NAME partitions N, with N from 1 to 999");
                requireNone(body, keyword);
                yield new Step.Topic(header, form.group(1), Integer.parseInt(form.group(2)));
            }
            case "produce" -> {
                Matcher form = match(header, "(\\S+)(?: partition (\\d{1,3}))?", "produce TOPIC [partition N]");
                if (body.isEmpty()) {
                    throw new MillraceException(
                            header, "there is no message to produce", "Put one on each line below.");
                }
                int partition = Integer.parseInt(Objects.toString(form.group(2), "0"));
                yield new Step.Produce(header, form.group(1), partition, texts(body));
            }
            case "advance" -> {
                Matcher form = match(header, "(\\d{1,9}) ?(ms|s|m|h|d)", "advance 5s, in ms, s, m, h or d");
                requireNone(body, keyword);
                ChronoUnit unit = requireNonNull(UNITS.get(form.group(2).toLowerCase(Locale.ROOT)));
                yield new Step.Advance(header, Duration.of(Long.parseLong(form.group(1)), unit));
            }
            case "watch" -> {
                String name = match(header, "(\\S+)", "watch NAME").group(1);
                if (!watches.add(name)) {
                    throw new MillraceException(
                            header, "there is already a watch named " + name, "Give this one another name.");
                }
                yield new Step.Watch(header, name, sql(header, lineNumber, body));
            }
            case "expect" -> {
                String name = match(header, "(\\S+)", "expect NAME").group(1);
                if (!watches.contains(name)) {
                    throw new MillraceException(
                            header, "there is no watch named " + name, "Start it earlier with \"watch " + name + "\".");
                }
                List<String> rows = rows(header, body);
                requireNone(body.subList(0, separator(body)), keyword);
                yield new Step.Expect(header, name, rows);
            }
            case "restart" -> {
                String parallelism = match(header, "(?:parallelism ([1-9]\\d{0,2}))?", "restart [parallelism N]")
                        .group(1);
                requireNone(body, keyword);
                yield new Step.Restart(
                        header,
                        parallelism == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(parallelism)));
            }
            case "crash" -> {
                match(header, "", "crash");
                requireNone(body, keyword);
                yield new Step.Crash(header);
            }
            default ->
                throw new MillraceException(
                        header,
                        "unknown record \"" + keyword + "\"",
                        "A record begins with statement, source, query, topic, produce, advance, watch, expect, restart"
                                + " or crash. A blank line ends it, also in the middle of SQL.");
        };
    }

    /** Matches the words after the keyword. A space in {@code pattern} stands for any run of blanks. */
    private static Matcher match(Span header, String pattern, String usage) {
        String[] words = words(header).split("\\s+", 2);
        Matcher form = Pattern.compile(pattern.replace(" ", "(?:\\s+)"), Pattern.CASE_INSENSITIVE)
                .matcher(words.length > 1 ? words[1] : "");
        if (!form.matches()) {
            throw new MillraceException(header, "cannot read this \"" + words[0] + "\" line", "Write: " + usage);
        }
        return form;
    }

    /** The SQL under a header, below as many empty lines as give it the line numbers it has in the file. */
    private Script sql(Span header, int lineNumber, List<Span> body) {
        if (body.isEmpty()) {
            throw new MillraceException(header, "this record has no SQL", "Put it on the next line.");
        }
        return new Script(script.name(), "\n".repeat(lineNumber) + String.join("\n", texts(body)));
    }

    /** A relative name begins at the script's directory, so that the test runs from anywhere. */
    private Script sourced(Span header, String file) {
        try {
            return InputFiles.script(Path.of(script.name()).resolveSibling(file));
        } catch (MillraceException e) {
            throw e.at(header);
        }
    }

    private static List<String> rows(Span header, List<Span> body) {
        int separator = separator(body);
        if (separator < 0) {
            throw new MillraceException(
                    header,
                    "this record has no " + SEPARATOR + " line",
                    "Put one before the expected rows, even if there are none, with no blank line above it.");
        }
        return texts(body.subList(separator + 1, body.size()));
    }

    private static int separator(List<Span> body) {
        return body.stream().map(StepParser::words).toList().indexOf(SEPARATOR);
    }

    private static void requireNone(List<Span> body, String keyword) {
        if (!body.isEmpty()) {
            throw new MillraceException(
                    body.get(0), "this line cannot follow \"" + keyword + "\"", "Put a blank line between records.");
        }
    }

    /** A line that is no SQL and no data, whichever blanks it was pasted with. */
    private static String words(Span line) {
        return LookAlikes.withPlainBlanks(line.text()).strip();
    }

    private static List<String> texts(List<Span> lines) {
        return lines.stream().map(Span::text).toList();
    }
}
