package dev.millrace.connector.kafka;

import static dev.millrace.connector.kafka.TestTables.shipped;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.catalog.Definition;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Publishes rows to a real broker, and reads them back as a stream. */
@Timeout(120)
class KafkaTargetIT extends BrokerFixture {
    private final KafkaConnector connector = new KafkaConnector();

    @Test
    void aSnapshotPublishesEachWritersRowsInOrder() throws Exception {
        String topic = cluster.newName();
        cluster.topics().create(topic, 2);
        // Nothing but the snapshot sends the last rows.
        Definition.Stream stream = stream(cluster, topic, Map.of("transwarp.producer.linger.ms", "60000"));
        Batch rows = rows(IntStream.range(0, 50_000).mapToObj(i -> "名" + i).toArray(String[]::new));
        try (Target.Writer writer = open(stream, 3)) {
            writer.write(rows, new Findings());
            writer.snapshot(1);
        }

        Decoder decoder = shipped(connector.decoder(stream, List.of(0, 1), Map.of(), ZoneOffset.UTC))
                .create();
        Feed feed = shipped(connector.feed(stream));
        try (Feed.Survey survey = feed.survey();
                Feed.Reader reader = feed.read()) {
            assertThat(survey.endPositions()).isEqualTo(Map.of(0, 0L, 1, 50_000L));
            reader.assign(1, 0);
            int next = 0;
            while (next < rows.size()) {
                for (Messages messages : reader.poll(Duration.ofMinutes(1))) {
                    Batch read = decoder.decode(messages, new Findings());
                    for (int row = 0; row < read.size(); row++) {
                        assertThat(read.row(row)).isEqualTo(rows.row(next++));
                    }
                }
            }
        }
    }

    @Test
    void rowsThatTheTopicCannotHoldAreSetAside() throws Exception {
        String topic = cluster.newTopicWithLimit(500);
        Findings findings = new Findings();
        try (Target.Writer writer = open(stream(cluster, topic, Map.of()), 0)) {
            writer.write(rows("fits", "x".repeat(600), "a,comma", "fits too"), findings);
            writer.finish();
        }
        assertThat(cluster.consume(topic)).containsExactly("0,fits", "3,fits too");
        assertThat(findings.byRow()).containsOnlyKeys(1, 2);
        assertThat(findings.byRow().get(1))
                .isEqualTo(new Findings.Finding(
                        ProblemKind.UNWRITABLE,
                        "the message has 602 bytes, and topic " + topic + " takes at most 372"));
    }

    @Test
    void aLostMessageFailsTheWriterForGood(@TempDir Path directory) throws Exception {
        Map<String, String> impatient = Map.of(
                "transwarp.producer.max.block.ms",
                "3000",
                "transwarp.producer.request.timeout.ms",
                "1000",
                "transwarp.producer.delivery.timeout.ms",
                "2000");
        try (TestCluster own = new TestCluster(directory);
                Target.Writer writer = open(stream(own, "t", impatient), 0)) {
            writer.write(rows("sent"), new Findings());
            writer.snapshot(1);
            own.close();
            assertThatThrownBy(() -> {
                        writer.write(rows("lost"), new Findings());
                        writer.snapshot(2);
                    })
                    .hasMessage("cannot reach Kafka at " + own.address());
            assertThatThrownBy(writer::finish).isInstanceOf(MillraceException.class);
        }
    }

    private Target.Writer open(Definition.Stream stream, int subtask) throws Exception {
        return shipped(connector.target(stream, Map.of())).open(new Target.Context("job", subtask, 4, List.of()));
    }

    private static Definition.Stream stream(TestCluster cluster, String topic, Map<String, String> more) {
        Map<String, String> properties = new HashMap<>(more);
        properties.putAll(Map.of("topic", topic, "kafka.broker.list", cluster.address()));
        return KafkaConnectorTest.stream(properties);
    }

    private static Batch rows(String... names) {
        return Batch.ofRows(
                List.of(DataType.BIGINT, DataType.STRING),
                IntStream.range(0, names.length)
                        .mapToObj(i -> List.<Object>of((long) i, Text.of(names[i])))
                        .toList());
    }
}
