package dev.millrace.operator.streamjoin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Applies a join's results to a table, and fails at the first change that is not legal. */
final class Changelog {
    /** Each change as its symbol and its values. */
    final List<String> lines = new ArrayList<>();

    private final Changes changes;
    private final List<Integer> upsertKey;
    private final Map<List<Object>, Integer> copies = new HashMap<>();
    private final Map<List<Object>, List<Object>> byKey = new HashMap<>();

    /** {@code upsertKey} is needed only for UPSERT. */
    Changelog(Changes changes, List<Integer> upsertKey) {
        this.changes = changes;
        this.upsertKey = upsertKey;
    }

    void apply(Batch batch) {
        assertThat(batch.size()).isBetween(1, Batch.PREFERRED_SIZE);
        long previous = Changes.INSERT;
        for (int index = 0; index < batch.size(); index++) {
            List<Object> row = batch.row(index);
            long kind = changes.hasKinds() ? (Long) row.remove(row.size() - 1) : Changes.INSERT;
            lines.add(Changes.symbol(kind) + row);
            if (changes == Changes.UPSERT) {
                upsert(kind, row);
            } else {
                require((previous == Changes.UPDATE_BEFORE) == (kind == Changes.UPDATE_AFTER), "is half an update");
            }
            count(row, Changes.withdraws(kind) ? -1 : 1);
            previous = kind;
        }
        require(previous != Changes.UPDATE_BEFORE, "ends a batch");
    }

    /** How many copies there are of each row. */
    Map<List<Object>, Integer> table() {
        return copies;
    }

    /** The changes since the last call. */
    List<String> take() {
        List<String> taken = List.copyOf(lines);
        lines.clear();
        return taken;
    }

    private void upsert(long kind, List<Object> row) {
        require(kind != Changes.UPDATE_BEFORE, "is no upsert");
        List<Object> key = upsertKey.stream().map(row::get).toList();
        List<Object> replaced = kind == Changes.DELETE ? byKey.remove(key) : byKey.put(key, row);
        require((replaced == null) == (kind == Changes.INSERT), "does not fit the row with its key");
        if (kind == Changes.UPDATE_AFTER) {
            count(replaced, -1);
        }
    }

    private void count(List<Object> row, int change) {
        Integer left = copies.merge(row, change, (one, other) -> one + other == 0 ? null : one + other);
        require(left == null || left > 0, "withdraws a row that is not there");
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(lines.get(lines.size() - 1) + " " + otherwise);
        }
    }
}
