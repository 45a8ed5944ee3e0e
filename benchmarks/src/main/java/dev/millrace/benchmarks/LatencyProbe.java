package dev.millrace.benchmarks;

import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.core.error.MillraceException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Sends rows to a job at a steady rate and receives its results, from outside the job's process. A row's time counts from
 * when it was due to be sent, so a stall of the sender does not hide the rows that it delays.
 */
final class LatencyProbe implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);
    private static final long NANOS_PER_ROW = Duration.ofSeconds(1).toNanos() / Latency.ROWS_PER_SECOND;
    private static final long TICK_NANOS = Duration.ofMillis(1).toNanos();
    private static final int QUANTITIES = 10;
    private static final long GREETING = -1;

    private final String input;
    private final Runnable requireRunning;
    private final KafkaProducer<String, String> producer;
    private final KafkaConsumer<String, String> consumer;

    LatencyProbe(String brokers, String input, String output, Runnable requireRunning) {
        this.input = input;
        this.requireRunning = requireRunning;
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", brokers, "linger.ms", "0"), new StringSerializer(), new StringSerializer());
        consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", brokers, "auto.offset.reset", "earliest", "max.poll.records", "10000"),
                new StringDeserializer(),
                new StringDeserializer());
        consumer.assign(IntStream.range(0, Benchmark.PARTITIONS)
                .mapToObj(partition -> new TopicPartition(output, partition))
                .toList());
    }

    /** Returns once the job has answered a row. */
    void awaitJob() {
        long deadline = System.nanoTime() + LONGEST_SILENCE.toNanos();
        do {
            requireLife(deadline);
            send(0, GREETING + ",0,1");
        } while (consumer.poll(POLL).isEmpty());
    }

    LatencyComparison.Run run(int rows, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int[] items = random.ints(rows, 0, Items.ROWS).toArray();
        int[] quantities = random.ints(rows, 0, QUANTITIES).toArray();
        long[] delays = new long
                [(int) Arrays.stream(quantities)
                        .filter(quantity -> quantity > 0)
                        .count()];
        long start = System.nanoTime();
        CompletableFuture<Void> sending = CompletableFuture.runAsync(
                () -> sendAll(start, items, quantities), task -> new Thread(task, "latency-sender").start());
        long sum = 0;
        long deadline = start + LONGEST_SILENCE.toNanos();
        for (int received = 0; received < delays.length; requireLife(deadline)) {
            Iterable<ConsumerRecord<String, String>> results = consumer.poll(POLL);
            long now = System.nanoTime();
            for (ConsumerRecord<String, String> result : results) {
                String line = result.value().strip();
                int comma = line.indexOf(',');
                long row = Long.parseLong(line, 0, comma, 10);
                if (row != GREETING) {
                    delays[received++] = now - due(start, row);
                    sum += Checksum.scramble(Checksum.withCell(
                            Checksum.withCell(0, row), Long.parseLong(line, comma + 1, line.length(), 10)));
                    deadline = now + LONGEST_SILENCE.toNanos();
                }
            }
        }
        sending.join();
        Arrays.sort(delays);
        return new LatencyComparison.Run(
                millis(delays, 0.5), millis(delays, 0.99), millis(delays, 0.999), new Checksum(delays.length, sum));
    }

    @Override
    public void close() {
        try (producer) {
            consumer.close();
        }
    }

    private void sendAll(long start, int[] items, int[] quantities) {
        for (int row = 0; row < items.length; row++) {
            for (long early = due(start, row) - System.nanoTime();
                    early > 0;
                    early = due(start, row) - System.nanoTime()) {
                LockSupport.parkNanos(early);
            }
            send(row % Benchmark.PARTITIONS, row + "," + items[row] + "," + quantities[row]);
        }
    }

    /** Each millisecond's rows are due together. */
    private static long due(long start, long row) {
        return start + row * NANOS_PER_ROW / TICK_NANOS * TICK_NANOS;
    }

    /** A row that is not delivered shows as a result that never comes. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void send(int partition, String line) {
        producer.send(new ProducerRecord<>(input, partition, null, line));
    }

    private void requireLife(long deadline) {
        requireRunning.run();
        if (System.nanoTime() - deadline > 0) {
            throw new MillraceException("the job has given no result for " + LONGEST_SILENCE.toMinutes() + " minutes");
        }
    }

    private static double millis(long[] sortedNanos, double quantile) {
        return sortedNanos[(int) (quantile * (sortedNanos.length - 1))] / 1e6;
    }
}
