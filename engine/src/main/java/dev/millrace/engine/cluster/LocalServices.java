package dev.millrace.engine.cluster;

import static java.util.Objects.requireNonNull;

import dev.millrace.broker.EmbeddedBroker;
import dev.millrace.core.error.MillraceException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The embedded broker and Flink cluster. Each starts when it is first needed. Engines may share one, so that a test run
 * starts them once. Any thread may call it.
 */
public final class LocalServices implements AutoCloseable {
    private static final String BROKER = "broker";

    private final Path directory;
    private final Map<String, String> settings;
    private @Nullable EmbeddedBroker broker;
    private @Nullable CompletableFuture<FlinkCluster> flink;
    private boolean closed;

    /**
     * They keep their files under the directory.
     *
     * @param settings those that begin with {@code taskmanager.memory.} size the Flink cluster
     */
    public LocalServices(Path directory, Map<String, String> settings) {
        this.directory = directory;
        this.settings = Map.copyOf(settings);
    }

    /** The address of the broker that some process has running under the directory, if there is one. */
    public static Optional<String> runningBroker(Path directory) {
        return EmbeddedBroker.runningOn(directory.resolve(BROKER));
    }

    /** Begins to start both, without waiting. */
    public void warmUp() {
        broker();
        warmUpFlink();
    }

    /** Begins to start Flink, without waiting. */
    public synchronized void warmUpFlink() {
        requireOpen();
        if (flink == null) {
            flink = CompletableFuture.supplyAsync(
                    () -> EmbeddedFlink.start(directory.resolve("flink"), settings),
                    task -> new Thread(task, "embedded-flink-start").start());
        }
    }

    /** Returns at once. Asking the broker for its address waits until it is ready. */
    public synchronized EmbeddedBroker broker() {
        requireOpen();
        if (broker == null) {
            broker = EmbeddedBroker.start(
                    directory.resolve(BROKER), directory.resolve("logs").resolve("broker.log"));
        }
        return broker;
    }

    /** Whether this is the embedded broker's address. Asking does not start it. */
    public boolean isBroker(String address) {
        EmbeddedBroker started;
        synchronized (this) {
            started = broker;
        }
        return started != null && started.address().equals(address);
    }

    public FlinkCluster flink() {
        CompletableFuture<FlinkCluster> starting;
        synchronized (this) {
            warmUpFlink();
            starting = requireNonNull(flink);
        }
        return FlinkFailures.await(starting, Duration.ofMinutes(2), "cannot start embedded Flink");
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (EmbeddedBroker last = broker) {
            if (flink != null) {
                flink.handle((cluster, failure) -> Optional.ofNullable(cluster))
                        .join()
                        .ifPresent(FlinkCluster::close);
            }
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new MillraceException("Millrace is shutting down");
        }
    }
}
