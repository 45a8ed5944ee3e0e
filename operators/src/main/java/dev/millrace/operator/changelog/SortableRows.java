package dev.millrace.operator.changelog;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Words;
import dev.millrace.operator.sort.SortKey;
import dev.millrace.operator.state.RowCodec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/**
 * Turns rows into <em>entries</em>, whose bytes sort as the rows do. An entry is its sort keys, then the row as a {@link
 * RowCodec} has it, then where that begins. No entry's sort keys are the start of another's.
 */
final class SortableRows {
    private static final byte NULL_FIRST = 0;
    private static final byte PRESENT = 1;
    private static final byte NULL_LAST = 2;

    final RowCodec codec;

    private final List<DataType> types;
    private final SortKey[] order;
    private final Vector[] keys;
    private final ByteBuilder out = new ByteBuilder();
    private Vector[] columns = {};
    private int row;

    /** @param order of the boxed types, only on decimals */
    SortableRows(List<DataType> types, List<SortKey> order, RowCodec codec) {
        this.types = types;
        this.order = order.toArray(SortKey[]::new);
        this.codec = codec;
        keys = new Vector[order.size()];
    }

    void begin(Batch rows) {
        columns = codec.arrange(rows);
        Arrays.setAll(keys, key -> rows.column(order[key].column()));
    }

    /** Encodes only the sort keys, since most rows are turned away by them. */
    void moveTo(int newRow) {
        row = newRow;
        out.clear();
        for (int key = 0; key < order.length; key++) {
            if (keys[key].isNull(row)) {
                out.append(order[key].nullsFirst() ? NULL_FIRST : NULL_LAST);
                continue;
            }
            out.append(PRESENT);
            int start = out.length();
            putValue(key);
            for (int at = start; at < out.length() && order[key].descending(); at++) {
                out.bytes()[at] = (byte) ~out.bytes()[at];
            }
        }
    }

    /** Orders the current row and an entry by their sort keys. */
    int compareTo(byte[] entry) {
        return Arrays.compareUnsigned(out.bytes(), 0, out.length(), entry, 0, rowStart(entry));
    }

    /** The current row's. */
    byte[] entry() {
        int rowStart = out.length();
        codec.encode(columns, row, out);
        byte[] entry = Arrays.copyOf(out.bytes(), out.length() + Integer.BYTES);
        Words.setInt(entry, out.length(), rowStart);
        out.setLength(rowStart);
        return entry;
    }

    static int rowStart(byte[] entry) {
        return Words.getInt(entry, entry.length - Integer.BYTES);
    }

    /** Appends an entry's row, and returns where it begins. */
    static int copyRow(byte[] entry, ByteBuilder target) {
        int start = target.length();
        target.append(entry, rowStart(entry), entry.length - Integer.BYTES);
        return start;
    }

    private void putValue(int key) {
        if (keys[key] instanceof LongVector longs) {
            putUnsigned(longs.values()[row] ^ Long.MIN_VALUE);
        } else if (keys[key] instanceof DoubleVector doubles) {
            long bits = Double.doubleToLongBits(doubles.values()[row] + 0.0);
            putUnsigned(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE);
        } else if (keys[key] instanceof BytesVector texts) {
            putText(texts.bytes(), texts.starts()[row], texts.ends()[row]);
        } else {
            int scale = ((DataType.Decimal) types.get(order[key].column())).scale();
            BigInteger unscaled = ((BigDecimal) requireNonNull(keys[key].boxed(row)))
                    .setScale(scale)
                    .unscaledValue();
            byte[] digits = unscaled.toByteArray();
            out.append((byte) (0x80 + (unscaled.signum() < 0 ? -digits.length : digits.length)));
            out.append(digits);
        }
    }

    private void putUnsigned(long value) {
        Words.set(out.reserve(Long.BYTES), out.length(), Long.reverseBytes(value));
        out.setLength(out.length() + Long.BYTES);
    }

    /** Two zeros end it, and a one follows each zero of its own. */
    private void putText(byte[] text, int start, int end) {
        for (int at = start; at < end; at++) {
            out.append(text[at]);
            if (text[at] == 0) {
                out.append((byte) 1);
            }
        }
        out.append((byte) 0);
        out.append((byte) 0);
    }
}
