package dev.millrace.connector.jdbc;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.connect.Target;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.rowdata.FlinkTypes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;

/** A declared table, used as a job would use it. Rows are text, with {@code |} between the values. */
record Declared(DeclaredTable table) {
    private static final JdbcConnector CONNECTOR = new JdbcConnector();

    /** Options are keys and values in turn, and later ones win. */
    static Declared of(String columns, List<Integer> key, List<String> options) {
        Map<String, String> map = new HashMap<>(Map.of("connector", "jdbc"));
        for (int index = 0; index < options.size(); index += 2) {
            map.put(options.get(index), options.get(index + 1));
        }
        RowType type = (RowType) LogicalTypeParser.parse("ROW<" + columns + ">", Declared.class.getClassLoader());
        return new Declared(new DeclaredTable(
                "t", type, key, List.of(), map, Map.of(), ZoneId.of("Asia/Shanghai"), JobClock.MACHINE));
    }

    static Batch batch(List<DataType> types, String... rows) {
        List<List<Object>> boxed = new ArrayList<>();
        for (String row : rows) {
            List<Object> values = new ArrayList<>();
            for (String cell : row.split("\\|", -1)) {
                values.add(
                        cell.equals("NULL")
                                ? null
                                : switch (types.get(values.size()).storage()) {
                                    case BYTES -> Text.of(cell);
                                    case DOUBLE -> Double.valueOf(cell);
                                    default -> Long.valueOf(cell);
                                });
            }
            boxed.add(values);
        }
        return Batch.ofRows(types, boxed);
    }

    List<String> notices() {
        List<String> notices = new ArrayList<>();
        CONNECTOR.check(table, notices::add);
        return notices;
    }

    TableSource source() {
        return CONNECTOR.source(table);
    }

    TableSink sink() {
        return CONNECTOR.sink(table);
    }

    List<Integer> all() {
        return IntStream.range(0, table.columns().getFieldCount()).boxed().toList();
    }

    List<String> scan(Path directory) throws IOException {
        return text(batches(directory, all(), OptionalLong.empty()));
    }

    List<Batch> batches(Path directory, List<Integer> columns, OptionalLong limit) throws IOException {
        TableSource.Scan scan = source().scan(columns, List.of(), limit);
        scan.prepare(directory.toString());
        Feed feed = scan.feed(directory.toString());
        List<Batch> batches = new ArrayList<>();
        try (Feed.Survey survey = feed.survey();
                Feed.Reader reader = feed.read()) {
            reader.assign(0, 0);
            long end = survey.finalPositions().orElseThrow().get(0);
            for (long position = 0; position < end; ) {
                Messages messages = reader.poll(Duration.ZERO).get(0);
                batches.add(scan.decoder().create().decode(messages, new Findings()));
                position = messages.nextPosition();
            }
        }
        return batches;
    }

    static List<String> text(List<Batch> batches) {
        return batches.stream()
                .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(row -> text(batch, row)))
                .toList();
    }

    Lookup lookup(Integer... keys) {
        return source().lookup(List.of(keys), all()).orElseThrow().lookup();
    }

    /** For each key, its rows in order, with spaces between them. The key columns are the table's first. */
    List<String> find(Lookup.Client client, String... keys) throws IOException {
        List<DataType> types = FlinkTypes.held(table.columns()).subList(0, keys[0].split("\\|", -1).length);
        Lookup.Found found = client.find(batch(types, keys));
        return IntStream.of(found.rowOfKey())
                .mapToObj(first -> IntStream.iterate(first, row -> row != Lookup.Found.MISSING, found::after)
                        .mapToObj(row -> text(found.rows(), row))
                        .sorted()
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    Target.Writer writer() throws IOException {
        sink().verify();
        return sink().target(List.of(), sink().accepts()).open(new Target.Context("job", 0, 1, List.of()));
    }

    /** With a primary key, each row ends in its kind. */
    Findings write(Target.Writer writer, String... rows) throws IOException {
        List<DataType> types = new ArrayList<>(FlinkTypes.held(table.columns()));
        if (!table.primaryKey().isEmpty()) {
            types.add(Changes.TYPE);
        }
        Findings findings = new Findings();
        writer.write(batch(types, rows), findings);
        return findings;
    }

    private static String text(Batch batch, int row) {
        return batch.row(row).stream()
                .map(value -> Objects.toString(value, "NULL"))
                .collect(Collectors.joining("|"));
    }
}
