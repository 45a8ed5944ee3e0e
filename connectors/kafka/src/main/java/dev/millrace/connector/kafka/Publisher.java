package dev.millrace.connector.kafka;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Sends messages, in order within each partition. It learns a topic's size limit first, so that an oversized message is
 * known before it is sent. Once a send has failed, every later call fails. Used by one thread.
 */
final class Publisher implements AutoCloseable {
    /** More than Kafka's framing adds to a value that travels alone. */
    private static final int FRAMING_BYTES = 128;

    /** The limit assumed where the broker does not tell this user the topic's. It is Kafka's default. */
    private static final int USUAL_LIMIT_BYTES = 1 << 20;

    private static final int BATCH_BYTES = 256 << 10;
    private static final int BUFFER_BYTES = 16 << 20;
    /** The buffer has to hold a whole message, so it grows this far for a topic that takes longer ones. */
    private static final int MAX_BUFFER_BYTES = 64 << 20;

    private record Shape(int partitionCount, int limitBytes) {}

    private final Clients clients;
    private final Map<String, Shape> shapes = new HashMap<>();
    private final int requestBytes;
    private final Delivery delivery;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final Callback keepFailure = (sent, exception) -> {
        if (exception != null) {
            failure.compareAndSet(null, exception);
        }
    };

    /** {@code topics} are those known so far. It may send to others too. */
    Publisher(Clients clients, List<String> topics, Function<Delivery.Producers, Delivery> delivery) {
        this.clients = clients;
        int[] limits = topics.stream()
                .mapToInt(topic -> shape(topic).limitBytes())
                .sorted()
                .toArray();
        int largest = limits.length == 0 ? USUAL_LIMIT_BYTES : limits[limits.length - 1];
        int bufferBytes = setting("buffer.memory", Math.max(BUFFER_BYTES, Math.min(largest, MAX_BUFFER_BYTES)));
        requestBytes = Math.min(setting("max.request.size", largest), bufferBytes);
        int batchBytes = Math.min(
                Math.min(requestBytes, limits.length == 0 ? largest : limits[0]), setting("batch.size", BATCH_BYTES));
        this.delivery = delivery.apply(extra -> {
            Map<String, String> overrides = new HashMap<>(extra);
            overrides.put("max.request.size", Integer.toString(requestBytes));
            overrides.put("batch.size", Integer.toString(batchBytes));
            // Rows come in batches already, and under load more gather while a request is out, so none need wait.
            return clients.producer(
                    Map.of("buffer.memory", Integer.toString(bufferBytes), "linger.ms", "0"), overrides);
        });
    }

    int partitionCount(String topic) {
        return shape(topic).partitionCount();
    }

    /** Why the topic cannot hold a message of this size, as the end of a sentence about it; empty if it can. */
    Optional<String> refusal(String topic, int messageBytes) {
        int most = Math.min(shape(topic).limitBytes(), requestBytes) - FRAMING_BYTES;
        return messageBytes <= most
                ? Optional.empty()
                : Optional.of("has " + messageBytes + " bytes, and topic " + topic + " takes at most " + most);
    }

    void send(ProducerRecord<byte[], byte[]> message) {
        try {
            // The callback sees what the future would.
            var unused = delivery.producer().send(message, keepFailure);
        } catch (InterruptException e) {
            throw e;
        } catch (KafkaException e) {
            failure.compareAndSet(null, e);
        }
        check();
    }

    /** Waits until the broker has acknowledged every message. */
    void flush() {
        delivery.flush();
        check();
    }

    /** What it sends through. Flush before asking it for a snapshot or a commit. */
    Delivery delivery() {
        return delivery;
    }

    void check() {
        Exception first = failure.get();
        if (first != null) {
            throw clients.endpoint().explain(first);
        }
    }

    /** Abandons what has not been flushed. */
    @Override
    public void close() {
        delivery.close();
    }

    private Shape shape(String topic) {
        Shape shape = shapes.get(topic);
        if (shape == null) {
            shape = new Shape(TopicSurvey.partitionCount(clients.asProducer(), topic), topicLimit(topic));
            shapes.put(topic, shape);
        }
        return shape;
    }

    private int setting(String key, int fallback) {
        String value = clients.producerSettings().get(key);
        return value == null ? fallback : (int) Math.min(Long.parseLong(value.strip()), Integer.MAX_VALUE);
    }

    private int topicLimit(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        try (Admin admin = clients.admin()) {
            return clients.endpoint().call(() -> {
                try {
                    return Integer.parseInt(requireNonNull(admin.describeConfigs(List.of(resource))
                                    .all()
                                    .get()
                                    .get(resource))
                            .get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG)
                            .value());
                } catch (ExecutionException e) {
                    if (e.getCause() instanceof ApiException) {
                        return setting("max.request.size", USUAL_LIMIT_BYTES);
                    }
                    throw e;
                }
            });
        }
    }
}
