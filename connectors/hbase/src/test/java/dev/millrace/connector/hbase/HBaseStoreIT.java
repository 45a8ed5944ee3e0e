package dev.millrace.connector.hbase;

import static dev.millrace.connector.keyed.TestTable.row;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.catalog.TableLayout;
import dev.millrace.connector.Connector;
import dev.millrace.connector.hbase.server.HBaseServer;
import dev.millrace.connector.kerberos.Kerberos;
import dev.millrace.connector.keyed.KeyedStore;
import dev.millrace.connector.keyed.KeyedTableContract;
import dev.millrace.connector.keyed.TestTable;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The contract of keyed tables on real HBase, and what is particular to it, checked with HBase's own client. */
@Timeout(120)
class HBaseStoreIT extends KeyedTableContract {
    private static final TableName EXISTING = TableName.valueOf("Existing");

    private final HBaseConnector connector = new HBaseConnector();
    private HBaseServer server;
    private Connection client;
    private Table existing;

    @BeforeAll
    void start(@TempDir Path directory) throws IOException {
        server = HBaseServer.start(directory);
        Configuration configuration = HBaseConfiguration.create();
        configuration.set("hbase.zookeeper.quorum", server.quorum());
        client = ConnectionFactory.createConnection(configuration);
        try (Admin admin = client.getAdmin()) {
            admin.createTable(
                    TableDescriptorBuilder.newBuilder(EXISTING)
                            .setColumnFamily(ColumnFamilyDescriptorBuilder.of("a"))
                            .setColumnFamily(ColumnFamilyDescriptorBuilder.newBuilder(toBytes("b"))
                                    .setMaxVersions(5)
                                    .build())
                            .build(),
                    new byte[][] {toBytes("m")});
        }
        existing = client.getTable(EXISTING);
    }

    @AfterAll
    void stop() throws IOException {
        try (HBaseServer stopped = server) {
            client.close();
        }
    }

    @Override
    protected Connector.ForKeyedTables connector() {
        return connector;
    }

    @Override
    protected TableLayout.Kind kind() {
        return TableLayout.Kind.HBASE;
    }

    @Override
    protected String location(String name) {
        return "hbase://" + server.quorum();
    }

    @Test
    void cellsAreThoseThatHiveReadsAndWrites() throws IOException {
        List<Column> columns = List.of(
                new Column("id", DataType.INT),
                new Column("name", DataType.STRING),
                new Column("age", DataType.INT),
                new Column("visits", DataType.BIGINT),
                new Column("active", DataType.BOOLEAN),
                new Column("seen", DataType.TIMESTAMP),
                new Column("photo", DataType.BINARY),
                new Column("scores", new DataType.MapOf(DataType.STRING, DataType.INT)));
        String mapping = ":key#b,a:name,a:age,b:visits#b,b:active#b,a:seen,a:photo,a:scores";
        List<Object> ann = row(1, "安", 30, 7, 1, 1_500_000, "abc", Map.of(Text.of("x"), 1L));
        existing.put(put(
                        toBytes(1),
                        "a:name=安",
                        "a:age=30",
                        "a:seen=1970-01-01 00:00:01.5",
                        "a:photo=YWJj",
                        "a:scores=x\0031")
                .addColumn(toBytes("b"), toBytes("visits"), toBytes(7L))
                .addColumn(toBytes("b"), toBytes("active"), toBytes(true)));
        existing.put(put(toBytes(2), "a:age=thirty", "b:visits=7"));
        try (TestTable table = mapped(columns, mapping)) {
            assertThat(table.scan()).containsExactly(ann, row(2, null, null, null, null, null, null, null));
            table.delete(row(1, 2));
            table.insert(List.of(ann));
        }
        assertThat(cells(toBytes(1)))
                .containsExactly(
                        "a:age=30",
                        "a:name=\\xE5\\xAE\\x89",
                        "a:photo=YWJj",
                        "a:scores=x\\x031",
                        "a:seen=1970-01-01 00:00:01.5",
                        "b:active=\\x01",
                        "b:visits=\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x07");
    }

    @Test
    void binaryCanBeTheDefault() throws IOException {
        Map<String, String> properties = Map.of(
                "hbase.table.name", "Existing",
                "HBase.Columns.Mapping", "a:default_note,a:default_n",
                "hbase.table.default.storage.type", "binary");
        create("binary", COLUMNS, properties, false).insert(List.of(row("binary", "7", 7)));
        assertThat(cells(toBytes("binary")))
                .containsExactly("a:default_n=\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x07", "a:default_note=7");
    }

    @Test
    void cellsThatAreNotMappedAreLeftAlone() throws IOException {
        existing.put(put(toBytes("shared"), "a:other=kept", "a:own=old", "b:own=1"));
        existing.put(put(toBytes("unrelated"), "a:other=kept"));
        try (TestTable table = mapped(COLUMNS, ":key,a:own,b:own")) {
            table.insert(List.of(row("shared", null, 2), row("alone", null, null)));
            assertThat(table.scan()).containsExactly(row("alone", null, null), row("shared", null, 2));
            assertThat(cells(toBytes("shared"))).containsExactly("a:other=kept", "b:own=2");
            table.delete(row("alone"));
            connector.truncate(table.definition());
            assertThat(table.scan()).isEmpty();
        }
        assertThat(cells(toBytes("shared"))).containsExactly("a:other=kept");
        assertThat(cells(toBytes("alone"))).isEmpty();
    }

    @Test
    void anUpdateLeavesEveryOtherCellAlone() throws IOException {
        List<Column> columns = new ArrayList<>(COLUMNS);
        columns.add(new Column("tags", new DataType.MapOf(DataType.STRING, DataType.STRING)));
        byte[] key = toBytes("updated");
        existing.put(put(key, "a:u1=old", "a:u2=thirty", "b:u_old=x"));
        try (TestTable table = mapped(columns, ":key,a:u1,a:u2,b:u_.*")) {
            table.update(List.of(1), List.of(row("updated", null, null, null)));
            assertThat(cells(key)).containsExactly("a:u2=thirty", "b:u_old=x");
            table.update(List.of(3), List.of(row("updated", null, null, Map.of(Text.of("u_new"), Text.of("y")))));
            assertThat(cells(key)).containsExactly("a:u2=thirty", "b:u_new=y");
            table.delete(row("updated"));
        }
    }

    @Test
    void aFamilyIsAMapThatAWriteReplaces() throws IOException {
        DataType map = new DataType.MapOf(DataType.STRING, DataType.BIGINT);
        List<Column> columns = List.of(COLUMNS.get(0), new Column("first", DataType.BIGINT), new Column("tags", map));
        existing.put(put(toBytes("map"), "b:tag_old=1", "b:untagged=kept"));
        try (TestTable table = mapped(columns, ":key,b:tag_1,b:tag_.*")) {
            assertThat(table.scan()).containsExactly(row("map", null, Map.of(Text.of("tag_old"), 1L)));
            Findings findings = table.insert(List.of(
                    row("map", 1, Map.of(Text.of("tag_new"), 2L)),
                    row("wrong", 1, Map.of(Text.of("new"), 2L)),
                    row("none", null, null)));
            assertThat(reasons(findings)).isEqualTo(Map.of(1, "column tags: a map's key does not begin with 'tag_'"));
            assertThat(table.find(row("map", "none")))
                    .containsExactly(
                            row("map", 1, Map.of(Text.of("tag_1"), 1L, Text.of("tag_new"), 2L)),
                            row("none", null, Map.of()));
            table.delete(row("map", "none"));
            assertThat(table.scan()).isEmpty();
        }
        assertThat(cells(toBytes("map"))).containsExactly("b:untagged=kept");
    }

    /** The two clients are open and warm, so that many of these steps follow each other within a millisecond. */
    @Test
    void aDeleteMarkerNeverHidesTheNextPutOfAnotherClient() throws IOException {
        try (TestTable table = mapped(COLUMNS, ":key,a:quick_note,b:quick_n");
                KeyedStore one = connector.address(table.definition()).open(Duration.ofSeconds(30));
                KeyedStore other = connector.address(table.definition()).open(Duration.ofSeconds(30))) {
            for (int round = 0; round < 200; round++) {
                List<Object> full = row("quick", "note", round);
                put(one, table.batch(List.of(full)));
                put(other, table.batch(List.of(full)));
                one.delete(table.keys(row("quick")));
                if (round % 10 == 0) {
                    assertThat(other.get(table.keys(row("quick")), List.of())
                                    .rows()
                                    .size())
                            .isZero();
                }
                put(other, table.batch(List.of(full)));
                assertThat(one.get(table.keys(row("quick")), List.of(0, 1, 2))
                                .rows()
                                .row(0))
                        .isEqualTo(full);
                put(one, table.batch(List.of(row("quick", null, round))));
                put(other, table.batch(List.of(full)));
                assertThat(one.get(table.keys(row("quick")), List.of(0, 1, 2))
                                .rows()
                                .row(0))
                        .isEqualTo(full);
            }
        }
    }

    @Test
    void anOversizedCellIsSetAsideByTheClientOrByTheServer() throws IOException {
        List<List<Object>> rows =
                List.of(row("x", "small", 1), row("y", "y".repeat(10 << 20), 2), row("z", "small", 3));
        Map<String, String> properties = new HashMap<>(mapping(":key,a:big_note,a:big_n"));
        for (String reason : List.of("and the limit is 10485760", "HBase refused the row")) {
            TestTable table = define("big", COLUMNS, properties, false);
            Map<Integer, String> reasons = reasons(table.insert(rows));
            assertThat(reasons).containsOnlyKeys(1);
            assertThat(reasons.get(1)).contains(reason).hasLineCount(1);
            assertThat(table.scan()).containsExactly(rows.get(0), rows.get(2));
            table.delete(row("x", "z"));
            properties.put("millrace.hbase.client.keyvalue.maxsize", "0");
        }
    }

    @Test
    void aJobWaitsWhileItsTableIsDisabled() throws Exception {
        try (TestTable table = mapped(COLUMNS, ":key,a:late_note,a:late_n");
                Target.Writer writer = table.writer(Map.of());
                Admin admin = client.getAdmin()) {
            writer.write(table.batch(List.of(row("early", "x", 1))), new Findings());
            admin.disableTable(EXISTING);
            var enabled = admin.enableTableAsync(EXISTING);
            writer.write(table.batch(List.of(row("late", "x", 2))), new Findings());
            enabled.get();
            assertThat(table.scan()).containsExactly(row("early", "x", 1), row("late", "x", 2));
        }
    }

    @Test
    void whatIsMissingIsNamed() {
        assertThatThrownBy(() -> mapped(COLUMNS, ":key,a:x,c:y"))
                .isInstanceOf(MillraceException.class)
                .hasMessageEndingWith("exists, and has no column family c, only a, b");
        assertThatThrownBy(() -> create("t", COLUMNS, Map.of("hbase.table.name", "nowhere:t"), false))
                .isInstanceOf(MillraceException.class)
                .hasMessageStartingWith("the namespace of the table nowhere:t of HBase at hbase://127.0.0.1:");
        TestTable absent = define("absent", COLUMNS, Map.of(), false);
        for (ThrowingCallable use : List.<ThrowingCallable>of(
                absent::scan, () -> absent.find(row("a")), () -> absent.insert(List.of(row("a", "x", 1))))) {
            assertThatThrownBy(use).isInstanceOf(MillraceException.class).hasMessageEndingWith("does not exist");
        }
    }

    @Test
    void aQuorumThatIsSilentOrHasNoHBaseIsExplained() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> open("127.0.0.1:" + silent.getLocalPort(), Duration.ofSeconds(1)))
                    .hasMessage("no ZooKeeper server of the quorum answers");
        }
        assertThatThrownBy(() -> open(server.quorum() + "/elsewhere", Duration.ofSeconds(30)))
                .hasMessageStartingWith("ZooKeeper knows no HBase under /elsewhere");
    }

    @Test
    void aClosedStoreLeavesNoThread() throws Exception {
        TestTable table = mapped(COLUMNS, ":key,a:thread_note,a:thread_n");
        // The client's timers are shared by the whole process, and start with its first requests.
        table.find(row("k"));
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Set<Thread> started;
        try (Lookup.Client lookup = table.client()) {
            table.find(lookup, row("k"));
            started = new HashSet<>(Thread.getAllStackTraces().keySet());
            started.removeAll(before);
        }
        assertThat(started).isNotEmpty();
        for (Thread thread : started) {
            thread.join(30_000);
            assertThat(thread.isAlive()).as(thread.getName()).isFalse();
        }
    }

    private void open(String quorum, Duration timeout) throws IOException {
        RowLayout layout = RowLayout.of(COLUMNS, RowFormat.UNSPECIFIED, Map.of());
        new HBaseAddress(Quorum.parse("hbase://" + quorum), "t", layout, Map.of(), Kerberos.of(Map.of()))
                .open(timeout)
                .close();
    }

    /** Each test has columns of its own in one table that Millrace did not make, and so never drops. */
    private TestTable mapped(List<Column> columns, String mapping) throws IOException {
        return create("mapped", columns, mapping(mapping), false);
    }

    private static Map<String, String> mapping(String mapping) {
        return Map.of("hbase.table.name", EXISTING.getNameAsString(), "hbase.columns.mapping", mapping);
    }

    private static void put(KeyedStore store, Batch rows) throws IOException {
        store.put(rows, new KeyedStore.Rejections() {
            @Override
            public void refuse(int row, String reason) {
                throw new AssertionError(reason);
            }

            @Override
            public void postpone(int row, String cause) {
                throw new AssertionError(cause);
            }
        });
    }

    /** Each cell is written {@code family:qualifier=text}. */
    private static Put put(byte[] key, String... cells) {
        Put put = new Put(key);
        for (String cell : cells) {
            String[] parts = cell.split("[:=]", 3);
            put.addColumn(toBytes(parts[0]), toBytes(parts[1]), toBytes(parts[2]));
        }
        return put;
    }

    private List<String> cells(byte[] key) throws IOException {
        List<String> cells = new ArrayList<>();
        for (Cell cell : Objects.requireNonNullElse(existing.get(new Get(key)).listCells(), List.<Cell>of())) {
            cells.add(Bytes.toString(CellUtil.cloneFamily(cell)) + ":" + Bytes.toString(CellUtil.cloneQualifier(cell))
                    + "=" + Bytes.toStringBinary(CellUtil.cloneValue(cell)));
        }
        return cells;
    }

    private static Map<Integer, String> reasons(Findings findings) {
        return findings.byRow().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().reason()));
    }
}
