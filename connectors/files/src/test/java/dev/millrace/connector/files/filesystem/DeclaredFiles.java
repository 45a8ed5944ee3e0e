package dev.millrace.connector.files.filesystem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.connect.Target;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.rowdata.FlinkTypes;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.util.InstantiationUtil;

/** A filesystem table, with short ways to write and read it as a job's tasks would. */
public record DeclaredFiles(DeclaredTable table) {
    static final FlinkConnector CONNECTOR =
            ServiceLoader.load(FlinkConnector.class).findFirst().orElseThrow();

    /** Options are {@code key=value}. Columns whose names begin with {@code by} are the partition keys. */
    public static DeclaredFiles at(Object path, String format, String columns, String... options) {
        Map<String, String> byKey = new HashMap<>(Map.of("path", path.toString(), "format", format));
        for (String option : options) {
            byKey.put(option.split("=", 2)[0], option.split("=", 2)[1]);
        }
        RowType type = (RowType) LogicalTypeParser.parse("ROW<" + columns + ">", DeclaredFiles.class.getClassLoader());
        List<Integer> keys = IntStream.range(0, type.getFieldCount())
                .filter(column -> type.getFieldNames().get(column).startsWith("by"))
                .boxed()
                .toList();
        return new DeclaredFiles(
                new DeclaredTable("t", type, List.of(), keys, byKey, Map.of(), ZoneOffset.UTC, JobClock.MACHINE));
    }

    DeclaredFiles withClock(JobClock clock) {
        return new DeclaredFiles(new DeclaredTable(
                "t",
                table.columns(),
                List.of(),
                table.partitionKeys(),
                table.options(),
                Map.of(),
                ZoneOffset.UTC,
                clock));
    }

    List<String> notices() {
        List<String> notices = new ArrayList<>();
        CONNECTOR.check(table, notices::add);
        return notices;
    }

    public Target.Writer writer(int subtask, int parallelism, List<byte[]> restored) throws IOException {
        TableSink sink = CONNECTOR.sink(table);
        sink.verify();
        return shipped(sink.target(List.of(), sink.accepts()))
                .open(new Target.Context("job", subtask, parallelism, restored));
    }

    /** Strings and ints are boxed as vectors hold them. A value after the columns is the row's kind. */
    public Findings write(Target.Writer writer, Object... values) throws IOException {
        List<DataType> types = new ArrayList<>(FlinkTypes.held(table.columns()));
        if (values.length > types.size()) {
            types.add(Changes.TYPE);
        }
        List<Object> row = Arrays.stream(values)
                .map(value -> value instanceof String text
                        ? Text.of(text)
                        : value instanceof Integer number ? (Object) number.longValue() : value)
                .toList();
        Findings findings = new Findings();
        writer.write(Batch.ofRows(types, List.of(row)), findings);
        return findings;
    }

    public Reading scan(Path scratch) throws IOException {
        return scan(
                scratch,
                IntStream.range(0, table.columns().getFieldCount()).boxed().toList(),
                List.of());
    }

    Reading scan(Path scratch, List<Integer> columns, List<String> metadata) throws IOException {
        String directory = Files.createTempDirectory(scratch, "scan").toString();
        TableSource.Scan scan = CONNECTOR.source(table).scan(columns, metadata, OptionalLong.empty());
        scan.prepare(directory);
        return new Reading(
                shipped(scan.feed(directory)), shipped(scan.decoder()).create());
    }

    private static <T extends Serializable> T shipped(T value) throws IOException {
        try {
            return InstantiationUtil.clone(value);
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    /** One scan. Each call makes a new reader, which goes on from the positions that the last one reached. */
    public static final class Reading {
        final Feed feed;
        final Map<Integer, Long> positions;
        final List<List<Object>> rows = new ArrayList<>();
        final List<String> problems = new ArrayList<>();
        private final Decoder decoder;

        private Reading(Feed feed, Decoder decoder) {
            this.feed = feed;
            this.decoder = decoder;
            positions = new HashMap<>(feed.survey().startPositions());
        }

        /** Returns every row so far, with its values joined by bars. */
        public List<String> toEnd() {
            while (!poll(Integer.MAX_VALUE)) {}
            return rows.stream()
                    .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("|")))
                    .toList();
        }

        /** Reads until the lanes have moved some times, and says whether they are at their ends. */
        boolean poll(int moves) {
            Map<Integer, Long> ends = feed.survey().endPositions();
            try (Feed.Reader reader = feed.read()) {
                positions.forEach(reader::assign);
                int moved = 0;
                while (moved < moves && !positions.equals(ends)) {
                    List<Messages> polled = reader.poll(Duration.ZERO);
                    assertThat(polled).isNotEmpty();
                    for (Messages messages : polled) {
                        moved += positions.put(messages.partition(), messages.nextPosition()) < messages.nextPosition()
                                ? 1
                                : 0;
                        decode(messages);
                    }
                }
            }
            return positions.equals(ends);
        }

        private void decode(Messages messages) {
            if (messages.count() > 0) {
                Findings findings = new Findings();
                Batch kept = findings.kept(decoder.decode(messages, findings));
                IntStream.range(0, kept.size()).mapToObj(kept::row).forEach(rows::add);
                for (int row : findings.byRow().keySet()) {
                    int message = findings.messageOf(row);
                    problems.add(decoder.place(messages, message) + ": " + decoder.show(messages, message));
                }
            }
        }
    }
}
