package dev.millrace.format;

import dev.millrace.core.value.Words;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the rows of CSV, in which a line break may be quoted. A quote that is never properly closed spoils only its own
 * line. Each mark is the UTF-8 of a character, or empty if there is none.
 */
public final class QuotedRows implements RowCutter.Edges, Serializable {
    /** Where two readers of CSV differ. */
    public enum Rules {
        /** Spaces may stand before an opening quote. */
        HIVE,
        /** The escape character guards a line break too. */
        FLINK
    }

    private final byte[][] delimiters;
    private final byte[] quote;
    private final byte[] escape;
    private final Rules rules;

    /** A field ends at any of the delimiters. */
    public QuotedRows(List<byte[]> delimiters, byte[] quote, byte[] escape, Rules rules) {
        this.delimiters = delimiters.toArray(byte[][]::new);
        this.quote = quote;
        this.escape = escape;
        this.rules = rules;
    }

    @Override
    public int rowEnd(byte[] bytes, int start, int end, boolean complete) {
        int lineEnd = Lines.lineEnd(bytes, start, end);
        if (!mayHold(bytes, start, lineEnd, quote) && !mayHold(bytes, start, lineEnd, escape)) {
            return lineEnd;
        }
        int index = start;
        while (true) {
            while (rules == Rules.HIVE && index < end && bytes[index] == ' ' && !endsField(bytes, index, end)) {
                index++;
            }
            if (isAt(bytes, index, end, quote)) {
                int opening = index;
                int closing = closingQuote(bytes, opening + quote.length, end);
                if (closing == end && !complete) {
                    return end;
                } else if (closing == end || !onlyBlanksFollow(bytes, closing + quote.length, end)) {
                    return Lines.lineEnd(bytes, opening, end);
                }
                index = closing + quote.length;
            }
            while (!endsField(bytes, index, end)) {
                index = step(bytes, index, end);
            }
            if (index == end || Lines.isLineEnd(bytes[index])) {
                return index;
            }
            index += delimiterLength(bytes, index, end);
        }
    }

    private int closingQuote(byte[] bytes, int start, int end) {
        int index = start;
        while (index < end) {
            if (!isAt(bytes, index, end, quote)) {
                index = step(bytes, index, end);
            } else if (isAt(bytes, index + quote.length, end, quote)) {
                index += 2 * quote.length;
            } else {
                return index;
            }
        }
        return end;
    }

    private boolean onlyBlanksFollow(byte[] bytes, int start, int end) {
        for (int index = start; !endsField(bytes, index, end); index++) {
            if (bytes[index] != ' ' && bytes[index] != '\t') {
                return false;
            }
        }
        return true;
    }

    private boolean endsField(byte[] bytes, int index, int end) {
        return index == end || Lines.isLineEnd(bytes[index]) || delimiterLength(bytes, index, end) > 0;
    }

    /** Zero if none stands here. */
    private int delimiterLength(byte[] bytes, int index, int end) {
        for (byte[] delimiter : delimiters) {
            if (isAt(bytes, index, end, delimiter)) {
                return delimiter.length;
            }
        }
        return 0;
    }

    /** Past one byte, or past an escape and the byte that it guards. */
    private int step(byte[] bytes, int index, int end) {
        if (!isAt(bytes, index, end, escape)) {
            return index + 1;
        }
        int guarded = index + escape.length;
        return guarded == end || (rules == Rules.HIVE && Lines.isLineEnd(bytes[guarded])) ? guarded : guarded + 1;
    }

    private static boolean isAt(byte[] bytes, int index, int end, byte[] mark) {
        return mark.length > 0
                && end - index >= mark.length
                && bytes[index] == mark[0]
                && (mark.length == 1 || Arrays.equals(bytes, index, index + mark.length, mark, 0, mark.length));
    }

    private static boolean mayHold(byte[] bytes, int start, int end, byte[] mark) {
        return mark.length > 0 && Words.indexOf(bytes, start, end, mark[0]) < end;
    }
}
