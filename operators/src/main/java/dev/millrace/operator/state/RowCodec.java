package dev.millrace.operator.state;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BatchReader;
import dev.millrace.core.batch.BatchWriter;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.ObjectVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import dev.millrace.core.type.Storage;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Words;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows into strings of bytes and back. Equal values have equal bytes and each value tells its own length, so rows
 * that agree in their first columns begin with the same bytes.
 *
 * <p>A value begins with a byte that is zero for NULL, and otherwise one more than the number of bytes that follow: the
 * low bytes of a zigzagged number, or text. From 254 bytes on it is 255, and four bytes give the length. A boxed value
 * is the text of a packed batch that holds only it.
 */
public final class RowCodec {
    /** Numbers are read and written as whole words, so this many bytes must follow the last row. */
    public static final int SLACK = Long.BYTES;

    private static final int LONG_TEXT = 255;
    private static final int MAX_PREFIX_BYTES = 1 + Long.BYTES;
    private static final long[] NUMBER_MASKS = IntStream.rangeClosed(0, MAX_PREFIX_BYTES)
            .mapToLong(tag -> tag <= 1 ? 0 : -1L >>> (Byte.SIZE * (MAX_PREFIX_BYTES - tag)))
            .toArray();

    private final int width;
    private final int[] order;
    private final Storage[] storages;
    private final BatchWriter boxes = new BatchWriter();

    /** {@code order} lists every column, some perhaps twice, as they are to be stored. */
    public RowCodec(List<DataType> types, List<Integer> order) {
        width = types.size();
        this.order = order.stream().mapToInt(Integer::intValue).toArray();
        storages = order.stream().map(column -> types.get(column).storage()).toArray(Storage[]::new);
    }

    /** Stores every column, in order. */
    public RowCodec(List<DataType> types) {
        this(types, IntStream.range(0, types.size()).boxed().toList());
    }

    /** The number of values in a row, which is also the number of zeros that make a row of NULLs. */
    public int values() {
        return order.length;
    }

    /** The columns to give to {@link #encode}. */
    public Vector[] arrange(Batch rows) {
        Vector[] columns = new Vector[order.length];
        Arrays.setAll(columns, index -> rows.column(order[index]));
        return columns;
    }

    public void encode(Vector[] columns, int row, ByteBuilder out) {
        for (Vector column : columns) {
            if (column.isNull(row)) {
                out.append((byte) 0);
            } else if (column instanceof LongVector longs) {
                putNumber(longs.values()[row], out);
            } else if (column instanceof BytesVector texts) {
                putText(texts.bytes(), texts.starts()[row], texts.ends()[row], out);
            } else if (column instanceof DoubleVector doubles) {
                putNumber(Double.doubleToLongBits(doubles.values()[row]), out);
            } else {
                Text packed = boxes.write(new Batch(List.of(Vector.repeat(Storage.OBJECT, column.boxed(row), 1)), 1));
                putText(packed.bytes(), packed.start(), packed.end(), out);
            }
        }
    }

    /** Where the value after the one at {@code at} begins. */
    public static int skip(byte[] bytes, int at) {
        int tag = bytes[at] & 0xFF;
        return tag == LONG_TEXT ? at + 1 + Integer.BYTES + Words.getInt(bytes, at + 1) : at + Math.max(tag, 1);
    }

    /** The columns of the rows that begin at {@code positions}, which it moves. Text points into {@code bytes}. */
    public List<Vector> decode(byte[] bytes, int[] positions, int count) {
        Vector[] columns = new Vector[width];
        for (int index = 0; index < order.length; index++) {
            boolean[] nulls = nulls(bytes, positions, count);
            columns[order[index]] = switch (storages[index]) {
                case LONG -> new LongVector(numbers(bytes, positions, count), nulls, count);
                case DOUBLE -> doubles(numbers(bytes, positions, count), nulls);
                case BYTES -> texts(bytes, positions, nulls, count);
                case OBJECT -> unpacked(texts(bytes, positions, nulls, count));
            };
        }
        return Arrays.asList(columns);
    }

    private static void putNumber(long value, ByteBuilder out) {
        long zigzag = (value << 1) ^ (value >> (Long.SIZE - 1));
        int tag = MAX_PREFIX_BYTES - Long.numberOfLeadingZeros(zigzag) / Byte.SIZE;
        byte[] bytes = out.reserve(MAX_PREFIX_BYTES);
        int at = out.length();
        bytes[at] = (byte) tag;
        Words.set(bytes, at + 1, zigzag);
        out.setLength(at + tag);
    }

    private static void putText(byte[] text, int start, int end, ByteBuilder out) {
        int length = end - start;
        byte[] bytes = out.reserve(MAX_PREFIX_BYTES + length);
        int at = out.length();
        bytes[at++] = (byte) Math.min(length + 1, LONG_TEXT);
        if (length + 1 >= LONG_TEXT) {
            Words.setInt(bytes, at, length);
            at += Integer.BYTES;
        }
        System.arraycopy(text, start, bytes, at, length);
        out.setLength(at + length);
    }

    private static boolean @Nullable [] nulls(byte[] bytes, int[] positions, int count) {
        boolean[] nulls = null;
        for (int row = 0; row < count; row++) {
            if (bytes[positions[row]] == 0) {
                nulls = nulls == null ? new boolean[count] : nulls;
                nulls[row] = true;
            }
        }
        return nulls;
    }

    private static long[] numbers(byte[] bytes, int[] positions, int count) {
        long[] values = new long[count];
        for (int row = 0; row < count; row++) {
            int at = positions[row];
            int tag = bytes[at];
            values[row] = number(Words.get(bytes, at + 1), tag);
            positions[row] = at + Math.max(tag, 1);
        }
        return values;
    }

    private static long number(long word, int tag) {
        long zigzag = word & NUMBER_MASKS[tag];
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    private static int textStart(byte[] bytes, int at) {
        return at + ((bytes[at] & 0xFF) == LONG_TEXT ? 1 + Integer.BYTES : 1);
    }

    private static DoubleVector doubles(long[] bits, boolean @Nullable [] nulls) {
        double[] values = new double[bits.length];
        for (int row = 0; row < bits.length; row++) {
            values[row] = Double.longBitsToDouble(bits[row]);
        }
        return new DoubleVector(values, nulls, bits.length);
    }

    private static BytesVector texts(byte[] bytes, int[] positions, boolean @Nullable [] nulls, int count) {
        int[] starts = new int[count];
        int[] ends = new int[count];
        for (int row = 0; row < count; row++) {
            int at = positions[row];
            starts[row] = textStart(bytes, at);
            ends[row] = skip(bytes, at);
            positions[row] = ends[row];
        }
        return new BytesVector(bytes, starts, ends, nulls, count);
    }

    private static Vector unpacked(BytesVector packed) {
        Vector values = new ObjectVector(packed.size());
        for (int row = 0; row < packed.size(); row++) {
            values.appendBoxed(
                    packed.isNull(row)
                            ? null
                            : BatchReader.read(packed.bytes(), packed.starts()[row])
                                    .column(0)
                                    .boxed(0));
        }
        return values;
    }
}
