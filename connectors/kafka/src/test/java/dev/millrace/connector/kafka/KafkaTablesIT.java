package dev.millrace.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.catalog.Definition;
import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.rowdata.FlinkTypes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Reads and writes Flink SQL's tables on a real broker. */
@Timeout(120)
class KafkaTablesIT extends BrokerFixture {
    private static final String PEOPLE = "id INT, name STRING";

    private final String topic = cluster.newName();

    @TempDir
    Path directory;

    @Test
    void everyModeFindsItsOffsets() throws Exception {
        cluster.topics().create(topic, 2);
        try (KafkaProducer<String, String> producer = cluster.producer("acks", "all")) {
            for (long time = 1000; time <= 4000; time += 1000) {
                producer.send(new ProducerRecord<>(topic, 0, time, null, "1,a")).get();
            }
            producer.send(new ProducerRecord<>(topic, 1, 1000L, null, "1,a")).get();
        }
        try (Admin admin = cluster.admin()) {
            admin.alterConsumerGroupOffsets("g", Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(3)))
                    .all()
                    .get();
        }
        assertThat(start("scan.startup.mode=earliest-offset properties.group.id=g"))
                .isEqualTo(Map.of(0, 0L, 1, 0L));
        assertThat(start("scan.startup.mode=latest-offset properties.group.id=g"))
                .isEqualTo(Map.of(0, 4L, 1, 1L));
        assertThat(start("scan.startup.mode=timestamp scan.startup.timestamp-millis=2500"))
                .isEqualTo(Map.of(0, 2L, 1, 1L));
        assertThat(start("scan.startup.mode=specific-offsets scan.startup.specific-offsets=partition:0,offset:1"))
                .isEqualTo(Map.of(0, 1L, 1, 0L));
        assertThat(start("properties.group.id=g properties.auto.offset.reset=latest"))
                .isEqualTo(Map.of(0, 3L, 1, 1L));
        assertThatThrownBy(() -> start("properties.group.id=g"))
                .hasMessageStartingWith("no offset is committed for partition 1");

        try (Feed.Survey survey = survey(
                "scan.startup.mode=earliest-offset scan.bounded.mode=timestamp scan.bounded.timestamp-millis=2000")) {
            assertThat(survey.finalPositions()).contains(Map.of(0, 1L, 1, 1L));
        }
    }

    @Test
    void keysAndMetadataComeBackAsTheyWereWritten() throws Exception {
        DeclaredTable table = table(
                "name STRING, k_id INT",
                "topic=" + topic + " value.format=csv key.format=json key.fields=k_id key.fields-prefix=k_"
                        + " value.fields-include=EXCEPT_KEY scan.startup.mode=earliest-offset");
        Map<Text, Text> headers = Map.of(Text.of("h"), Text.of("v"));
        Findings findings = write(
                table,
                List.of("timestamp", "headers"),
                Changes.APPEND,
                List.of(List.of(Text.of("a"), 7L, 5_000_000L, headers), List.of(Text.of("b"), 8L, -1000L, headers)));
        cluster.produce(topic, 0, "keyless");

        assertThat(findings.byRow()).containsOnlyKeys(1);
        assertThat(cluster.consume(topic)).containsExactly("a", "keyless");
        assertThat(read(
                        table,
                        List.of(1, 0),
                        "timestamp",
                        "headers",
                        "topic",
                        "partition",
                        "offset",
                        "leader-epoch",
                        "timestamp-type"))
                .containsExactly(
                        "[7, a, 5000000, {h=v}, " + topic + ", 0, 0, 0, CreateTime]", "the message has no key");
    }

    @Test
    void upsertsAndTombstonesComeBackAsChanges() throws Exception {
        DeclaredTable table =
                table(PEOPLE, "connector=upsert-kafka topic=" + topic + " key.format=json value.format=json");
        write(
                table,
                List.of(),
                Changes.UPSERT,
                List.of(
                        change(1, "a", Changes.INSERT),
                        change(1, "b", Changes.UPDATE_AFTER),
                        change(1, "b", Changes.DELETE)));
        try (KafkaProducer<String, String> producer = cluster.producer("acks", "all")) {
            producer.send(new ProducerRecord<>(topic, "{\"id\":2}", "")).get();
            producer.send(new ProducerRecord<>(topic, "{\"id\":\"x\"}", null)).get();
            producer.send(new ProducerRecord<>(topic, "{\"id\":3}", "{\"id\":\"y\"}"))
                    .get();
        }
        assertThat(read(table, List.of(0, 1)))
                .containsExactly(
                        "[1, a, 2]",
                        "[1, b, 2]",
                        "[1, null, 3]",
                        "in the key: cannot read column id as INT",
                        "cannot read column id as INT");
    }

    @Test
    void aChangeLogKeepsItsRowsKeysAndMetadataTogether() throws Exception {
        DeclaredTable table = table(
                PEOPLE,
                "topic=" + topic
                        + " format=debezium-json key.format=raw key.fields=name value.fields-include=EXCEPT_KEY"
                        + " scan.startup.mode=earliest-offset");
        write(
                table,
                List.of(),
                Changes.RETRACT,
                List.of(change(1, "a", Changes.INSERT), change(1, "a", Changes.DELETE)));
        try (KafkaProducer<String, String> producer = cluster.producer("acks", "all")) {
            producer.send(new ProducerRecord<>(topic, "a", null)).get();
            producer.send(new ProducerRecord<>(
                            topic,
                            "b",
                            "{\"before\":{\"id\":2},\"after\":{\"id\":3},\"op\":\"u\",\"source\":{\"db\":\"d\"}}"))
                    .get();
        }
        assertThat(read(table, List.of(0, 1), "offset", "value.source.database"))
                .containsExactly("[1, a, 0, null, 0]", "[1, a, 1, null, 3]", "[2, b, 3, d, 1]", "[3, b, 3, d, 2]");
    }

    @Test
    void aPatternsTopicsKeepTheirNumbersWhenMoreAppear() throws Exception {
        DeclaredTable table =
                table(PEOPLE, "topic-pattern=" + topic + "-. format=csv scan.startup.mode=earliest-offset");
        assertThat(read(table, List.of(0), "topic")).isEmpty();
        cluster.produce(topic + "-b", 0, "1,x");
        assertThat(read(table, List.of(0), "topic")).containsExactly("[1, " + topic + "-b]");

        Findings findings = write(
                table,
                List.of("topic"),
                Changes.APPEND,
                List.of(
                        List.of(2L, Text.of("y"), Text.of(topic + "-a")),
                        List.of(3L, Text.of("z"), Text.of(topic + "-aa"))));
        assertThat(findings.byRow()).containsOnlyKeys(1);
        assertThat(read(table, List.of(0), "topic")).containsExactly("[1, " + topic + "-b]", "[2, " + topic + "-a]");

        DeclaredTable listed =
                table(PEOPLE, "topic=" + topic + "-b;" + topic + "-a format=csv scan.startup.mode=earliest-offset");
        assertThat(read(listed, List.of(0), "partition")).containsExactly("[2, 0]", "[1, 0]");
    }

    @Test
    void aTransactionIsVisibleOnceItsCheckpointCompletes() throws Exception {
        try (Target.Writer writer = openExactlyOnce(0, 1, List.of())) {
            for (int checkpoint = 1; checkpoint <= 5; checkpoint++) {
                writer.write(row(checkpoint), new Findings());
                writer.snapshot(checkpoint);
                if (checkpoint == 2) {
                    assertThat(cluster.consume(topic)).isEmpty();
                } else if (checkpoint > 2) {
                    writer.checkpointCompleted(checkpoint - 1);
                }
            }
            awaitCommitted("1", "2", "3", "4");
            writer.write(row(6), new Findings());
            writer.flush();
            awaitCommitted("1", "2", "3", "4", "5", "6");
        }
        try (Admin admin = cluster.admin()) {
            assertThat(admin.listTransactions().all().get())
                    .filteredOn(listed -> listed.transactionalId().startsWith(topic + "-"))
                    .hasSizeLessThan(6);
        }
    }

    @Test
    void recoveryCommitsWhatACheckpointListsAndAbortsTheRestAtAnyParallelism() throws Exception {
        // These writers are not closed until the end, as if their process had died.
        List<Target.Writer> crashed = new ArrayList<>();
        List<byte[]> checkpoint = new ArrayList<>();
        try {
            for (int subtask = 0; subtask < 3; subtask++) {
                Target.Writer writer = openExactlyOnce(subtask, 3, List.of());
                crashed.add(writer);
                writer.write(row(subtask), new Findings());
                checkpoint.add(writer.snapshot(1));
                writer.write(row(-1), new Findings());
                writer.snapshot(2);
            }
            crashed.get(0).checkpointCompleted(1);

            // A first recovery writes more, and dies before any checkpoint.
            for (int subtask = 3; subtask >= 0; subtask--) {
                Target.Writer writer = openExactlyOnce(subtask, 4, checkpoint);
                crashed.add(writer);
                writer.write(row(-2), new Findings());
                writer.finish();
            }
            try (Target.Writer writer = openExactlyOnce(0, 1, checkpoint)) {
                writer.write(row(3), new Findings());
                writer.snapshot(3);
                writer.checkpointCompleted(3);
            }
            assertThatThrownBy(() -> crashed.get(1).checkpointCompleted(2)).isInstanceOf(MillraceException.class);
            awaitCommitted("0", "1", "2", "3");
        } finally {
            for (Target.Writer writer : crashed) {
                writer.close();
            }
        }
    }

    @Test
    void closingKeepsAListedTransactionAndAnAbortedOneIsNeverLostInSilence() throws Exception {
        List<byte[]> checkpoint;
        try (Target.Writer writer = openExactlyOnce(0, 1, List.of())) {
            writer.write(row(1), new Findings());
            checkpoint = List.of(writer.snapshot(1));
            writer.write(row(-1), new Findings());
        }
        try (Target.Writer writer = openExactlyOnce(0, 1, checkpoint)) {
            awaitCommitted("1");
            writer.write(row(2), new Findings());
            checkpoint = List.of(writer.snapshot(2));
        }
        try (Admin admin = cluster.admin()) {
            admin.fenceProducers(
                            List.of(PreparedTransaction.read(checkpoint).get(0).id()))
                    .all()
                    .get();
        }
        List<byte[]> spoilt = checkpoint;
        assertThatThrownBy(() -> openExactlyOnce(0, 1, spoilt))
                .hasMessageStartingWith("rows of the last checkpoint are lost");
    }

    @Test
    void aStreamGetsTransactionsByOneProperty() throws Exception {
        Definition.Stream stream = KafkaConnectorTest.stream(
                Map.of("topic", topic, "kafka.broker.list", cluster.address(), "millrace.delivery", "exactly-once"));
        try (Target.Writer writer =
                new KafkaConnector().target(stream, Map.of()).open(new Target.Context("job", 0, 1, List.of()))) {
            writer.write(
                    Batch.ofRows(List.of(DataType.BIGINT, DataType.STRING), List.of(List.of(1L, Text.of("a")))),
                    new Findings());
            writer.snapshot(1);
            assertThat(cluster.consume(topic)).isEmpty();
            writer.checkpointCompleted(1);
            awaitCommitted("1,a");
        }
    }

    /** A commit returns a moment before its markers are in the topic. The test's timeout ends the wait. */
    private void awaitCommitted(String... expected) {
        List<String> seen = new ArrayList<>();
        cluster.topics().consume(topic, true, message -> {
            seen.add(new String(message, UTF_8));
            return seen.size() < expected.length;
        });
        assertThat(cluster.consume(topic)).containsExactly(expected);
    }

    private Target.Writer openExactlyOnce(int subtask, int parallelism, List<byte[]> restored) throws Exception {
        DeclaredTable table = table(
                "id INT",
                "topic=" + topic + " format=csv sink.delivery-guarantee=exactly-once sink.transactional-id-prefix="
                        + topic);
        return TestTables.shipped(TestTables.connector(table).sink(table).target(List.of(), Changes.APPEND))
                .open(new Target.Context("job", subtask, parallelism, restored));
    }

    private static Batch row(long id) {
        return Batch.ofRows(List.of(DataType.INT), List.of(List.of(id)));
    }

    private static List<Object> change(long id, String name, long kind) {
        return List.of(id, Text.of(name), kind);
    }

    private static DeclaredTable table(String columns, String options) {
        DeclaredTable table =
                TestTables.declare(columns, options + " properties.bootstrap.servers=" + cluster.address());
        List<String> notices = new ArrayList<>();
        TestTables.connector(table).check(table, notices::add);
        assertThat(notices).isEmpty();
        return table;
    }

    private Map<Integer, Long> start(String options) {
        try (Feed.Survey survey = survey(options)) {
            return survey.startPositions();
        }
    }

    private Feed.Survey survey(String options) {
        DeclaredTable table = table(PEOPLE, "topic=" + topic + " format=csv " + options);
        return TestTables.connector(table)
                .source(table)
                .scan(List.of(), List.of(), OptionalLong.empty())
                .feed(directory.toString())
                .survey();
    }

    private static Findings write(DeclaredTable table, List<String> metadata, Changes changes, List<List<Object>> rows)
            throws Exception {
        TableSink sink = TestTables.connector(table).sink(table);
        sink.verify();
        List<DataType> types = new ArrayList<>(FlinkTypes.held(table.columns()));
        metadata.forEach(key -> types.add(FlinkTypes.heldAs(sink.metadata().get(key))));
        if (changes.hasKinds()) {
            types.add(Changes.TYPE);
        }
        Findings findings = new Findings();
        try (Target.Writer writer =
                TestTables.shipped(sink.target(metadata, changes)).open(new Target.Context("job", 0, 1, List.of()))) {
            writer.write(Batch.ofRows(types, rows), findings);
            writer.finish();
        }
        return findings;
    }

    /** Each row's values or problem, in the order of the partitions' numbers. */
    private List<String> read(DeclaredTable table, List<Integer> columns, String... metadata) throws Exception {
        TableSource.Scan scan =
                TestTables.connector(table).source(table).scan(columns, List.of(metadata), OptionalLong.empty());
        Feed feed = TestTables.shipped(scan.feed(directory.toString()));
        Decoder decoder = TestTables.shipped(scan.decoder()).create();
        List<String> lines = new ArrayList<>();
        try (Feed.Survey survey = feed.survey();
                Feed.Reader reader = feed.read()) {
            for (Map.Entry<Integer, Long> end : new TreeMap<>(survey.endPositions()).entrySet()) {
                reader.assign(end.getKey(), 0);
                long position = 0;
                while (position < end.getValue()) {
                    for (Messages messages : reader.poll(Duration.ofSeconds(1))) {
                        assertThat(messages.partition()).isEqualTo(end.getKey());
                        describe(decoder, messages, lines);
                        position = messages.nextPosition();
                    }
                }
            }
        }
        return lines;
    }

    private static void describe(Decoder decoder, Messages messages, List<String> lines) {
        Findings findings = new Findings();
        Batch rows = decoder.decode(messages, findings);
        for (int row = 0; row < rows.size(); row++) {
            if (findings.byRow().containsKey(row)) {
                lines.add(findings.byRow().get(row).reason());
            } else if (!findings.isRemoved(row)) {
                lines.add(rows.row(row).toString());
            }
        }
    }
}
