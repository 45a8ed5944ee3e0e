package dev.millrace.connector.files.filesystem;

import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Words;
import dev.millrace.format.JsonRows;
import dev.millrace.format.RowCutter;
import java.io.Serializable;

/** Where the rows of a text format begin and end in a file. No two begin on one line, since its number is a position. */
sealed interface TextEdges extends Serializable permits TextEdges.Plain, CsvEdges {
    RowCutter.Edges ofOneFile();

    /** Ends the row that was encoded from {@code start} on. False if it would not be read as one row. */
    default boolean endRow(ByteBuilder out, int start) {
        out.appendAscii('\n');
        return true;
    }

    /** A row is written as a line. */
    enum Plain implements TextEdges {
        LINES_WITH_TEXT,
        /** A value may be spread over lines, at the first of which Flink would fail. */
        JSON_VALUES,
        EVERY_LINE;

        @Override
        public RowCutter.Edges ofOneFile() {
            return switch (this) {
                case LINES_WITH_TEXT -> RowCutter.Edges.LINES;
                case JSON_VALUES -> new JsonRows(false);
                case EVERY_LINE -> new EveryLine();
            };
        }
    }

    /** Every byte may be data, so an empty line is a row and a CR by itself ends none. */
    final class EveryLine implements RowCutter.Edges {
        @Override
        public int rowEnd(byte[] bytes, int start, int end, boolean complete) {
            int feed = Words.indexOf(bytes, start, end, (byte) '\n');
            return feed < end && feed > start && bytes[feed - 1] == '\r' ? feed - 1 : feed;
        }

        @Override
        public boolean isRow(byte[] bytes, int start, int end) {
            return true;
        }
    }
}
