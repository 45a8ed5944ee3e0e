package dev.millrace.cli.shell;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line for the shell itself. It needs no semicolon, and may begin with beeline's {@code !} or psql's backslash. */
record Directive(Kind kind, String argument) {
    static final String HELP = """
            SHOW STREAMS, SHOW TABLES and LIST STREAMJOBS tell what there is.

              Tab          completes keywords, names, functions and settings
              Up, Ctrl-R   recall and search earlier statements
              Alt-Enter    starts a new line inside a statement
              Ctrl-C       ends the running statement, or drops the one being typed

              source FILE  runs a script
              format NAME  prints rows as table, csv or json
              exit         leaves, as does Ctrl-D""";

    private static final Pattern LINE = Pattern.compile("[!\\\\]?(\\w+|\\?)(?:\\h+(.*?))?\\h*[;；]?");

    enum Kind {
        HELP,
        EXIT,
        SOURCE,
        FORMAT
    }

    static Optional<Directive> of(String text) {
        Matcher line = LINE.matcher(text.strip());
        if (!line.matches()) {
            return Optional.empty();
        }
        Kind kind = switch (line.group(1).toLowerCase(Locale.ROOT)) {
            case "help", "?" -> Kind.HELP;
            case "exit", "quit", "q" -> Kind.EXIT;
            case "source", "run" -> Kind.SOURCE;
            case "format", "outputformat" -> Kind.FORMAT;
            default -> null;
        };
        return Optional.ofNullable(kind)
                .map(known -> new Directive(known, Objects.requireNonNullElse(line.group(2), "")));
    }
}
