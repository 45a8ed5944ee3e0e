package dev.millrace.connector.files.filesystem;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connector.files.filesystem.DeclaredFiles.Reading;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilesystemSourceTest {
    private static final String COLUMNS = "id INT, note STRING";

    @TempDir
    Path data;

    @TempDir
    Path scratch;

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void readsOrdinaryCsvAndNamesItsBadLines(String lineEnd) throws IOException {
        Path file = put(
                "a.csv",
                "\uFEFF1,one\n\n2,\"two\nlines, \"\"quoted\"\"\"\nx,bad\n3,\"open\n4,\"shut\"\n  \n5,5\" nail\n6,\"never\n7,last"
                        .replace("\n", lineEnd));

        Reading reading = DeclaredFiles.at(file, "csv", COLUMNS).scan(scratch);

        assertThat(reading.toEnd())
                .containsExactly("1|one", "2|two" + lineEnd + "lines, \"quoted\"", "4|shut", "5|5\" nail", "7|last");
        assertThat(reading.problems)
                .containsExactly(file + ", line 5: x,bad", file + ", line 6: 3,\"open", file + ", line 10: 6,\"never");
    }

    @Test
    void followsTheCsvOptions() throws IOException {
        put("a", "# it's a note\n1¦'a\nb'\n2¦c\\\nd\n3¦'e\\'\nf'\n");

        Reading reading = DeclaredFiles.at(
                        data,
                        "csv",
                        COLUMNS,
                        "csv.field-delimiter=\\u00A6",
                        "csv.quote-character='",
                        "csv.escape-character=\\",
                        "csv.allow-comments=true")
                .scan(scratch);

        assertThat(reading.toEnd()).containsExactly("1|a\nb", "2|c\nd", "3|e'\nf");
        assertThat(reading.problems).isEmpty();
    }

    @Test
    void readsJsonThatIsSpreadOverLinesUnlessFlinkWouldGiveItsLines() throws IOException {
        put("a", "{\n\"id\": 1\n}\n[\n{\"id\": 2},\n{\"id\": 3}\n]\n{\"id\": 4,\n{\"id\": 5}\n");
        Reading reading = DeclaredFiles.at(data, "json", "id INT").scan(scratch);
        assertThat(reading.toEnd()).containsExactly("1", "2", "3", "5");
        assertThat(reading.problems).singleElement().asString().endsWith("line 8: {\"id\": 4,");
        assertThat(DeclaredFiles.at(data, "json", "id INT", "json.ignore-parse-errors=true")
                        .scan(scratch)
                        .toEnd())
                .contains("2", "3", "5")
                .doesNotContain("1");
    }

    @Test
    void spacesAreARowWhereTheySeparateFields() throws IOException {
        put("a", " \n\na b\n");
        assertThat(DeclaredFiles.at(data, "csv", "a STRING, b STRING", "csv.field-delimiter= ")
                        .scan(scratch)
                        .toEnd())
                .containsExactly("|", "a|b");
    }

    @Test
    void everyLineOfARawFileIsARow() throws IOException {
        put("a", "one\r\n\ntw\ro\nthree");

        assertThat(DeclaredFiles.at(data, "raw", "line STRING").scan(scratch).toEnd())
                .containsExactly("one", "", "tw\ro", "three");
    }

    @Test
    void readsATreeButNotWhatIsHiddenOrDoesNotMatch() throws IOException {
        for (String name : List.of("a.csv", "deep/er/b.csv", "c.txt", "_d.csv", ".e.csv", "_temporary/f.csv")) {
            put(name, "1," + name);
        }

        assertThat(DeclaredFiles.at(data.toUri(), "csv", COLUMNS).scan(scratch).toEnd())
                .containsExactlyInAnyOrder("1|a.csv", "1|deep/er/b.csv", "1|c.txt");
        assertThat(DeclaredFiles.at(data, "csv", COLUMNS, "source.path.regex-pattern=.*\\.csv")
                        .scan(scratch)
                        .toEnd())
                .containsExactlyInAnyOrder("1|a.csv", "1|deep/er/b.csv");
    }

    @Test
    void givesPartitionsAndMetadataInTheOrderAskedFor() throws IOException {
        Path file = put("byday=2024-03-01/byshop=a%2Fb/more/x.json", "{\"id\":1,\"note\":\"n\"}");
        put("byday=none/byshop=c/y.json", "[{\"id\":2},{\"id\":3}]");
        put("stray.json", "{\"id\":4}");
        Files.setLastModifiedTime(file, FileTime.fromMillis(5000));
        DeclaredFiles table = DeclaredFiles.at(
                data, "json", "byday DATE, id INT, byshop STRING, note STRING", "partition.default-name=none");

        assertThat(table.scan(scratch, List.of(2, 1, 0), List.of("file.name")).toEnd())
                .containsExactly("a/b|1|19783|x.json", "c|2|null|y.json", "c|3|null|y.json");
        assertThat(table.scan(scratch, List.of(), List.of("file.size", "file.modification-time", "file.path"))
                        .toEnd())
                .contains("19|5000000|" + file);
    }

    @ParameterizedTest
    @CsvSource({"gz, gz, 2", "gzip, gz, 2", "bz2, bzip2, 2", "xz, xz, 2", "zst, zstd, 2", "deflate, deflate, 1"})
    void readsCompressedFilesToTheEndOfTheirLastStream(String extension, String compression, int streams)
            throws Exception {
        for (int stream = 0; stream < streams; stream++) {
            try (OutputStream out = new CompressorStreamFactory()
                    .createCompressorOutputStream(
                            compression,
                            Files.newOutputStream(
                                    data.resolve("a." + extension),
                                    StandardOpenOption.CREATE,
                                    StandardOpenOption.APPEND))) {
                out.write("1,one\n".getBytes(UTF_8));
            }
        }

        assertThat(DeclaredFiles.at(data, "csv", COLUMNS).scan(scratch).toEnd())
                .isEqualTo(Collections.nCopies(streams, "1|one"));
    }

    @ParameterizedTest
    @CsvSource({"gz, gz", "bz2, bzip2", "xz, xz", "zst, zstd", "deflate, deflate"})
    void namesACompressedFileThatIsCutShort(String extension, String compression) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(compression, bytes)) {
            for (int id = 0; id < 1000; id++) {
                out.write((id + ",one\n").getBytes(UTF_8));
            }
        }
        Path file = Files.write(data.resolve("a." + extension), Arrays.copyOf(bytes.toByteArray(), bytes.size() / 2));
        assertThatThrownBy(() ->
                        DeclaredFiles.at(data, "csv", COLUMNS).scan(scratch).toEnd())
                .hasMessageStartingWith("cannot read " + file)
                .hasMessageNotContaining("null");
    }

    @Test
    void resumesAnywhereWithoutLosingOrRepeatingARow() throws IOException {
        Random random = new Random(7);
        List<String> expected = new ArrayList<>();
        for (int file = 0; file < 40; file++) {
            StringBuilder text = new StringBuilder();
            for (int rows = file % 13 == 0 ? 20_000 : random.nextInt(3); rows > 0; rows--) {
                String note = "x".repeat(random.nextInt(30)) + (random.nextInt(4) == 0 ? "\r\n," : "y");
                text.append(expected.size())
                        .append(",\"")
                        .append(note)
                        .append(random.nextBoolean() ? "\"\n" : "\"\r\n\n");
                expected.add(expected.size() + "|" + note);
            }
            put(file + ".csv", text.toString());
        }
        Reading reading = DeclaredFiles.at(data, "csv", COLUMNS).scan(scratch);
        put("later.csv", "-1,not listed");

        while (!reading.poll(1 + random.nextInt(3))) {}

        assertThat(reading.feed.survey().finalPositions()).contains(reading.positions);
        assertThat(reading.positions).hasSizeGreaterThan(1);
        assertThat(reading.toEnd().stream().sorted().toList())
                .isEqualTo(expected.stream().sorted().toList());
    }

    @Test
    void aMonitoredTableReadsEachFileOnceThroughRestarts() throws IOException {
        Reading reading = DeclaredFiles.at(data, "csv", COLUMNS, "source.monitor-interval=1 h")
                .scan(scratch);
        assertThat(reading.feed.survey().finalPositions()).isEmpty();
        assertThat(reading.toEnd()).isEmpty();

        Path first = put("m", "1,first");
        assertThat(reading.toEnd()).containsExactly("1|first");
        Map<Integer, Long> checkpoint = Map.copyOf(reading.positions);
        Files.delete(first);
        put("z", "2,second");
        assertThat(reading.toEnd()).containsExactly("1|first", "2|second");

        Files.setLastModifiedTime(put("a", "3,third"), FileTime.fromMillis(0));
        reading.positions.putAll(checkpoint);
        reading.rows.clear();
        assertThat(reading.toEnd()).containsExactly("2|second", "3|third");
    }

    @Test
    void namesAFileThatCannotBeRead() throws IOException {
        Path file = put("a.gz", "1,plain");
        assertThatThrownBy(() ->
                        DeclaredFiles.at(data, "csv", COLUMNS).scan(scratch).toEnd())
                .hasMessage("cannot read " + file + " of t: it is not compressed as its name says (gz)");
        assertThatThrownBy(() ->
                        DeclaredFiles.at(data, "orc", COLUMNS).scan(scratch).toEnd())
                .hasMessageContaining("a.gz of t: it is not a whole ORC file");

        Reading reading = DeclaredFiles.at(data, "csv", COLUMNS).scan(scratch);
        Files.delete(file);
        assertThatThrownBy(reading::toEnd).hasMessageEndingWith("it was removed after the job listed it");
        Files.createFile(file);
        assertThat(reading.toEnd()).isEmpty();
    }

    @Test
    void aMissingPathOrABadPartitionFailsBeforeTheJob() throws IOException {
        assertThatThrownBy(() ->
                        DeclaredFiles.at(data.resolve("no"), "csv", COLUMNS).scan(scratch))
                .hasMessage("cannot read t: there is no " + data.resolve("no"));

        put("byhour=noon/a", "1");
        assertThatThrownBy(() ->
                        DeclaredFiles.at(data, "csv", "id INT, byhour INT").scan(scratch))
                .hasMessageContaining("byhour (int) cannot be 'noon'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            avro    | a INT              | x=y                                      | 'format' of t cannot be 'avro'
            csv     | a INT              | path=s3://key:secret@bucket/a            | 'path' of t cannot be used: Millrace has no file system s3://
            csv     | a INT              | source.monitor-interval=0                | 'source.monitor-interval' of t cannot be '0'
            csv     | a INT              | source.path.regex-pattern=*.csv          | 'source.path.regex-pattern' of t cannot be '*.csv'
            csv     | bya INT            | x=y                                      | t has only partition columns
            csv     | a INT, byb BYTES   | x=y                                      | cannot partition t by byb, which is BYTES
            csv     | a INT, byb INT     | sink.partition-commit.policy.kind=custom | 'sink.partition-commit.policy.kind' of t cannot be 'custom'
            csv     | a INT              | sink.partition-commit.success-file.name=../a | 'sink.partition-commit.success-file.name' of t cannot be '../a'
            orc     | a TIMESTAMP(9)     | x=y                                      | t.a is TIMESTAMP(9), which Millrace's orc files cannot hold
            orc     | a INT              | orc.encrypt=key:a                        | 'orc.encrypt' of t cannot be honoured
            parquet | a INT, A INT       | x=y                                      | t has two names that differ only in letter case
            """)
    void refusesWhatCannotWork(String format, String columns, String option, String message) {
        assertThatThrownBy(() -> DeclaredFiles.at(data, format, columns, option).notices())
                .hasMessageStartingWith(message)
                .hasMessageNotContaining("secret");
    }

    @Test
    void tellsOfOptionsThatDoNothing() {
        assertThat(DeclaredFiles.at(
                                data,
                                "csv",
                                COLUMNS,
                                "csv.null-literal=-",
                                "csv.feild-delimiter=;",
                                "sink.parallelism=3")
                        .notices())
                .containsExactly(
                        "'sink.parallelism' of t has no effect: a job has one parallelism.",
                        "'csv.feild-delimiter' is not an option of t, and has no effect. Did you mean 'csv.field-delimiter'?");
    }

    private Path put(String name, String text) throws IOException {
        Files.createDirectories(data.resolve(name).getParent());
        return Files.writeString(data.resolve(name), text);
    }
}
