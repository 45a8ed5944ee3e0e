package dev.millrace.cli;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How {@code produce} and {@code --input} cut a file into messages. */
final class MessageOptions {
    @Option(
            names = "--rows",
            paramLabel = "lines|csv|json",
            description = "What one message of a file is. Default: csv or json if its name says so, or else lines.")
    private MessageFile.@Nullable Rows rows;

    @Option(names = "--skip-lines", paramLabel = "N", description = "Leave out a file's first N lines, such as titles.")
    private long skipLines;

    @Option(names = "--skip-header", description = "Leave out a file's first row, after any skipped lines.")
    private boolean skipHeader;

    Optional<MessageFile.Rows> rows() {
        return Optional.ofNullable(rows);
    }

    long skipLines() {
        return skipLines;
    }

    boolean skipHeader() {
        return skipHeader;
    }

    /** The name of one that was given. */
    Optional<String> anyGiven() {
        return Optional.ofNullable(
                skipHeader ? "--skip-header" : skipLines != 0 ? "--skip-lines" : rows != null ? "--rows" : null);
    }
}
