package dev.millrace.connector.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.ObjectName;
import dev.millrace.catalog.TableLayout;
import dev.millrace.catalog.TableLayout.Kind;
import dev.millrace.connector.Connector;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Target;
import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table, by default of an id and a note, with short ways to write and read it. */
public record TestTable(Definition.Table definition) {
    static final Connector.ForFiles CONNECTOR =
            (Connector.ForFiles) ServiceLoader.load(Connector.class).findFirst().orElseThrow();

    private static final List<Column> COLUMNS =
            List.of(new Column("id", DataType.BIGINT), new Column("note", DataType.STRING));

    static TestTable at(Path directory, Map<String, String> properties) {
        return of(Kind.TEXT, directory.toString(), properties, false);
    }

    /** If it is partitioned, then by the note. */
    static TestTable of(Kind kind, String location, Map<String, String> properties, boolean partitioned) {
        return with(COLUMNS, new TableLayout(kind, partitioned ? 1 : 0), location, properties);
    }

    static TestTable with(List<Column> columns, TableLayout layout, String location, Map<String, String> properties) {
        return new TestTable(new Definition.Table(
                new ObjectName("default", "t"),
                columns,
                Map.of(),
                RowFormat.UNSPECIFIED,
                properties,
                location,
                false,
                layout));
    }

    static TestTable named(
            String name, Path directory, RowFormat format, Map<String, String> properties, boolean external) {
        return new TestTable(new Definition.Table(
                new ObjectName("default", name),
                COLUMNS,
                Map.of(),
                format,
                properties,
                directory.toString(),
                external,
                TableLayout.TEXT));
    }

    static List<Object> row(long id, String note) {
        return Arrays.asList(id, note == null ? null : Text.of(note));
    }

    static void write(Target.Writer writer, long id, String note) throws IOException {
        Findings findings = new Findings();
        writer.write(Batch.ofRows(List.of(DataType.BIGINT, DataType.STRING), List.of(row(id, note))), findings);
        assertThat(findings.byRow()).isEmpty();
    }

    public static void commit(Target.Writer writer, long checkpoint) throws IOException {
        writer.finish();
        writer.snapshot(checkpoint);
        writer.checkpointCompleted(checkpoint);
    }

    static Target.Writer statement(Target target) throws IOException {
        return target.open(new Target.Context(UUID.randomUUID().toString(), 0, 1, List.of()));
    }

    Target.Writer job(String job, Map<String, String> settings) throws IOException {
        return CONNECTOR.target(definition, settings).open(new Target.Context(job, 0, 1, List.of()));
    }

    Target.Writer open(Target.Context context) throws IOException {
        return CONNECTOR.target(definition, Map.of()).open(context);
    }

    Target.Writer insertion() throws IOException {
        return statement(CONNECTOR.insertion(definition));
    }

    void insert(long id, String note) throws IOException {
        assertThat(insert(List.of(row(id, note))).byRow()).isEmpty();
    }

    Findings insert(List<List<Object>> rows) throws IOException {
        return run(CONNECTOR.insertion(definition), rows);
    }

    void overwrite(Optional<List<Object>> partition, List<List<Object>> rows) throws IOException {
        assertThat(run(CONNECTOR.replacement(definition, partition), rows).byRow())
                .isEmpty();
    }

    Batch batch(List<List<Object>> rows) {
        return Batch.ofRows(definition.columns().stream().map(Column::type).toList(), rows);
    }

    List<List<Object>> scan(List<Integer> columns, ZoneId zone) throws IOException {
        List<Batch> batches = new ArrayList<>();
        CONNECTOR.scan(definition, columns, zone, batches::add);
        return batches.stream()
                .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch::row))
                .toList();
    }

    List<List<Object>> scan() throws IOException {
        return scan(IntStream.range(0, definition.columns().size()).boxed().toList(), ZoneOffset.UTC);
    }

    List<String> rows() throws IOException {
        return scan().stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("|")))
                .toList();
    }

    List<Long> ids() throws IOException {
        return scan().stream().map(row -> (Long) row.get(0)).toList();
    }

    /** Those of a local table, hidden or not, in all its partitions. */
    List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(definition.location()))) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    /** What another program finds in a local text table. */
    List<String> publishedLines() throws IOException {
        List<String> lines = new ArrayList<>();
        for (Path file : files()) {
            if (!file.getFileName().toString().startsWith(".")) {
                assertThat(file).isNotEmptyFile();
                lines.addAll(Files.readAllLines(file));
            }
        }
        return lines;
    }

    private Findings run(Target target, List<List<Object>> rows) throws IOException {
        Findings findings = new Findings();
        try (Target.Writer writer = statement(target)) {
            writer.write(batch(rows), findings);
            commit(writer, 1);
        }
        return findings;
    }
}
