package dev.millrace.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connector.kafka.Topics;
import dev.millrace.core.time.ManualClock;
import dev.millrace.engine.cluster.FlinkCluster;
import dev.millrace.engine.cluster.LocalServices;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real broker and embedded Flink for a whole class, and a home, a manual clock and topics for each test. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
abstract class JobFixture {
    static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    private static final AtomicInteger TESTS = new AtomicInteger();

    @TempDir
    static Path serviceDirectory;

    private static LocalServices services;

    @TempDir
    Path directory;

    ManualClock clock;
    private String topicPrefix;

    @BeforeAll
    static void startServices() {
        services = new LocalServices(serviceDirectory, Map.of());
    }

    @AfterAll
    static void stopServices() {
        services.close();
    }

    @BeforeEach
    void startClock() throws IOException {
        clock = new ManualClock(Files.createDirectory(directory.resolve("clock")));
        clock.set(START);
        topicPrefix = "test" + TESTS.incrementAndGet() + "-";
    }

    static int closedPort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    static FlinkCluster flink() {
        return services.flink();
    }

    Path home() {
        return directory.resolve("home");
    }

    /** Checkpoints happen only when a test asks for them. */
    EngineOptions options() {
        return EngineOptions.of(home())
                .withClock(clock)
                .withSharedServices(services)
                .withSettings(Map.of(
                        "table.local-time-zone", "UTC",
                        "morphling.job.checkpoint.interval", "100 d",
                        "prefix", topicPrefix));
    }

    static String stream(String name, String columns) {
        return "CREATE STREAM %1$s (%2$s) TBLPROPERTIES ('topic'='${prefix}%1$s');".formatted(name, columns);
    }

    void createTopic(String stream, int partitions) {
        new Topics(services.broker().address()).create(topicPrefix + stream, partitions);
    }

    void produce(String stream, String... lines) {
        new Topics(services.broker().address())
                .produce(
                        topicPrefix + stream,
                        Stream.of(lines).map(line -> line.getBytes(UTF_8)).iterator(),
                        OptionalInt.of(0),
                        OptionalLong.empty());
    }

    /** Lets the jobs read all that was produced, then moves the clock. */
    void advance(User user, int seconds) {
        user.engine.settle();
        clock.set(clock.epochMillis() + seconds * 1000L);
    }
}
