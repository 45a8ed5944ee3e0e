package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.operator.sequence.Backlog;
import dev.millrace.operator.state.RowCodec;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Runs a {@link TopRows}. It keeps rows as {@link SortableRows}' entries. */
final class TopRowKeeper extends ChangelogSequencer<TopRowKeeper.Top> {
    private static final byte[][] NO_ROWS = {};
    private static final long OVERHEAD_BYTES = 56;
    private static final long ROW_OVERHEAD_BYTES = 24;

    /** One key's rows, in order. The array is empty if no row can lose its place. */
    static final class Top extends ChangelogSequencer.State {
        byte[][] rows = NO_ROWS;
        int size;
        long bytes;
    }

    private final TopRows operation;
    private final SortableRows entries;
    private final RankedResults results;

    TopRowKeeper(TopRows operation, Consumer<Batch> output) {
        super(operation.input());
        this.operation = operation;
        entries = new SortableRows(input.types(), operation.order(), new RowCodec(input.types()));
        results = new RankedResults(operation, entries.codec, output);
    }

    @Override
    public Top create(Backlog.Disk disk) {
        return new Top();
    }

    @Override
    public void begin(Batch batch) {
        super.begin(batch);
        entries.begin(batch);
    }

    @Override
    boolean take(Top top, int row, long time) {
        results.flushIfLarge();
        if (withdraws(row)) {
            if (top.size > 0) {
                results.add(Changes.DELETE, results.hold(top.rows[0]), 0);
            }
            clear(top);
            return true;
        }
        entries.moveTo(row);
        int place = operation.displaces() ? placeOf(top) : top.size;
        if (place == operation.limit()) {
            return false;
        }
        byte[] added = entries.entry();
        // With a time to live an equal row is yielded again, so that later operators keep it too.
        if (operation.limit() == 1 && top.size == 1 && !input.expires() && Arrays.equals(added, top.rows[0])) {
            return false;
        }
        yieldChanges(top, place, results.hold(added));
        if (operation.displaces()) {
            insert(top, place, added);
        } else {
            top.size++;
        }
        renew(top, time);
        return true;
    }

    /** Where places show, each row from this one on replaces the next. Otherwise one row enters and one may leave. */
    private void yieldChanges(Top top, int place, int added) {
        boolean full = top.size == operation.limit();
        if (!operation.numbered() && operation.skipped() == 0 && operation.limit() > 1) {
            if (full) {
                results.add(Changes.DELETE, results.hold(top.rows[top.size - 1]), top.size - 1);
            }
            results.add(Changes.INSERT, added, place);
            return;
        }
        int moving = added;
        for (int next = place; next < top.size; next++) {
            int displaced = results.hold(top.rows[next]);
            results.add(Changes.UPDATE_BEFORE, displaced, next);
            results.add(Changes.UPDATE_AFTER, moving, next);
            moving = displaced;
        }
        if (!full) {
            results.add(Changes.INSERT, moving, top.size);
        }
    }

    private void insert(Top top, int place, byte[] row) {
        if (top.size == operation.limit()) {
            top.bytes -= top.rows[--top.size].length;
        } else if (top.size == top.rows.length) {
            top.rows = Arrays.copyOf(top.rows, Math.min(operation.limit(), 2 * top.size + 4));
        }
        System.arraycopy(top.rows, place, top.rows, place + 1, top.size++ - place);
        top.rows[place] = row;
        top.bytes += row.length;
    }

    /** Most rows of a full key come after all that it has, so the last is tried first. */
    private int placeOf(Top top) {
        int low = 0;
        int high = top.size;
        for (int tried = high - 1; low < high; tried = (low + high) >>> 1) {
            int order = entries.compareTo(top.rows[tried]);
            if (order < 0 || (order == 0 && operation.newestWins())) {
                high = tried;
            } else {
                low = tried + 1;
            }
        }
        return low;
    }

    @Override
    public void flush() {
        results.flush();
    }

    @Override
    void clear(Top top) {
        top.rows = NO_ROWS;
        top.size = 0;
        top.bytes = 0;
    }

    @Override
    public boolean isEmpty(Top top) {
        return top.size == 0;
    }

    @Override
    public long memoryBytes(Top top) {
        return OVERHEAD_BYTES + top.bytes + ROW_OVERHEAD_BYTES * top.rows.length;
    }

    @Override
    public long rows(Top top) {
        return top.size;
    }

    @Override
    void writeContents(Top top, DataOutputView out) throws IOException {
        out.writeShort(top.size);
        for (int place = 0; place < top.size && operation.displaces(); place++) {
            BytePrimitiveArraySerializer.INSTANCE.serialize(top.rows[place], out);
        }
    }

    @Override
    void readContents(Top top, DataInputView in) throws IOException {
        top.size = in.readShort();
        top.rows = operation.displaces() ? new byte[top.size][] : NO_ROWS;
        for (int place = 0; place < top.rows.length; place++) {
            top.rows[place] = BytePrimitiveArraySerializer.INSTANCE.deserialize(in);
            top.bytes += top.rows[place].length;
        }
    }
}
