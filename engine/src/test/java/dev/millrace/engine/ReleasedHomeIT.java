package dev.millrace.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connector.kafka.Topics;
import dev.millrace.core.time.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Resumes the jobs in a home that an earlier release wrote, at another path and parallelism. Each was made by a script
 * beside it. If this test fails, users' homes no longer open: mend the code, and do not make the home again.
 */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class ReleasedHomeIT {
    private static final Path RESOURCES = Path.of("src/test/resources/released");
    private static final String LONG_NAME = "a name of over fifteen bytes";

    @TempDir
    Path directory;

    @Test
    void stoppedAndCrashedJobsGoOnToTheExactResults() throws IOException {
        try (User user = open("home-8d6b131.zip")) {
            assertThat(user.engine.resumeJobs(OptionalInt.of(3))).hasSize(5);
            user.run("USE stopped; SET parallelism.default=1;" + Files.readString(RESOURCES.resolve("jobs.sql")));
            produce(
                    user,
                    "sales",
                    "tea,3,7.00,2025-06-01 10:01:40",
                    "米,1,0.50,2025-06-01 10:01:50",
                    LONG_NAME + ",1,2.50,2025-06-01 10:01:55",
                    "closes the windows,1,0.00,2025-06-01 10:05:00");

            for (String database : List.of("stopped", "crashed")) {
                user.settled("USE " + database);
                assertResults(user);
            }
        }
    }

    @Test
    void aJobWhoseNamesHaveSinceBecomeKeywordsStillRuns() throws IOException {
        try (User user = open("words-8d6b131.zip")) {
            assertThat(user.engine.resumeJobs(OptionalInt.empty())).hasSize(1);
            user.run(Files.readString(RESOURCES.resolve("words.sql")));
            assertThat(user.notices).singleElement().asString().contains("already running");

            user.run("INSERT INTO state VALUES ('after', 2, NULL)");

            assertThat(user.settled("SELECT state, discard FROM latest"))
                    .containsExactlyInAnyOrder("before|2", "after|3");
        }
    }

    @Test
    void aSessionThatFlinksOperatorHeldGoesOn() throws IOException {
        try (User user = open("sessions-970a3d4.zip")) {
            assertThat(user.engine.resumeJobs(OptionalInt.empty())).hasSize(1);
            user.run("STOP STREAMJOBS;" + Files.readString(RESOURCES.resolve("sessions.sql")));
            user.run(
                    "INSERT INTO taps VALUES ('a', TIMESTAMP '2025-01-01 08:00:05'), ('b', TIMESTAMP '2025-01-01 08:01:00')");
            assertThat(user.settled("SELECT card, minute(began), second(began), taps FROM trips"))
                    .containsExactly("a|0|0|2");
        }
    }

    @Test
    void theNamedJobsOfAnApplicationGoOnInBothDialects() throws IOException {
        try (User user = open("named-970a3d4.zip")) {
            user.run("SET parallelism.default=1;" + Files.readString(RESOURCES.resolve("named.sql")));
            assertThat(user.notices)
                    .filteredOn(notice -> notice.contains("resumes where it left off"))
                    .hasSize(3);
            produce(user, "sales", "tea,8,2025-06-01 10:01:30", "salt,16,2025-06-01 10:05:00");
            produce(user, "origins", "米,China");

            assertThat(user.settled("SELECT minute(closed), item, total FROM totals"))
                    .containsExactlyInAnyOrder("1|tea|1", "2|tea|12", "2|米|2");
            assertThat(user.run("SELECT * FROM shipped"))
                    .containsExactlyInAnyOrder("tea|1|India", "tea|4|India", "tea|8|India", "米|2|China");
            assertThat(user.run("SELECT * FROM counts")).containsExactlyInAnyOrder("tea|3|13", "米|1|2", "salt|1|16");
            assertThat(
                            user.run(
                                    "CREATE FUNCTION shout AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'; SELECT shout('a')"))
                    .containsExactly("A");
        }
    }

    @Test
    void sequencesAndQueriesOfNestedRowsGoOn() throws IOException {
        try (User user = open("sequences-bfde2e2.zip")) {
            user.run("SET parallelism.default=3;" + Files.readString(RESOURCES.resolve("sequences.sql")));
            assertThat(user.notices)
                    .filteredOn(notice -> notice.contains("resumes where it left off"))
                    .hasSize(7);
            produce(user, "sales", "tea,8,2025-06-01 10:01:30", "salt,16,2025-06-01 10:05:00");
            produce(
                    user,
                    "events",
                    "{\"sale\": {\"item\": \"tea\", \"price\": 1, \"sold\": \"2025-06-01 10:00:30\"}}",
                    "{\"sale\": {\"item\": \"salt\", \"price\": 2, \"sold\": \"2025-06-01 10:05:00\"},"
                            + " \"origin\": {\"item\": \"tea\", \"country\": \"India\"}}");

            assertThat(user.settled("SELECT * FROM runs")).containsExactlyInAnyOrder("tea|3|13", "米|1|2");
            assertThat(user.run("SELECT * FROM rises")).containsExactly("tea|1|8");
            assertThat(user.run("SELECT * FROM running")).containsExactlyInAnyOrder("tea|1", "米|2", "tea|5", "tea|13");
            assertThat(user.run("SELECT * FROM minutes")).containsExactly("tea|6");
            assertThat(user.run("SELECT * FROM shipped")).containsExactlyInAnyOrder("4|India", "1|India", "1|India");
            assertThat(user.run("SELECT * FROM dearest")).containsExactlyInAnyOrder("tea|4", "salt|2");
            assertThat(user.run("SELECT * FROM prices")).containsExactlyInAnyOrder("tea|2", "salt|1");
        }
    }

    private User open(String zip) throws IOException {
        Path home = directory.resolve("home");
        unzip(RESOURCES.resolve(zip), home);
        ManualClock clock = new ManualClock(Files.createDirectory(directory.resolve("clock")));
        clock.set(Instant.parse("2030-01-01T00:00:00Z").toEpochMilli());
        User user = new User(EngineOptions.of(home).withClock(clock));
        user.engine.warmUp();
        return user;
    }

    private static void produce(User user, String topic, String... lines) {
        new Topics(user.engine.defaultBrokers())
                .produce(
                        topic,
                        Stream.of(lines).map(line -> line.getBytes(UTF_8)).iterator(),
                        OptionalInt.of(0),
                        OptionalLong.empty());
    }

    private static void assertResults(User user) {
        assertThat(user.run("SELECT minute(closed), item, n, total FROM tumbling"))
                .containsExactlyInAnyOrder(
                        "1|tea|2|4.00",
                        "1|" + LONG_NAME + "|1|2.00",
                        "2|tea|2|12.00",
                        "2|米|2|4.50",
                        "2|" + LONG_NAME + "|2|8.50");
        assertThat(user.run("SELECT minute(closed), shop, items, top FROM sliding"))
                .containsExactlyInAnyOrder(
                        "1|1|1|tea",
                        "1|2|2|tea",
                        "2|1|3|米",
                        "2|2|2|tea",
                        "2|3|1|tea",
                        "3|1|3|米",
                        "3|2|1|" + LONG_NAME,
                        "3|3|1|tea");
        assertThat(user.run("SELECT * FROM running")).containsExactlyInAnyOrder("tea|4|3", "米|2|1", LONG_NAME + "|3|2");
        assertThat(user.run("SELECT minute(closed), item, low, high FROM pairs"))
                .containsExactlyInAnyOrder(
                        "1|tea|1.00|3.00",
                        "2|tea|1.00|5.00",
                        "2|tea|3.00|5.00",
                        "2|tea|1.00|7.00",
                        "2|tea|3.00|7.00",
                        "2|tea|5.00|7.00",
                        "2|米|0.50|4.00",
                        "2|" + LONG_NAME + "|2.00|2.50",
                        "2|" + LONG_NAME + "|2.00|6.00",
                        "2|" + LONG_NAME + "|2.50|6.00");
        assertThat(user.run("SELECT minute(closed), city, price FROM cities"))
                .containsExactlyInAnyOrder("1|上海|3.00", "1|上海|2.00", "2|上海|6.00", "2|Oslo|5.00");
    }

    private static void unzip(Path zip, Path target) throws IOException {
        try (ZipInputStream entries = new ZipInputStream(Files.newInputStream(zip))) {
            for (ZipEntry entry = entries.getNextEntry(); entry != null; entry = entries.getNextEntry()) {
                Path path = target.resolve(entry.getName());
                if (entry.isDirectory()) {
                    Files.createDirectories(path);
                } else {
                    Files.createDirectories(path.getParent());
                    Files.copy(entries, path);
                }
            }
        }
    }
}
