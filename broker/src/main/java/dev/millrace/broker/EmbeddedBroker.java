package dev.millrace.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.thread.Daemons;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A Kafka broker in a child JVM. It listens on 127.0.0.1 only, keeps its messages until their topic is deleted, and
 * stops when it is closed or this process dies, however it dies. Ctrl-C in a terminal does not stop it, so that jobs can
 * stop first.
 */
public final class EmbeddedBroker implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(BrokerMain.STOP_SECONDS + 5);
    private static final String LIBRARY_DIRECTORY = "broker-lib";

    // Chosen for a quick start. Fetched messages go from file to socket without passing through the JVM.
    private static final List<String> JVM_OPTIONS = List.of(
            "-Xms256m",
            "-Xmx512m",
            // A collection stops it for some milliseconds however little is live, so they must be rare.
            "-Xmn192m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:+ExitOnOutOfMemoryError",
            "-Djava.net.preferIPv4Stack=true",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd HH:mm:ss.SSS");

    private final Process process;
    private final Path logFile;
    private final CompletableFuture<String> report = new CompletableFuture<>();

    private EmbeddedBroker(Process process, Path logFile) {
        this.process = process;
        this.logFile = logFile;
    }

    /** Returns at once, while the broker starts. It takes the port that it had last time, if that is free. */
    public static EmbeddedBroker start(Path dataDirectory, Path logFile) {
        return start(dataDirectory, logFile, List.of(), Map.of());
    }

    /** The same with options for its JVM and Kafka's own settings. Their {@code listeners} are added to the plain one. */
    public static EmbeddedBroker start(
            Path dataDirectory, Path logFile, List<String> javaOptions, Map<String, String> settings) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        command.addAll(javaOptions);
        command.addAll(List.of("-cp", classPath(), BrokerMain.class.getName()));
        command.add(dataDirectory.toAbsolutePath().toString());
        settings.forEach((key, value) -> command.addAll(List.of(key, value)));
        try {
            Files.createDirectories(dataDirectory);
            Files.createDirectories(requireNonNull(logFile.toAbsolutePath().getParent()));
            Process process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.appendTo(logFile.toFile()))
                    .start();
            EmbeddedBroker broker = new EmbeddedBroker(process, logFile);
            Daemons.start("embedded-broker-output", broker::listen);
            return broker;
        } catch (IOException e) {
            throw new MillraceException(
                    null,
                    "cannot start the embedded Kafka broker: " + e,
                    "Check that " + dataDirectory + " and " + logFile + " can be written.",
                    e);
        }
    }

    /** The address of the broker that some process has running on a data directory, if there is one. */
    public static Optional<String> runningOn(Path dataDirectory) {
        try (FileChannel lock = FileChannel.open(dataDirectory.resolve(BrokerMain.LOCK_FILE))) {
            return lock.tryLock(0, Long.MAX_VALUE, true) != null
                    ? Optional.empty()
                    : Optional.of(
                            BrokerMain.HOST + ":" + Files.readString(dataDirectory.resolve(BrokerMain.PORT_FILE)));
        } catch (IOException neverStarted) {
            return Optional.empty();
        }
    }

    /** {@code 127.0.0.1:PORT}. Waits until the broker takes requests. */
    public String address() {
        String line = report.completeOnTimeout(
                        BrokerMain.FAILED + "it was not ready after " + START_TIMEOUT.toSeconds() + " seconds",
                        START_TIMEOUT.toSeconds(),
                        TimeUnit.SECONDS)
                .join();
        if (line.startsWith(BrokerMain.READY)) {
            return line.substring(BrokerMain.READY.length());
        }
        throw new MillraceException(
                "the embedded Kafka broker did not start: " + line.substring(BrokerMain.FAILED.length()),
                "Its log is " + logFile + ".");
    }

    /** Stops the broker and waits for its process to end. */
    @Override
    public void close() {
        try {
            process.getOutputStream().close();
            if (!process.waitFor(EXIT_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                process.destroyForcibly().waitFor();
            }
        } catch (IOException e) {
            process.destroyForcibly();
        } catch (InterruptedException e) {
            // The broker has been told to stop, and needs nobody to wait for it.
            Thread.currentThread().interrupt();
        }
    }

    /** Reads to the end, so that the child never blocks on a full pipe. The JVM's own warnings come this way too. */
    private void listen() {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            output.lines()
                    .filter(line -> line.startsWith(BrokerMain.READY) || line.startsWith(BrokerMain.FAILED))
                    .forEach(report::complete);
            report.complete(BrokerMain.FAILED + "its process ended");
        } catch (IOException | UncheckedIOException e) {
            report.complete(BrokerMain.FAILED + e);
        }
    }

    /** This module's jar or class directory, and the broker's jars, which lie in a directory beside it. */
    private static String classPath() {
        Path module;
        try {
            module = Path.of(EmbeddedBroker.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
        Path libraries = module.resolveSibling(LIBRARY_DIRECTORY);
        if (!Files.isDirectory(libraries)) {
            throw new MillraceException(
                    "the embedded Kafka broker's libraries are missing from " + libraries,
                    "Build Millrace again, or name a broker in kafka.broker.list.");
        }
        return module + File.pathSeparator + libraries + File.separator + "*";
    }
}
