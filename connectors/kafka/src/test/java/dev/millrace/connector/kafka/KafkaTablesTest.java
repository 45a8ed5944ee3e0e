package dev.millrace.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.error.MillraceException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is said of a table's options, with no broker. */
class KafkaTablesTest {
    private static final String BROKER = "properties.bootstrap.servers=127.0.0.1:1 ";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            format=csv                                                  | table t needs exactly one of 'topic' and 'topic-pattern'
            topic=a,b format=csv                                        | 'a,b' is not a Kafka topic's name
            topic-pattern=( format=csv                                  | table t has a 'topic-pattern' that is not a regular expression
            topic=a                                                     | table t has no 'format'
            topic=a format=csv value.format=csv                         | table t has both 'format' and 'value.format'
            topic=a value.format=csv csv.field-delimiter=;              | table t has 'value.format', so it cannot have the option 'csv.field-delimiter'
            topic=a format=csv scan.startup.mode=first                  | scan.startup.mode cannot be 'first'
            topic=a format=csv scan.startup.mode=timestamp              | table t has no 'scan.startup.timestamp-millis'
            topic=a;b format=csv scan.bounded.mode=specific-offsets     | table t reads several topics
            topic=a format=csv properties.max.poll.records=0            | properties.max.poll.records cannot be '0'
            topic=a format=csv key.format=csv                           | table t has no 'key.fields'
            topic=a format=csv key.format=csv key.fields=nope           | table t has no physical column 'nope'
            topic=a format=csv key.format=canal-json key.fields=id      | table t cannot have keys in canal-json
            topic=a format=csv key.fields-prefix=k_                     | table t has a 'key.fields-prefix', but
            topic=a format=csv sink.partitioner=com.example.Mine        | sink.partitioner cannot be 'com.example.Mine'
            topic=a format=csv sink.semantic=exactly-once               | table t cannot have the option 'sink.semantic'
            topic=a format=csv scan.topic-partition-discovery.interval=0s | table t cannot have the option 'scan.topic-
            connector=upsert-kafka topic=a value.format=csv             | table t has no 'key.format'
            connector=upsert-kafka topic=a scan.startup.mode=timestamp  | table t cannot have the option 'scan.startup.mode'
            """)
    void anOptionThatCannotWorkIsRefused(String options, String message) {
        assertThatThrownBy(() -> notices(options))
                .isInstanceOf(MillraceException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void anOptionWithNoEffectIsNoted() {
        assertThat(
                        notices(
                                "topic=a format=csv csv.null-literal=x csv.feld-delimiter=; sink.parallelism=2 properties.acks=1"))
                .containsExactly(
                        "'csv.feld-delimiter' is not an option of t; did you mean 'csv.field-delimiter'?",
                        "'sink.parallelism' has no effect: every part of a job has the job's parallelism");
    }

    @Test
    void theDefaultStartNeedsAGroup() {
        DeclaredTable table = TestTables.declare("id INT", BROKER + "topic=a format=csv");
        TableSource.Scan scan =
                TestTables.connector(table).source(table).scan(List.of(), List.of(), OptionalLong.empty());
        assertThatThrownBy(() -> scan.feed("unused")).hasMessageContaining("has no 'properties.group.id'");
    }

    @Test
    void transactionsRefuseAProducerThatCouldLoseMessages() {
        DeclaredTable table = TestTables.declare(
                "id INT", BROKER + "topic=a format=csv sink.delivery-guarantee=exactly-once properties.acks=1");
        assertThatThrownBy(() -> TestTables.connector(table).sink(table).target(List.of(), Changes.APPEND))
                .hasMessage("delivery exactly once needs Kafka's idempotent producer");
    }

    @Test
    void secretsStayOutOfWhatIsShownAndStored() {
        DeclaredTable table = TestTables.declare(
                "id INT", BROKER + "topic=a format=csv properties.group.id=g properties.ssl.key.password=hunter2");
        FlinkConnector connector = TestTables.connector(table);
        assertThat(List.of(
                                connector.identity(table),
                                connector
                                        .source(table)
                                        .scan(List.of(), List.of(), OptionalLong.empty())
                                        .feed("unused"),
                                connector.sink(table).target(List.of(), Changes.APPEND))
                        .toString())
                .contains("127.0.0.1:1")
                .doesNotContain("hunter2");
        assertThat(connector.hosts(table)).containsExactly("127.0.0.1");
    }

    private static List<String> notices(String options) {
        DeclaredTable table = TestTables.declare("id INT", BROKER + options);
        List<String> notices = new ArrayList<>();
        TestTables.connector(table).check(table, notices::add);
        return notices;
    }
}
