package dev.millrace.format;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ByteBuilder;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One way of laying out a row's fields as UTF-8 text. */
sealed interface Layout extends Serializable permits Delimiters, CsvLayout, JsonLayout {
    /** Equal to no byte. */
    int NO_ESCAPE = Integer.MIN_VALUE;

    Splitter splitter(List<Column> columns, List<Integer> wanted);

    NestedReader nestedReader(Scalars scalars);

    /** With {@code lines}, a line break in a value would end its row. */
    RowWriter writer(List<Column> columns, boolean lines);

    /** Null if fields are not known by their position. */
    byte @Nullable [] fieldDelimiter();

    /** Finds the rows of one file. */
    RowCutter.Edges edges();

    /** Finds the fields of a batch, and reports rows that have too few or too many, or that cannot be split. */
    interface Splitter {
        /** The result holds until the next call. */
        Fields split(Lines lines, Findings findings);
    }

    /** Reads an ARRAY, MAP or STRUCT from a field. */
    interface NestedReader {
        @Nullable
        Object read(DataType type, byte[] bytes, int start, int end) throws Misfit;
    }

    /** Writes a row as UTF-8, with no line end. */
    interface RowWriter {
        void write(Batch rows, int row, ByteBuilder out) throws Misfit;
    }
}
