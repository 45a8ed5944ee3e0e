package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.value.Text;
import dev.millrace.operator.sequence.Backlog;
import dev.millrace.operator.state.RowCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** Runs a {@link TopUpdatingRows}. It notes a key's first rows when a batch first reaches them, and compares at its end. */
final class UpdatingRowKeeper extends ChangelogSequencer<UpdatingRowKeeper.Ranking> {
    /** One key's rows. */
    static final class Ranking extends ChangelogSequencer.State {
        final SortedBag rows;

        /** The row in the last place, if that is known and taken. A row that comes after it changes no result. */
        byte @Nullable [] last;

        /** While the batch has reached the first rows: what they were. */
        @Nullable
        List<byte[]> yielded;

        /** At the same times, if only the first rows are kept: them, by their identity. */
        @Nullable
        Map<Text, byte[]> identified;

        Ranking(Backlog.Disk disk) {
            rows = new SortedBag(disk);
        }
    }

    private final TopUpdatingRows operation;
    private final int limit;
    private final SortableRows entries;
    private final RankedResults results;
    private final TopDifferences differences;
    private final List<Ranking> reached = new ArrayList<>();

    UpdatingRowKeeper(TopUpdatingRows operation, Consumer<Batch> output) {
        super(operation.input());
        this.operation = operation;
        limit = operation.top().limit();
        Stream<Integer> others = IntStream.range(0, input.types().size())
                .boxed()
                .filter(column -> !operation.identity().contains(column));
        RowCodec codec = new RowCodec(
                input.types(),
                Stream.concat(operation.identity().stream(), others).toList());
        entries = new SortableRows(input.types(), operation.top().order(), codec);
        results = new RankedResults(operation.top(), codec, output);
        differences = new TopDifferences(operation, results);
    }

    @Override
    public Ranking create(Backlog.Disk disk) {
        return new Ranking(disk);
    }

    @Override
    public void begin(Batch batch) {
        super.begin(batch);
        entries.begin(batch);
    }

    @Override
    boolean take(Ranking ranking, int row, long time) {
        entries.moveTo(row);
        boolean beyond = ranking.last != null && entries.compareTo(ranking.last) > 0;
        if (operation.keepsAll()) {
            if (!beyond) {
                reach(ranking);
            }
            if (withdraws(row)) {
                ranking.rows.remove(entries.entry());
            } else {
                ranking.rows.add(entries.entry());
            }
        } else if (beyond && !withdraws(row) && !input.expires()) {
            // Where state expires, an earlier stage may have begun the row again from the bottom.
            return false;
        } else {
            reach(ranking);
            upsert(ranking, row);
        }
        renew(ranking, time);
        return true;
    }

    private void upsert(Ranking ranking, int row) {
        if (ranking.identified == null) {
            Map<Text, byte[]> identified = new HashMap<>();
            ranking.rows.first(limit).forEach(kept -> identified.put(differences.identity(kept), kept));
            ranking.identified = identified;
        }
        byte[] entry = entries.entry();
        Text identity = differences.identity(entry);
        byte[] replaced =
                withdraws(row) ? ranking.identified.remove(identity) : ranking.identified.put(identity, entry);
        if (replaced != null) {
            ranking.rows.remove(replaced);
        }
        if (!withdraws(row)) {
            ranking.rows.add(entry);
        }
        if (ranking.rows.size() > limit) {
            ranking.identified.remove(differences.identity(ranking.rows.last()));
            ranking.rows.remove(ranking.rows.last());
        }
        ranking.last = ranking.rows.size() == limit ? ranking.rows.last() : null;
    }

    private void reach(Ranking ranking) {
        if (ranking.yielded == null) {
            ranking.yielded = ranking.rows.first(limit);
            reached.add(ranking);
        }
    }

    @Override
    public void flush() {
        reached.forEach(this::yieldChanges);
        reached.clear();
        results.flush();
    }

    private void yieldChanges(Ranking ranking) {
        if (ranking.yielded != null) {
            List<byte[]> first = ranking.rows.first(limit);
            results.flushIfLarge();
            differences.add(ranking.yielded, first);
            ranking.last = first.size() == limit ? first.get(limit - 1) : null;
            ranking.yielded = null;
            ranking.identified = null;
        }
    }

    @Override
    void clear(Ranking ranking) {
        yieldChanges(ranking);
        ranking.rows.clear();
        ranking.last = null;
    }

    @Override
    public boolean isEmpty(Ranking ranking) {
        return ranking.rows.size() == 0;
    }

    @Override
    public long memoryBytes(Ranking ranking) {
        return ranking.rows.memoryBytes();
    }

    @Override
    public long rows(Ranking ranking) {
        return ranking.rows.size();
    }

    @Override
    void writeContents(Ranking ranking, DataOutputView out) throws IOException {
        ranking.rows.write(out);
    }

    @Override
    void readContents(Ranking ranking, DataInputView in) throws IOException {
        ranking.rows.read(in);
    }
}
