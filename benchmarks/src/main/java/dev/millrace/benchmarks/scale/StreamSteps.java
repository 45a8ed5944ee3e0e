package dev.millrace.benchmarks.scale;

import dev.millrace.connector.kafka.Topics;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Jobs that read a topic's backlog to its end, with a checkpoint each second. */
final class StreamSteps {
    private static final int FEW_PARTITIONS = 4;
    private static final int FEW_KEYS = 1000;
    private static final int WIDE_ROW_BYTES = 200;
    private static final int ROWS_PER_PARTITION = 5000;

    private static final String WINDOWS = """
            SELECT count(*), max(char_length(padding)) FROM TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '%s' SECOND(5))
            GROUP BY k, window_start, window_end""";

    private StreamSteps() {}

    /** A topic's rows are a millisecond apart, and go to its partitions in turn. */
    private record Backlog(int rows, int keys, int partitions, int paddingBytes) {}

    static void rows(Trial trial) throws IOException, SQLException, InterruptedException {
        run(trial, "windows", new Backlog(trial.size, FEW_KEYS, FEW_PARTITIONS, 1), WINDOWS.formatted(60));
    }

    static void keys(Trial trial) throws IOException, SQLException, InterruptedException {
        run(trial, "one window", new Backlog(trial.size, trial.size, FEW_PARTITIONS, 1), WINDOWS.formatted(86_400));
    }

    static void state(Trial trial) throws IOException, SQLException, InterruptedException {
        run(
                trial,
                "a regular join",
                new Backlog(trial.size, trial.size, FEW_PARTITIONS, WIDE_ROW_BYTES),
                "SELECT 1, char_length(a.padding || b.padding) FROM events a JOIN events b ON a.k = b.k");
    }

    static void partitions(Trial trial) throws IOException, SQLException, InterruptedException {
        Backlog backlog = new Backlog(trial.size * ROWS_PER_PARTITION, FEW_KEYS, trial.size, WIDE_ROW_BYTES);
        run(trial, "windows", backlog, WINDOWS.formatted(60));
    }

    /** The query's first column adds up to the number of rows. */
    private static void run(Trial trial, String label, Backlog backlog, String query)
            throws IOException, SQLException, InterruptedException {
        Topics topics = new Topics(trial.rig.brokers());
        topics.create(trial.name, backlog.partitions());
        publish(trial, backlog);
        trial.execute("""
                SET morphling.job.checkpoint.interval=1000;
                CREATE TABLE events (
                  k BIGINT, millis BIGINT, padding STRING, ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts)
                WITH ('connector'='kafka', 'topic'='%s', 'format'='csv',
                  'scan.startup.mode'='earliest-offset', 'scan.bounded.mode'='latest-offset');
                CREATE TABLE results (n BIGINT, width INT) STORED AS ORC""".formatted(trial.name));
        trial.step(label, () -> trial.execute("INSERT INTO results " + query));
        trial.expectValue(backlog.rows(), "SELECT sum(n) FROM results");
        topics.delete(List.of(trial.name));
    }

    private static void publish(Trial trial, Backlog backlog) {
        String padding = "," + "x".repeat(backlog.paddingBytes());
        try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", trial.rig.brokers(), "linger.ms", "100"),
                new StringSerializer(),
                new StringSerializer())) {
            for (int row = 0; row < backlog.rows(); row++) {
                var unused = producer.send(new ProducerRecord<>(
                        trial.name, row % backlog.partitions(), null, row % backlog.keys() + "," + row + padding));
            }
        }
    }
}
