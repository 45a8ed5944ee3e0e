package dev.millrace.connector.files;

import static dev.millrace.connector.files.format.TextFiles.BAD_ROWS;
import static dev.millrace.connector.files.format.TextFiles.HEADER_LINES;

import dev.millrace.core.connect.Options;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The TBLPROPERTIES of a plain table, other than those of its format.
 *
 * @param rollBytes the size at which a log is closed, to be published
 * @param rollMillis the age at which a checkpoint closes a log
 * @param idleMillis how long a log may go without rows before a checkpoint closes it
 * @param maxBytes the size above which the table's oldest files are deleted
 */
public record TableOptions(
        int headerLines, boolean toleratesBadRows, long rollBytes, long rollMillis, long idleMillis, long maxBytes)
        implements Serializable {
    static final long NO_CAP = Long.MAX_VALUE;

    private static final String FOOTER_LINES = "skip.footer.line.count";
    private static final String ROLL_BYTES = "millrace.roll.bytes";
    private static final String ROLL_INTERVAL = "millrace.roll.interval.ms";
    private static final String MAX_BYTES = "millrace.max.bytes";
    private static final int MAX_HEADER_LINES = 1000;

    static final Set<String> KEYS = Set.of(BAD_ROWS, HEADER_LINES, FOOTER_LINES, ROLL_BYTES, ROLL_INTERVAL, MAX_BYTES);

    /** For a table of which only the rolling of logs can be chosen. */
    public static TableOptions rolling(long rollBytes, long rollMillis, long idleMillis) {
        return new TableOptions(0, false, rollBytes, rollMillis, idleMillis, NO_CAP);
    }

    static TableOptions of(Map<String, String> properties) {
        Options options = new Options(properties);
        // Ignoring it would read footers as rows.
        options.number(List.of(FOOTER_LINES), 0, 0, 0);
        return new TableOptions(
                (int) options.number(List.of(HEADER_LINES), 0, MAX_HEADER_LINES, 0),
                options.is(BAD_ROWS, "tolerate", "fail"),
                options.number(List.of(ROLL_BYTES), 1, Long.MAX_VALUE, 128 << 20),
                options.number(
                        List.of(ROLL_INTERVAL),
                        0,
                        Long.MAX_VALUE,
                        Duration.ofMinutes(15).toMillis()),
                Long.MAX_VALUE,
                options.number(List.of(MAX_BYTES), 1, Long.MAX_VALUE, NO_CAP));
    }
}
