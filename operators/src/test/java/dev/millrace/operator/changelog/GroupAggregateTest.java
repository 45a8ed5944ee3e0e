package dev.millrace.operator.changelog;

import static dev.millrace.operator.changelog.Changelog.sometimesNull;
import static dev.millrace.operator.changelog.Changelog.with;
import static dev.millrace.operator.changelog.RunningCall.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.operator.changelog.RunningCall.Kind;
import dev.millrace.operator.sequence.SequenceHarness;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every change equals what computing its group anew from its rows gives. */
class GroupAggregateTest {
    private static final DataType WIDE = new DataType.Decimal(38, 2);
    private static final List<DataType> TYPES = List.of(
            DataType.INT,
            DataType.TINYINT,
            DataType.DOUBLE,
            DataType.STRING,
            new DataType.Decimal(9, 2),
            DataType.BOOLEAN);
    private static final int TINY = 1;
    private static final int REAL = 2;
    private static final int TEXT = 3;
    private static final int PRICE = 4;
    private static final int FLAG = 5;

    private static final List<RunningCall> TOTALS = List.of(
            new RunningCall(Kind.COUNT, NONE, NONE, DataType.BIGINT),
            new RunningCall(Kind.COUNT, TEXT, FLAG, DataType.BIGINT),
            new RunningCall(Kind.SUM, TINY, NONE, DataType.TINYINT),
            new RunningCall(Kind.SUM_OR_ZERO, TINY, FLAG, DataType.TINYINT),
            new RunningCall(Kind.AVERAGE, TINY, NONE, DataType.TINYINT),
            new RunningCall(Kind.SUM, REAL, FLAG, DataType.DOUBLE),
            new RunningCall(Kind.AVERAGE, REAL, NONE, DataType.DOUBLE),
            new RunningCall(Kind.SUM, PRICE, NONE, WIDE),
            new RunningCall(Kind.SUM_OR_ZERO, PRICE, FLAG, WIDE),
            new RunningCall(Kind.AVERAGE, PRICE, NONE, new DataType.Decimal(38, 6)));
    private static final List<RunningCall> CHOICES = Stream.of(
                    Kind.LEAST, Kind.GREATEST, Kind.MIN, Kind.MAX, Kind.FIRST, Kind.LAST)
            .flatMap(kind -> Stream.of(TINY, REAL, TEXT)
                    .map(column -> new RunningCall(kind, column, column == REAL ? FLAG : NONE, TYPES.get(column))))
            .toList();

    @Test
    void yieldsTheChangesOfANaiveReference() {
        for (int seed = 0; seed < 120; seed++) {
            Random random = new Random(seed * 7919L);
            Changes changes = random.nextBoolean() ? Changes.APPEND : Changes.RETRACT;
            Changes yields = random.nextBoolean() ? Changes.UPSERT : Changes.RETRACT;
            int timeToLive = seed % 3 == 0 ? 12 : 0;
            ChangelogInput input = new ChangelogInput(TYPES, changes, List.of(0), Duration.ofMillis(timeToLive));
            List<RunningCall> calls = Stream.concat(
                            TOTALS.stream(),
                            CHOICES.stream()
                                    .filter(call ->
                                            !changes.hasKinds() || call.kind().keepsValues()))
                    .filter(call -> random.nextInt(5) == 0)
                    .collect(Collectors.toCollection(ArrayList::new));
            List<RunningCall> distinct = seed % 3 != 1
                    ? List.of()
                    : List.of(
                            new RunningCall(Kind.COUNT, TEXT, NONE, DataType.BIGINT),
                            new RunningCall(Kind.COUNT, TEXT, FLAG, DataType.BIGINT),
                            new RunningCall(Kind.SUM, TINY, NONE, DataType.TINYINT));
            List<List<Object>> rows = rows(random, changes, timeToLive);

            List<ChangelogOperation> stages = new ArrayList<>();
            List<RunningCall> marked = new ArrayList<>(calls);
            if (!distinct.isEmpty()) {
                DistinctMarks texts = new DistinctMarks(input, TEXT, List.of(NONE, FLAG));
                DistinctMarks numbers = new DistinctMarks(texts.output(), TINY, List.of(NONE));
                stages.addAll(List.of(texts, numbers));
                input = numbers.output();
                IntStream.range(0, 3)
                        .forEach(call -> marked.add(distinct.get(call).filteredBy(TYPES.size() + call)));
            }
            stages.add(new GroupAggregate(input, marked, yields));
            assertThat(Changelog.run(stages, rows, seed))
                    .as("seed %d", seed)
                    .isEqualTo(Changelog.byKey(reference(rows, calls, distinct, yields, timeToLive)));
        }
    }

    @Test
    void aDistinctValueLivesAsLongAsItKeepsComing() {
        ChangelogInput input = new ChangelogInput(
                List.of(DataType.INT, DataType.INT), Changes.APPEND, List.of(0), Duration.ofMillis(10));
        DistinctMarks marks = new DistinctMarks(input, 1, List.of(NONE));
        GroupAggregate count = new GroupAggregate(
                marks.output(), List.of(new RunningCall(Kind.COUNT, 1, 2, DataType.BIGINT)), Changes.UPSERT);
        List<List<Object>> rows = LongStream.of(0, 9, 18, 28)
                .mapToObj(time -> List.<Object>of(1L, 7L, time))
                .toList();
        assertThat(Changelog.run(List.of(marks, count), rows, 1).get(1L))
                .extracting(change -> Changes.symbol((Long) change.get(2)) + change.get(1))
                .containsExactly("+I1", "+U1", "+U1", "+I1");
    }

    @Test
    void whatIsStoredDoesNotGrowWithTheCheckpoints() {
        ChangelogInput input = new ChangelogInput(List.of(DataType.INT), Changes.APPEND, List.of(0), Duration.ZERO);
        GroupAggregate count = new GroupAggregate(
                input, List.of(new RunningCall(Kind.COUNT, NONE, NONE, DataType.BIGINT)), Changes.UPSERT);
        for (int seed = 0; seed < 8; seed++) {
            SequenceHarness harness = new SequenceHarness(count, seed * 7919L, false, false);
            harness.feed(
                    LongStream.range(0, 500)
                            .mapToObj(key -> List.<Object>of(key, 0L))
                            .toList(),
                    0);
            harness.checkpoint(false);
            long first = harness.storedBytes();
            for (long round = 0; round < 100; round++) {
                for (long key = round % 10; key < 500; key += 10) {
                    harness.send(List.of(key, 0L));
                }
                harness.checkpoint(false);
            }
            assertThat(harness.storedBytes()).isLessThan(5 * first);
        }
    }

    /** Only rows that a group still has are withdrawn, but for some of groups that never existed. */
    private static List<List<Object>> rows(Random random, Changes changes, int timeToLive) {
        List<List<Object>> rows = new ArrayList<>();
        List<List<Object>> present = new ArrayList<>();
        Map<Object, Long> lastSeen = new HashMap<>();
        for (long time = 0; time < 150; time += random.nextInt(2)) {
            long now = time;
            present.removeIf(row -> timeToLive > 0 && now >= lastSeen.get(row.get(0)) + timeToLive);
            List<Object> row = Arrays.asList(
                    sometimesNull(random, (long) random.nextInt(5)),
                    sometimesNull(random, random.nextInt(6) * 45L - 100),
                    sometimesNull(random, random.nextInt(9) / 4.0 - 1),
                    sometimesNull(random, Text.of("é".repeat(random.nextInt(4)))),
                    sometimesNull(random, random.nextInt(2000) - 500L),
                    sometimesNull(random, (long) random.nextInt(2)));
            if (!changes.hasKinds()) {
                rows.add(with(row, time));
            } else if (random.nextInt(30) == 0) {
                row.set(0, 99L);
                rows.add(with(row, Changes.DELETE, time));
            } else if (!present.isEmpty() && random.nextInt(100) < 45) {
                row = present.remove(random.nextInt(present.size()));
                rows.add(with(row, random.nextBoolean() ? Changes.DELETE : Changes.UPDATE_BEFORE, time));
            } else {
                present.add(row);
                rows.add(with(row, random.nextBoolean() ? Changes.INSERT : Changes.UPDATE_AFTER, time));
            }
            lastSeen.put(row.get(0), time);
        }
        return rows;
    }

    private static List<List<Object>> reference(
            List<List<Object>> rows,
            List<RunningCall> calls,
            List<RunningCall> distinct,
            Changes yields,
            int timeToLive) {
        List<List<Object>> changes = new ArrayList<>();
        Map<Object, List<List<Object>>> groups = new HashMap<>();
        Map<Object, Long> lastSeen = new HashMap<>();
        for (List<Object> row : rows) {
            Object key = row.get(0);
            long time = (Long) row.get(row.size() - 1);
            List<List<Object>> group = groups.computeIfAbsent(key, unused -> new ArrayList<>());
            Long seen = lastSeen.put(key, time);
            if (timeToLive > 0 && seen != null && time >= seen + timeToLive) {
                group.clear();
            }
            Supplier<List<Object>> result = () -> Stream.of(
                            Stream.of(key),
                            calls.stream().map(call -> value(call, false, group)),
                            distinct.stream().map(call -> value(call, true, group)))
                    .<Object>flatMap(values -> values)
                    .toList();
            List<Object> before = group.isEmpty() ? null : result.get();
            if (row.size() > TYPES.size() + 1 && Changes.withdraws((Long) row.get(TYPES.size()))) {
                group.remove(row.subList(0, TYPES.size()));
            } else {
                group.add(row.subList(0, TYPES.size()));
            }
            List<Object> after = group.isEmpty() ? null : result.get();
            if (before == null && after != null) {
                changes.add(with(after, Changes.INSERT));
            } else if (before != null && after == null) {
                changes.add(with(before, Changes.DELETE));
            } else if (before != null && (timeToLive > 0 || !before.equals(after))) {
                if (yields == Changes.RETRACT) {
                    changes.add(with(before, Changes.UPDATE_BEFORE));
                }
                changes.add(with(after, Changes.UPDATE_AFTER));
            }
        }
        return changes;
    }

    @SuppressWarnings("unchecked")
    private static Object value(RunningCall call, boolean distinct, List<List<Object>> group) {
        Stream<Object> all = group.stream()
                .filter(row -> call.filter() == NONE || Objects.equals(row.get(call.filter()), 1L))
                .map(row -> call.argument() == NONE ? true : row.get(call.argument()))
                .filter(Objects::nonNull);
        List<Object> values = (distinct ? all.distinct() : all).toList();
        if (call.kind() == Kind.COUNT) {
            return (long) values.size();
        } else if (values.isEmpty() && call.kind() != Kind.SUM_OR_ZERO) {
            return null;
        }
        Comparator<Object> order = (one, other) -> ((Comparable<Object>) one).compareTo(other);
        return switch (call.kind()) {
            case MIN, LEAST -> Collections.min(values, order);
            case MAX, GREATEST -> Collections.max(values, order);
            case FIRST -> values.get(0);
            case LAST -> values.get(values.size() - 1);
            default -> total(call, values);
        };
    }

    private static Object total(RunningCall call, List<Object> values) {
        double sum = values.stream()
                .mapToDouble(value -> ((Number) value).doubleValue())
                .sum();
        int divisor = call.kind() == Kind.AVERAGE ? values.size() : 1;
        if (call.type() instanceof DataType.Decimal decimal) {
            return BigDecimal.valueOf((long) sum, 2)
                    .divide(BigDecimal.valueOf(divisor), decimal.scale(), RoundingMode.HALF_UP);
        }
        return call.type() == DataType.DOUBLE
                ? (Object) (sum / divisor)
                : (Object) (long) (byte) ((long) sum / divisor);
    }
}
