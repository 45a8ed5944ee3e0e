package dev.millrace.connector.jdbc.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.connector.jdbc.server.MySqlServer;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.ValueText;
import dev.millrace.rowdata.FlinkTypes;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.util.InstantiationUtil;

/** Reads a {@code mysql-cdc} table as a job would, and keeps the rows that its changes leave. It refuses an illegal change. */
final class Follower implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(90);

    /** Every change so far, such as {@code +I 1,a}. */
    final List<String> changes = new ArrayList<>();

    final List<String> problems = new ArrayList<>();
    final Feed.Survey survey;

    private final Feed feed;
    private final Decoder decoder;
    private final List<DataType> types = new ArrayList<>();
    private final boolean hasKinds;
    private final boolean keepsRows;
    private final Map<String, Integer> rows = new HashMap<>();
    private Feed.Reader reader;
    private long position;
    private byte[] bookmark = new byte[0];
    private int largestBatch;

    Follower(DeclaredTable table, Path directory, String... metadata) throws IOException {
        TableSource source = new MySqlCdcConnector().source(table);
        TableSource.Scan scan = source.scan(
                IntStream.range(0, table.columns().getFieldCount()).boxed().toList(),
                List.of(metadata),
                OptionalLong.empty());
        String own = Files.createTempDirectory(directory, "scan").toString();
        scan.prepare(own);
        feed = shipped(scan.feed(own));
        decoder = shipped(scan.decoder()).create();
        types.addAll(FlinkTypes.held(table.columns()));
        Stream.of(metadata)
                .forEach(key -> types.add(FlinkTypes.heldAs(source.metadata().get(key))));
        hasKinds = source.changes().hasKinds();
        keepsRows = source.loadsFirst() && metadata.length == 0;
        survey = feed.survey();
        position = survey.startPositions().get(0);
        restart();
    }

    /** @param options keys and values in turn, which replace the usual ones */
    static DeclaredTable declare(MySqlServer server, String database, String table, String columns, String... options) {
        Map<String, String> all = new HashMap<>(Map.of(
                "hostname",
                MySqlServer.HOST,
                "port",
                "" + server.port(),
                "username",
                server.user(),
                "password",
                server.password(),
                "database-name",
                database,
                "table-name",
                table,
                "jdbc.properties.useSSL",
                "false"));
        for (int index = 0; index < options.length; index += 2) {
            all.put(options[index], options[index + 1]);
        }
        return declare(columns, all);
    }

    static DeclaredTable declare(String columns, Map<String, String> options) {
        RowType type = (RowType) LogicalTypeParser.parse("ROW<" + columns + ">", Follower.class.getClassLoader());
        return new DeclaredTable("t", type, List.of(), List.of(), options, Map.of(), ZoneOffset.UTC, JobClock.MACHINE);
    }

    /** Goes on with a new reader, from nothing but the position and the bookmark. */
    void restart() {
        stop();
        reader = feed.read();
        reader.resume(0, position, bookmark);
    }

    void stop() {
        if (reader != null) {
            reader.close();
        }
    }

    long position() {
        return position;
    }

    int largestBatch() {
        return largestBatch;
    }

    /** Reads up to the server's present position, and gives the changes on the way. */
    List<String> catchUp() {
        return catchUp(() -> {});
    }

    List<String> catchUp(Runnable afterEachPoll) {
        int before = changes.size();
        long end = survey.endPositions().get(0);
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        while (position < end) {
            assertThat(System.nanoTime() - deadline)
                    .as("the time left to reach the end")
                    .isNegative();
            if (poll()) {
                afterEachPoll.run();
            }
        }
        assertThat(survey.endPositions().get(0)).isGreaterThanOrEqualTo(position);
        return List.copyOf(changes.subList(before, changes.size()));
    }

    /** Says whether anything came. */
    boolean poll() {
        List<Messages> polled = reader.poll(Duration.ofMillis(100));
        polled.forEach(this::take);
        return !polled.isEmpty();
    }

    /** In order of their text. */
    List<String> rows() {
        return rows.entrySet().stream()
                .flatMap(row -> Collections.nCopies(row.getValue(), row.getKey()).stream())
                .sorted()
                .toList();
    }

    private void take(Messages messages) {
        assertThat(messages.nextPosition()).isGreaterThanOrEqualTo(position);
        Findings findings = new Findings();
        Batch batch = decoder.decode(messages, findings);
        assertThat(batch.columns()).hasSize(types.size() + (hasKinds ? 1 : 0));
        findings.byRow().values().forEach(finding -> problems.add(finding.reason()));
        largestBatch = Math.max(largestBatch, batch.size());
        long last = Changes.INSERT;
        for (int row = 0; row < batch.size(); row++) {
            long kind = hasKinds ? Changes.kinds(batch)[row] : Changes.INSERT;
            if ((kind == Changes.UPDATE_AFTER) != (last == Changes.UPDATE_BEFORE)) {
                throw new AssertionError(Changes.symbol(kind) + " follows " + Changes.symbol(last));
            }
            last = kind;
            apply(kind, text(batch, row));
        }
        assertThat(last).isNotEqualTo(Changes.UPDATE_BEFORE);
        position = messages.nextPosition();
        bookmark = messages.bookmark();
    }

    private void apply(long kind, String row) {
        changes.add(Changes.symbol(kind) + " " + row);
        if (keepsRows && rows.merge(row, Changes.withdraws(kind) ? -1 : 1, Integer::sum) < 0) {
            throw new AssertionError("withdrawn, but not there: " + row + "\nsome that are: "
                    + rows().stream().limit(9).toList());
        }
    }

    private String text(Batch batch, int row) {
        List<String> values = new ArrayList<>();
        for (DataType type : types) {
            Object value = batch.column(values.size()).boxed(row);
            values.add(
                    type == DataType.BINARY && value != null
                            ? java.util.HexFormat.of().formatHex(((Text) value).toByteArray())
                            : ValueText.of(type, value));
        }
        return String.join(",", values);
    }

    private static <T extends Serializable> T shipped(T value) throws IOException {
        try {
            return InstantiationUtil.clone(value);
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void close() {
        stop();
        survey.close();
    }
}
