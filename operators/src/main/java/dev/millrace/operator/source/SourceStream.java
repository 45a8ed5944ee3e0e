package dev.millrace.operator.source;

import dev.millrace.core.connect.Decoder;
import dev.millrace.expression.Expr;
import dev.millrace.operator.window.Stamp;
import dev.millrace.operator.window.WindowGrid;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One stream that a job reads.
 *
 * @param eventTime epoch milliseconds over the decoded columns; null to take each message's own timestamp, if it has windows
 * @param timeName what the record of a problem calls that time
 * @param windows those that cut the stream directly
 * @param kindColumn the decoded column that holds each row's kind of change, or {@link #NO_KINDS}
 * @param inOrder whether an operator takes its rows in time order. They then have one more column, their time in epoch
 *     milliseconds, and the stamp of a late one tells the watermark that it met
 * @param alsoUncut whether it has uses with no window too. They must not miss late rows or see them reordered by pane, so
 *     each batch is given once more, stamped {@link Stamp#UNCUT}
 */
public record SourceStream(
        String name,
        StreamAccess access,
        Decoder.Factory decoder,
        @Nullable Expr eventTime,
        String timeName,
        List<WindowGrid> windows,
        int kindColumn,
        boolean inOrder,
        boolean alsoUncut)
        implements Serializable {
    public static final int NO_KINDS = -1;

    /** One whose uses all take the same batches. */
    public SourceStream(
            String name,
            StreamAccess access,
            Decoder.Factory decoder,
            @Nullable Expr eventTime,
            String timeName,
            List<WindowGrid> windows,
            int kindColumn,
            boolean inOrder) {
        this(name, access, decoder, eventTime, timeName, windows, kindColumn, inOrder, false);
    }

    /** Whether its rows have a time. If not, the watermark does not wait for it. */
    boolean isTimed() {
        return eventTime != null || !windows.isEmpty() || inOrder;
    }
}
