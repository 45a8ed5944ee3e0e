package dev.millrace.engine;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A user in an empty home of its own, for tests that start no job. */
abstract class HomeFixture {
    @TempDir
    Path directory;

    User user;

    @BeforeEach
    void open() {
        user = new User(EngineOptions.of(directory.resolve("home")));
    }

    @AfterEach
    void close() {
        user.close();
    }
}
