package dev.millrace.expression.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BatchReader;
import dev.millrace.core.batch.BatchWriter;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.Storage;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Words;
import java.util.ArrayList;
import java.util.List;

/**
 * Lays values of one storage end to end, so that equal values have equal bytes. A number is a word. Text follows its
 * length, and so does a boxed value, as a packed batch of one row. Used by one thread.
 */
final class PackedValues {
    private final Storage storage;
    private final boolean fixedWidth;
    private final BatchWriter writer = new BatchWriter();

    PackedValues(Storage storage) {
        this.storage = storage;
        fixedWidth = storage == Storage.LONG || storage == Storage.DOUBLE;
    }

    /** The value is not NULL. */
    void append(Vector values, int row, ByteBuilder out) {
        if (values instanceof BytesVector texts) {
            out.appendCounted(texts.bytes(), texts.starts()[row], texts.ends()[row]);
        } else if (values instanceof LongVector longs) {
            PartialWords.append(longs.values()[row], out);
        } else if (values instanceof DoubleVector doubles) {
            PartialWords.append(doubles.values()[row], out);
        } else {
            Text packed = writer.write(new Batch(List.of(Vector.repeat(storage, values.boxed(row), 1)), 1));
            out.appendCounted(packed.bytes(), packed.start(), packed.end());
        }
    }

    /** Where the value that begins at {@code start} ends. */
    int end(byte[] bytes, int start) {
        return fixedWidth ? start + Long.BYTES : PartialWords.endOfCounted(bytes, start);
    }

    /** The values, boxed. Their text points into {@code packed}. */
    List<Object> unpack(Text packed) {
        byte[] bytes = packed.bytes();
        List<Object> values = new ArrayList<>();
        for (int start = packed.start(); start < packed.end(); start = end(bytes, start)) {
            values.add(
                    switch (storage) {
                        case LONG -> Long.valueOf(Words.get(bytes, start));
                        case DOUBLE -> Double.valueOf(Double.longBitsToDouble(Words.get(bytes, start)));
                        case BYTES -> new Text(bytes, start + Integer.BYTES, end(bytes, start));
                        case OBJECT ->
                            requireNonNull(BatchReader.read(bytes, start + Integer.BYTES)
                                    .column(0)
                                    .boxed(0));
                    });
        }
        return values;
    }
}
