package dev.millrace.flinksql.session;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.FlinkSchema;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import dev.millrace.core.error.Span;
import dev.millrace.core.error.Suggestions;
import dev.millrace.sql.FlinkText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.sql.parser.error.SqlValidateException;

/**
 * Puts the failures of Flink's parser, validator and optimizer into a sentence, at their place in the user's script.
 * Flink's own messages quote table options and whole plans, so only the innermost one is kept, and no string in it that
 * the parser stumbled on.
 */
public final class FlinkErrors {
    private static final int MAX_LINES = 8;
    private static final Pattern MISSING_TABLE = Pattern.compile(
            "Object '([^']*)' not found.*|Cannot find table '.*`([^`]*)`' in any.*|Table `.*`([^`]*)` (?:was not found|does not exist).*",
            Pattern.DOTALL);
    private static final Pattern MISSING_COLUMN = Pattern.compile("Column '([^']*)' not found in .*");

    private FlinkErrors() {}

    /** A failure that has no place in a statement. */
    public static MillraceException explain(Throwable failure) {
        List<Throwable> chain = chain(failure);
        return first(chain, MillraceException.class).orElseGet(() -> new MillraceException(reason(chain)));
    }

    /** @param used the definitions that the statement had named when it failed */
    static MillraceException explain(Throwable failure, FlinkText text, List<String> tables, List<Definition> used) {
        List<Throwable> chain = chain(failure);
        Optional<MillraceException> ours = first(chain, MillraceException.class);
        if (ours.isPresent()) {
            return ours.get().at(text.span());
        }
        // The places in a column's or a watermark's expression are those of Flink's own copy of it.
        Optional<String> expression = chain.stream()
                .map(cause -> String.valueOf(cause.getMessage()))
                .filter(message -> message.startsWith("Invalid expression for"))
                .findFirst();
        if (expression.isPresent()) {
            return new MillraceException(text.span(), sentence(expression.get()) + ": " + reason(chain), null);
        }
        return first(chain, SqlParseException.class)
                .filter(syntax -> syntax.getPos() != null)
                .map(syntax -> ParseErrors.explain(syntax, text))
                .orElseGet(() -> invalid(reason(chain), place(chain, text), tables, used));
    }

    private static MillraceException invalid(String reason, Span place, List<String> tables, List<Definition> used) {
        String original = Character.toUpperCase(reason.charAt(0)) + reason.substring(1);
        Matcher table = MISSING_TABLE.matcher(original);
        Matcher column = MISSING_COLUMN.matcher(original);
        if (table.matches()) {
            String name = IntStream.rangeClosed(1, table.groupCount())
                    .mapToObj(table::group)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow();
            return new MillraceException(
                    place,
                    "there is no table or view " + name,
                    suggestion(name, tables).orElse("SHOW TABLES lists those that exist."));
        } else if (column.matches() && !reason.contains("did you mean")) {
            List<String> columns =
                    used.stream().flatMap(FlinkErrors::columnNames).toList();
            return new MillraceException(
                    place, reason, suggestion(column.group(1), columns).orElse(null));
        }
        return new MillraceException(place, reason, null);
    }

    private static Stream<String> columnNames(Definition definition) {
        if (definition instanceof Definition.FlinkTable table) {
            return table.schema().fields().stream().map(FlinkSchema.Field::name);
        }
        return definition instanceof Definition.FlinkView view ? view.columnNames().stream() : Stream.of();
    }

    private static Optional<String> suggestion(String name, List<String> known) {
        return Suggestions.nearest(name, known)
                .filter(nearest -> !nearest.equals(name))
                .map(nearest -> "Did you mean " + nearest + "?");
    }

    private static Span place(List<Throwable> chain, FlinkText text) {
        return first(chain, CalciteContextException.class)
                .map(context -> new SqlParserPos(
                        context.getPosLine(),
                        context.getPosColumn(),
                        context.getEndPosLine(),
                        context.getEndPosColumn()))
                .or(() -> first(chain, SqlValidateException.class).map(SqlValidateException::getErrorPosition))
                .filter(position -> position.getLineNum() > 0)
                .map(position -> ParseErrors.span(position, text))
                .orElse(text.span());
    }

    private static String reason(List<Throwable> chain) {
        Throwable innermost = chain.get(0);
        for (Throwable cause : chain) {
            if (cause instanceof StackOverflowError) {
                return "the statement nests too deeply for Flink's planner";
            }
            innermost = cause.getMessage() == null || cause.getMessage().isBlank() ? innermost : cause;
        }
        boolean fromFlink = innermost.getClass().getName().startsWith("org.apache.");
        String message = fromFlink && innermost.getMessage() != null
                ? innermost.getMessage()
                : "Flink cannot plan this statement: " + innermost;
        return sentence(Secrets.maskText(message)
                .lines()
                .filter(line -> !line.isBlank())
                .limit(MAX_LINES)
                .collect(Collectors.joining("\n")));
    }

    /** In the form of Millrace's own messages: no capital, unless it begins a keyword or a name, and no full stop. */
    static String sentence(String message) {
        String text = message.strip();
        if (text.length() > 1 && Character.isLowerCase(text.charAt(1)) && !text.startsWith("Flink")) {
            text = Character.toLowerCase(text.charAt(0)) + text.substring(1);
        }
        return text.endsWith(".") ? text.substring(0, text.length() - 1) : text;
    }

    private static List<Throwable> chain(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = failure; cause != null && !chain.contains(cause); cause = cause.getCause()) {
            chain.add(cause);
        }
        return chain;
    }

    private static <T> Optional<T> first(List<Throwable> chain, Class<T> type) {
        return chain.stream().filter(type::isInstance).map(type::cast).findFirst();
    }
}
