package dev.millrace.connector.keyed;

import static dev.millrace.connector.keyed.TestTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.ObjectName;
import dev.millrace.catalog.TableLayout;
import dev.millrace.connector.Connector;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.connect.Target;
import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What every store of keyed tables must do. A table is slow to make on a server, so most tests share one. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class KeyedTableContract {
    /** The columns of the table that most tests use. */
    protected static final List<Column> COLUMNS = List.of(
            new Column("id", DataType.STRING), new Column("note", DataType.STRING), new Column("n", DataType.BIGINT));

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private TestTable table;

    protected abstract Connector.ForKeyedTables connector();

    protected abstract TableLayout.Kind kind();

    /** The resolved location of the table with this name. */
    protected abstract String location(String name);

    /** The properties that every table of the contract has. */
    protected Map<String, String> properties() {
        return Map.of();
    }

    protected final TestTable define(String name, List<Column> columns, Map<String, String> own, boolean external) {
        Map<String, String> properties = new HashMap<>(properties());
        properties.putAll(own);
        return new TestTable(
                connector(),
                new Definition.Table(
                        new ObjectName("default", name),
                        columns,
                        Map.of(),
                        RowFormat.UNSPECIFIED,
                        properties,
                        location(name),
                        external,
                        new TableLayout(kind(), 0)));
    }

    protected final TestTable create(String name, List<Column> columns, Map<String, String> own, boolean external)
            throws IOException {
        TestTable created = define(name, columns, own, external);
        assertThat(connector().serves(created.definition())).isTrue();
        assertThat(connector().check(created.definition())).isEmpty();
        connector().create(created.definition());
        return created;
    }

    @BeforeEach
    final void emptyTheSharedTable() throws IOException {
        if (table == null) {
            table = create("contract", COLUMNS, Map.of(), false);
        }
        table.delete(table.scan(List.of(0)).stream().map(row -> row.get(0)).toList());
    }

    @AfterAll
    final void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    final void everyValueComesBackAsItWasWritten() throws IOException {
        Map<DataType, List<Object>> samples = SampleValues.all();
        List<Column> columns = new ArrayList<>(List.of(new Column("id", DataType.INT)));
        samples.keySet().forEach(type -> columns.add(new Column("c" + columns.size(), type)));
        List<List<Object>> rows = new ArrayList<>();
        for (int index = 0; index < 10; index++) {
            List<Object> row = new ArrayList<>(row(index));
            for (List<Object> values : samples.values()) {
                row.add(index < values.size() ? values.get(index) : null);
            }
            rows.add(row);
        }
        try (TestTable typed = create("every_type", columns, Map.of(), false)) {
            assertThat(typed.insert(rows).byRow()).isEmpty();
            assertThat(typed.scan()).containsExactlyInAnyOrderElementsOf(rows);
            assertThat(typed.find(rows.stream().map(row -> row.get(0)).toList()))
                    .isEqualTo(rows);
        }
    }

    @Test
    final void everyScalarTypeCanBeTheKey() throws Exception {
        List<Callable<Object>> checks = new ArrayList<>();
        SampleValues.keys().forEach((type, keys) -> {
            String name = "key_" + checks.size();
            checks.add(() -> checkKeys(name, type, keys));
        });
        together(checks);
    }

    private Object checkKeys(String name, DataType type, List<Object> keys) throws IOException {
        try (TestTable keyed = create(name, List.of(new Column("k", type)), Map.of(), false)) {
            List<List<Object>> rows = keys.stream().map(key -> row(key)).toList();
            assertThat(keyed.insert(rows).byRow()).as("%s", type).isEmpty();
            if (type.equals(DataType.DOUBLE)) {
                keyed.insert(List.of(row(-0.0)));
                assertThat(keyed.find(row(-0.0))).containsExactly(row(0.0));
            }
            assertThat(keyed.find(keys)).as("%s", type).isEqualTo(rows);
            keyed.delete(keys.subList(0, 1));
            assertThat(keyed.scan()).as("%s", type).containsExactlyInAnyOrderElementsOf(rows.subList(1, rows.size()));
        }
        return type;
    }

    @Test
    final void keysStayText() throws IOException {
        List<Object> keys = new ArrayList<>(row("/", "..", "../x", "a/b?c#d", "%2F", "_search", "*", "a,b", "'", "\""));
        keys.addAll(row(" ", "a", "a ", "A", "1", "01", "1.0", "上海", "\"}}\n{\"delete\":{", "AAAA", "AAAA="));
        keys.addAll(row("x".repeat(512), "x".repeat(513), "长".repeat(171), "x".repeat(Keys.MAX_BYTES)));
        List<List<Object>> rows =
                keys.stream().map(key -> row(key, "v", keys.indexOf(key))).toList();
        assertThat(table.insert(rows).byRow()).isEmpty();
        assertThat(table.scan()).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(table.find(keys)).isEqualTo(rows);
        table.delete(keys);
        assertThat(table.scan()).isEmpty();
    }

    @Test
    final void anImpossibleKeyIsUnwritableAndNeverFound() throws IOException {
        List<Object> impossible = row("", "x".repeat(Keys.MAX_BYTES + 1), Text.of(new byte[] {-1}));
        List<List<Object>> rows = new ArrayList<>(List.of(row("a", "kept", 1), row(null, "lost", 2)));
        impossible.forEach(key -> rows.add(row(key, "lost", 3)));
        rows.add(row("b", "kept", 4));
        assertThat(table.insert(rows).byRow())
                .isEqualTo(Map.of(
                        1, unwritable("the key id is NULL"),
                        2, unwritable("the key id is empty"),
                        3, unwritable("the key id has 16385 bytes, and the limit is 16384"),
                        4, unwritable("the key id is not valid UTF-8")));
        assertThat(table.find(impossible)).containsExactly(null, null, null);
        assertThat(table.find(row("", "b"))).containsExactly(null, row("b", "kept", 4));
        table.delete(impossible);
        assertThat(table.scan()).containsExactlyInAnyOrder(row("a", "kept", 1), row("b", "kept", 4));
    }

    @Test
    final void anUpdateWritesOnlyItsColumnsOfRowsThatExist() throws IOException {
        table.insert(List.of(row("a", "old", 1), row("b", "old", 2), row("c", null, 3)));
        List<List<Object>> rows =
                List.of(row("a", "stale", 7), row("b", null, null), row("c", null, null), row("gone", null, 9));
        assertThat(table.update(List.of(2), rows).byRow()).isEmpty();
        assertThat(table.scan())
                .containsExactlyInAnyOrder(row("a", "old", 7), row("b", "old", null), row("c", null, null));
    }

    @Test
    final void anUpdateReplacesAMapAndLeavesOtherValuesExact() throws IOException {
        List<Column> columns = List.of(
                new Column("id", DataType.INT),
                new Column("tags", new DataType.MapOf(DataType.STRING, DataType.STRING)),
                new Column("price", new DataType.Decimal(18, 2)));
        Object before = Map.of(Text.of("old"), Text.of("x"));
        Object after = Map.of(Text.of("new"), Text.of("y"));
        try (TestTable tagged = create("tagged", columns, Map.of(), false)) {
            tagged.insert(List.of(row(1, before, 123_456_789_012_345_678L)));
            tagged.update(List.of(1), List.of(row(1, after, null)));
            assertThat(tagged.scan()).containsExactly(row(1, after, 123_456_789_012_345_678L));
        }
    }

    @Test
    final void aWriteReplacesTheWholeRow() throws IOException {
        table.insert(List.of(row("a", "old", 1), row("b", "old", 1)));
        table.insert(List.of(row("a", "first", 2), row("b", null, null), row("a", null, 3)));
        assertThat(table.scan()).containsExactlyInAnyOrder(row("a", null, 3), row("b", null, null));
        assertThat(table.find(row("b"))).containsExactly(row("b", null, null));
    }

    @Test
    final void anyColumnsCanBeReadInAnyOrder() throws IOException {
        table.insert(List.of(row("a", "x", 1), row("b", null, null)));
        assertThat(table.scan(List.of(2, 0))).containsExactlyInAnyOrder(row(1, "a"), row(null, "b"));
        assertThat(table.scan(List.of(1))).containsExactlyInAnyOrder(row("x"), row((Object) null));
        assertThat(table.scan(List.of())).hasSize(2);
        for (List<Integer> columns : List.of(List.<Integer>of(), List.of(2, 1))) {
            try (Lookup.Client client =
                    connector().lookup(table.definition(), columns).connect()) {
                Lookup.Found found = client.find(new Batch(List.of(table.keys(row("b", "c", "a"))), 3));
                assertThat(found.rows().size()).isEqualTo(2);
                assertThat(found.rowOfKey()[1]).isEqualTo(Lookup.Found.MISSING);
                assertThat(found.rows().row(found.rowOfKey()[2])).isEqualTo(columns.isEmpty() ? row() : row(1, "x"));
            }
        }
    }

    @Test
    final void eachProbeSeesTheCurrentRow() throws IOException {
        try (Lookup.Client client = table.client()) {
            assertThat(table.find(client, row("7"))).containsOnlyNulls();
            table.insert(List.of(row("7", "inserted", 1)));
            assertThat(table.find(client, row("7"))).containsExactly(row("7", "inserted", 1));
            table.insert(List.of(row("7", "updated", 2)));
            assertThat(table.find(client, row("7"))).containsExactly(row("7", "updated", 2));
        }
    }

    @Test
    final void aKeyThatIsBeingUpdatedIsNeverAbsentOrTorn() throws Exception {
        table.insert(List.of(row("hot", null, 0)));
        AtomicBoolean done = new AtomicBoolean();
        try (Lookup.Client client = table.client();
                Target.Writer writer = table.writer(Map.of("morphling.result.auto.flush", "true"))) {
            Callable<Object> reader = () -> {
                do {
                    List<Object> found = table.find(client, row("hot")).get(0);
                    assertThat(found).isNotNull();
                    assertThat(found).isEqualTo(version((Long) found.get(2)));
                } while (!done.get());
                return true;
            };
            Callable<Object> updater = () -> {
                try {
                    for (int number = 1; number <= 50; number++) {
                        writer.write(table.batch(List.of(version(number))), new Findings());
                    }
                    return true;
                } finally {
                    done.set(true);
                }
            };
            together(List.of(reader, reader, updater));
            assertThat(table.scan()).containsExactly(version(50));
        }
    }

    private static List<Object> version(long number) {
        return row("hot", number % 2 == 0 ? null : "v" + number, number);
    }

    @Test
    final void putsAndDeletesInQuickSuccessionKeepTheirOrder() throws IOException {
        try (Target.Writer writer = table.writer(Map.of());
                Lookup.Client client = table.client()) {
            for (int round = 0; round < 10; round++) {
                put(writer, List.of(row("k", "first", round)));
                table.delete(row("k"));
                put(writer, List.of(row("k", "second", round)));
                assertThat(table.find(client, row("k"))).containsExactly(row("k", "second", round));
                put(writer, List.of(row("k", "third", round)));
                table.delete(row("k"));
                assertThat(table.find(client, row("k"))).containsOnlyNulls();
            }
        }
    }

    @Test
    final void aScanSeesAllThatSeveralWritersHaveJustWritten() throws Exception {
        List<List<Object>> rows =
                IntStream.range(0, 10_500).mapToObj(n -> row("k" + n, null, n)).toList();
        try (TestTable large = create("large", COLUMNS, Map.of(), false)) {
            together(IntStream.range(0, 3)
                    .<Callable<Object>>mapToObj(
                            part -> () -> large.insert(rows.subList(part * 3500, part * 3500 + 3500)))
                    .toList());
            List<List<Object>> scanned = large.scan();
            scanned.sort(Comparator.comparing(row -> (Long) row.get(2)));
            assertThat(scanned).isEqualTo(rows);
            List<List<Object>> some = rows.subList(0, 1001);
            assertThat(large.find(some.stream().map(row -> row.get(0)).toList()))
                    .isEqualTo(some);
        }
    }

    @Test
    final void randomHistoriesEndAsTheyDoInAMap() throws IOException {
        Random random = new Random(20);
        List<Object> keys = row(IntStream.range(0, 40).mapToObj(n -> "k" + n).toArray());
        Map<Object, List<Object>> expected = new HashMap<>();
        try (Target.Writer writer = table.writer(Map.of());
                Lookup.Client client = table.client()) {
            for (int step = 0; step < 60; step++) {
                List<Object> chosen = random.ints(random.nextInt(20), 0, keys.size())
                        .mapToObj(keys::get)
                        .toList();
                int action = random.nextInt(4);
                if (action < 2) {
                    List<List<Object>> rows = chosen.stream()
                            .map(key -> row(key, random.nextBoolean() ? null : "x", random.nextLong()))
                            .toList();
                    writer.write(table.batch(rows), new Findings());
                    rows.forEach(row -> expected.put(row.get(0), row));
                    continue;
                }
                writer.snapshot(step);
                if (action == 2) {
                    table.delete(chosen);
                    chosen.forEach(expected::remove);
                }
                assertThat(table.find(client, keys))
                        .isEqualTo(keys.stream().map(expected::get).toList());
            }
            writer.finish();
        }
        assertThat(table.scan()).containsExactlyInAnyOrderElementsOf(expected.values());
    }

    @Test
    final void rowsAreVisibleNoLaterThanTheFlushSettingsSay() throws IOException {
        try (Target.Writer bySize = table.writer(Map.of("morphling.record.flush.size", "2"));
                Target.Writer byTime = table.writer(Map.of("morphling.record.flush.interval.ms", "0"))) {
            bySize.write(table.batch(List.of(row("a", "x", 1))), new Findings());
            bySize.write(table.batch(List.of(row("b", "x", 1))), new Findings());
            byTime.write(table.batch(List.of(row("c", "x", 1))), new Findings());
            assertThat(byTime.flushIfDue()).isFalse();
            assertThat(table.scan()).hasSize(3);
        }
    }

    @Test
    final void aWriterAndALookupOutliveTruncate() throws IOException {
        try (Target.Writer writer = table.writer(Map.of());
                Lookup.Client client = table.client()) {
            put(writer, List.of(row("a", "before", 1), row("b", "before", 1)));
            assertThat(table.find(client, row("a"))).doesNotContainNull();
            connector().truncate(table.definition());
            assertThat(table.scan()).isEmpty();
            put(writer, List.of(row("b", "after", 2)));
            assertThat(table.find(client, row("a", "b"))).containsExactly(null, row("b", "after", 2));
        }
    }

    @Test
    final void dropDeletesTheRowsOfATableThatItMade() throws IOException {
        String name = "订单 ../a*";
        try (TestTable first = create(name, COLUMNS, Map.of(), false)) {
            first.insert(List.of(row("a", "x", 1)));
        }
        try (TestTable second = create(name, COLUMNS, Map.of(), false)) {
            assertThat(second.scan()).isEmpty();
            connector().drop(second.definition());
        }
    }

    @Test
    final void dropKeepsTheRowsOfAnyOtherTable() throws IOException {
        List<Object> row = row("a", "x", 1);
        try (TestTable external = create("kept", COLUMNS, Map.of(), true)) {
            external.insert(List.of(row));
            assertThatThrownBy(() -> connector().truncate(external.definition()))
                    .hasMessage("cannot truncate default.kept, which is EXTERNAL");
        }
        create("kept", COLUMNS, Map.of(), false).close();
        assertThat(create("kept", COLUMNS, Map.of(), true).scan()).containsExactly(row);

        table.insert(List.of(row));
        create("contract", COLUMNS, Map.of(), true).close();
        assertThat(table.scan()).containsExactly(row);
    }

    @Test
    final void aNestedKeyIsRefused() {
        List<Column> columns = List.of(new Column("tags", new DataType.ArrayOf(DataType.INT)));
        assertThatThrownBy(() -> create("nested", columns, Map.of(), false))
                .hasMessage("the key of default.nested cannot be tags, which is array<int>");
    }

    private void put(Target.Writer writer, List<List<Object>> rows) throws IOException {
        writer.write(table.batch(rows), new Findings());
        writer.flush();
    }

    private void together(List<Callable<Object>> tasks) throws Exception {
        for (Future<Object> task : threads.invokeAll(tasks)) {
            task.get();
        }
    }

    private static Findings.Finding unwritable(String reason) {
        return new Findings.Finding(ProblemKind.UNWRITABLE, reason);
    }
}
