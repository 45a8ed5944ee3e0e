package dev.millrace.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/**
 * The child process. It reports to its parent in one line of standard output, and runs until its standard input ends,
 * which the operating system sees to when the parent dies.
 */
final class BrokerMain {
    static final String READY = "ready ";
    static final String FAILED = "failed ";
    static final long STOP_SECONDS = 10;
    static final String HOST = "127.0.0.1";
    static final String LOCK_FILE = "lock";
    static final String PORT_FILE = "port";

    private static final int NODE = 1;
    private static final String CONTROLLER = "CONTROLLER";

    private BrokerMain() {}

    public static void main(String[] arguments) {
        PrintStream parent = new PrintStream(System.out, true, UTF_8);
        try {
            ignoreTerminalSignals();
            Map<String, String> extra = new HashMap<>();
            for (int i = 1; i < arguments.length; i += 2) {
                extra.put(arguments[i], arguments[i + 1]);
            }
            run(Path.of(arguments[0]), extra, watchParent(), parent);
            Runtime.getRuntime().exit(0);
        } catch (Throwable e) {
            e.printStackTrace(System.err);
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            parent.println(FAILED + cause.getClass().getSimpleName() + ": " + cause.getMessage());
            Runtime.getRuntime().halt(1);
        }
    }

    private static void run(
            Path directory, Map<String, String> extra, CompletableFuture<Boolean> released, PrintStream parent)
            throws Exception {
        try (FileChannel lock =
                FileChannel.open(directory.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            acquire(lock, directory);
            Path topics = directory.resolve("topics");
            format(Files.createDirectories(topics));
            Path portFile = directory.resolve(PORT_FILE);
            int port;
            int controllerPort;
            try (ServerSocket clients = reserveAgain(portFile);
                    ServerSocket controller = reserve(0)) {
                port = clients.getLocalPort();
                controllerPort = controller.getLocalPort();
            }
            Files.writeString(portFile, Integer.toString(port));
            KafkaRaftServer server = new KafkaRaftServer(
                    new KafkaConfig(settings(topics, port, controllerPort, extra), false), Time.SYSTEM);
            server.startup();
            parent.println(READY + HOST + ":" + port);
            released.join();
            server.shutdown();
        }
    }

    /** A terminal signals every process of its foreground group, but the parent's jobs need the broker to stop well. */
    private static void ignoreTerminalSignals() throws ReflectiveOperationException {
        // By reflection, because the compiler's warning about sun.misc cannot be suppressed.
        Class<?> signal = Class.forName("sun.misc.Signal");
        Class<?> handler = Class.forName("sun.misc.SignalHandler");
        for (String name : List.of("INT", "HUP")) {
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            handler.getField("SIG_IGN").get(null));
        }
    }

    /** Completes when the parent lets go. The process ends soon after that, even if starting or stopping hangs. */
    private static CompletableFuture<Boolean> watchParent() {
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        Thread watcher = new Thread(
                () -> {
                    try {
                        System.in.transferTo(OutputStream.nullOutputStream());
                        released.complete(true);
                        TimeUnit.SECONDS.sleep(STOP_SECONDS);
                    } catch (IOException | InterruptedException e) {
                        e.printStackTrace(System.err);
                    }
                    Runtime.getRuntime().halt(1);
                },
                "parent-watcher");
        watcher.setDaemon(true);
        watcher.start();
        return released;
    }

    /** Waits for the broker of a parent that has just been killed, which may still be stopping. */
    private static void acquire(FileChannel lock, Path directory) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(STOP_SECONDS + 1);
        while (lock.tryLock() == null) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("another broker is using " + directory);
            }
            Thread.sleep(50);
        }
    }

    private static void format(Path topics) throws Exception {
        if (!Files.exists(topics.resolve("meta.properties"))) {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(NODE)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setControllerListenerName(CONTROLLER)
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .setMetadataLogDirectory(topics.toString())
                    .addDirectory(topics.toString())
                    .run();
        }
    }

    private static ServerSocket reserveAgain(Path portFile) throws IOException {
        try {
            return reserve(Integer.parseInt(Files.readString(portFile)));
        } catch (IOException | IllegalArgumentException firstStartOrTaken) {
            return reserve(0);
        }
    }

    private static ServerSocket reserve(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    }

    private static Properties settings(Path topics, int port, int controllerPort, Map<String, String> extra)
            throws IOException {
        Properties settings = new Properties();
        try (InputStream fixed = BrokerMain.class.getResourceAsStream("broker.properties")) {
            settings.load(fixed);
        }
        settings.putAll(extra);
        String clients = "PLAINTEXT://" + HOST + ":" + port
                + (extra.containsKey("listeners") ? "," + extra.get("listeners") : "");
        settings.put("node.id", Integer.toString(NODE));
        // A list, because Kafka would split a string at the commas of a path.
        settings.put("log.dirs", List.of(topics.toString()));
        settings.put("listeners", clients + "," + CONTROLLER + "://" + HOST + ":" + controllerPort);
        settings.put("advertised.listeners", clients);
        settings.put("controller.listener.names", CONTROLLER);
        settings.put("controller.quorum.voters", NODE + "@" + HOST + ":" + controllerPort);
        return settings;
    }
}
