package dev.millrace.connector.kafka;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;

/** Decides when the messages that are sent become visible. Used by one thread. */
sealed interface Delivery extends AutoCloseable permits AtLeastOnce, ExactlyOnce {
    /** Makes producers with the publisher's settings, and some more. */
    interface Producers {
        KafkaProducer<byte[], byte[]> create(Map<String, String> settings);
    }

    /** For the next message. */
    KafkaProducer<byte[], byte[]> producer();

    /** Waits until every message is acknowledged or has failed. */
    void flush();

    /** Makes the messages visible that are flushed, without waiting for a checkpoint. */
    default void commitNow() {}

    /** Called after a flush. Returns what recovery needs. */
    default List<PreparedTransaction> snapshot(long checkpoint) {
        return List.of();
    }

    default void checkpointCompleted(long checkpoint) {}

    @Override
    void close();
}
