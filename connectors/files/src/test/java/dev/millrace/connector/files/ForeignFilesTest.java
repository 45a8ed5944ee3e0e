package dev.millrace.connector.files;

import static dev.millrace.connector.files.EveryType.micros;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.catalog.TableLayout;
import dev.millrace.catalog.TableLayout.Kind;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files in the shapes that Hive and Spark give them, made with the formats' own writers. */
class ForeignFilesTest {
    private static final ZoneId SHANGHAI = ZoneId.of("Asia/Shanghai");
    private static final DataType INTS = new DataType.ArrayOf(DataType.INT);

    @TempDir
    Path directory;

    @Test
    void oldHivesOrcIsReadByPositionAndByItsWritersClock() throws IOException {
        writeOrc("struct<_col0:smallint,_col1:char(5),_col2:timestamp>", batch -> {
            ((LongColumnVector) batch.cols[0]).vector[0] = 7;
            ((BytesColumnVector) batch.cols[1]).setVal(0, "ab".getBytes(UTF_8));
            ((TimestampColumnVector) batch.cols[2]).set(0, Timestamp.valueOf("2020-07-01 15:12:00.5"));
        });
        assertThat(read(
                        Kind.ORC,
                        new Column("id", DataType.BIGINT),
                        new Column("code", DataType.STRING),
                        new Column("at", DataType.TIMESTAMP),
                        new Column("added", DataType.INT)))
                .containsExactly(7L, Text.of("ab"), micros("2020-07-01T15:12:00.5"), null);
    }

    @Test
    void arrowsOrcCountsAFractionBackwardsBefore1970() throws IOException {
        writeOrc("struct<at:timestamp with local time zone>", batch -> {
            TimestampColumnVector times = (TimestampColumnVector) batch.cols[0];
            times.time[0] = -1000;
            times.nanos[0] = -500_001_000;
        });
        assertThat(read(Kind.ORC, new Column("at", DataType.TIMESTAMP)))
                .containsExactly(micros("1970-01-01T07:59:58.499999"));
    }

    @Test
    void namedColumnsAreFoundInAnyOrderAndCase() throws IOException {
        writeOrc("struct<Extra:uniontype<int>,At:timestamp with local time zone,ID:int>", batch -> {
            batch.cols[0].noNulls = false;
            batch.cols[0].isNull[0] = true;
            ((TimestampColumnVector) batch.cols[1]).set(0, Timestamp.from(Instant.parse("2020-07-01T00:00:00Z")));
            ((LongColumnVector) batch.cols[2]).vector[0] = 300;
        });
        assertThat(read(Kind.ORC, new Column("id", new DataType.Decimal(5, 2)), new Column("at", DataType.TIMESTAMP)))
                .containsExactly(30000L, micros("2020-07-01T08:00"));

        String file = "cannot read " + directory.resolve("000000_0") + ": ";
        assertThatThrownBy(() -> read(Kind.ORC, new Column("id", DataType.DATE)))
                .hasMessage(file + "column id (date): the file holds int, which cannot be read as date");
        assertThatThrownBy(() -> read(Kind.ORC, new Column("id", DataType.TINYINT)))
                .hasMessage(file + "column id (tinyint): the file holds 300, which does not fit tinyint");
        assertThatThrownBy(() -> read(Kind.ORC, new Column("other", DataType.INT)))
                .hasMessage(file + "it has none of [other], but [Extra, At, ID]");
        assertThatThrownBy(() -> read(Kind.PARQUET, new Column("id", DataType.INT)))
                .hasMessage(file + "it holds ORC, and the table is STORED AS PARQUET");
        assertThatThrownBy(() -> read(Kind.TEXT, new Column("id", DataType.STRING)))
                .hasMessage(file + "it holds ORC, and the table is STORED AS TEXTFILE");
        TestTable mismatched = table(Kind.ORC, new Column("at", DataType.INT), new Column("id", DataType.INT));
        assertThat(mismatched.scan(List.of(1), SHANGHAI)).containsExactly(List.of(300L));
    }

    @Test
    void parquetsTimesAndNumbersAreReadInEverySpelling() throws IOException {
        writeParquet(
                """
                optional int96 a; optional int64 b (TIMESTAMP(MILLIS,true)); optional int64 c (TIMESTAMP(NANOS,false));
                optional int32 d (DECIMAL(5,2)); required int32 e; optional binary f; optional int32 g (INTEGER(32,false));
                """,
                row -> row.append("a", new NanoTime(2_440_589, 1_500))
                        .append("b", 1L)
                        .append("c", 2_000L)
                        .append("d", 150)
                        .append("e", -3)
                        .append("f", "x")
                        .append("g", -1));
        assertThat(read(
                        Kind.PARQUET,
                        new Column("a", DataType.TIMESTAMP),
                        new Column("b", DataType.TIMESTAMP),
                        new Column("c", DataType.TIMESTAMP),
                        new Column("d", new DataType.Decimal(20, 3)),
                        new Column("e", DataType.TINYINT),
                        new Column("f", DataType.STRING),
                        new Column("g", DataType.BIGINT)))
                .containsExactly(
                        micros("1970-01-02T08:00:00.000001"),
                        micros("1970-01-01T08:00:00.001"),
                        2L,
                        new BigDecimal("1.500"),
                        -3L,
                        Text.of("x"),
                        4294967295L);
    }

    @Test
    void parquetsTimeOfDayIsReadAsMilliseconds() throws IOException {
        writeParquet(
                "optional int32 a (TIME(MILLIS,true)); optional int64 b (TIME(MICROS,false));",
                row -> row.append("a", 1500).append("b", 2_500_999L));
        assertThat(read(Kind.PARQUET, new Column("a", DataType.INT), new Column("b", DataType.INT)))
                .containsExactly(1500L, 2500L);
    }

    @Test
    void parquetsOlderListsAndMapsAreRead() throws IOException {
        writeParquet("""
                optional group hive (LIST) { repeated group bag { optional int32 array_element; } }
                optional group spark (LIST) { repeated int32 array; }
                optional group avro (LIST) { repeated group array { required int32 x; } }
                repeated int32 bare;
                optional group m (MAP) { repeated group map (MAP_KEY_VALUE) { required binary key (UTF8); optional int32 value; } }
                """, row -> {
            Group hive = row.addGroup("hive");
            hive.addGroup("bag").append("array_element", 1);
            hive.addGroup("bag");
            row.addGroup("spark").append("array", 2).append("array", 3);
            row.addGroup("avro").addGroup("array").append("x", 4);
            row.append("bare", 5)
                    .addGroup("m")
                    .addGroup("map")
                    .append("key", "k")
                    .append("value", 6);
        });
        DataType struct =
                new DataType.StructOf(List.of(new Column("y", DataType.STRING), new Column("x", DataType.DOUBLE)));
        assertThat(read(
                        Kind.PARQUET,
                        new Column("hive", INTS),
                        new Column("spark", INTS),
                        new Column("avro", new DataType.ArrayOf(struct)),
                        new Column("bare", INTS),
                        new Column("m", new DataType.MapOf(DataType.STRING, DataType.BIGINT))))
                .containsExactly(
                        Arrays.asList(1L, null),
                        List.of(2L, 3L),
                        List.of(Arrays.asList(null, 4.0)),
                        List.of(5L),
                        Map.of(Text.of("k"), 6L));
    }

    @ParameterizedTest
    @CsvSource({"ORC", "PARQUET"})
    void aFileThatIsCutShortIsNamedAndAnEmptyOneHasNoRows(Kind kind) throws IOException {
        TestTable table = TestTable.of(kind, directory.toString(), Map.of(), false);
        table.insert(1, "a");
        Path file = table.files().get(0);
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 100));
        assertThatThrownBy(table::rows)
                .hasMessageStartingWith("cannot read " + file + ": it is not a whole " + kind + " file");
        Files.write(file, new byte[0]);
        assertThat(table.rows()).isEmpty();
    }

    private TestTable table(Kind kind, Column... columns) {
        return TestTable.with(List.of(columns), new TableLayout(kind, 0), directory.toString(), Map.of());
    }

    private List<Object> read(Kind kind, Column... columns) throws IOException {
        List<List<Object>> rows = table(kind, columns)
                .scan(IntStream.range(0, columns.length).boxed().toList(), SHANGHAI);
        assertThat(rows).hasSize(1);
        return rows.get(0);
    }

    private void writeOrc(String type, Consumer<VectorizedRowBatch> fill) throws IOException {
        TypeDescription schema = TypeDescription.fromString(type);
        try (Writer writer = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(directory.resolve("000000_0").toUri()),
                OrcFile.writerOptions(OtherProgram.HADOOP).setSchema(schema))) {
            VectorizedRowBatch batch = schema.createRowBatch();
            batch.reset();
            fill.accept(batch);
            batch.size = 1;
            writer.addRowBatch(batch);
        }
    }

    private void writeParquet(String fields, Consumer<Group> fill) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(
                        new LocalOutputFile(directory.resolve("000000_0")))
                .withType(schema)
                .build()) {
            Group row = new SimpleGroup(schema);
            fill.accept(row);
            writer.write(row);
        }
    }
}
