package dev.millrace.connector.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.format.RowFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.json.JsonWriteFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.util.Separators;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.MappingIterator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectReader;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectWriter;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.SequenceWriter;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.csv.CsvMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.csv.CsvSchema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded random rows that Jackson writes as CSV and JSON are read alike by a text table, and the other way round. */
class TextAgreementTest {
    private static final List<String> PIECES =
            List.of("a", " ", ",", "\"", "\\", "\n", "\r\n", "\r", "\t", "{", "}", "[", "]", ":", "#", "\1", "中", "😀");
    private static final RowFormat CSV = new RowFormat.SerDe("OpenCSVSerde", Map.of());
    private static final RowFormat JSON = new RowFormat.SerDe("JsonSerDe", Map.of());
    private static final Separators ONE_A_LINE =
            Separators.createDefaultInstance().withRootSeparator("\n");
    private static final CsvSchema SCHEMA =
            CsvSchema.builder().addNumberColumn("id").addColumn("note").build();

    private final Random random = new Random(Long.getLong("millrace.seed", 11));
    // Enough for several chunks of a file.
    private final List<Note> notes = LongStream.range(0, 20_000)
            .mapToObj(id -> new Note(
                    random.nextLong() >> random.nextInt(64),
                    random.ints(random.nextInt(8), 0, PIECES.size())
                            .mapToObj(PIECES::get)
                            .collect(Collectors.joining())))
            .toList();

    @TempDir
    Path directory;

    record Note(long id, String note) {}

    @Test
    void readsJacksonsCsv() throws IOException {
        ObjectWriter writer = new CsvMapper().writer(SCHEMA.withLineSeparator("\r\n"));
        assertReads(CSV, writer.with(CsvGenerator.Feature.ALWAYS_QUOTE_STRINGS), false);
        assertReads(CSV, writer, false);
    }

    @Test
    void readsJacksonsJson() throws IOException {
        ObjectWriter writer = new ObjectMapper().writer().withRootValueSeparator("\n");
        for (boolean asArray : List.of(false, true)) {
            assertReads(JSON, writer.with(JsonWriteFeature.ESCAPE_NON_ASCII), asArray);
            assertReads(JSON, writer.with(new DefaultPrettyPrinter().withSeparators(ONE_A_LINE)), asArray);
        }
    }

    @Test
    void jacksonReadsOurCsv() throws IOException {
        assertWrites(CSV, new CsvMapper().readerFor(Note.class).with(SCHEMA));
    }

    @Test
    void jacksonReadsOurJson() throws IOException {
        assertWrites(JSON, new ObjectMapper().readerFor(Note.class));
    }

    private void assertReads(RowFormat format, ObjectWriter writer, boolean asArray) throws IOException {
        try (SequenceWriter out = asArray
                ? writer.writeValuesAsArray(directory.resolve("file").toFile())
                : writer.writeValues(directory.resolve("file").toFile())) {
            out.writeAll(notes);
        }
        assertThat(TestTable.named("t", directory, format, Map.of(), true).scan())
                .isEqualTo(rows());
    }

    private void assertWrites(RowFormat format, ObjectReader reader) throws IOException {
        assertThat(TestTable.named("t", directory, format, Map.of(), false)
                        .insert(rows())
                        .byRow())
                .isEmpty();
        List<Note> read = new ArrayList<>();
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".txt")).toList()) {
                try (MappingIterator<Note> values = reader.readValues(file.toFile())) {
                    values.forEachRemaining(read::add);
                }
            }
        }
        assertThat(read).isEqualTo(notes);
    }

    private List<List<Object>> rows() {
        return notes.stream().map(note -> TestTable.row(note.id(), note.note())).toList();
    }
}
