package dev.millrace.connector.files.filesystem;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connector.flink.WithOptions;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.format.Lines;
import dev.millrace.format.QuotedRows;
import dev.millrace.format.RowCutter;
import java.util.List;
import org.apache.commons.text.StringEscapeUtils;

/**
 * Finds the rows of Flink's CSV.
 *
 * @param quote empty if quotes are disabled
 * @param spacesAreFields whether a space is the delimiter, so that a line of them is a row
 */
record CsvEdges(QuotedRows rows, byte[] quote, boolean spacesAreFields, boolean allowsComments)
        implements TextEdges, RowCutter.Edges {
    /** Flink's format has checked the options. */
    static CsvEdges of(WithOptions options) {
        String delimiter = options.text("csv.field-delimiter")
                .map(text -> text.length() == 1 ? text : StringEscapeUtils.unescapeJava(text))
                .orElse(",");
        byte[] quote = mark(
                options.flag("csv.disable-quote-character", false)
                        ? ""
                        : options.text("csv.quote-character").orElse("\""));
        byte[] escape = mark(options.text("csv.escape-character").orElse(""));
        return new CsvEdges(
                new QuotedRows(List.of(mark(delimiter)), quote, escape, QuotedRows.Rules.FLINK),
                quote,
                delimiter.equals(" "),
                options.flag("csv.allow-comments", false));
    }

    @Override
    public RowCutter.Edges ofOneFile() {
        return this;
    }

    @Override
    public int rowEnd(byte[] bytes, int start, int end, boolean complete) {
        return (isComment(bytes, start, end) ? LINES : rows).rowEnd(bytes, start, end, complete);
    }

    @Override
    public boolean isRow(byte[] bytes, int start, int end) {
        return (spacesAreFields ? start < end : !Lines.isBlank(bytes, start, end)) && !isComment(bytes, start, end);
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
        return isRow(out.bytes(), start, end) && (quote.length > 0 || rowEnd(out.bytes(), start, end + 1, true) == end);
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

    private static byte[] mark(String text) {
        return text.substring(0, Math.min(1, text.length())).getBytes(UTF_8);
    }
}
