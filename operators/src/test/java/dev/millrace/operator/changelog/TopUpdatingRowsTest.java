package dev.millrace.operator.changelog;

import static dev.millrace.operator.changelog.Changelog.sometimesNull;
import static dev.millrace.operator.changelog.Changelog.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.operator.sequence.SequenceHarness;
import dev.millrace.operator.sort.SortKey;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The table that the changes leave is what sorting the rows that the input leaves gives. */
class TopUpdatingRowsTest {
    private static final List<DataType> TYPES =
            List.of(DataType.INT, DataType.INT, new DataType.Decimal(38, 2), DataType.STRING);
    private static final int ID = 1;
    private static final int SCORE = 2;
    private static final int NAME = 3;

    @Test
    void followsRowsThatAreWithdrawnAndLeavesNothingStored() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed * 7919L);
            List<SortKey> order = List.of(
                    new SortKey(random.nextBoolean() ? SCORE : NAME, random.nextBoolean(), random.nextBoolean()),
                    new SortKey(ID, random.nextBoolean(), true));
            boolean copies = random.nextBoolean();
            TopRows top = top(random, Changes.RETRACT, order);
            SequenceHarness harness =
                    new SequenceHarness(new TopUpdatingRows(top, copies ? List.of() : List.of(ID)), seed, false, false);
            List<List<Object>> present = new ArrayList<>();
            long id = 0;
            for (int round = 0; round < 4 || !present.isEmpty(); round++) {
                List<List<Object>> changes = new ArrayList<>();
                for (int step = 0; step < (seed % 20 == 0 ? 900 : 60); step++) {
                    if (!present.isEmpty() && (round >= 4 || random.nextInt(3) == 0)) {
                        changes.add(with(present.remove(random.nextInt(present.size())), Changes.DELETE, round));
                    } else if (round < 4) {
                        List<Object> row = copies && !present.isEmpty() && random.nextInt(4) == 0
                                ? present.get(random.nextInt(present.size()))
                                : row(random, id++);
                        present.add(row);
                        changes.add(with(row, Changes.INSERT, round));
                    }
                }
                harness.feed(changes, 5);
                assertThat(table(harness.results()))
                        .as("seed %d", seed)
                        .containsExactlyInAnyOrderElementsOf(reference(top, present));
            }
            harness.checkpoint(false);
            assertThat(harness.storedEntries()).isZero();
            assertThat(harness.size().spilledBytes()).isZero();
        }
    }

    @Test
    void keepsOnlyTheFirstOfRowsThatOnlyMoveUp() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed * 7919L);
            TopRows top =
                    top(random, Changes.UPSERT, List.of(new SortKey(SCORE, true, false), new SortKey(ID, false, true)));
            SequenceHarness harness = new SequenceHarness(new TopUpdatingRows(top, List.of(ID)), seed, false, false);
            Map<Long, List<Object>> present = new HashMap<>();
            for (int round = 0; round < 5; round++) {
                List<List<Object>> changes = new ArrayList<>();
                for (int step = 0; step < 60; step++) {
                    long id = random.nextInt(50);
                    List<Object> row = row(random, id);
                    BigDecimal score = present.containsKey(id)
                            ? (BigDecimal) present.get(id).get(SCORE)
                            : new BigDecimal("-3.00");
                    row.set(SCORE, score.add(BigDecimal.valueOf(random.nextInt(3))));
                    changes.add(with(row, present.put(id, row) == null ? Changes.INSERT : Changes.UPDATE_AFTER, round));
                }
                harness.feed(changes, 5);
                assertThat(table(harness.results()))
                        .as("seed %d", seed)
                        .containsExactlyInAnyOrderElementsOf(reference(top, present.values()));
            }
            assertThat(harness.size().rows()).isLessThanOrEqualTo(2L * top.limit());
        }
    }

    private static TopRows top(Random random, Changes changes, List<SortKey> order) {
        int limit = 1 + random.nextInt(8);
        return new TopRows(
                new ChangelogInput(TYPES, changes, List.of(0), Duration.ZERO),
                order,
                false,
                random.nextBoolean() ? 0 : random.nextInt(limit),
                limit,
                random.nextBoolean(),
                Changes.RETRACT);
    }

    private static List<Object> row(Random random, long id) {
        return Arrays.asList(
                id % 2,
                id,
                sometimesNull(random, BigDecimal.valueOf((random.nextInt(600) - 300L) << (8 * random.nextInt(3)), 2)),
                sometimesNull(
                        random,
                        Text.of(List.of("", "a", "a\0", "a\0b", "a\1", "é").get(random.nextInt(6)))));
    }

    private static List<List<Object>> table(List<List<Object>> changes) {
        List<List<Object>> table = new ArrayList<>();
        for (List<Object> change : changes) {
            List<Object> row = change.subList(0, change.size() - 1);
            if (Changes.withdraws((Long) change.get(row.size()))) {
                assertThat(table.remove(row)).isTrue();
            } else {
                table.add(row);
            }
        }
        return table;
    }

    private static List<List<Object>> reference(TopRows top, Collection<List<Object>> rows) {
        List<List<Object>> table = new ArrayList<>();
        Changelog.byKey(List.copyOf(rows)).values().forEach(ofKey -> {
            ofKey.sort(Changelog.comparator(top.order()));
            for (int place = top.skipped(); place < Math.min(top.limit(), ofKey.size()); place++) {
                table.add(top.numbered() ? with(ofKey.get(place), place + 1) : ofKey.get(place));
            }
        });
        return table;
    }
}
