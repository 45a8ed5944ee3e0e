package dev.millrace.connector.files;

import static dev.millrace.connector.files.TestTable.CONNECTOR;
import static dev.millrace.connector.files.TestTable.commit;
import static dev.millrace.connector.files.TestTable.row;
import static dev.millrace.connector.files.TestTable.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.catalog.TableLayout.Kind;
import dev.millrace.connector.files.filesystem.DeclaredFiles;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Target;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables on a real HDFS, of one NameNode and one DataNode. */
class HdfsIT {
    private static final Map<String, String> AUTO_FLUSH = Map.of("morphling.result.auto.flush", "true");
    private static final Map<String, String> SHANGHAI = Map.of("table.local-time-zone", "Asia/Shanghai");

    private static MiniDFSCluster cluster;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        Configuration configuration = new Configuration();
        configuration.setInt("dfs.heartbeat.interval", 1);
        cluster = new MiniDFSCluster.Builder(configuration, directory.toFile()).build();
        cluster.waitActive();
    }

    @AfterAll
    static void stop() {
        cluster.shutdown();
    }

    /** They run side by side, since each mostly waits for heartbeats. */
    @Test
    void crashesAndRescalingLoseAndRepeatNothing() throws Exception {
        List<Callable<Kind>> histories = new ArrayList<>();
        for (Kind kind : List.of(Kind.TEXT, Kind.ORC, Kind.PARQUET)) {
            for (boolean partitioned : List.of(false, true)) {
                int seed = histories.size();
                histories.add(() -> {
                    History.check(kind, location("history-" + seed), partitioned, seed, 3);
                    return kind;
                });
            }
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Kind> history : threads.invokeAll(histories)) {
                history.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void aWriterThatWasGivenUpForDeadIsShutOut() throws IOException {
        TestTable table = TestTable.of(Kind.TEXT, location("fenced"), Map.of(), false);
        Target.Writer dead = table.job("j", AUTO_FLUSH);
        write(dead, 1, "a");
        byte[] state = dead.snapshot(1);
        write(dead, 2, "b");
        assertThat(table.ids()).containsExactly(1L, 2L);
        table.open(new Target.Context("j", 0, 1, List.of(state))).close();
        write(dead, 3, "c");
        assertThat(new OtherProgram(table).ids()).containsExactly(1L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void aFilesystemTableIsWrittenMarkedAndRead(String format, @TempDir Path scratch) throws IOException {
        String path = location("filesystem-" + format);
        DeclaredFiles table = DeclaredFiles.at(
                path, format, "byday STRING, id INT", "sink.partition-commit.policy.kind=success-file");
        try (Target.Writer writer = table.writer(0, 1, List.of())) {
            table.write(writer, "d", 1);
            writer.flush();
            assertThat(table.scan(scratch).toEnd()).containsExactly("d|1");
            DeclaredFiles.Reading listedAsLog = table.scan(scratch);

            commit(writer, 1);

            assertThat(listedAsLog.toEnd()).containsExactly("d|1");
        }
        assertThat(cluster.getFileSystem().exists(new org.apache.hadoop.fs.Path(path, "byday=d/_SUCCESS")))
                .isTrue();
    }

    /** The reader asks for one block at a time, and so comes back for a path that is gone. */
    @ParameterizedTest
    @EnumSource(names = {"TEXT", "ORC"})
    void aScanGoesOnWhenItsLogIsPublishedUnderIt(Kind kind) throws IOException {
        Map<String, String> settings =
                Map.of("millrace.hadoop.dfs.blocksize", "1m", "millrace.hadoop.dfs.client.read.prefetch.size", "1");
        TestTable table = TestTable.of(kind, location("moving-" + kind), settings, false);
        List<Object> seen = new ArrayList<>();
        try (Target.Writer job = table.job("j", AUTO_FLUSH)) {
            for (long start = 0; start < 4000; start += 500) {
                job.write(
                        table.batch(LongStream.range(start, start + 500)
                                .mapToObj(id -> row(id, "x".repeat(1000)))
                                .toList()),
                        new Findings());
            }
            CONNECTOR.scan(table.definition(), List.of(0), ZoneOffset.UTC, rows -> {
                if (seen.isEmpty()) {
                    assertThatNoException().isThrownBy(() -> commit(job, 1));
                }
                IntStream.range(0, rows.size())
                        .forEach(row -> seen.add(rows.column(0).boxed(row)));
            });
        }
        assertThat(seen).isEqualTo(LongStream.range(0, 4000).boxed().toList());
    }

    @Test
    void orcsOwnReaderReadsEveryType() throws IOException {
        try (Reader reader = OrcFile.createReader(
                        writeEveryType(Kind.ORC).getPath(),
                        OrcFile.readerOptions(OtherProgram.HADOOP).useUTCTimestamp(true));
                RecordReader rows = reader.rows()) {
            assertThat(reader.getSchema().toString().replace("`", ""))
                    .isEqualTo(new DataType.StructOf(EveryType.COLUMNS).toString());
            VectorizedRowBatch batch = reader.getSchema().createRowBatch();
            assertThat(rows.nextBatch(batch)).isTrue();
            assertThat(batch.size).isOne();
            assertThat(Stream.of(batch.cols).map(column -> {
                        StringBuilder text = new StringBuilder();
                        column.stringifyValue(text, 0);
                        return text.toString();
                    }))
                    .containsExactly(
                            "1",
                            "-128",
                            "32767",
                            "-7",
                            "-9223372036854775808",
                            "1.5",
                            "-0.25",
                            "-123.45",
                            "1234567890123456789012345678.0123456789",
                            "\"北京\"",
                            "\"\0\uFFFD\"",
                            "18522",
                            "2020-09-17 15:12:00.123456",
                            "[\"a\", null]",
                            "[{\"key\": \"k\", \"value\": [3]}]",
                            "[null, [[0]]]");
        }
    }

    @Test
    void parquetsOwnReaderReadsEveryType() throws IOException {
        List<Group> rows = OtherProgram.parquetRows(writeEveryType(Kind.PARQUET).getPath());
        assertThat(rows).hasSize(1);
        Group row = rows.get(0);
        assertThat(IntStream.of(0, 1, 2, 3, 4, 5, 6, 9, 11).mapToObj(field -> row.getValueToString(field, 0)))
                .containsExactly("true", "-128", "32767", "-7", "-9223372036854775808", "1.5", "-0.25", "北京", "18522");
        assertThat(new BigInteger(row.getBinary("price", 0).getBytes())).isEqualTo(-12345);
        assertThat(new BigInteger(row.getBinary("wide", 0).getBytes()))
                .hasToString("12345678901234567890123456780123456789");
        assertThat(row.getBinary("raw", 0).getBytes()).containsExactly(0, -1);
        NanoTime time = NanoTime.fromBinary(row.getInt96("at", 0));
        assertThat(time.getJulianDay()).isEqualTo(2_459_110);
        assertThat(Duration.ofNanos(time.getTimeOfDayNanos())).hasToString("PT7H12M0.123456S");
        assertThat(Stream.of("tags", "counts", "pair")
                        .map(name -> row.getGroup(name, 0).toString().strip().replaceAll("\\s+", " ")))
                .containsExactly(
                        "list element: a list",
                        "key_value key: k value list element: \0\0\0\0\0\0\0\3",
                        "days list element day: 0");
    }

    @Test
    void statementsWorkWhileAJobWrites(@TempDir Path local) throws IOException {
        TestTable table = TestTable.of(Kind.TEXT, location("state ments"), Map.of(), true);
        String odd = "../北京 50%:'";
        try (Target.Writer job = table.job("j", AUTO_FLUSH)) {
            write(job, 1, odd);
            table.insert(List.of(row(2, odd), row(3, "b")));
            CONNECTOR.truncate(table.definition());
            write(job, 4, odd);
            write(job, 5, "b");
            table.overwrite(Optional.empty(), List.of(row(6, "b")));
            commit(job, 1);
        }
        Path file = Files.writeString(local.resolve("rows"), "7\n");
        CONNECTOR.load(table.definition(), List.of(Text.of("c")), file.toString(), true, false);
        org.apache.hadoop.fs.Path uploaded = new org.apache.hadoop.fs.Path("/uploaded");
        cluster.getFileSystem().copyFromLocalFile(new org.apache.hadoop.fs.Path(file.toUri()), uploaded);
        CONNECTOR.load(table.definition(), List.of(Text.of("d")), "/uploaded", false, false);
        assertThat(cluster.getFileSystem().exists(uploaded)).isFalse();
        assertThat(table.rows()).containsExactly("4|" + odd, "6|b", "7|c", "7|d");
        CONNECTOR.drop(table.definition());
        assertThat(cluster.getFileSystem().exists(new org.apache.hadoop.fs.Path("/state ments")))
                .isFalse();
    }

    @Test
    void logsThatGaveUpTheirHandlesAreAppendedTo() throws IOException {
        TestTable table = TestTable.of(Kind.TEXT, location("many"), Map.of(), true);
        try (Target.Writer job = table.job("j", AUTO_FLUSH)) {
            for (int id = 0; id < 70; id++) {
                write(job, id, "" + id % 66);
            }
            commit(job, 1);
        }
        OtherProgram hive = new OtherProgram(table);
        assertThat(hive.files()).hasSize(66);
        assertThat(hive.ids()).hasSize(70).doesNotHaveDuplicates();
    }

    @Test
    void settingsConfigureTheClient() throws IOException {
        Map<String, String> settings =
                Map.of("millrace.hadoop.fs.defaultFS", location(""), "millrace.hadoop.dfs.replication", "2");
        TestTable.of(Kind.TEXT, "hdfs:///configured", settings, false).insert(1, "a");
        assertThat(new OtherProgram(TestTable.of(Kind.TEXT, location("configured"), Map.of(), false)).files())
                .extracting(FileStatus::getReplication)
                .containsExactly((short) 2);
        TestTable asGuest =
                TestTable.of(Kind.TEXT, location("configured"), Map.of("millrace.hadoop.user", "guest"), false);
        assertThatThrownBy(() -> asGuest.insert(2, "b")).hasMessageContaining("Permission denied: user=guest");
    }

    @Test
    void hdfsNeedsOnlyItsLibraries() throws Exception {
        assertThat(LibrariesTest.check(Kind.TEXT, location("alone"))).isNotEmpty();
    }

    @Test
    void aNameNodeThatIsDownIsNamed() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        assertThatThrownBy(TestTable.of(Kind.ORC, "hdfs://127.0.0.1:" + port + "/t", Map.of(), false)::rows)
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("cannot reach the NameNode of hdfs://127.0.0.1:" + port, "Connection refused");
    }

    private static FileStatus writeEveryType(Kind kind) throws IOException {
        TestTable table = EveryType.table(kind, location("types-" + kind), SHANGHAI);
        table.insert(List.of(EveryType.KNOWN_ROW));
        assertThat(table.scan()).containsExactly(EveryType.KNOWN_ROW);
        return new OtherProgram(table).files().get(0);
    }

    private static String location(String name) {
        return "hdfs://127.0.0.1:" + cluster.getNameNodePort() + "/" + name;
    }
}
