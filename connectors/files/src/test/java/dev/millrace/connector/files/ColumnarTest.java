package dev.millrace.connector.files;

import static dev.millrace.connector.files.EveryType.micros;
import static dev.millrace.connector.files.TestTable.commit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.catalog.TableLayout;
import dev.millrace.catalog.TableLayout.Kind;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Target;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** ORC and Parquet tables give back what was written to them. */
class ColumnarTest {
    private static final Map<String, String> UTC = Map.of("table.local-time-zone", "UTC");

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(names = {"ORC", "PARQUET"})
    void everyTypeReadsBackFromTheLogAndFromTheFile(Kind kind) throws IOException {
        TestTable table = EveryType.table(kind, directory.toString(), UTC);
        Random random = new Random(1);
        List<List<Object>> written = new ArrayList<>();
        try (Target.Writer writer = table.job("j", Map.of())) {
            for (int[] shape : new int[][] {{1, 5}, {300, 1}, {4500, 5}, {300, Integer.MAX_VALUE}, {7, 2}}) {
                List<List<Object>> rows = EveryType.rows(random, shape[0], shape[1]);
                writer.write(table.batch(rows), new Findings());
                written.addAll(rows);
            }
            writer.flush();
            assertThat(table.scan()).isEqualTo(written);
            commit(writer, 1);
        }
        assertThat(table.scan()).isEqualTo(written);
        assertThat(table.scan(List.of(14, 4), ZoneOffset.UTC))
                .isEqualTo(written.stream()
                        .map(row -> Arrays.asList(row.get(14), row.get(4)))
                        .toList());
        for (int column : IntStream.range(0, written.get(0).size()).toArray()) {
            assertThat(table.scan(List.of(column), ZoneOffset.UTC))
                    .isEqualTo(written.stream()
                            .map(row -> Collections.singletonList(row.get(column)))
                            .toList());
        }
        assertThat(table.scan(List.of(), ZoneOffset.UTC)).hasSameSizeAs(written);
    }

    /** With few distinct strings a file keeps its dictionary, and with many it gives it up after the first rows. */
    @ParameterizedTest
    @CsvSource({"ORC, 3", "ORC, 2000", "ORC, 1000000", "PARQUET, 3", "PARQUET, 1000000"})
    void stringsThatDifferOnlyInLengthOrAtTheirEndStayApart(Kind kind, int distinct) throws IOException {
        Random random = new Random(distinct);
        List<List<Object>> rows = random.ints(25_000, 0, distinct)
                .mapToObj(n -> List.<Object>of(
                        Text.of("\0".repeat(n % 20) + (n < 20 ? "" : Integer.toString(n / 20)) + "\0".repeat(n % 3))))
                .toList();
        TestTable table = TestTable.with(
                List.of(new Column("s", DataType.STRING)), new TableLayout(kind, 0), directory.toString(), UTC);
        assertThat(table.insert(rows).byRow()).isEmpty();
        assertThat(table.scan()).isEqualTo(rows);
    }

    @ParameterizedTest
    @EnumSource(names = {"ORC", "PARQUET"})
    void awkwardTimesKeepTheirWallClock(Kind kind) throws IOException {
        List<List<Object>> times = Stream.of(
                        "0000-01-01T00:00",
                        "1582-10-10T12:00",
                        "1899-12-31T23:59:59.999999",
                        "1969-12-31T23:59:58.5",
                        "1969-12-31T23:59:59.000999",
                        "1970-01-01T00:00",
                        "2014-12-31T23:59:59.5",
                        "2024-03-10T02:30",
                        "2024-11-03T01:30",
                        "9999-12-31T23:59:59.999999")
                .map(time -> List.<Object>of(micros(time), Times.dayOf(micros(time))))
                .toList();
        TestTable table = TestTable.with(
                List.of(new Column("at", DataType.TIMESTAMP), new Column("day", DataType.DATE)),
                new TableLayout(kind, 0),
                directory.toString(),
                Map.of("table.local-time-zone", "Asia/Shanghai"));
        assertThat(table.insert(times).byRow()).isEmpty();
        assertThat(table.scan(List.of(0, 1), ZoneId.of("Europe/Paris"))).isEqualTo(times);
    }

    @ParameterizedTest
    @CsvSource({
        "ORC, 1969-12-31T23:59:59.5, a second later",
        "PARQUET, 2024-03-31T02:30, the clocks of Europe/Paris skip"
    })
    void whatWouldNotReadBackIsSetAside(Kind kind, String time, String reason) throws IOException {
        TestTable table = TestTable.with(
                List.of(
                        new Column("at", DataType.TIMESTAMP),
                        new Column("m", new DataType.MapOf(DataType.INT, DataType.TIMESTAMP))),
                new TableLayout(kind, 0),
                directory.toString(),
                Map.of("table.local-time-zone", "Europe/Paris"));
        List<Object> good = List.of(0L, Map.of(1L, 0L));
        Findings findings = table.insert(List.of(
                List.of(micros(time), Map.of()),
                good,
                List.of(0L, Map.of(1L, micros(time))),
                List.of(0L, Collections.singletonMap(null, 0L))));
        assertThat(findings.byRow()).containsOnlyKeys(0, 2, 3);
        assertThat(findings.byRow().get(2).reason()).startsWith("column m: ").contains(reason);
        assertThat(table.scan()).containsExactly(good);
    }

    @ParameterizedTest
    @CsvSource({
        "ORC,,SNAPPY",
        "ORC,zlib,ZLIB",
        "ORC,ZSTD,ZSTD",
        "ORC,LZ4,LZ4",
        "ORC,LZO,LZO",
        "ORC,none,NONE",
        "PARQUET,,SNAPPY",
        "PARQUET,gzip,GZIP",
        "PARQUET,ZSTD,ZSTD",
        "PARQUET,LZ4_RAW,LZ4_RAW",
        "PARQUET,uncompressed,UNCOMPRESSED"
    })
    void filesAreCompressedAsDeclared(Kind kind, String declared, String expected) throws IOException {
        Map<String, String> properties = declared == null
                ? Map.of()
                : Map.of(kind == Kind.ORC ? "orc.compress" : "parquet.compression", declared);
        TestTable table = TestTable.of(kind, directory.toString(), properties, false);
        table.insert(1, "a".repeat(1000));
        assertThat(table.rows()).containsExactly("1|" + "a".repeat(1000));
        assertThat(codec(kind, table.files().get(0))).isEqualTo(expected);
    }

    @Test
    void aColumnWithNoTypeIsRefused() {
        List<Column> columns = List.of(new Column("tags", new DataType.ArrayOf(DataType.VOID)));
        TestTable table = TestTable.with(columns, new TableLayout(Kind.ORC, 0), directory.toString(), Map.of());
        assertThatThrownBy(() -> TestTable.CONNECTOR.check(table.definition()))
                .hasMessageStartingWith("ORC cannot hold column tags (array<void>)");
    }

    private static String codec(Kind kind, Path file) throws IOException {
        if (kind == Kind.ORC) {
            try (Reader reader = OrcFile.createReader(
                    new org.apache.hadoop.fs.Path(file.toUri()), OrcFile.readerOptions(OtherProgram.HADOOP))) {
                return reader.getCompressionKind().name();
            }
        }
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            return reader.getRowGroups().get(0).getColumns().get(0).getCodec().name();
        }
    }
}
