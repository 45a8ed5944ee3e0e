package dev.millrace.benchmarks.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.home.FileTrees;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code ./millrace server} on a new home, and Hive's driver for it. */
public final class BenchServer implements AutoCloseable {
    /** Too small for the large result, were it held whole beside all else. */
    static final String HEAP = "128m";

    private static final String URL_PREFIX = "jdbc:hive2://";
    private static final String CONSOLE_PREFIX = "http://";

    private final Path root = Path.of(System.getProperty("millrace.root"));
    private final Driver driver;
    private final Path home;
    private @Nullable Process process;
    private String url = "";
    private String console = "";

    /** Builds the server if it is stale, so that {@link #start} does not. */
    public BenchServer() throws IOException, InterruptedException {
        if (launcher("--version")
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start()
                        .waitFor()
                != 0) {
            throw new MillraceException("./millrace does not run");
        }
        driver = loadDriver();
        home = Files.createTempDirectory("millrace-bench-");
    }

    void start() throws IOException {
        start("-Xmx" + HEAP);
    }

    /** Returns when it says that it is ready. */
    public void start(String javaOptions) throws IOException {
        ProcessBuilder builder = launcher(
                "server",
                "--home",
                home.toString(),
                "--set",
                "millrace.server.port=0",
                "--set",
                "millrace.console.port=0");
        builder.environment().put("MILLRACE_JAVA_OPTS", javaOptions);
        Process started = builder.redirectErrorStream(true).start();
        process = started;
        BufferedReader said = started.inputReader(UTF_8);
        StringBuilder earlier = new StringBuilder();
        for (String line = said.readLine(); line != null; line = said.readLine()) {
            if (line.contains(CONSOLE_PREFIX)) {
                console = line.substring(line.indexOf(CONSOLE_PREFIX));
            } else if (line.contains(URL_PREFIX)) {
                url = line.substring(line.indexOf(URL_PREFIX));
                return;
            }
            earlier.append('\n').append(line);
        }
        throw new MillraceException("the server did not start:" + earlier);
    }

    public Connection connect() throws SQLException {
        return driver.connect(url, new Properties());
    }

    public URI console() {
        return URI.create(console);
    }

    public Path home() {
        return home;
    }

    public ProcessHandle process() {
        return requireNonNull(process).toHandle();
    }

    /** What the server's process has used so far. */
    public Duration cpuTime() {
        return process().info().totalCpuDuration().orElseThrow();
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
        FileTrees.delete(home);
    }

    /** {@code ./millrace} with these arguments. */
    public ProcessBuilder launcher(String... arguments) {
        return new ProcessBuilder(
                Stream.concat(Stream.of(root.resolve("millrace").toString()), Stream.of(arguments))
                        .toList());
    }

    /** It expects to find Hadoop's client and a logger beside it. */
    private Driver loadDriver() throws IOException {
        List<URL> jars = new ArrayList<>(List.of(
                root.resolve("benchmarks/target/hive-driver.jar").toUri().toURL()));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (entry.contains("hadoop-client-") || entry.contains("slf4j-api") || entry.contains("log4j")) {
                jars.add(Path.of(entry).toUri().toURL());
            }
        }
        try {
            return (Driver) new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())
                    .loadClass("org.apache.hive.jdbc.HiveDriver")
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new MillraceException(null, "cannot load Hive's driver: " + e, null, e);
        }
    }
}
