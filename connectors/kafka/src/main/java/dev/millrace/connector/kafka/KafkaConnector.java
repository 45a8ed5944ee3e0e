package dev.millrace.connector.kafka;

import static java.util.Objects.requireNonNull;

import dev.millrace.catalog.Definition;
import dev.millrace.connector.Connector;
import dev.millrace.connector.kerberos.Kerberos;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Options;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import dev.millrace.format.TextFormat;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Serves streams that are Kafka topics, which is all that do not name another {@code source}. */
public final class KafkaConnector implements Connector.ForStreams {
    private static final String TOPIC = "topic";
    private static final String BROKERS = "kafka.broker.list";
    private static final String SOURCE = "source";
    private static final String DELIVERY = "millrace.delivery";
    private static final String CONSUMER = "transwarp.consumer.";
    private static final String PRODUCER = "transwarp.producer.";
    private static final String OLD_KEYTAB = "transwarp.stream.kafka.keytab";
    private static final String OLD_PRINCIPAL = "transwarp.stream.kafka.principal";

    /** The planner reads these, or nothing does. */
    private static final Set<String> OTHER_STREAM_PROPERTIES = Set.of(
            "kafka.zookeeper",
            "timefield",
            "timeformat",
            "use.lowlevel.consumer",
            "millrace.watermark.delay",
            "millrace.idle.timeout");

    @Override
    public boolean serves(Definition.Stored definition) {
        return definition instanceof Definition.Stream
                && definition.properties().getOrDefault(SOURCE, "kafka").equalsIgnoreCase("kafka");
    }

    @Override
    public Set<String> check(Definition.Stored definition) {
        Map<String, String> properties = definition.properties();
        Subscription.checkName(required(definition, TOPIC));
        if (properties.containsKey(BROKERS)) {
            Endpoint.check(required(definition, BROKERS));
        }
        Map<String, String> consumerSettings = consumerSettings(properties);
        start(definition);
        isExactlyOnce(definition);
        consumerSettings.remove(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG);
        Clients.checkValues(CONSUMER, consumerSettings, ConsumerConfig.configDef());
        Clients.checkValues(PRODUCER, Clients.below(PRODUCER, properties), ProducerConfig.configDef());
        format(definition);

        Set<String> unknown = new TreeSet<>(properties.keySet());
        unknown.removeAll(knownProperties());
        return unknown;
    }

    @Override
    public Set<String> knownProperties() {
        Set<String> known = new TreeSet<>(OTHER_STREAM_PROPERTIES);
        known.addAll(List.of(TOPIC, BROKERS, SOURCE, DELIVERY, OLD_KEYTAB, OLD_PRINCIPAL));
        known.addAll(Kerberos.KEYS);
        known.addAll(TextFormat.knownProperties());
        ConsumerConfig.configNames().forEach(name -> known.add(CONSUMER + name));
        ProducerConfig.configNames().forEach(name -> known.add(PRODUCER + name));
        return known;
    }

    @Override
    public Feed feed(Definition.Stream stream) {
        return new KafkaFeed(clients(stream), Subscription.of(required(stream, TOPIC)), start(stream), null, List.of());
    }

    @Override
    public Decoder.Factory decoder(
            Definition.Stream stream, List<Integer> columns, Map<Integer, String> timePatterns, ZoneId zone) {
        return format(stream).decoder(columns, timePatterns, zone);
    }

    /** Connects, so that a broker that cannot be reached fails the statement and not the running job. */
    @Override
    public Target target(Definition.Stored definition, Map<String, String> settings) {
        Clients clients = clients(definition);
        String topic = required(definition, TOPIC);
        TopicSurvey.partitionCount(clients.asProducer(), topic);
        return new KafkaTarget(
                clients,
                Subscription.of(topic),
                MessageLayout.ofText(format(definition), definition.columns().size()),
                true,
                isExactlyOnce(definition) ? "millrace" : null);
    }

    private static Boundary start(Definition.Stored stream) {
        return Boundary.Committed.of(CONSUMER, stream.properties(), "latest");
    }

    private static boolean isExactlyOnce(Definition.Stored stream) {
        return new Options(stream.properties()).is(DELIVERY, "exactly-once", "at-least-once");
    }

    private static Clients clients(Definition.Stored stream) {
        return new Clients(
                new Endpoint(required(stream, BROKERS)),
                consumerSettings(stream.properties()),
                Clients.below(PRODUCER, stream.properties()));
    }

    /** The older spelling of a Kerberos login also stands for its protocol. */
    private static Map<String, String> consumerSettings(Map<String, String> properties) {
        Map<String, String> settings = new HashMap<>(Kerberos.among(properties));
        if (properties.containsKey(OLD_KEYTAB) != properties.containsKey(OLD_PRINCIPAL)) {
            throw new MillraceException(
                    "a Kerberos login needs both " + OLD_KEYTAB + " and " + OLD_PRINCIPAL, "Add the missing one.");
        } else if (properties.containsKey(OLD_KEYTAB)) {
            settings.put(Kerberos.KEYTAB, properties.get(OLD_KEYTAB));
            settings.put(Kerberos.PRINCIPAL, requireNonNull(properties.get(OLD_PRINCIPAL)));
            settings.put(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "SASL_PLAINTEXT");
        }
        settings.putAll(Clients.below(CONSUMER, properties));
        return settings;
    }

    private static TextFormat format(Definition.Stored stream) {
        return TextFormat.forStream(stream.columns(), stream.format(), stream.properties());
    }

    private static String required(Definition.Stored stream, String key) {
        String value = stream.properties().getOrDefault(key, "").strip();
        if (value.isEmpty()) {
            throw new MillraceException(
                    "stream " + stream.name() + " has no " + key, "Add '" + key + "'='…' to its TBLPROPERTIES.");
        }
        return value;
    }
}
