package dev.millrace.connector.files.filesystem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connector.files.TestTable;
import dev.millrace.connector.files.filesystem.DeclaredFiles.Reading;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Target;
import dev.millrace.core.time.ManualClock;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.operator.window.Watermarks;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilesystemSinkTest {
    private static final String COLUMNS = "byday STRING, id INT, note STRING";
    private static final String SUCCESS = "sink.partition-commit.policy.kind=success-file";

    @TempDir
    Path data;

    @TempDir
    Path scratch;

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "orc", "parquet"})
    void writesEachRowOnceThroughACrashAndARescale(String format) throws IOException {
        DeclaredFiles table = DeclaredFiles.at(data, format, COLUMNS);
        List<byte[]> checkpoint = new ArrayList<>();
        for (int subtask = 0; subtask < 2; subtask++) {
            try (Target.Writer writer = table.writer(subtask, 2, List.of())) {
                table.write(writer, subtask == 0 ? "a/b" : null, subtask, "two\nlines");
                checkpoint.add(writer.snapshot(1));
                table.write(writer, "a/b", 9, "after the checkpoint");
                writer.flush();
            }
        }
        assertThat(table.scan(scratch).toEnd()).hasSize(4);
        assertThat(visible()).isEmpty();

        try (Target.Writer writer = table.writer(0, 1, checkpoint)) {
            table.write(writer, "a/b", 2, "again");
            TestTable.commit(writer, 2);
        }

        assertThat(table.scan(scratch).toEnd())
                .containsExactlyInAnyOrder("a/b|0|two\nlines", "null|1|two\nlines", "a/b|2|again");
        assertThat(visible())
                .hasSize(3)
                .allMatch(name -> name.matches("byday=(a%2Fb|__DEFAULT_PARTITION__)/part-.*\\." + format));
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "orc"})
    void aScanFollowsALogThatIsPublishedUnderIt(String format) throws IOException {
        DeclaredFiles table = DeclaredFiles.at(data, format, "id INT");
        try (Target.Writer writer = table.writer(0, 1, List.of())) {
            List<List<Long>> ids = LongStream.range(0, 3000).mapToObj(List::of).toList();
            for (int batch = 0; batch < 3; batch++) {
                writer.write(Batch.ofRows(List.of(DataType.INT), ids), new Findings());
            }
            writer.flush();
            Reading reading = table.scan(scratch);
            Reading monitored = DeclaredFiles.at(data, format, "id INT", "source.monitor-interval=1 s")
                    .scan(scratch);
            assertThat(reading.poll(1)).isFalse();
            assertThat(monitored.toEnd()).isEmpty();

            TestTable.commit(writer, 1);

            assertThat(reading.toEnd()).hasSize(9000).isEqualTo(monitored.toEnd());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"orc", "parquet"})
    void columnarFilesKeepEveryTypeAndTheCaseOfNames(String format) throws IOException {
        DeclaredFiles table = DeclaredFiles.at(
                data,
                format,
                "userId BIGINT, t TIME, at TIMESTAMP(6), ltz TIMESTAMP_LTZ(3), d DECIMAL(30, 2), b BYTES,"
                        + " bag MULTISET<STRING>, r ROW<innerName ARRAY<TIMESTAMP_LTZ(6)>, f FLOAT>");
        List<Object> row = List.of(
                7L,
                3_600_000L,
                1_000_001L,
                2_000_000L,
                new BigDecimal("1.50"),
                Text.of("b"),
                Map.of(Text.of("k"), 2L),
                List.of(List.of(5L), 1.5));
        try (Target.Writer writer = table.writer(0, 1, List.of())) {
            table.write(writer, row.toArray());
            TestTable.commit(writer, 1);
        }

        Reading reading = table.scan(scratch);
        reading.toEnd();
        assertThat(reading.rows).containsExactly(row);
        assertThat(table.scan(scratch, List.of(), List.of()).toEnd()).containsExactly("");
        assertThat(DeclaredFiles.at(data, format, "at TIMESTAMP(3), absent INT, USERID INT")
                        .scan(scratch)
                        .toEnd())
                .containsExactly("1000000|null|7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"debezium-json", "canal-json"})
    void changesReadBackInOrder(String format) throws IOException {
        DeclaredFiles table = DeclaredFiles.at(data, format, COLUMNS, "sink.rolling-policy.file-size=1");
        try (Target.Writer writer = table.writer(0, 1, List.of())) {
            table.write(writer, "d", 1, "old", Changes.INSERT);
            table.write(writer, "d", 1, "old", Changes.UPDATE_BEFORE);
            table.write(writer, "d", 1, "new", Changes.UPDATE_AFTER);
            TestTable.commit(writer, 1);
        }

        assertThat(visible()).hasSize(3);
        Reading reading = table.scan(scratch);
        assertThat(reading.positions).hasSize(1);
        assertThat(reading.toEnd()).containsExactly("d|1|old|0", "d|1|old|3", "d|1|new|0");
    }

    @Test
    void noCsvRowIsWrittenThatWouldNotReadBackAsOne() throws IOException {
        DeclaredFiles quoted = DeclaredFiles.at(data.resolve("q"), "csv", "note STRING");
        DeclaredFiles bare =
                DeclaredFiles.at(data.resolve("b"), "csv", "note STRING", "csv.disable-quote-character=true");
        try (Target.Writer first = quoted.writer(0, 1, List.of());
                Target.Writer second = bare.writer(0, 1, List.of())) {
            quoted.write(first, (Object) null);
            assertThat(bare.write(second, "a\nb").removedCount()).isOne();
            assertThat(bare.write(second, "").removedCount()).isOne();
            bare.write(second, "c");
            first.flush();
            second.flush();
        }

        assertThat(quoted.scan(scratch).toEnd()).containsExactly("");
        assertThat(bare.scan(scratch).toEnd()).containsExactly("c");
    }

    @ParameterizedTest
    @CsvSource({
        "json, sink.rolling-policy.file-size=1 MB, 0",
        "json, sink.rolling-policy.rollover-interval=0 s, 2",
        "json, sink.rolling-policy.inactivity-interval=0 s, 2",
        "csv, sink.rolling-policy.file-size=1 MB, 2"
    })
    void checkpointsCloseFilesAsInFlink(String format, String option, int files) throws IOException {
        DeclaredFiles table = DeclaredFiles.at(data, format, "id INT", option);
        try (Target.Writer writer = table.writer(0, 1, List.of())) {
            for (int checkpoint = 1; checkpoint <= 5; checkpoint++) {
                if (checkpoint <= 2) {
                    table.write(writer, checkpoint);
                }
                checkpoint(checkpoint, writer);
            }
        }

        assertThat(visible()).hasSize(files);
    }

    @Test
    void aPartitionIsMarkedWhenTheWatermarkHasPassedItAndEveryWriterHasPublished() throws IOException {
        DeclaredFiles table = DeclaredFiles.at(
                data,
                "json",
                "id INT, byd STRING, bydh INT",
                SUCCESS,
                "sink.partition-commit.trigger=partition-time",
                "sink.partition-commit.delay=1 h",
                "sink.partition-commit.watermark-time-zone=Asia/Shanghai",
                "partition.time-extractor.timestamp-pattern=$byd $bydh:00:00");
        long end = Instant.parse("2024-03-01T02:00:00Z").toEpochMilli();
        try (Target.Writer quick = table.writer(0, 2, List.of());
                Target.Writer slow = table.writer(1, 2, List.of())) {
            table.write(quick, 1, "2024-03-01", 9);
            table.write(quick, 2, "2024-03-01", 10);
            table.write(quick, 3, null, 9);
            quick.advance(end);
            checkpoint(1, quick);
            checkpoint(2, quick);
            assertThat(marked()).isEmpty();

            table.write(slow, 4, "2024-03-01", 9);
            slow.snapshot(3);
            quick.advance(end + 1);
            checkpoint(3, quick);
            checkpoint(4, quick);
            assertThat(marked()).isEmpty();

            slow.checkpointCompleted(4);
            checkpoint(5, quick);
            assertThat(marked()).containsExactly("byd=2024-03-01/bydh=9/_SUCCESS");

            quick.advance(Watermarks.END);
            TestTable.commit(quick, 6);
            assertThat(marked()).hasSize(3);
        }
    }

    @Test
    void aDelayedMarkOutlivesAStopOfTheJob() throws IOException {
        ManualClock clock = new ManualClock(scratch);
        DeclaredFiles table = DeclaredFiles.at(data, "csv", COLUMNS, SUCCESS, "sink.partition-commit.delay=1 min")
                .withClock(clock);
        try (Target.Writer writer = table.writer(0, 1, List.of())) {
            table.write(writer, "d", 1, "n");
            TestTable.commit(writer, 1);
        }
        assertThat(marked()).isEmpty();

        try (Target.Writer writer = table.writer(0, 1, List.of())) {
            clock.set(60_001);
            checkpoint(2, writer);
            checkpoint(3, writer);
        }
        assertThat(marked()).containsExactly("byday=d/_SUCCESS");
    }

    private static void checkpoint(long number, Target.Writer writer) throws IOException {
        writer.snapshot(number);
        writer.checkpointCompleted(number);
    }

    private List<String> marked() throws IOException {
        return visible().stream().filter(name -> name.endsWith("_SUCCESS")).toList();
    }

    private List<String> visible() throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            return files.filter(file -> Files.isRegularFile(file)
                            && !file.getFileName().toString().startsWith("."))
                    .map(file -> data.relativize(file).toString())
                    .toList();
        }
    }
}
