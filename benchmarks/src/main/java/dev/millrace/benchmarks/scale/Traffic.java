package dev.millrace.benchmarks.scale;

import dev.millrace.connector.kafka.Topics;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Orders and their payments. New customers keep replacing the old, so whatever is kept for a key too long piles up. */
final class Traffic implements AutoCloseable {
    private static final int PARTITIONS = 3;
    private static final int ACTIVE_CUSTOMERS = 500;
    private static final int ORDERS_PER_NEW_CUSTOMER = 5;
    private static final int AMOUNTS = 100;
    private static final int DISORDER_MILLIS = 1000;

    private final Random random = new Random(1);
    private final KafkaProducer<String, String> producer;
    private long orders;

    Traffic(String brokers) {
        Topics topics = new Topics(brokers);
        topics.create("orders", PARTITIONS);
        topics.create("payments", PARTITIONS);
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", brokers), new StringSerializer(), new StringSerializer());
    }

    /** Publishes orders with the present time, until there have been so many in all. */
    void publishUpTo(long total) {
        for (; orders < total; orders++) {
            long millis = System.currentTimeMillis() - random.nextInt(DISORDER_MILLIS);
            long customer = orders / ORDERS_PER_NEW_CUSTOMER + random.nextInt(ACTIVE_CUSTOMERS);
            send("orders", orders + ",c" + customer + "," + random.nextInt(AMOUNTS) + "," + millis);
            if (random.nextBoolean()) {
                send("payments", orders + "," + random.nextInt(AMOUNTS) + "," + millis);
            }
        }
        producer.flush();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    private void send(String topic, String row) {
        var unused = producer.send(new ProducerRecord<>(topic, (int) (orders % PARTITIONS), null, row));
    }
}
