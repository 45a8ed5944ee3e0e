package dev.millrace.benchmarks.scale;

import dev.millrace.benchmarks.server.BenchServer;
import dev.millrace.broker.EmbeddedBroker;
import dev.millrace.engine.home.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A server, and a Kafka broker outside its home. The server's temporary files are inside, where they are counted. */
final class Rig implements AutoCloseable {
    private final BenchServer server = new BenchServer();
    private final Path directory = Files.createTempDirectory("millrace-bench-");
    private final EmbeddedBroker broker =
            EmbeddedBroker.start(directory.resolve("data"), directory.resolve("broker.log"));
    private final Thread onExit = new Thread(this::stop);

    Rig(String javaOptions, String... settings) throws IOException, InterruptedException {
        Runtime.getRuntime().addShutdownHook(onExit);
        Files.writeString(
                server.home().resolve("millrace.properties"),
                "kafka.broker.list=" + broker.address() + "\n" + String.join("\n", settings));
        server.start(String.join(
                " ",
                javaOptions,
                "-Djava.io.tmpdir=" + Files.createDirectory(server.home().resolve("tmp")),
                System.getenv().getOrDefault("MILLRACE_JAVA_OPTS", "")));
    }

    BenchServer server() {
        return server;
    }

    String brokers() {
        return broker.address();
    }

    /** A new one outside the home. */
    Path newDirectory() throws IOException {
        return Files.createTempDirectory(directory, "files-");
    }

    double cpuSeconds() {
        return server.cpuTime().toMillis() / 1e3;
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(onExit);
        stop();
    }

    private void stop() {
        server.close();
        broker.close();
        FileTrees.delete(directory);
    }
}
