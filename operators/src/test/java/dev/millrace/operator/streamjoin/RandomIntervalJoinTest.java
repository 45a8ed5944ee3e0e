package dev.millrace.operator.streamjoin;

import static dev.millrace.operator.streamjoin.RandomJoin.NULLS;
import static dev.millrace.operator.streamjoin.RandomJoin.WIDTH;
import static dev.millrace.operator.streamjoin.RandomJoin.concat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.time.JobClock;
import dev.millrace.operator.join.JoinKind;
import dev.millrace.operator.window.Watermarks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every kind of interval join, with late rows, through spills, restores and changes of parallelism. */
class RandomIntervalJoinTest {
    private static final List<JoinKind> KINDS = List.of(JoinKind.INNER, JoinKind.LEFT, JoinKind.RIGHT, JoinKind.FULL);

    /** A row, and the last time that a partner of it can have. */
    private static final class Kept {
        final List<Object> row;
        final long deadline;
        boolean matched;

        Kept(List<Object> row, long deadline) {
            this.row = row;
            this.deadline = deadline;
        }
    }

    private final List<List<Kept>> kept = List.of(new ArrayList<>(), new ArrayList<>());
    private final Map<List<Object>, Integer> expected = new HashMap<>();
    private final Changelog changelog = new Changelog(Changes.APPEND, List.of());
    private RandomJoin terms;
    private IntervalJoin join;
    private long watermark = Watermarks.NONE;
    private long resultWatermark = Watermarks.NONE;
    private boolean hasLateRows;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 120));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithNestedLoops(int seed) {
        JoinSubtasks subtasks = start(seed);
        Random random = terms.random;
        long now = -60;
        for (int step = 0; step < 100; step++) {
            now += random.nextInt(40) == 0 ? 100 : random.nextInt(3);
            int port = random.nextInt(2);
            List<List<Object>> rows = new ArrayList<>();
            for (int count = 1 + random.nextInt(8); count > 0; count--) {
                long time = now + random.nextInt(10) - (hasLateRows && random.nextInt(5) == 0 ? random.nextInt(40) : 0);
                rows.add(terms.row(time * 1000 + random.nextInt(1000)));
            }
            rows.forEach(row -> joinNaively(port, row));
            subtasks.accept(port, rows);
            if (random.nextBoolean()) {
                advance(subtasks, Math.max(watermark, now - random.nextInt(3)));
            }
            subtasks.disturb(random);
            if (step % 10 == 9) {
                subtasks.settle();
                assertThat(changelog.table()).isEqualTo(expected);
            }
            resultWatermark = subtasks.resultWatermark(watermark);
        }

        advance(subtasks, Watermarks.END);
        subtasks.settle();
        subtasks.checkpoint();
        assertThat(changelog.table()).isEqualTo(expected);
        assertThat(subtasks.resultWatermark(watermark)).isEqualTo(Watermarks.END);
        assertThat(subtasks.size().rows()).isZero();
        assertThat(subtasks.store.rowBytes()).isZero();
    }

    private JoinSubtasks start(int seed) {
        terms = new RandomJoin(seed);
        hasLateRows = terms.random.nextBoolean();
        long least = terms.random.nextInt(30) - 20L;
        JoinInput input = new JoinInput(RandomJoin.TYPES, terms.keys, Changes.APPEND, List.of());
        join = new IntervalJoin(
                KINDS.get(seed % KINDS.size()),
                input,
                input,
                terms.nullSafe,
                terms.condition,
                List.of(0, 0),
                least,
                least + (seed % 7 == 0 ? 0 : terms.random.nextInt(30)));
        JoinSubtasks subtasks = new JoinSubtasks(join, terms.pageBytes, JobClock.MACHINE, this::receive);
        subtasks.memoryBytes = terms.random.nextBoolean() ? 0 : JoinSubtasks.AMPLE;
        return subtasks;
    }

    private void receive(Batch results) {
        changelog.apply(results);
        for (int row = 0; row < results.size() && !hasLateRows; row++) {
            for (int column : List.of(0, WIDTH)) {
                if (results.column(column).boxed(row) instanceof Long micros) {
                    assertThat(millis(micros)).isGreaterThanOrEqualTo(resultWatermark);
                }
            }
        }
    }

    private void advance(JoinSubtasks subtasks, long newWatermark) {
        watermark = newWatermark;
        subtasks.each(joiner -> joiner.advance(watermark));
        expireNaively();
    }

    private void joinNaively(int port, List<Object> row) {
        Kept added = new Kept(row, millis(row.get(0)) + (port == 0 ? -join.leastMillis() : join.greatestMillis()));
        for (Kept other : kept.get(1 - port)) {
            List<Object> left = port == 0 ? row : other.row;
            List<Object> right = port == 0 ? other.row : row;
            long gap = millis(left.get(0)) - millis(right.get(0));
            if (gap >= join.leastMillis() && gap <= join.greatestMillis() && terms.matches(left, right)) {
                expected.merge(concat(left, right), 1, Integer::sum);
                added.matched = true;
                other.matched = true;
            }
        }
        kept.get(port).add(added);
        expireNaively();
    }

    private void expireNaively() {
        for (int port = 0; port < 2; port++) {
            for (Kept one : kept.get(port)) {
                if (one.deadline < watermark && !one.matched && RandomJoin.pads(join.kind(), port)) {
                    expected.merge(port == 0 ? concat(one.row, NULLS) : concat(NULLS, one.row), 1, Integer::sum);
                }
            }
            kept.get(port).removeIf(one -> one.deadline < watermark);
        }
    }

    private static long millis(Object micros) {
        return Math.floorDiv((Long) micros, 1000);
    }
}
