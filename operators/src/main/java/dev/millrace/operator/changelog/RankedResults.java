package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.operator.state.RowCodec;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** The changes of a {@link TopRows} on their way out. Their rows are copied as bytes, and decoded together. */
final class RankedResults {
    private static final int MAX_BYTES = 1 << 20;

    /** It leaves room in the batch for the changes of one more row. */
    private static final int ROWS_TO_FLUSH = Batch.PREFERRED_SIZE * 7 / 8;

    private final TopRows operation;
    private final RowCodec codec;
    private final Consumer<Batch> results;
    private final ChangeList changes;
    private ByteBuilder bytes = new ByteBuilder();
    private int[] starts = new int[64];
    private int[] places = new int[64];
    private int count;

    RankedResults(TopRows operation, RowCodec codec, Consumer<Batch> results) {
        this.operation = operation;
        this.codec = codec;
        this.results = results;
        changes = new ChangeList(operation.yields());
    }

    /** Copies an entry's row, and returns its number for {@link #add}, which holds until the next flush. */
    int hold(byte[] entry) {
        return SortableRows.copyRow(entry, bytes);
    }

    /** {@code place} counts from 0. */
    void add(int kind, int held, int place) {
        if (place < operation.skipped()) {
            return;
        }
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, 2 * count);
            places = Arrays.copyOf(places, 2 * count);
        }
        starts[count] = held;
        places[count] = place;
        changes.add(kind, count++);
    }

    void flushIfLarge() {
        if (changes.size() >= ROWS_TO_FLUSH || bytes.length() >= MAX_BYTES) {
            flush();
        }
    }

    void flush() {
        byte[] rows = bytes.reserve(RowCodec.SLACK);
        changes.drain(results, (numbers, size) -> {
            long[] ranks = new long[size];
            for (int index = 0; index < size; index++) {
                ranks[index] = places[numbers[index]] + 1L;
                numbers[index] = starts[numbers[index]];
            }
            Batch batch = new Batch(codec.decode(rows, numbers, size), size);
            return operation.numbered() ? batch.beside(List.of(new LongVector(ranks, null, size))) : batch;
        });
        if (bytes.length() > 0) {
            // The results' text points into the old ones.
            bytes = new ByteBuilder(Math.min(bytes.length() + bytes.length() / 4, MAX_BYTES));
        }
        count = 0;
    }
}
