package dev.millrace.connector.hbase.server;

import dev.millrace.connector.server.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * ZooKeeper, a master and one region server, in a child JVM, on free loopback ports and the local file system.
 *
 * <pre>{@code
 * try (HBaseServer server = HBaseServer.start(directory)) {
 *     settings.put("millrace.hbase.quorum", server.quorum());
 * }
 * }</pre>
 */
public final class HBaseServer implements AutoCloseable {
    private static final List<String> OPENED_PACKAGES = List.of(
            "java.io", "java.lang", "java.lang.reflect", "java.nio", "java.util", "jdk.internal.misc", "sun.nio.ch");

    private final ServerProcess process;

    private HBaseServer(ServerProcess process) {
        this.process = process;
    }

    /** Returns when it answers. Its data and its log go in {@code directory}, which is the caller's to remove. */
    public static HBaseServer start(Path directory) throws IOException {
        return start(directory, ServerProcess.FOR_TESTS);
    }

    /** System properties among the options that begin with {@code hbase.} or {@code hadoop.} are its settings. */
    public static HBaseServer start(Path directory, List<String> javaOptions) throws IOException {
        List<String> options = new ArrayList<>(javaOptions);
        options.add("-Djava.net.preferIPv4Stack=true");
        OPENED_PACKAGES.forEach(name -> options.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        return new HBaseServer(ServerProcess.start(HBaseServer.class, "ClusterMain", options, directory));
    }

    /** For a shell script: given an empty directory, prints the quorum and serves until it is killed. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (HBaseServer server = start(Path.of(arguments[0]))) {
            System.out.println(server.quorum());
            Thread.currentThread().join();
        }
    }

    /** {@code 127.0.0.1:PORT}. */
    public String quorum() {
        return process.address();
    }

    @Override
    public void close() {
        process.close();
    }
}
