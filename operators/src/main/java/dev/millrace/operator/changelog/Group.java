package dev.millrace.operator.changelog;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.value.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** One group's running values. Each call has {@link #WORDS_PER_CALL} words, and may have a box. */
final class Group extends ChangelogSequencer.State {
    /** How many values the call has, then its sum or chosen value. */
    static final int WORDS_PER_CALL = 2;

    private static final @Nullable Object[] NO_BOXES = {};
    private static final long OVERHEAD_BYTES = 48;
    private static final long BOX_BYTES = 96;
    private static final byte ABSENT = 0;
    private static final byte TEXT = 1;
    private static final byte DECIMAL = 2;
    private static final byte BAG = 3;

    long rows;
    final long[] words;

    /** Each is a {@code Text}, a {@code BigDecimal}, or from the start a {@link SortedBag}. */
    final @Nullable Object[] boxes;

    Group(int calls, int boxedCalls) {
        words = new long[calls * WORDS_PER_CALL];
        boxes = boxedCalls == 0 ? NO_BOXES : new Object[boxedCalls];
    }

    long memoryBytes() {
        long bytes = OVERHEAD_BYTES + (long) Long.BYTES * words.length;
        for (Object box : boxes) {
            bytes += box instanceof SortedBag bag
                    ? bag.memoryBytes()
                    : BOX_BYTES + (box instanceof Text text ? text.length() : 0);
        }
        return bytes;
    }

    /** Frees what a group with no rows still has on disk. */
    void clearBagsIfEmpty() {
        for (Object box : boxes) {
            if (rows == 0 && box instanceof SortedBag bag) {
                bag.clear();
            }
        }
    }

    void write(DataOutputView out) throws IOException {
        out.writeLong(rows);
        for (long word : words) {
            out.writeLong(word);
        }
        for (Object box : boxes) {
            if (box instanceof Text text) {
                out.writeByte(TEXT);
                BytePrimitiveArraySerializer.INSTANCE.serialize(text.toByteArray(), out);
            } else if (box instanceof BigDecimal decimal) {
                out.writeByte(DECIMAL);
                BytePrimitiveArraySerializer.INSTANCE.serialize(
                        decimal.unscaledValue().toByteArray(), out);
                out.writeByte(decimal.scale());
            } else if (box instanceof SortedBag bag) {
                out.writeByte(BAG);
                bag.write(out);
            } else {
                out.writeByte(ABSENT);
            }
        }
    }

    void read(DataInputView in) throws IOException {
        rows = in.readLong();
        for (int word = 0; word < words.length; word++) {
            words[word] = in.readLong();
        }
        for (int box = 0; box < boxes.length; box++) {
            boxes[box] = switch (in.readByte()) {
                case TEXT -> Text.of(BytePrimitiveArraySerializer.INSTANCE.deserialize(in));
                case DECIMAL ->
                    new BigDecimal(
                            new BigInteger(BytePrimitiveArraySerializer.INSTANCE.deserialize(in)), in.readByte());
                case BAG -> ((SortedBag) requireNonNull(boxes[box])).read(in);
                default -> null;
            };
        }
    }
}
