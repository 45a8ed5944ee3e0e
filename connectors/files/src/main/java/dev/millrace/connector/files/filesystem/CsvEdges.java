package dev.millrace.connector.files.filesystem;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connector.flink.WithOptions;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Words;
import dev.millrace.format.Lines;
import java.util.Arrays;
import org.apache.commons.text.StringEscapeUtils;

/**
 * Finds the rows of Flink's CSV, in which a line break may be quoted or escaped. A quote that is never properly closed
 * spoils only its own line. Each mark is the UTF-8 of a character, or empty if the table has none.
 */
record CsvEdges(byte[] delimiter, byte[] quote, byte[] escape, boolean allowsComments) implements TextEdges {
    /** How far a closing quote is looked for. */
    private static final int MAX_QUOTED_BYTES = 16 << 20;

    /** Flink's format has checked the options. */
    static CsvEdges of(WithOptions options) {
        return new CsvEdges(
                mark(options.text("csv.field-delimiter")
                        .map(text -> text.length() == 1 ? text : StringEscapeUtils.unescapeJava(text))
                        .orElse(",")),
                mark(
                        options.flag("csv.disable-quote-character", false)
                                ? ""
                                : options.text("csv.quote-character").orElse("\"")),
                mark(options.text("csv.escape-character").orElse("")),
                options.flag("csv.allow-comments", false));
    }

    @Override
    public int rowEnd(byte[] bytes, int start, int end, boolean complete) {
        int lineEnd = Lines.lineEnd(bytes, start, end);
        if ((!mayHold(bytes, start, lineEnd, quote) && !mayHold(bytes, start, lineEnd, escape))
                || isComment(bytes, start, end)) {
            return lineEnd;
        }
        int index = start;
        while (true) {
            if (isAt(bytes, index, end, quote)) {
                int opening = index;
                int closing = closingQuote(bytes, opening + quote.length, end);
                if (closing == end && !complete && end - opening < MAX_QUOTED_BYTES) {
                    return end;
                } else if (closing == end || !endsField(bytes, closing + quote.length, end)) {
                    return Lines.lineEnd(bytes, opening, end);
                }
                index = closing + quote.length;
            }
            while (index < end && !isAt(bytes, index, end, delimiter) && !Lines.isLineEnd(bytes[index])) {
                index = step(bytes, index, end);
            }
            if (index == end || Lines.isLineEnd(bytes[index])) {
                return index;
            }
            index += delimiter.length;
        }
    }

    @Override
    public boolean isRow(byte[] bytes, int start, int end) {
        return !Lines.isBlank(bytes, start, end) && !isComment(bytes, start, end);
    }

    @Override
    public boolean endRow(ByteBuilder out, int start) {
        if (out.length() == start) {
            // A lone NULL would be a blank line.
            out.append(quote);
            out.append(quote);
        }
        int end = out.length();
        out.appendAscii('\n');
        return quote.length > 0 || (isRow(out.bytes(), start, end) && rowEnd(out.bytes(), start, end + 1, true) == end);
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

    /** Blanks may follow a closing quote. */
    private boolean endsField(byte[] bytes, int start, int end) {
        for (int index = start;
                index < end && !isAt(bytes, index, end, delimiter) && !Lines.isLineEnd(bytes[index]);
                index++) {
            if (bytes[index] != ' ' && bytes[index] != '\t') {
                return false;
            }
        }
        return true;
    }

    /** Past one byte, or past an escape and the byte that it guards. */
    private int step(byte[] bytes, int index, int end) {
        return Math.min(end, index + 1 + (isAt(bytes, index, end, escape) ? escape.length : 0));
    }

    private boolean isComment(byte[] bytes, int start, int end) {
        if (!allowsComments) {
            return false;
        }
        int index = start;
        while (index < end && bytes[index] == ' ') {
            index++;
        }
        return index < end && bytes[index] == '#';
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

    private static byte[] mark(String text) {
        return text.substring(0, Math.min(1, text.length())).getBytes(UTF_8);
    }
}
