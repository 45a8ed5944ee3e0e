package dev.millrace.operator.streamjoin;

import static dev.millrace.operator.streamjoin.RandomJoin.NULLS;
import static dev.millrace.operator.streamjoin.RandomJoin.WIDTH;
import static dev.millrace.operator.streamjoin.RandomJoin.concat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.time.ManualClock;
import dev.millrace.operator.join.JoinKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every kind of regular join on every kind of input, through spills, restores and changes of parallelism. */
class RandomRegularJoinTest {
    private static final List<JoinKind> KINDS =
            List.of(JoinKind.INNER, JoinKind.LEFT, JoinKind.RIGHT, JoinKind.FULL, JoinKind.SEMI, JoinKind.ANTI);

    private enum Input {
        APPEND(Changes.APPEND, false),
        RETRACT(Changes.RETRACT, false),
        RETRACT_WITH_KEY(Changes.RETRACT, true),
        UPSERT(Changes.UPSERT, true);

        final Changes changes;
        final boolean unique;

        Input(Changes changes, boolean unique) {
            this.changes = changes;
            this.unique = unique;
        }
    }

    private final List<List<List<Object>>> tables = List.of(new ArrayList<>(), new ArrayList<>());
    private RandomJoin terms;
    private JoinKind kind;
    private List<Input> inputs;
    private Changelog changelog;
    private long nextId;

    static IntStream seeds() {
        // Seed 319 has equal rows of different ages in neighbouring buckets.
        return IntStream.concat(IntStream.range(0, Integer.getInteger("seeds", 192)), IntStream.of(319));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithNestedLoops(int seed) {
        JoinSubtasks subtasks = start(seed, Duration.ZERO, Duration.ZERO, JobClock.MACHINE);
        for (int step = 0; step < 60; step++) {
            change(subtasks);
            subtasks.disturb(terms.random);
            if (step % 20 == 19) {
                subtasks.settle();
                assertThat(changelog.table()).isEqualTo(nestedLoops());
            }
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void expiresRowsAlikeWhereverTheyAre(int seed, @TempDir Path directory) {
        ManualClock clock = new ManualClock(directory);

        assertThat(runWithExpiry(seed, clock, true)).isEqualTo(runWithExpiry(seed, clock, false));
    }

    private Map<List<Object>, Integer> runWithExpiry(int seed, ManualClock clock, boolean disturbed) {
        Duration left = Duration.ofMillis(seed % 5 == 0 ? 0 : 4 + seed % 23);
        Duration right = Duration.ofMillis(seed % 5 == 1 ? 0 : 4 + seed % 17);
        JoinSubtasks subtasks = start(seed, left, right, clock);
        subtasks.memoryBytes = disturbed ? 0 : JoinSubtasks.AMPLE;
        Random disturbances = new Random(seed);
        for (int step = 0; step < 60; step++) {
            clock.set(step);
            change(subtasks);
            subtasks.each(StreamJoiner::release);
            if (disturbed) {
                subtasks.disturb(disturbances);
            }
        }

        clock.set(1000);
        subtasks.settle();
        subtasks.checkpoint();
        if (!left.isZero() && !right.isZero()) {
            assertThat(subtasks.size().rows()).isZero();
            assertThat(subtasks.store.rowBytes()).isZero();
        }
        return changelog.table();
    }

    private JoinSubtasks start(int seed, Duration leftLife, Duration rightLife, JobClock clock) {
        terms = new RandomJoin(seed);
        tables.forEach(List::clear);
        nextId = 0;
        kind = KINDS.get(seed % KINDS.size());
        inputs = List.of(Input.values()[seed / KINDS.size() % 4], Input.values()[seed / KINDS.size() / 4 % 4]);
        boolean appends =
                inputs.equals(List.of(Input.APPEND, Input.APPEND)) && (kind == JoinKind.INNER || kind == JoinKind.SEMI);
        // Once a row has expired, its key can be inserted twice, as it can in Flink.
        boolean upserts =
                inputs.get(0).unique && inputs.get(1).unique && clock == JobClock.MACHINE && seed / 96 % 2 == 0;
        Changes yields = appends ? Changes.APPEND : upserts ? Changes.UPSERT : Changes.RETRACT;
        changelog = new Changelog(yields, kind.yieldsPairs() ? List.of(0, WIDTH) : List.of(0));
        RegularJoin join = new RegularJoin(
                kind,
                input(0),
                input(1),
                terms.nullSafe,
                terms.condition,
                yields,
                List.of(leftLife, rightLife),
                List.of(false, false));
        JoinSubtasks subtasks = new JoinSubtasks(join, terms.pageBytes, clock, changelog::apply);
        subtasks.memoryBytes = terms.random.nextBoolean() ? 0 : JoinSubtasks.AMPLE;
        return subtasks;
    }

    private JoinInput input(int port) {
        Input input = inputs.get(port);
        return new JoinInput(RandomJoin.TYPES, terms.keys, input.changes, input.unique ? List.of(0) : List.of());
    }

    /** Sends some changes to one side, cut into two batches anywhere. */
    private void change(JoinSubtasks subtasks) {
        int port = terms.random.nextInt(2);
        List<List<Object>> changes = new ArrayList<>();
        for (int count = 1 + terms.random.nextInt(7); count > 0; count--) {
            addChange(inputs.get(port), tables.get(port), changes);
        }
        int cut = terms.random.nextInt(changes.size());
        subtasks.accept(port, changes.subList(0, cut));
        subtasks.accept(port, changes.subList(cut, changes.size()));
    }

    private void addChange(Input input, List<List<Object>> table, List<List<Object>> changes) {
        Random random = terms.random;
        List<Object> row = terms.row(input.unique ? nextId++ : 0);
        int action = input == Input.APPEND || table.isEmpty() ? 0 : random.nextInt(8);
        if (action < 4) {
            if (!input.unique && !table.isEmpty() && random.nextInt(4) == 0) {
                row = table.get(random.nextInt(table.size()));
            }
            table.add(row);
            long first = input == Input.UPSERT && random.nextBoolean() ? Changes.UPDATE_AFTER : Changes.INSERT;
            changes.add(input == Input.APPEND ? row : concat(row, List.of(first)));
            return;
        }
        if (action == 4) {
            row.set(0, -1L);
            changes.add(concat(row, List.of((long) Changes.DELETE)));
            return;
        }
        List<Object> old = table.remove(random.nextInt(table.size()));
        if (input == Input.UPSERT || random.nextInt(4) > 0) {
            for (int column : terms.keys) {
                row.set(column, old.get(column));
            }
            // Now and then an update changes the unique key too.
            row.set(0, input == Input.UPSERT || random.nextInt(5) > 0 ? old.get(0) : row.get(0));
        }
        if (action == 5) {
            changes.add(concat(input == Input.UPSERT ? row : old, List.of((long) Changes.DELETE)));
            return;
        }
        if (input != Input.UPSERT) {
            changes.add(concat(old, List.of((long) Changes.UPDATE_BEFORE)));
        }
        changes.add(concat(row, List.of((long) Changes.UPDATE_AFTER)));
        table.add(row);
    }

    private Map<List<Object>, Integer> nestedLoops() {
        List<List<Object>> results = new ArrayList<>();
        for (List<Object> left : tables.get(0)) {
            List<List<Object>> partners = tables.get(1).stream()
                    .filter(right -> terms.matches(left, right))
                    .toList();
            if (kind.yieldsPairs()) {
                partners.forEach(right -> results.add(concat(left, right)));
            } else if (partners.isEmpty() == (kind == JoinKind.ANTI)) {
                results.add(left);
            }
            if (partners.isEmpty() && RandomJoin.pads(kind, 0)) {
                results.add(concat(left, NULLS));
            }
        }
        for (List<Object> right : tables.get(1)) {
            if (RandomJoin.pads(kind, 1) && tables.get(0).stream().noneMatch(left -> terms.matches(left, right))) {
                results.add(concat(NULLS, right));
            }
        }
        return results.stream().collect(Collectors.toMap(row -> row, row -> 1, Integer::sum));
    }
}
