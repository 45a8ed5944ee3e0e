package dev.millrace.connector.files.filesystem;

import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Words;
import dev.millrace.format.Lines;
import dev.millrace.format.RowCutter;
import java.io.Serializable;

/** Where the rows of a text format begin and end in a file. */
sealed interface TextEdges extends RowCutter.Edges, Serializable permits TextEdges.Plain, CsvEdges {
    /** Ends the row that was encoded from {@code start} on. False if it would not be read as one row. */
    default boolean endRow(ByteBuilder out, int start) {
        out.appendAscii('\n');
        return true;
    }

    /** A row is a line. */
    enum Plain implements TextEdges {
        LINES_WITH_TEXT {
            @Override
            public int rowEnd(byte[] bytes, int start, int end, boolean complete) {
                return Lines.lineEnd(bytes, start, end);
            }

            @Override
            public boolean isRow(byte[] bytes, int start, int end) {
                return !Lines.isBlank(bytes, start, end);
            }
        },

        /** Every byte may be data, so an empty line is a row and a CR by itself ends none. */
        EVERY_LINE {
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
}
