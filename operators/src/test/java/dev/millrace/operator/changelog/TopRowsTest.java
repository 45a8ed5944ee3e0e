package dev.millrace.operator.changelog;

import static dev.millrace.operator.changelog.Changelog.sometimesNull;
import static dev.millrace.operator.changelog.Changelog.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.operator.sort.SortKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Every change follows from sorting all of its key's rows anew. */
class TopRowsTest {
    private static final List<DataType> TYPES =
            List.of(DataType.INT, DataType.BIGINT, DataType.DOUBLE, DataType.STRING, DataType.INT);

    @Test
    void yieldsTheChangesOfANaiveReference() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed * 7919L);
            boolean upserts = seed % 8 == 0;
            ChangelogInput input = new ChangelogInput(
                    TYPES,
                    upserts ? Changes.UPSERT : Changes.APPEND,
                    List.of(0),
                    Duration.ofMillis(seed % 3 == 0 ? 15 : 0));
            List<SortKey> order = new ArrayList<>();
            IntStream.rangeClosed(1, 3)
                    .filter(column -> !upserts && random.nextBoolean())
                    .forEach(column -> order.add(new SortKey(column, random.nextBoolean(), random.nextBoolean())));
            Collections.shuffle(order, random);
            int limit = upserts ? 1 : 1 + random.nextInt(6);
            TopRows top = new TopRows(
                    input,
                    order,
                    upserts || (limit == 1 && random.nextBoolean()),
                    random.nextBoolean() ? 0 : random.nextInt(limit),
                    limit,
                    !upserts && random.nextBoolean(),
                    random.nextBoolean() ? Changes.UPSERT : Changes.RETRACT);
            List<List<Object>> rows = rows(random, upserts);
            assertThat(Changelog.run(List.of(top), rows, seed))
                    .as("seed %d", seed)
                    .isEqualTo(Changelog.byKey(reference(top, rows)));
        }
    }

    @Test
    void keepsBothRowsOfAnUpdateInOneBatch() {
        TopRows top = new TopRows(
                new ChangelogInput(List.of(DataType.BIGINT), Changes.APPEND, List.of(), Duration.ZERO),
                List.of(new SortKey(0, true, false)),
                false,
                0,
                TopRows.MAX_LIMIT,
                true,
                Changes.RETRACT);
        List<Batch> batches = new ArrayList<>();
        TopRowKeeper keeper = new TopRowKeeper(top, batches::add);
        TopRowKeeper.Top state = new TopRowKeeper.Top();
        int count = TopRows.MAX_LIMIT;
        keeper.begin(Batch.ofRows(
                top.inputTypes(),
                LongStream.range(0, count).mapToObj(value -> List.of(value, 0L)).toList()));
        IntStream.range(0, count).forEach(row -> keeper.accept(state, row, 0));
        keeper.flush();
        assertThat(batches.stream().mapToInt(Batch::size).sum()).isEqualTo(count * count);
        assertThat(batches).allSatisfy(batch -> {
            assertThat(batch.size()).isLessThanOrEqualTo(Batch.PREFERRED_SIZE);
            assertThat(Changes.kinds(batch)[batch.size() - 1]).isNotEqualTo(Changes.UPDATE_BEFORE);
        });
    }

    private static List<List<Object>> rows(Random random, boolean upserts) {
        List<List<Object>> rows = new ArrayList<>();
        List<Object> row = null;
        for (long time = 0; time < 100; time += random.nextInt(2)) {
            row = row != null && random.nextInt(10) == 0
                    ? row
                    : Arrays.asList(
                            sometimesNull(random, (long) random.nextInt(4)),
                            sometimesNull(random, (random.nextInt(5) - 2L) << (15 * random.nextInt(5))),
                            sometimesNull(random, random.nextInt(5) / 2.0 - 1),
                            sometimesNull(
                                    random,
                                    Text.of(List.of("", "a", "é", "a".repeat(300))
                                            .get(random.nextInt(4)))),
                            time);
            rows.add(upserts ? with(row, random.nextInt(4), time) : with(row, time));
        }
        return rows;
    }

    private static List<List<Object>> reference(TopRows top, List<List<Object>> rows) {
        List<List<Object>> changes = new ArrayList<>();
        Map<Object, List<List<Object>>> byKey = new HashMap<>();
        Map<Object, Long> written = new HashMap<>();
        long timeToLive = top.input().timeToLive().toMillis();
        for (List<Object> given : rows) {
            List<Object> row = new ArrayList<>(given.subList(0, TYPES.size()));
            long time = (Long) given.get(given.size() - 1);
            List<List<Object>> all = byKey.computeIfAbsent(row.get(0), unused -> new ArrayList<>());
            if (timeToLive > 0 && time >= written.getOrDefault(row.get(0), 0L) + timeToLive) {
                all.clear();
            }
            List<List<Object>> before = all.stream().limit(top.limit()).toList();
            if (top.input().changes().hasKinds() && Changes.withdraws((Long) given.get(TYPES.size()))) {
                before.forEach(old -> changes.add(with(old, Changes.DELETE)));
                all.clear();
                continue;
            }
            all.add(top.newestWins() ? 0 : all.size(), row);
            all.sort(Changelog.comparator(top.order()));
            List<List<Object>> after = all.stream().limit(top.limit()).toList();
            int place = IntStream.range(0, all.size())
                    .filter(index -> isSame(all.get(index), row))
                    .findFirst()
                    .orElseThrow();
            if (place < top.limit() && (timeToLive > 0 || top.limit() > 1 || !after.equals(before))) {
                written.put(row.get(0), time);
                changes.addAll(differences(top, before, after, place));
            }
        }
        return changes;
    }

    private static List<List<Object>> differences(
            TopRows top, List<List<Object>> before, List<List<Object>> after, int first) {
        List<List<Object>> changes = new ArrayList<>();
        if (!top.numbered() && top.skipped() == 0 && top.limit() > 1) {
            before.stream().skip(top.limit() - 1).forEach(old -> changes.add(with(old, Changes.DELETE)));
            changes.add(with(after.get(first), Changes.INSERT));
            return changes;
        }
        for (int place = Math.max(first, top.skipped()); place < after.size(); place++) {
            long[] number = top.numbered() ? new long[] {place + 1} : new long[0];
            if (place < before.size() && top.yields() == Changes.RETRACT) {
                changes.add(with(with(before.get(place), number), Changes.UPDATE_BEFORE));
            }
            changes.add(with(
                    with(after.get(place), number), place < before.size() ? Changes.UPDATE_AFTER : Changes.INSERT));
        }
        return changes;
    }

    @SuppressWarnings("ReferenceEquality") // Rows may be equal, and only one of them is the new one.
    private static boolean isSame(List<Object> one, List<Object> other) {
        return one == other;
    }
}
