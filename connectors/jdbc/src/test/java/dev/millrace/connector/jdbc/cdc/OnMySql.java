package dev.millrace.connector.jdbc.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.millrace.connector.jdbc.server.MySqlServer;
import dev.millrace.connector.jdbc.server.TestDatabases;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new database on the shared server, and a user with no more privileges than the manual asks for. */
abstract class OnMySql {
    static final String PASSWORD = "s3cret-of-the-reader";

    private static int databases;

    final MySqlServer server = TestDatabases.mysql();
    final String database = "cdc" + nextNumber();
    final String user = database + "_reader";

    @TempDir
    Path directory;

    private final List<Follower> followers = new ArrayList<>();

    private static int nextNumber() {
        return ++databases;
    }

    @BeforeEach
    void createDatabase() {
        server.execute(
                "",
                "CREATE DATABASE " + database + " CHARSET utf8mb4",
                "CREATE USER " + user + " IDENTIFIED BY '" + PASSWORD + "'",
                "GRANT SELECT ON " + database + ".* TO " + user,
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + user);
    }

    @AfterEach
    void closeFollowers() {
        followers.forEach(Follower::close);
    }

    void sql(String... statements) {
        server.execute(database, statements);
    }

    List<String> sorted(String query) {
        return server.query(database, query).stream().sorted().toList();
    }

    /** Follows the table {@code t}, unless the options name others. */
    Follower follow(String columns, String... options) throws IOException {
        return follow(columns, List.of(), options);
    }

    Follower follow(String columns, List<String> metadata, String... options) throws IOException {
        String[] all = Stream.concat(Stream.of("username", user, "password", PASSWORD), Stream.of(options))
                .toArray(String[]::new);
        Follower follower = new Follower(
                Follower.declare(server, database, "t", columns, all), directory, metadata.toArray(String[]::new));
        followers.add(follower);
        return follower;
    }

    /** Checks the message and the remedy together. */
    static AbstractStringAssert<?> assertThatError(ThrowingCallable action) {
        MillraceException error = catchThrowableOfType(MillraceException.class, action);
        assertThat(error).isNotNull().hasNoCause();
        return assertThat(error.getMessage() + "\n" + error.remedy().orElseThrow())
                .doesNotContain(PASSWORD);
    }
}
