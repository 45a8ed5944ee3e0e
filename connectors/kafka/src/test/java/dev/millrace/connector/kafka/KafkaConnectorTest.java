package dev.millrace.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.ObjectName;
import dev.millrace.connector.Connector;
import dev.millrace.connector.kerberos.Kerberos;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.kafka.common.security.JaasContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is known of a stream without a broker. */
class KafkaConnectorTest {
    private final KafkaConnector connector = new KafkaConnector();

    static Definition.Stream stream(Map<String, String> properties) {
        List<Column> columns = List.of(new Column("id", DataType.BIGINT), new Column("name", DataType.STRING));
        return new Definition.Stream(
                new ObjectName("default", "s"), columns, Map.of(), RowFormat.UNSPECIFIED, properties);
    }

    @Test
    void itIsFoundAndServesStreamsThatNameNoOtherSource() {
        assertThat(ServiceLoader.load(Connector.class)).hasAtLeastOneElementOfType(KafkaConnector.class);
        assertThat(connector.serves(stream(Map.of()))).isTrue();
        assertThat(connector.serves(stream(Map.of("source", "custom")))).isFalse();
    }

    @Test
    void onlyMisspeltKeysAreUnknown() {
        assertThat(connector.check(stream(Map.of(
                        "topic", "t",
                        "kafka.broker.list", "127.0.0.1:9092, [::1]:9092,PLAINTEXT://localhost:9092",
                        "timefield", "id",
                        "timefeld", "id",
                        "serialization.encoding", "GBK",
                        "transwarp.consumer.auto.offset.reset", "smallest",
                        "transwarp.consumer.group.di", "g",
                        "transwarp.producer.acks", "1"))))
                .containsExactly("timefeld", "transwarp.consumer.group.di");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            topic | "" | stream default.s has no topic
            transwarp.stream.kafka.keytab | k | a Kerberos login needs both transwarp.stream.kafka.keytab and transwarp.stream.kafka.principal
            topic | a,b | 'a,b' is not a Kafka topic's name
            kafka.broker.list | localhost | 'localhost' is not the address of a Kafka broker
            kafka.broker.list | , | '' is not the address of a Kafka broker
            kafka.broker.list | me:hunter2@localhost:9092 | a Kafka broker's address cannot hold a user name or password
            transwarp.consumer.auto.offset.reset | first | transwarp.consumer.auto.offset.reset cannot be 'first'
            transwarp.consumer.max.poll.records | 0 | transwarp.consumer.max.poll.records cannot be '0': Value must be at least 1
            transwarp.producer.batch.size | big | transwarp.producer.batch.size cannot be 'big': Not a number of type INT
            """)
    void aBadPropertyIsRefused(String key, String value, String message) {
        Map<String, String> properties = new HashMap<>(Map.of("topic", "t"));
        properties.put(key, value);
        assertThatThrownBy(() -> connector.check(stream(properties)))
                .isInstanceOf(MillraceException.class)
                .hasMessage(message);
    }

    @Test
    void aBrokenLoginFailsReadersAndWritersWithoutShowingThePassword() {
        Definition.Stream stream = stream(Map.of(
                "topic", "t",
                "kafka.broker.list", "127.0.0.1:1",
                "transwarp.consumer.security.protocol", "SASL_PLAINTEXT",
                "transwarp.consumer.sasl.mechanism", "PLAIN",
                "transwarp.consumer.sasl.jaas.config",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required password=my hunter2 x;"));
        Feed feed = connector.feed(stream);
        assertThat(feed.toString()).doesNotContain("hunter2");
        for (Runnable use : List.<Runnable>of(feed::survey, feed::read, () -> connector.target(stream, Map.of()))) {
            assertThatThrownBy(use::run)
                    .hasMessage("the sasl.jaas.config for Kafka at 127.0.0.1:1 is missing or cannot be read")
                    .hasNoCause();
        }
    }

    @Test
    void aKeytabsPathStaysTextInTheJaasLine() {
        String keytab = "C:\\keys\\a\" principal=\"b";
        Map<String, Object> settings = Sasl.prepare(
                Map.of("security.protocol", "sasl_ssl", Kerberos.KEYTAB, keytab, Kerberos.PRINCIPAL, "me@R"));
        assertThat(JaasContext.loadClientContext(settings)
                        .configurationEntries()
                        .get(0)
                        .getOptions())
                .isEqualTo(Map.of("useKeyTab", "true", "keyTab", keytab, "principal", "me@R"));
    }

    @Test
    void anUnknownHostIsNamed() {
        // With a hosts file named, the test JVM asks no name server.
        assertThat(System.getProperty("jdk.net.hosts.file")).isNotNull();
        Feed feed = connector.feed(stream(Map.of("topic", "t", "kafka.broker.list", "nowhere.invalid:9092")));
        assertThatThrownBy(feed::survey).hasMessage("cannot reach Kafka at nowhere.invalid:9092: unknown host");
    }
}
