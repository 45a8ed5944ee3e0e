package dev.millrace.flinksql.session;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.FlinkSchema;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import dev.millrace.core.error.Span;
import dev.millrace.core.error.Suggestions;
import dev.millrace.sql.FlinkText;
import java.util.ArrayList;
import java.util.Collection;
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
    private static final int MAX_CHOICES_LISTED = 4;
    private static final int MAX_LINES = 8;
    private static final Pattern MISSING_TABLE = Pattern.compile(
            "Object '([^']*)' not found.*|Cannot find table '.*`([^`]*)`' in any.*|Table `.*`([^`]*)` (?:was not found|does not exist).*",
            Pattern.DOTALL);
    private static final Pattern MISSING_COLUMN = Pattern.compile("Column '([^']*)' not found in .*");
    private static final String DIALECT =
            "This statement is Flink SQL. To read a query as Slipstream, first run SET millrace.dialect=slipstream.";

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
                .map(syntax -> syntaxError(syntax, text))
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
            List<String> columns = used.stream().flatMap(FlinkErrors::columnNames).toList();
            return new MillraceException(place, reason, suggestion(column.group(1), columns).orElse(null));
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

    private static MillraceException syntaxError(SqlParseException failure, FlinkText text) {
        String sql = text.text();
        SqlParserPos position = failure.getPos();
        int start = offset(sql, position.getLineNum(), position.getColumnNum());
        int end = Math.max(start, Math.min(offset(sql, position.getEndLineNum(), position.getEndColumnNum()) + 1, sql.length()));
        String message = String.valueOf(failure.getMessage());
        if (message.startsWith("Encountered \"<EOF>\"")) {
            return new MillraceException(text.span(sql.length(), sql.length()), "the statement ends too early", null);
        } else if (!message.startsWith("Encountered") && !message.startsWith("Lexical error")) {
            return new MillraceException(text.span(start, end), sentence(message.lines().findFirst().orElse("")), null);
        } else if (text.mayBeginStatement(start)) {
            return new MillraceException(
                    text.span(start, end),
                    "a semicolon is missing before this statement",
                    "End the statement before it with one.");
        }
        String found = sql.substring(start, end);
        if (found.equals("'")) {
            return new MillraceException(
                    text.span(start, end), "this string is never closed", "In Flink SQL, write a quote inside a string as ''.");
        } else if (found.startsWith("\"")) {
            return new MillraceException(
                    text.span(start, end),
                    "unexpected double quote",
                    "In Flink SQL, strings take single quotes and names take back-quotes.");
        } else if (start > 0 && sql.charAt(start - 1) == '\'' && Character.isLetterOrDigit(sql.charAt(start))) {
            return new MillraceException(
                    text.span(start, start + 1),
                    "unexpected text straight after a string",
                    "In Flink SQL, write a quote inside a string as ''.");
        }
        Collection<String> expected = Objects.requireNonNullElse(failure.getExpectedTokenNames(), List.of());
        if (expected.contains("<QUOTED_STRING>") && !expected.contains("<IDENTIFIER>")) {
            // What stands there may be a password that lacks its quotes.
            return new MillraceException(text.span(start, end), "expected a string", "Put the value in single quotes.");
        }
        String shown = found.contains("'") ? "text in quotes" : "'" + found + "'";
        String wanted = expected.isEmpty() || expected.size() > MAX_CHOICES_LISTED
                ? "unexpected "
                : expected.stream()
                        .map(choice -> choice.replace("\"", "").replace("<EOF>", "the end"))
                        .collect(Collectors.joining(" or ", "expected ", " but found "));
        boolean mayBeName = !found.isEmpty() && found.chars().allMatch(each -> Character.isLetter(each) || each == '_');
        return new MillraceException(
                text.span(start, end),
                wanted + shown,
                (mayBeName ? "If it is a name, put it in back-quotes. " : "") + DIALECT);
    }

    private static Span place(List<Throwable> chain, FlinkText text) {
        return first(chain, CalciteContextException.class)
                .map(context -> new SqlParserPos(
                        context.getPosLine(), context.getPosColumn(), context.getEndPosLine(), context.getEndPosColumn()))
                .or(() -> first(chain, SqlValidateException.class).map(SqlValidateException::getErrorPosition))
                .filter(position -> position.getLineNum() > 0)
                .map(position -> text.span(
                        offset(text.text(), position.getLineNum(), position.getColumnNum()),
                        offset(text.text(), position.getEndLineNum(), position.getEndColumnNum()) + 1))
                .orElse(text.span());
    }

    /** Calcite counts lines and columns from one, and a column is a {@code char}. */
    private static int offset(String text, int line, int column) {
        int start = 0;
        for (int passed = 1, index = 0; passed < line && index < text.length(); index++) {
            if (text.charAt(index) == '\n' || (text.charAt(index) == '\r' && !text.startsWith("\r\n", index))) {
                passed++;
                start = index + 1;
            }
        }
        return Math.max(0, Math.min(start + column - 1, text.length() - 1));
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
    private static String sentence(String message) {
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
