package dev.millrace.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.expression.Expr;
import dev.millrace.expression.typing.HiveTyping;
import dev.millrace.operator.flow.Destination;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.FlowHost;
import dev.millrace.operator.flow.FlowOpener;
import dev.millrace.operator.flow.Routing;
import dev.millrace.operator.join.JoinKind;
import dev.millrace.operator.join.WindowJoin;
import dev.millrace.operator.key.KeyGroups;
import dev.millrace.operator.table.JoinedTables;
import dev.millrace.operator.table.LookupTable;
import dev.millrace.operator.table.TableJoin;
import dev.millrace.operator.table.TableSnapshot;
import dev.millrace.operator.window.BoundsColumns;
import dev.millrace.operator.window.RowSink;
import dev.millrace.operator.window.Stamp;
import dev.millrace.operator.window.Watermarks;
import dev.millrace.operator.window.WindowGrid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TableJoinTest {
    private static final List<DataType> TYPES = RandomHistory.TYPES;
    private static final List<JoinKind> KINDS =
            List.of(JoinKind.INNER, JoinKind.LEFT, JoinKind.SEMI, JoinKind.ANTI, JoinKind.MARK);
    private static final List<List<Integer>> KEYS =
            List.of(List.of(0), List.of(1), List.of(3), List.of(0, 1), List.of(2, 5), List.of());
    private static final Flow END = new Flow.Send(Destination.RESULTS, Routing.LOCAL);

    @TempDir
    Path directory;

    private final List<List<Object>> results = new ArrayList<>();
    private final BlockingQueue<Runnable> mailbox = new LinkedBlockingQueue<>();

    static IntStream seeds() {
        return IntStream.range(0, 60);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aMapJoinAgreesWithNestedLoopsWholeOrPartitioned(int seed) throws IOException {
        RandomHistory history = new RandomHistory(seed);
        TableJoin join = join(seed, history.random, KEYS.get(seed / KINDS.size() % KEYS.size()));
        List<List<Object>> table = rows(history, seed % 7 == 0 ? 0 : history.random.nextInt(200));
        List<List<Object>> stream = rows(history, 300);
        JoinedTables tables = snapshot(table);
        List<List<Object>> expected = nestedLoops(join, stream, table);

        try (FlowOpener opener = opener(tables, 0, 1)) {
            feed(opener.open(new Flow.MapJoin(join, 0, false, END)), stream, history.random);
        }
        assertThat(results).isEqualTo(expected);

        results.clear();
        Batch all = Batch.ofRows(TYPES, stream);
        Map<Integer, Batch> shares = new HashMap<>();
        new KeyGroups(3)
                .split(all.select(join.streamKeys()), (part, rows, count) -> shares.put(part, all.gather(rows, count)));
        for (Map.Entry<Integer, Batch> share : shares.entrySet()) {
            try (FlowOpener opener = opener(tables, share.getKey(), 3)) {
                opener.open(new Flow.MapJoin(join, 0, true, END)).accept(Stamp.NONE, share.getValue());
            }
        }
        assertThat(results.stream().map(Object::toString).sorted().toList())
                .isEqualTo(expected.stream().map(Object::toString).sorted().toList());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aLookupAgreesWithNestedLoopsInOrder(int seed) throws IOException {
        RandomHistory history = new RandomHistory(seed);
        TableJoin join = join(seed, history.random, List.of(0));
        MemoryTable table = new MemoryTable();
        rows(history, history.random.nextInt(15)).stream()
                .filter(row -> row.get(0) != null)
                .forEach(table::put);
        List<List<Object>> stream = rows(history, 300);
        int limit = 1 + history.random.nextInt(8);
        LookupTable.Cache cache = seed % 3 == 0 ? new LookupTable.Cache(Duration.ofHours(1), 5) : null;

        try (FlowOpener opener = opener(lookup(table, limit, cache), 0, 1)) {
            feed(opener.open(new Flow.LookupJoin(join, 0, END)), stream, history.random);
        }

        assertThat(results).isEqualTo(nestedLoops(join, stream, List.copyOf(table.rows.values())));
        assertThat(table.requests)
                .isNotEmpty()
                .allSatisfy(keys -> assertThat(keys)
                        .hasSizeBetween(1, limit)
                        .doesNotHaveDuplicates()
                        .doesNotContainNull());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aLookupOfTwoColumnsFindsEveryRowOfAKey(int seed) throws IOException {
        RandomHistory history = new RandomHistory(seed);
        List<Integer> keys = List.of(2, 0);
        TableJoin join = join(seed % 2 == 0 ? JoinKind.LEFT : JoinKind.INNER, keys, false, null);
        List<List<Object>> stream = rows(history, 300);
        List<List<Object>> table = Stream.generate(() -> stream.get(history.random.nextInt(40)))
                .limit(60)
                .toList();
        Lookup scanning = () -> new Lookup.Client() {
            @Override
            public Lookup.Found find(Batch asked) {
                List<List<Object>> wanted =
                        IntStream.range(0, asked.size()).mapToObj(asked::row).toList();
                ToIntFunction<List<Object>> keyOf =
                        row -> wanted.indexOf(keys.stream().map(row::get).toList());
                List<List<Object>> found =
                        table.stream().filter(row -> keyOf.applyAsInt(row) >= 0).toList();
                return Lookup.Found.of(
                        Batch.ofRows(TYPES, found),
                        found.stream().mapToInt(keyOf).toArray(),
                        asked.size());
            }

            @Override
            public void close() {}
        };
        Duration hour = Duration.ofHours(1);
        LookupTable.Cache cache = seed % 3 == 0 ? null : new LookupTable.Cache(hour, hour, 50, seed % 3 == 1);

        try (FlowOpener opener = opener(lookup(scanning, 1 + history.random.nextInt(8), cache), 0, 1)) {
            feed(opener.open(new Flow.LookupJoin(join, 0, END)), stream, history.random);
        }

        assertThat(results).isNotEmpty().isEqualTo(nestedLoops(join, stream, table));
    }

    @Test
    void aLoneRowIsAnsweredWithoutWaitingAndSeesTheCurrentValue() throws Exception {
        MemoryTable table = new MemoryTable();
        try (FlowOpener opener = opener(lookup(table, 1000, null), 0, 1)) {
            RowSink sink = opener.open(new Flow.LookupJoin(byFirstColumn(), 0, END));
            for (long value = 0; value < 3; value++) {
                sink.accept(Stamp.NONE, Batch.ofRows(TYPES, List.of(row("7", 0))));
                mailbox.take().run();
                table.put(row("7", value));
            }
        }
        assertThat(results).map(row -> row.get(TYPES.size() + 1)).containsExactly(null, 0L, 1L);
    }

    @Test
    void requestsOverlapAndASlowOneKeepsItsPlace() throws Exception {
        MemoryTable table = new MemoryTable();
        CountDownLatch othersAnswered = new CountDownLatch(2);
        Lookup firstIsSlow = () -> new Lookup.Client() {
            @Override
            public Lookup.Found find(Batch keys) throws IOException {
                try {
                    if (keys.column(0).boxed(0).equals(Text.of("a")) && !othersAnswered.await(1, TimeUnit.MINUTES)) {
                        throw new IOException("the other requests were never sent");
                    }
                } catch (InterruptedException e) {
                    throw new IOException(e);
                }
                othersAnswered.countDown();
                return table.find(keys);
            }

            @Override
            public void close() {}
        };
        try (FlowOpener opener = opener(lookup(firstIsSlow, 1000, null), 0, 1)) {
            RowSink sink = opener.open(new Flow.LookupJoin(byFirstColumn(), 0, END));
            Stream.of("a", "b", "c").forEach(key -> sink.accept(Stamp.NONE, Batch.ofRows(TYPES, List.of(row(key, 0)))));
            sink.release(Watermarks.END);
        }
        assertThat(results).map(row -> row.get(0).toString()).containsExactly("a", "b", "c");
    }

    @Test
    void subtasksShareASnapshotUntilTheLastOneCloses() throws IOException {
        JoinedTables tables = snapshot(List.of(row("a", 1)));
        Flow flow = new Flow.MapJoin(byFirstColumn(), 0, false, END);
        try (FlowOpener first = opener(tables, 0, 2);
                FlowOpener second = opener(tables, 1, 2)) {
            first.open(flow);
            Files.write(directory.resolve("table"), new byte[] {99});
            second.open(flow).accept(Stamp.NONE, Batch.ofRows(TYPES, List.of(row("a", 0))));
        }
        assertThat(results).map(row -> row.get(TYPES.size() + 1)).containsExactly(1L);
        assertThatThrownBy(() -> opener(tables, 0, 2).open(flow)).hasMessageContaining("damaged");
    }

    @Test
    void aWindowThatComesAfterALaterOneOverwritesNoneOfItsKeys() throws IOException {
        try (FlowOpener opener = opener(JoinedTables.NONE, 0, 1)) {
            RowSink sink = opener.open(new Flow.KeepLatest(END));
            sink.accept(Stamp.at(19), Batch.ofRows(TYPES, List.of(row("a", 20), row("a", 21))));
            sink.accept(
                    Stamp.at(4),
                    Batch.ofRows(
                            TYPES,
                            IntStream.range(0, 9)
                                    .mapToObj(key -> row("" + key, 5))
                                    .toList()));
            results.removeIf(row -> row.get(1).equals(5L));
            sink.release(5);
            sink.accept(Stamp.at(9), Batch.ofRows(TYPES, List.of(row("a", 10), row("b", 11))));
        }
        assertThat(results).map(row -> row.get(1)).containsExactly(20L, 21L, 11L);
    }

    private static TableJoin join(int seed, Random random, List<Integer> keys) {
        Expr streamIsLess = HiveTyping.call(
                "<", List.of(new Expr.Input(2, DataType.BIGINT), new Expr.Input(TYPES.size() + 2, DataType.BIGINT)));
        return join(
                KINDS.get(seed % KINDS.size()),
                keys,
                random.nextInt(3) == 0,
                random.nextBoolean() ? streamIsLess : null);
    }

    private static TableJoin byFirstColumn() {
        return join(JoinKind.LEFT, List.of(0), false, null);
    }

    private static TableJoin join(JoinKind kind, List<Integer> keys, boolean nullSafe, Expr condition) {
        BoundsColumns none = new BoundsColumns(WindowGrid.FINITE, 2 * TYPES.size(), List.of());
        return new TableJoin(kind, keys, TYPES, keys, Collections.nCopies(keys.size(), nullSafe), condition, none);
    }

    private static List<List<Object>> nestedLoops(TableJoin join, List<List<Object>> stream, List<List<Object>> table) {
        WindowJoin.Input side = new WindowJoin.Input(WindowGrid.FINITE, TYPES, join.streamKeys());
        return WindowJoinTest.nestedLoops(
                new WindowJoin(join.kind(), side, side, join.nullSafe(), join.condition(), join.bounds()),
                stream,
                table);
    }

    private static List<List<Object>> rows(RandomHistory history, int count) {
        return Stream.generate(() -> history.randomRow(history.random.nextInt(40)))
                .limit(count)
                .toList();
    }

    private static List<Object> row(String key, long value) {
        return Arrays.asList(Text.of(key), value, null, null, null, null);
    }

    private void feed(RowSink sink, List<List<Object>> rows, Random random) {
        int end;
        for (int start = 0; start < rows.size(); start = end) {
            end = Math.min(rows.size(), start + 1 + random.nextInt(random.nextInt(8) == 0 ? 200 : 10));
            sink.accept(Stamp.NONE, Batch.ofRows(TYPES, rows.subList(start, end)));
            if (random.nextBoolean()) {
                Optional.ofNullable(mailbox.poll()).ifPresent(Runnable::run);
            }
        }
        sink.release(Watermarks.END);
    }

    private JoinedTables snapshot(List<List<Object>> rows) throws IOException {
        TableSnapshot snapshot = new TableSnapshot(directory.resolve("table").toString(), TYPES, "first");
        int half = rows.size() / 2;
        snapshot.write(batches -> {
            batches.accept(Batch.ofRows(TYPES, rows.subList(0, half)));
            batches.accept(Batch.ofRows(TYPES, rows.subList(half, rows.size())));
        });
        return new JoinedTables(List.of(snapshot), List.of());
    }

    private static JoinedTables lookup(Lookup table, int keysPerRequest, LookupTable.Cache cache) {
        return new JoinedTables(List.of(), List.of(new LookupTable(table, keysPerRequest, cache)));
    }

    private FlowOpener opener(JoinedTables tables, int subtask, int parallelism) {
        return new FlowOpener(
                Subtasks.CONTEXT,
                new FlowHost(subtask, parallelism, mailbox::add, tables),
                send -> (stamp, rows) -> IntStream.range(0, rows.size()).forEach(row -> results.add(rows.row(row))));
    }

    /** A keyed table in memory, which notes what it is asked. */
    private static final class MemoryTable implements Lookup, Lookup.Client {
        private final Map<Object, List<Object>> rows = Collections.synchronizedMap(new HashMap<>());
        private final List<List<Object>> requests = new CopyOnWriteArrayList<>();

        void put(List<Object> row) {
            rows.put(row.get(0), row);
        }

        @Override
        public Client connect() {
            return this;
        }

        @Override
        public Found find(Batch keys) {
            List<Object> asked = IntStream.range(0, keys.size())
                    .mapToObj(keys.column(0)::boxed)
                    .toList();
            requests.add(asked);
            List<Object> present =
                    new ArrayList<>(asked.stream().filter(rows::containsKey).toList());
            Collections.reverse(present);
            return new Found(
                    Batch.ofRows(TYPES, present.stream().map(rows::get).toList()),
                    asked.stream().mapToInt(present::indexOf).toArray());
        }

        @Override
        public void close() {}
    }
}
