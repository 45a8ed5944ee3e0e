package dev.millrace.connector.jdbc.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A real MySQL, with its binlog on and server id 1.
 *
 * <pre>{@code
 * try (MySqlServer server = MySqlServer.start("--default-time-zone=+08:00")) {
 *     server.execute("", "CREATE DATABASE shop");
 * }
 * }</pre>
 */
public final class MySqlServer extends DatabaseServer {
    private static final Installation INSTALLATION =
            new Installation("mysqld", Pattern.compile("Ver (8\\.4|9)\\."), "mysql-server", "8.4.2");

    private final Path programs;

    private MySqlServer(Path programs) throws IOException {
        this.programs = programs;
    }

    /**
     * Returns when it answers.
     *
     * @param options for {@code mysqld}. They come last, so they win
     * @throws NotInstalledException if this machine has no way to get it
     */
    public static MySqlServer start(String... options) throws IOException {
        MySqlServer server = new MySqlServer(INSTALLATION.programs());
        server.startFirst(options);
        return server;
    }

    @Override
    public String user() {
        return "root";
    }

    @Override
    public String url(String database) {
        return "jdbc:mysql://" + HOST + ":" + port() + "/" + database + "?useSSL=false&allowPublicKeyRetrieval=true";
    }

    @Override
    void initialize() throws IOException {
        Path script = Files.writeString(
                directory.resolve("first.sql"), "ALTER USER root@localhost IDENTIFIED BY '" + password() + "';\n");
        Programs.run(mysqld("--initialize-insecure", "--init-file=" + script, "--innodb-flush-method=nosync"));
    }

    @Override
    List<String> command() {
        return mysqld(
                "--bind-address=" + HOST,
                "--port=" + port(),
                "--mysqlx=OFF",
                "--socket=" + directory.resolve("socket"),
                "--secure-file-priv=NULL",
                "--server-id=1",
                // Its data outlives a crash of the server, and need not outlive one of the machine.
                "--sync-binlog=0",
                "--innodb-flush-log-at-trx-commit=2");
    }

    @Override
    String stopSignal() {
        return "KILL";
    }

    private List<String> mysqld(String... options) {
        List<String> command = new ArrayList<>(List.of(
                programs.resolve("mysqld").toString(),
                "--no-defaults",
                "--datadir=" + directory.resolve("data"),
                "--innodb-doublewrite=OFF"));
        if (Installation.AS_ROOT) {
            command.add("--user=root");
        }
        command.addAll(List.of(options));
        return command;
    }
}
