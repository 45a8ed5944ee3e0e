package dev.millrace.benchmarks.interfaces;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.benchmarks.FlinkScript;
import dev.millrace.benchmarks.MillraceScript;
import dev.millrace.benchmarks.server.BenchServer;
import dev.millrace.benchmarks.server.ConsoleClient;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Owns a server and ORC tables of some sizes, and times a client's fetch of one. A fetch that loses rows throws. */
final class ClientBenchmark implements AutoCloseable {
    private static final String COLUMNS =
            "id BIGINT, name STRING, weight DOUBLE, price DECIMAL(10,2), placed TIMESTAMP";
    /** Each row has it once, and nothing else that a command prints does. */
    private static final char MARK = '#';

    /** Java cannot ask for the CPU time of a process that has ended. This writes it to the file {@code $0}. */
    private static final String TIMED = "TIMEFORMAT='%3U %3S'; { time \"$@\" 2>&3; } 3>&2 2>\"$0\"";

    /** The CPU time is that of Millrace's processes, and not of the driver or of whatever reads the pipe. */
    record Timing(double seconds, double cpuSeconds) {}

    private final Path directory;
    private final BenchServer server;

    ClientBenchmark(Path directory) throws IOException, InterruptedException {
        this.directory = directory;
        this.server = new BenchServer();
    }

    /** Makes a table for each number of rows. */
    void start(List<Long> sizes) throws IOException, SQLException {
        server.start("");
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            for (long rows : sizes.stream().distinct().toList()) {
                long side = (long) Math.ceil(Math.sqrt((double) rows));
                statement.execute("CREATE TABLE numbers (n BIGINT)");
                statement.execute(LongStream.range(0, side)
                        .mapToObj(n -> "(" + n + ")")
                        .collect(Collectors.joining(",", "INSERT INTO numbers VALUES ", "")));
                statement.execute(declaration(rows));
                statement.execute("""
                        INSERT INTO %s SELECT a.n * %d + b.n, concat('customer%c', a.n, '-', b.n), b.n / 7,
                          CAST(a.n * b.n / 100 AS DECIMAL(10,2)), CAST(from_unixtime(1767225600 + a.n * b.n) AS TIMESTAMP)
                        FROM numbers a, numbers b WHERE a.n * %d + b.n < %d""".formatted(table(rows), side, MARK, side, rows));
                statement.execute("DROP TABLE numbers");
            }
        }
    }

    Timing time(Client client, long rows) throws IOException, InterruptedException, SQLException {
        String select = "SELECT * FROM " + table(rows) + ";";
        String script = declaration(rows) + "; " + select;
        String home = Files.createTempDirectory(directory, "home").toString();
        Files.writeString(cpuFile(), "0");
        Duration serverBefore = server.cpuTime();
        long start = System.nanoTime();
        long fetched = switch (client) {
            case RUN_TABLE -> run(home, "table", script);
            case RUN_CSV -> run(home, "csv", script);
            case RUN_JSON -> run(home, "json", script);
            case RUN_ATTACHED -> run(server.home().toString(), "csv", select);
            case RUN_JOB -> run(home, "csv", asJob(rows));
            case SHELL -> countMarks(onTerminal(timed("shell", "--home", home)), script + "\nexit\n");
            case JDBC -> fetchByJdbc(select);
            case CONSOLE -> fetchTop(rows);
        };
        double seconds = (System.nanoTime() - start) / 1e9;
        if (fetched != rows) {
            throw new MillraceException(InterfacesBench.nameOf(client) + " gave " + fetched + " rows of " + rows);
        }
        boolean served = client == Client.RUN_ATTACHED || client == Client.JDBC || client == Client.CONSOLE;
        double serverSeconds = served ? server.cpuTime().minus(serverBefore).toNanos() / 1e9 : 0;
        return new Timing(seconds, serverSeconds + commandCpuSeconds());
    }

    @Override
    public void close() {
        server.close();
    }

    private static String table(long rows) {
        return "orders_" + rows;
    }

    private String declaration(long rows) {
        return "CREATE EXTERNAL TABLE %s (%s) STORED AS ORC LOCATION %s"
                .formatted(table(rows), COLUMNS, MillraceScript.quoted(directory.resolve(table(rows))));
    }

    private String asJob(long rows) {
        Map<String, String> files = Map.of(
                "connector",
                "filesystem",
                "format",
                "orc",
                "path",
                directory.resolve(table(rows)).toString());
        return "CREATE TEMPORARY TABLE files (%s) WITH (%s); SELECT * FROM files"
                .formatted(COLUMNS, FlinkScript.options(files));
    }

    private long run(String home, String format, String script) throws IOException, InterruptedException {
        return countMarks(timed("run", "--home", home, "--format", format, "-e", script), "");
    }

    private List<String> timed(String... arguments) {
        return Stream.concat(
                        Stream.of("bash", "-c", TIMED, cpuFile().toString()),
                        server.launcher(arguments).command().stream())
                .toList();
    }

    /** This is util-linux's {@code script}. */
    private static List<String> onTerminal(List<String> command) {
        String line = command.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" ", "stty rows 40 cols 160; ", ""));
        return List.of("env", "TERM=xterm", "SHELL=/bin/sh", "script", "-qec", line, "/dev/null");
    }

    private static long countMarks(List<String> command, String typed) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (InputStream printed = process.getInputStream()) {
            process.getOutputStream().write(typed.getBytes(UTF_8));
            process.getOutputStream().flush();
            byte[] buffer = new byte[1 << 16];
            long marks = 0;
            for (int length = printed.read(buffer); length >= 0; length = printed.read(buffer)) {
                for (int i = 0; i < length; i++) {
                    marks += buffer[i] == MARK ? 1 : 0;
                }
            }
            if (process.waitFor() != 0) {
                throw new MillraceException("this command failed: " + String.join(" ", command));
            }
            return marks;
        } finally {
            process.destroy();
        }
    }

    private Path cpuFile() {
        return directory.resolve("cpu");
    }

    private double commandCpuSeconds() throws IOException {
        return Arrays.stream(Files.readString(cpuFile()).strip().split(" "))
                .mapToDouble(seconds -> Double.parseDouble(seconds.replace(',', '.')))
                .sum();
    }

    private long fetchByJdbc(String select) throws SQLException {
        long whole = 0;
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(select)) {
            while (rows.next()) {
                if (rows.getLong(1) >= 0
                        && rows.getString(2) != null
                        && rows.getDouble(3) >= 0
                        && rows.getBigDecimal(4) != null
                        && rows.getTimestamp(5) != null) {
                    whole++;
                }
            }
        }
        return whole;
    }

    /** Ids count from 0, so the lowest of the top rows tells how many there are below it. */
    private long fetchTop(long rows) throws IOException, InterruptedException {
        String top = "SELECT * FROM %s ORDER BY id DESC LIMIT %d".formatted(table(rows), ConsoleClient.MAX_ROWS);
        JsonNode given = new ConsoleClient(server.console())
                .query(top, ConsoleClient.MAX_ROWS)
                .at("/results/0/rows");
        return given.size() + given.path(given.size() - 1).path(0).asLong();
    }
}
