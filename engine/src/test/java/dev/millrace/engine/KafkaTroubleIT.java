package dev.millrace.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.broker.EmbeddedBroker;
import dev.millrace.connector.kafka.Topics;
import dev.millrace.engine.job.Job;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** One job lives through all that can happen to its topic. Its status names each cause, and no row is lost or repeated. */
class KafkaTroubleIT extends JobFixture {
    private static final String TOPIC = "orders";
    private static final String ROWS = "SELECT n FROM t ORDER BY n";

    private EmbeddedBroker broker;

    @Test
    void aJobNamesEachTroubleAndGoesOnByItself() throws Exception {
        broker = startBroker();
        try (User user = new User(options())) {
            Job job = user.start("""
                    CREATE STREAM s (n INT) TBLPROPERTIES ('topic'='%s', 'kafka.broker.list'='%s');
                    CREATE TABLE t (n INT);
                    SET stream.id=copy;
                    INSERT INTO t SELECT n FROM s""".formatted(TOPIC, broker.address()));
            send(0, "1");
            assertThat(user.settled(ROWS)).containsExactly("1");

            broker.close();
            awaitLastError(user, error -> error.startsWith("cannot reach Kafka at " + broker.address()));
            broker = startBroker();
            send(0, "2");
            awaitLastError(user, String::isEmpty);

            topics().create(TOPIC, 2);
            send(1, "3");
            while (user.settled(ROWS).size() < 3) {
                Thread.sleep(50);
            }

            topics().delete(List.of(TOPIC));
            awaitLastError(
                    user, error -> error.startsWith("topic orders at " + broker.address() + " no longer exists"));
            topics().create(TOPIC, 2);
            send(0, "4", "5", "6");
            awaitLastError(user, error -> error.contains("was deleted and created again"));
            assertThat(user.settled(ROWS)).containsExactly("1", "2", "3", "4", "5", "6");
            assertThat(job.lastRestart()).isEmpty();

            user.run("STOP STREAMJOB copy");
            send(0, "7", "8", "9");
            try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
                admin.deleteRecords(Map.of(new TopicPartition(TOPIC, 0), RecordsToDelete.beforeOffset(5)))
                        .all()
                        .get();
            }
            user.run("INSERT INTO t SELECT n FROM s");
            awaitLastError(user, error -> error.contains("offsets 3 to 4 of partition 0 of topic orders"));
            assertThat(user.settled(ROWS)).containsExactly("1", "2", "3", "4", "5", "6", "9");
        } finally {
            broker.close();
        }
    }

    private static void awaitLastError(User user, Predicate<String> wanted) throws InterruptedException {
        int column = JobRow.COLUMNS.indexOf("last_error");
        while (!wanted.test(user.run("LIST STREAMJOBS").get(0).split("\\|", -1)[column])) {
            Thread.sleep(100);
        }
    }

    private EmbeddedBroker startBroker() {
        return EmbeddedBroker.start(directory.resolve("broker"), directory.resolve("broker.log"));
    }

    private Topics topics() {
        return new Topics(broker.address());
    }

    private void send(int partition, String... lines) {
        topics().produce(
                        TOPIC,
                        Stream.of(lines).map(line -> line.getBytes(UTF_8)).iterator(),
                        OptionalInt.of(partition),
                        OptionalLong.empty());
    }
}
