package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.sequence.Backlog;
import dev.millrace.operator.sequence.Sequencer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * The first half of DISTINCT in a {@link GroupAggregate}. It adds a BOOLEAN column for each filter, which is true where a
 * row brings a value to its group or takes the last copy away. The aggregate then has only to filter by it.
 *
 * <p>Each pair of group and value is a key of its own, so a group with very many values spills, and a checkpoint writes
 * only those that changed. They are all in the group's subtask, which keeps its rows in order.
 *
 * @param filters BOOLEAN columns, or {@link RunningCall#NONE}
 */
public record DistinctMarks(ChangelogInput input, int argument, List<Integer> filters) implements ChangelogOperation {
    @Override
    public List<Integer> keys() {
        return Stream.concat(input.keys().stream(), Stream.of(argument)).toList();
    }

    public ChangelogInput output() {
        return input.plus(Collections.nCopies(filters.size(), DataType.BOOLEAN));
    }

    @Override
    public Sequencer<?> open(Consumer<Batch> results, EvaluationContext context) {
        return new Marker(this, results);
    }

    @Override
    public String describe() {
        return "DistinctValues (" + input.describe() + ")";
    }

    /** How many rows with the value have passed each filter. With no withdrawals it stops at one. */
    private static final class Copies extends ChangelogSequencer.State {
        final long[] counts;

        Copies(int filters) {
            counts = new long[filters];
        }
    }

    private static final class Marker extends ChangelogSequencer<Copies> {
        private static final long OVERHEAD_BYTES = 40;

        private final DistinctMarks operation;
        private final Consumer<Batch> results;
        private final long[] @Nullable [] passes;
        private final long[][] marks;
        private long[] times = new long[0];
        private boolean @Nullable [] nulls;
        private boolean pending;

        Marker(DistinctMarks operation, Consumer<Batch> results) {
            super(operation.input);
            this.operation = operation;
            this.results = results;
            passes = new long[operation.filters.size()][];
            marks = new long[operation.filters.size()][];
        }

        @Override
        public Copies create(Backlog.Disk disk) {
            return new Copies(marks.length);
        }

        @Override
        public void begin(Batch batch) {
            super.begin(batch);
            for (int filter = 0; filter < marks.length; filter++) {
                passes[filter] = RunningCall.truths(batch, operation.filters.get(filter));
                marks[filter] = new long[batch.size()];
            }
            times = new long[batch.size()];
            nulls = batch.column(operation.argument).nulls();
            pending = true;
        }

        @Override
        boolean take(Copies copies, int row, long time) {
            times[row] = time;
            if (nulls != null && nulls[row]) {
                return false;
            }
            boolean changed = input.expires();
            long[] counts = copies.counts;
            for (int filter = 0; filter < counts.length; filter++) {
                long[] passing = passes[filter];
                if (passing != null && passing[row] == 0) {
                    continue;
                }
                long before = counts[filter];
                long after = withdraws(row)
                        ? Math.max(0, before - 1)
                        : input.changes().hasKinds() ? before + 1 : 1;
                counts[filter] = after;
                marks[filter][row] = (before == 0) == (after == 0) ? 0 : 1;
                changed |= before != after;
            }
            renew(copies, time);
            return changed;
        }

        @Override
        public void flush() {
            if (!pending) {
                return;
            }
            pending = false;
            List<Vector> columns = new ArrayList<>(rows.columns());
            columns.set(columns.size() - 1, new LongVector(times, null, times.length));
            for (int filter = 0; filter < marks.length; filter++) {
                columns.add(input.types().size() + filter, new LongVector(marks[filter], null, times.length));
            }
            results.accept(new Batch(columns, times.length));
        }

        @Override
        void clear(Copies copies) {
            Arrays.fill(copies.counts, 0);
        }

        @Override
        public boolean isEmpty(Copies copies) {
            for (long count : copies.counts) {
                if (count != 0) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public long memoryBytes(Copies copies) {
            return OVERHEAD_BYTES + (long) Long.BYTES * marks.length;
        }

        @Override
        public long rows(Copies copies) {
            return 1;
        }

        @Override
        void writeContents(Copies copies, DataOutputView out) throws IOException {
            for (long count : copies.counts) {
                out.writeLong(count);
            }
        }

        @Override
        void readContents(Copies copies, DataInputView in) throws IOException {
            for (int filter = 0; filter < marks.length; filter++) {
                copies.counts[filter] = in.readLong();
            }
        }
    }
}
