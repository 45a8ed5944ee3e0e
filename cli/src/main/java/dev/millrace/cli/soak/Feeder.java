package dev.millrace.cli.soak;

import dev.millrace.connector.kafka.Topics;
import dev.millrace.core.error.MillraceException;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Publishes the input at a steady rate, whether or not anything is reading it. */
final class Feeder implements AutoCloseable {
    private static final int PARTITIONS = 3;
    private static final int TICK_MILLIS = 20;
    private static final int ORDERS_PER_TICK = 20;

    private final Input input = new Input();
    private final Random random;
    private final KafkaProducer<String, String> producer;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private int sentOrders;
    private int sentPayments;
    private boolean finished;

    Feeder(String brokers, long seed) {
        random = new Random(seed);
        Topics topics = new Topics(brokers);
        topics.create("orders", PARTITIONS);
        topics.create("payments", PARTITIONS);
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", brokers), new StringSerializer(), new StringSerializer());
        ScheduledFuture<?> unused = timer.scheduleAtFixedRate(this::tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Ends every partition with a row that closes the windows, and returns all that the broker has acknowledged. */
    synchronized Input finish() {
        finished = true;
        // Else one partition could end, and go idle, before another has its last ordinary rows.
        producer.flush();
        for (int partition = 0; partition < PARTITIONS; partition++) {
            input.addClosingRows();
        }
        sendNewRows();
        producer.flush();
        Exception cause = failure.get();
        if (cause != null) {
            throw new MillraceException(null, "cannot publish the soak's input: " + cause, null, cause);
        }
        return input;
    }

    @Override
    public void close() {
        timer.shutdownNow();
        producer.close(Duration.ZERO);
    }

    private synchronized void tick() {
        if (!finished) {
            for (int i = 0; i < ORDERS_PER_TICK; i++) {
                input.grow(random);
            }
            sendNewRows();
        }
    }

    private void sendNewRows() {
        for (; sentOrders < input.orders().size(); sentOrders++) {
            Input.Order order = input.orders().get(sentOrders);
            send("orders", sentOrders, Input.row(order.id(), order.customer(), order.amount(), order.millis()));
        }
        for (; sentPayments < input.payments().size(); sentPayments++) {
            Input.Payment payment = input.payments().get(sentPayments);
            send("payments", sentPayments, Input.row(payment.id(), payment.fee(), payment.millis()));
        }
    }

    private void send(String topic, int number, String row) {
        var unused = producer.send(
                new ProducerRecord<>(topic, number % PARTITIONS, null, row),
                (sent, cause) -> failure.compareAndSet(null, cause));
    }
}
