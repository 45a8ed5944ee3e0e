package dev.millrace.format;

import dev.millrace.core.value.Words;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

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
    /** The bytes that end a line or begin a mark. Any other is passed at once. */
    private final boolean[] isMarkLead = new boolean[256];

    /** A field ends at any of the delimiters. */
    public QuotedRows(List<byte[]> delimiters, byte[] quote, byte[] escape, Rules rules) {
        this.delimiters = delimiters.toArray(byte[][]::new);
        this.quote = quote;
        this.escape = escape;
        this.rules = rules;
        Stream.concat(delimiters.stream(), Stream.of(quote, escape, new byte[] {'\n'}, new byte[] {'\r'}))
                .filter(mark -> mark.length > 0)
                .forEach(mark -> isMarkLead[mark[0] & 0xFF] = true);
    }

    @Override
    public int rowEnd(byte[] bytes, int start, int end, boolean complete) {
        int lineEnd = Lines.lineEnd(bytes, start, end);
        int nextMark = nextMark(bytes, start, lineEnd);
        int index = start;
        while (nextMark < lineEnd) {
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
            index = fieldEnd(bytes, index, end);
            if (index == end || Lines.isLineEnd(bytes[index])) {
                return index;
            }
            index += delimiterLength(bytes, index, end);
            if (index > nextMark) {
                lineEnd = index > lineEnd ? Lines.lineEnd(bytes, index, end) : lineEnd;
                nextMark = nextMark(bytes, index, lineEnd);
            }
        }
        return lineEnd;
    }

    private int fieldEnd(byte[] bytes, int start, int end) {
        int index = start;
        while (index < end) {
            if (!isMarkLead[bytes[index] & 0xFF]) {
                index++;
            } else if (endsField(bytes, index, end)) {
                break;
            } else {
                index = step(bytes, index, end);
            }
        }
        return index;
    }

    private int closingQuote(byte[] bytes, int start, int end) {
        int index = start;
        while (index < end) {
            if (!isMarkLead[bytes[index] & 0xFF]) {
                index++;
            } else if (!isAt(bytes, index, end, quote)) {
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

    /** Where a quote or an escape may begin, or {@code end}. */
    private int nextMark(byte[] bytes, int start, int end) {
        int firstQuote = quote.length == 0 ? end : Words.indexOf(bytes, start, end, quote[0]);
        return escape.length == 0 ? firstQuote : Words.indexOf(bytes, start, firstQuote, escape[0]);
    }
}
