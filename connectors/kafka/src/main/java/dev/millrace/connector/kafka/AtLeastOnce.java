package dev.millrace.connector.kafka;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;

/** Messages are visible at once. After a failure, those since the last checkpoint are published again. */
record AtLeastOnce(KafkaProducer<byte[], byte[]> producer) implements Delivery {
    AtLeastOnce(Producers producers) {
        this(producers.create(Map.of()));
    }

    @Override
    public void flush() {
        producer.flush();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
