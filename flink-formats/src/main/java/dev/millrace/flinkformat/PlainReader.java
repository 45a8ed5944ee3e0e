package dev.millrace.flinkformat;

import dev.millrace.core.batch.Batch;
import dev.millrace.format.Lines;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The plain path for reading. It finds the fields of all messages, then converts each wanted column in a loop of its own.
 * It takes a message only if Flink reads it the same way; any other is <em>doubtful</em>, and its values mean nothing.
 */
interface PlainReader {
    /**
     * The rows of some messages.
     *
     * @param firsts each message's first row, and then the number of rows; null if there is one row for each message
     */
    record Rows(Batch batch, int @Nullable [] firsts) {
        int first(int message) {
            return firsts == null ? message : firsts[message];
        }
    }

    /** A message that is not doubtful has at least one row. */
    Rows read(Lines lines, BitSet doubtful);
}
