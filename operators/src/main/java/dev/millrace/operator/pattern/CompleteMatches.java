package dev.millrace.operator.pattern;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.operator.state.RowCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers the records of complete matches, and passes them on as batches of results. */
final class CompleteMatches {
    private static final int MAX_BYTES = 1 << 20;

    private final List<Integer> yielded;
    private final Step last;
    private final Consumer<Batch> results;
    private final int[] starts = new int[Batch.PREFERRED_SIZE];
    private ByteBuilder records = new ByteBuilder();
    private LongVector times = new LongVector(0);

    /** {@code yielded} are the fields that a result has, among those that {@code last} remembers. */
    CompleteMatches(List<Integer> yielded, Step last, Consumer<Batch> results) {
        this.yielded = yielded;
        this.last = last;
        this.results = results;
    }

    void add(byte[] bytes, int start, int end, long time) {
        starts[times.size()] = records.length();
        records.append(bytes, start, end);
        times.append(time);
        if (times.size() == starts.length || records.length() >= MAX_BYTES) {
            flush();
        }
    }

    void flush() {
        int count = times.size();
        if (count == 0) {
            return;
        }
        List<Vector> fields = last.decode(records.reserve(RowCodec.SLACK), starts, count);
        List<Vector> columns = new ArrayList<>();
        yielded.forEach(field -> columns.add(fields.get(last.remembered.indexOf(field))));
        columns.add(times);
        records = new ByteBuilder(Math.min(records.length(), MAX_BYTES));
        times = new LongVector(count);
        results.accept(new Batch(columns, count));
    }
}
