package dev.millrace.core.batch;

import dev.millrace.core.type.DataType;
import java.util.List;

/**
 * What the rows of a relation do to it. Unless it is {@link #APPEND}, each batch has one more column, its last, of
 * {@link #TYPE}, which holds each row's kind.
 */
public enum Changes {
    /** Rows are only added. */
    APPEND,
    /** An update is the old row, then the new one. A row that is withdrawn comes with all its values. */
    RETRACT,
    /** A row replaces the one with the same unique key. There is no {@link #UPDATE_BEFORE}. */
    UPSERT;

    public static final DataType TYPE = DataType.TINYINT;

    public static final int INSERT = 0;
    public static final int UPDATE_BEFORE = 1;
    public static final int UPDATE_AFTER = 2;
    public static final int DELETE = 3;

    private static final List<String> SYMBOLS = List.of("+I", "-U", "+U", "-D");

    /** Whether a row of this kind takes one away. */
    public static boolean withdraws(long kind) {
        return (kind & 1) != 0;
    }

    public static String symbol(long kind) {
        return SYMBOLS.get((int) kind);
    }

    /** Each row's kind, in a batch that has them. */
    public static long[] kinds(Batch rows) {
        return ((LongVector) rows.column(rows.columns().size() - 1)).values();
    }

    public boolean hasKinds() {
        return this != APPEND;
    }
}
