package dev.millrace.connector.jdbc.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A database server in a child process, on a free loopback port, with its data in a temporary directory. It ends when
 * the caller does, however the caller ends.
 */
public abstract sealed class DatabaseServer implements AutoCloseable permits MySqlServer, PostgresServer {
    public static final String HOST = "127.0.0.1";

    private static final Duration START_TIMEOUT = Duration.ofMinutes(3);
    private static final Duration START_POLL = Duration.ofMillis(50);

    /** Becomes the server, beside a watcher that signals it when standard input ends, as it does when the caller dies. */
    private static final String WATCHED =
            "signal=$1; shift; exec 3<&0; (read -r _ <&3; kill -s \"$signal\" $$) >/dev/null 2>&1 & exec \"$@\" </dev/null 3<&-";

    final Path directory = Files.createTempDirectory("millrace-database");

    private final String password = UUID.randomUUID().toString();
    private final int port;
    private @Nullable Process process;

    DatabaseServer() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
    }

    /** The account that may do anything. */
    public abstract String user();

    /** A JDBC URL without credentials. An empty name stands for no database in particular. */
    public abstract String url(String database);

    public final String password() {
        return password;
    }

    public final int port() {
        return port;
    }

    public final Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(url(database), user(), password);
    }

    /** Runs statements in order on one connection. */
    public final void execute(String database, String... statements) {
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A query's rows, each as its values with commas between them. */
    public final List<String> query(String database, String sql) {
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(sql)) {
            List<String> rows = new ArrayList<>();
            while (results.next()) {
                List<String> values = new ArrayList<>();
                for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                    values.add(Objects.toString(results.getString(column), "NULL"));
                }
                rows.add(String.join(",", values));
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Ends it as a crash would, and keeps its data. */
    public final synchronized void stop() throws IOException {
        if (process != null) {
            process.getOutputStream().close();
            process.onExit().join();
            process = null;
        }
    }

    /** Stops it if it runs, and starts it on the same port and data with these options only. Returns when it answers. */
    public final synchronized void restart(String... options) throws IOException {
        stop();
        List<String> command = new ArrayList<>(List.of("sh", "-c", WATCHED, "sh", stopSignal()));
        command.addAll(command());
        command.addAll(List.of(options));
        Path log = directory.resolve("server.log");
        Process started = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        process = started;
        long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
        while (true) {
            try {
                connect("").close();
                return;
            } catch (SQLException e) {
                if (!started.isAlive() || System.nanoTime() - deadline > 0) {
                    throw new IOException(getClass().getSimpleName() + " did not start:\n" + Files.readString(log), e);
                }
                LockSupport.parkNanos(START_POLL.toNanos());
            }
        }
    }

    /** Stops it, and removes its data. */
    @Override
    public final void close() {
        try {
            stop();
            Programs.remove(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes its data directory, with {@link #user} and {@link #password}. */
    abstract void initialize() throws IOException;

    abstract List<String> command();

    abstract String stopSignal();

    final void startFirst(String... options) throws IOException {
        try {
            initialize();
            restart(options);
        } catch (IOException e) {
            close();
            throw e;
        }
    }
}
