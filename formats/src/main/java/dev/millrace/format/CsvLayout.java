package dev.millrace.format;

import dev.millrace.core.type.Column;
import java.util.List;

/**
 * Quoted CSV. A quote opens a field only at its beginning, and inside one it is doubled or escaped.
 *
 * @param inner the text for NULL, and how nested values are laid out inside a field
 */
record CsvLayout(byte separator, byte quote, int escape, Delimiters inner) implements Layout {
    @Override
    public Splitter splitter(List<Column> columns, List<Integer> wanted) {
        return new CsvSplitter(this, columns.size(), wanted);
    }

    @Override
    public NestedReader nestedReader(Scalars scalars) {
        return inner.nestedReader(scalars);
    }

    @Override
    public RowWriter writer(List<Column> columns, boolean lines) {
        return new CsvWriter(this, columns);
    }

    @Override
    public byte[] fieldDelimiter() {
        return new byte[] {separator};
    }

    @Override
    public RowCutter.Edges edges() {
        return new QuotedRows(
                List.of(fieldDelimiter()),
                new byte[] {quote},
                escape == NO_ESCAPE ? new byte[0] : new byte[] {(byte) escape},
                QuotedRows.Rules.HIVE);
    }

    /** The index of the quote that ends a field whose text begins at {@code start}, or {@code end}. */
    int closingQuote(byte[] bytes, int start, int end) {
        int index = start;
        while (index < end) {
            if (isEscape(bytes, index, end) || isDoubledQuote(bytes, index, end)) {
                index += 2;
            } else if (bytes[index] == quote) {
                return index;
            } else {
                index++;
            }
        }
        return end;
    }

    /** Before any character that needs no escape, the escape character stands for itself. */
    boolean isEscape(byte[] bytes, int index, int end) {
        return bytes[index] == escape
                && index + 1 < end
                && (bytes[index + 1] == quote || bytes[index + 1] == escape || bytes[index + 1] == separator);
    }

    boolean isDoubledQuote(byte[] bytes, int index, int end) {
        return bytes[index] == quote && index + 1 < end && bytes[index + 1] == quote;
    }

    int afterSpaces(byte[] bytes, int start, int end) {
        int index = start;
        while (index < end && bytes[index] == ' ' && separator != ' ') {
            index++;
        }
        return index;
    }
}
