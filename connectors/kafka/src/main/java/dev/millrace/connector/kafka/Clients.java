package dev.millrace.connector.kafka;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/**
 * A cluster, with the user's settings for its consumers and producers. Each client's settings come in three layers: our
 * defaults, then the user's, then the few that correctness depends on.
 */
record Clients(Endpoint endpoint, Map<String, String> consumerSettings, Map<String, String> producerSettings)
        implements Serializable {
    private static final List<String> SECURITY_PREFIXES = List.of("security.", "sasl.", "ssl.");

    private static final Map<String, String> CLIENT_DEFAULTS = Map.of(
            "metric.reporters", "",
            "enable.metrics.push", "false",
            // The operating system sizes socket buffers better than the client's fixed 64 KB.
            "receive.buffer.bytes", "-1",
            "send.buffer.bytes", "-1",
            // A topic that has just been created is ready within milliseconds.
            "retry.backoff.ms", "20");

    Clients {
        consumerSettings = Map.copyOf(consumerSettings);
        producerSettings = Map.copyOf(producerSettings);
    }

    /** The properties whose names have the prefix, without it. */
    static Map<String, String> below(String prefix, Map<String, String> properties) {
        Map<String, String> settings = new HashMap<>();
        properties.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                settings.put(key.substring(prefix.length()), value);
            }
        });
        return settings;
    }

    /** By Kafka's own rules. A class is left to the job, which may be the only one to have it. */
    static void checkValues(String prefix, Map<String, String> settings, ConfigDef rules) {
        settings.forEach((name, value) -> {
            ConfigDef.ConfigKey rule = rules.configKeys().get(name);
            if (rule == null || rule.type == ConfigDef.Type.CLASS) {
                return;
            }
            try {
                Object parsed = ConfigDef.parseType(name, value, rule.type);
                if (rule.validator != null) {
                    rule.validator.ensureValid(name, parsed);
                }
            } catch (ConfigException e) {
                String message = requireNonNull(e.getMessage());
                throw new MillraceException(prefix + name + " cannot be '" + Secrets.mask(name, value) + "'"
                        + (Secrets.isSecret(name) ? "" : message.substring(message.lastIndexOf(name) + name.length())));
            }
        });
    }

    /** An admin client that gives up when our patience ends. */
    static Admin admin(Endpoint endpoint, Map<String, String> security) {
        String patience = Long.toString(Endpoint.PATIENCE.toMillis());
        Map<String, String> timeouts = Map.of(
                AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, patience,
                AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, patience);
        return endpoint.call(() -> Admin.create(layers(endpoint, timeouts, security)));
    }

    /** An admin client with the producer's identity. */
    Admin admin() {
        return admin(endpoint, security(producerLayers(Map.of())));
    }

    /** An admin client with the consumer's identity. */
    Admin consumerAdmin() {
        return admin(endpoint, security(consumerSettings));
    }

    /** Keys and values are views of the bytes that were fetched, so neither is copied. */
    KafkaConsumer<ByteBuffer, ByteBuffer> consumer(Map<String, String> defaults, Map<String, String> overrides) {
        Map<String, String> settings = new HashMap<>(defaults);
        settings.put("isolation.level", "read_committed");
        settings.putAll(consumerSettings);
        if (!hasGroup()) {
            settings.remove("group.id");
        }
        // Positions belong to checkpoints, so the client neither saves nor moves them.
        settings.put("enable.auto.commit", "false");
        settings.put("auto.offset.reset", "none");
        return endpoint.call(() -> new KafkaConsumer<>(
                layers(endpoint, settings, overrides), new ByteBufferDeserializer(), new ByteBufferDeserializer()));
    }

    KafkaProducer<byte[], byte[]> producer(Map<String, String> defaults, Map<String, String> overrides) {
        return endpoint.call(() -> new KafkaProducer<>(
                layers(endpoint, producerLayers(defaults), overrides),
                new ByteArraySerializer(),
                new ByteArraySerializer()));
    }

    /** The cluster as its producers see it, for a survey on their behalf. */
    Clients asProducer() {
        return new Clients(endpoint, security(producerLayers(Map.of())), producerSettings);
    }

    boolean hasGroup() {
        return !consumerSettings.getOrDefault("group.id", "").isBlank();
    }

    /** How messages name a topic here. */
    String describe(String topic) {
        return "topic " + topic + " at " + endpoint.brokers();
    }

    /** Leaves out the settings, which may hold secrets. */
    @Override
    public String toString() {
        return "Kafka at " + endpoint.brokers();
    }

    private Map<String, String> producerLayers(Map<String, String> defaults) {
        Map<String, String> settings = new HashMap<>(defaults);
        settings.putAll(security(consumerSettings));
        settings.putAll(producerSettings);
        return settings;
    }

    private static Map<String, Object> layers(Endpoint endpoint, Map<String, String> lower, Map<String, String> upper) {
        Map<String, String> settings = new HashMap<>(CLIENT_DEFAULTS);
        settings.putAll(lower);
        settings.putAll(upper);
        settings.put("bootstrap.servers", endpoint.brokers());
        return Sasl.prepare(settings);
    }

    private static Map<String, String> security(Map<String, String> settings) {
        Map<String, String> security = new HashMap<>(settings);
        security.keySet().removeIf(key -> SECURITY_PREFIXES.stream().noneMatch(key::startsWith));
        return security;
    }
}
