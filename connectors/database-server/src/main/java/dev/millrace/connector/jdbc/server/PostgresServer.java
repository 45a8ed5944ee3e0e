package dev.millrace.connector.jdbc.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A real PostgreSQL. It refuses to run as root, so for root it runs as nobody. */
public final class PostgresServer extends DatabaseServer {
    private static final Installation INSTALLATION =
            new Installation("postgres", Pattern.compile("PostgreSQL\\) (1[4-9]|[2-9]\\d)"), "postgresql", "18");
    private static final String UNPRIVILEGED = "nobody";

    private final Path programs;

    private PostgresServer(Path programs) throws IOException {
        this.programs = programs;
    }

    /**
     * Returns when it answers.
     *
     * @param options for {@code postgres}, such as {@code --timezone=UTC}
     * @throws NotInstalledException if this machine has no way to get it
     */
    public static PostgresServer start(String... options) throws IOException {
        PostgresServer server = new PostgresServer(INSTALLATION.programs());
        server.startFirst(options);
        return server;
    }

    @Override
    public String user() {
        return "postgres";
    }

    @Override
    public String url(String database) {
        return "jdbc:postgresql://" + HOST + ":" + port() + "/" + (database.isEmpty() ? "postgres" : database);
    }

    @Override
    void initialize() throws IOException {
        Path passwordFile = Files.writeString(directory.resolve("password"), password());
        if (Installation.AS_ROOT) {
            Programs.run(List.of("chown", "-R", UNPRIVILEGED, directory.toString()));
        }
        Programs.run(program(
                "initdb",
                "--username=" + user(),
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--no-locale",
                "--no-sync"));
    }

    @Override
    List<String> command() {
        return program(
                "postgres",
                "--listen-addresses=" + HOST,
                "--port=" + port(),
                "--unix-socket-directories=",
                "--fsync=off");
    }

    /** KILL would leave its shared memory and its other processes behind. */
    @Override
    String stopSignal() {
        return "QUIT";
    }

    private List<String> program(String name, String... options) {
        List<String> command = new ArrayList<>();
        if (Installation.AS_ROOT) {
            command.addAll(List.of("setpriv", "--reuid=" + UNPRIVILEGED, "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of(
                programs.resolve(name).toString(),
                "-D",
                directory.resolve("data").toString()));
        command.addAll(List.of(options));
        return command;
    }
}
