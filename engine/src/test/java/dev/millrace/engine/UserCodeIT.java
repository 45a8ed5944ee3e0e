package dev.millrace.engine;

import static dev.millrace.engine.SampleJars.FIRST;
import static dev.millrace.engine.SampleJars.SECOND;
import static dev.millrace.engine.SampleJars.add;
import static dev.millrace.engine.SampleJars.diary;
import static dev.millrace.engine.SampleJars.source;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.time.JobClock;
import dev.millrace.engine.cluster.Polling;
import dev.millrace.engine.job.Job;
import dev.millrace.engine.job.StreamingQuery;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** Users' code in jobs on embedded Flink. */
class UserCodeIT extends JobFixture {
    private static final String ERRORS = "SELECT position, kind, reason, raw FROM system.stream_errors";

    @Test
    void theExamplesRun() throws IOException {
        try (User user = new User(options().withBounded(true).withClock(JobClock.MACHINE))) {
            assertTour(user, directory);
        }
    }

    static void assertTour(User user, Path directory) throws IOException {
        StreamingQuery baskets = user.watch(SampleJars.tour(directory));
        assertThat(User.show(baskets.columns(), baskets.next().orElseThrow()))
                .containsExactly("ann|green|tea", "ann|brown|rice");
        assertThat(SampleJars.output(directory))
                .containsExactlyInAnyOrder("AL\t*******1111\t55\tmissing", "李雷\t*******2222\t0\tthanks");
    }

    @Test
    void eachReceiverIsAnInstanceAndOneThatIsRetiredHoldsNoWindow() throws IOException {
        Files.writeString(directory.resolve("0"), "1,2025-01-01 00:00:01\nx,2025-01-01 00:00:02\n");
        Files.writeString(directory.resolve("1"), "10,2025-01-01 00:00:03\n");
        String insert = "INSERT INTO t SELECT sum(n) FROM s STREAMWINDOW (SEPARATED BY at INTERVAL '1' MINUTE)";
        try (User user = new User(options())) {
            user.run(add(FIRST) + source("s", "n INT, at TIMESTAMP", "example.FileSource", "path", directory + "/{id}")
                    + "CREATE TABLE t (total BIGINT); SET stream.number.receivers=2;" + insert);
            assertThat(user.settled(ERRORS)).singleElement().asString().startsWith("instance 0 message 2|unparsable|");

            Files.writeString(directory.resolve("1"), "100,2025-01-01 00:00:04\n", StandardOpenOption.APPEND);
            user.settled("STOP STREAMJOB all");
            Files.writeString(directory.resolve("0"), "0,2025-01-01 00:02:00\n");
            user.run("SET stream.number.receivers=1;" + insert);
            assertThat(user.settled("SELECT * FROM t")).containsExactly("111");
        }
    }

    @Test
    void aCleanStopLosesNoMessageOfASource() throws IOException {
        Path file = directory.resolve("next");
        try (User user = new User(options().withClock(JobClock.MACHINE))) {
            user.run(add(FIRST) + source("s", "n INT", "trial.Trials$Counter", "file", file.toString())
                    + "CREATE TABLE t (n INT)");
            for (int run = 0; run < 2; run++) {
                List<String> before = user.run("SELECT count(*) FROM t");
                user.run("INSERT INTO t SELECT * FROM s");
                await(() -> !user.run("SELECT count(*) FROM t").equals(before));
                user.run("STOP STREAMJOB all");
            }
            String given = Files.readString(file);
            assertThat(user.run("SELECT count(*), count(DISTINCT n) FROM t")).containsExactly(given + "|" + given);
        }
    }

    @Test
    void aFunctionThatFailsToCloseDisturbsNoOtherJob() {
        try (User user = new User(options())) {
            user.run(add(FIRST) + stream("s", "a STRING") + """
                    CREATE TEMPORARY FUNCTION same AS 'trial.Trials$Unclosable';
                    CREATE TABLE t (a STRING);
                    INSERT INTO t SELECT a FROM s""");
            StreamingQuery query = user.watch("SELECT same(a) FROM s");
            user.settled("SELECT * FROM t");

            query.close();

            user.run("INSERT INTO s VALUES ('after')");
            assertThat(user.settled("SELECT * FROM t")).containsExactly("after");
        }
    }

    @Test
    void aSourceThatFailsRestartsTheJobAndShowsNoSecret() throws IOException {
        Path trigger = Files.createFile(directory.resolve("trigger"));
        try (User user = new User(options())) {
            Job job = user.start(add(FIRST)
                    + source("s", "n INT", "trial.Trials$Flaky", "file", trigger.toString(), "password", "hunter2")
                    + "CREATE TABLE t (n INT); INSERT INTO t SELECT * FROM s");
            await(() -> job.lastRestart().isPresent() && job.status() == Job.Status.RUNNING);
            assertThat(String.join("\n", user.run("LIST STREAMJOBS; SHOW CREATE STREAM s")))
                    .contains(
                            "the source trial.Trials$Flaky of default.s failed in poll",
                            "cannot log in with ****** (Trials.java:")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void anOutputIsFlushedBySizeAndBeforeACheckpointAndGetsRowsAgainAfterAFailure() throws IOException {
        Path file = directory.resolve("diary");
        try (User user = new User(options().withClock(JobClock.MACHINE))) {
            Job job = user.start(add(FIRST) + stream("s", "a STRING") + diary("t", "a STRING", file) + """
                    SET parallelism.default=1;
                    SET morphling.record.flush.size=2;
                    SET morphling.record.flush.interval.ms=3600000;
                    INSERT INTO t SELECT * FROM s""");
            String opened = "open t a 2 3600000 false";
            produce("s", "a", "b", "c");
            await(() -> lines(file).contains("write c"));
            job.checkpoint();
            assertThat(lines(file)).containsExactly(opened, "write a", "write b", "flush 2", "write c", "flush 1");

            Files.delete(file);
            produce("s", "d", "fail", "e");
            await(() -> lines(file).contains("write e"));
            assertThat(job.lastRestart().orElseThrow())
                    .contains("the output trial.Trials$Diary of default.t failed in write", "disk is full");
            user.run("STOP STREAMJOB all");
            assertThat(lines(file))
                    .containsExactly(
                            "write d",
                            "abort",
                            opened,
                            "write d",
                            "write fail",
                            "flush 2",
                            "write e",
                            "flush 1",
                            "end");
        }
    }

    @Test
    void aDecoderOrAFunctionThatFailsSetsItsRowAside() {
        try (User user = new User(options())) {
            user.run(add(SECOND) + """
                    CREATE TEMPORARY FUNCTION version_of AS 'trial.Version';
                    CREATE STREAM s (who STRING, item STRING, n INT)
                      TBLPROPERTIES ('topic'='${prefix}s', 'kafka.decoder'='example.BasketDecoder', 'basket.separator'='/');
                    CREATE TABLE t (who STRING, item STRING, n INT);
                    INSERT INTO t SELECT who, version_of(item), n FROM s""");
            produce("s", "ann:tea,1/米,2/bad,3", "", "bob:", "nobody", "cy:salt,4/oil");
            assertThat(user.settled("SELECT * FROM t"))
                    .containsExactly("ann|tea v2|1", "ann|米 v2|2", "cy|salt v2|4", "cy|oil v2|NULL");
            assertThat(user.run(ERRORS))
                    .satisfiesExactlyInAnyOrder(
                            error -> assertThat(error).contains("not that one", "bad"),
                            error -> assertThat(error)
                                    .startsWith("partition 0 offset 3|unparsable|the decoder failed")
                                    .contains("no customer")
                                    .endsWith("|nobody"),
                            error -> assertThat(error)
                                    .startsWith("partition 0 offset 4|short|")
                                    .endsWith("|cy:salt,4/oil"));
        }
    }

    @Test
    void aJobKeepsItsCodeUntilItIsRedeployed() throws IOException {
        Path jar = Files.copy(FIRST, directory.resolve("app.jar"));
        String function = add(jar) + "CREATE TEMPORARY FUNCTION version_of AS 'trial.Version';";
        try (User user = new User(options())) {
            user.run(function + stream("s", "a STRING") + """
                    CREATE TABLE t (a STRING);
                    CREATE STREAMJOB j AS ("INSERT INTO t SELECT version_of(a) FROM s");
                    START STREAMJOB j;
                    DROP TEMPORARY FUNCTION version_of;
                    DELETE JARS""");
            Files.copy(SECOND, jar, StandardCopyOption.REPLACE_EXISTING);
            user.crashAndResume(1);
            produce("s", "crashed");
            user.settled("STOP STREAMJOB j; START STREAMJOB j");
            produce("s", "stopped");
            user.settled("STOP STREAMJOB j;" + function + "START STREAMJOB j");
            produce("s", "redeployed");
            assertThat(user.settled("SELECT * FROM t"))
                    .containsExactlyInAnyOrder("crashed v1", "stopped v1", "redeployed v2");
            assertThat(home().resolve("user-jars").toFile().list()).hasSize(1);

            assertThat(user.error("CREATE FUNCTION old AS 'trial.Version' USING JAR '" + FIRST
                            + "'; INSERT INTO t SELECT old(version_of(a)) FROM s"))
                    .contains("two versions of the class trial.Version", jar.toString(), FIRST.toString());
        }
    }

    @Test
    void flinkSqlCallsFunctionsOfEachKind() {
        try (User user = new User(options())) {
            assertFlinkFunctions(user, this);
        }
    }

    @Test
    void aTableFunctionThatFailsInFlinkSqlSetsItsRowAside() {
        try (User user = new User(options())) {
            Job job = user.start(add(FIRST) + """
                    CREATE FUNCTION letters AS 'trial.Trials$Letters';
                    CREATE TABLE f (id INT, word STRING)
                      WITH ('connector'='kafka', 'topic'='${prefix}s', 'format'='csv', 'scan.startup.mode'='earliest-offset');
                    CREATE TABLE t (id INT, letter STRING);
                    INSERT INTO t SELECT id, letter FROM f LEFT JOIN LATERAL TABLE(letters(word)) AS l (letter) ON TRUE""");
            produce("s", "1,ab", "2,c3d", "3,", "4,河");
            assertThat(user.settled("SELECT * FROM t")).containsExactlyInAnyOrder("1|a", "1|b", "3|NULL", "4|河");
            assertThat(user.run(ERRORS))
                    .singleElement()
                    .asString()
                    .endsWith("|the function letters failed: 3 is no letter|2,c3d");
            assertThat(job.lastRestart()).isEmpty();
        }
    }

    @Test
    void rowsForwardedFromCloseAreKeptOnTablesStreamsWindowsAndSessions() {
        try (User user = new User(options())) {
            user.run(add(FIRST) + stream("s", "k STRING, n INT, at TIMESTAMP") + """
                    CREATE FUNCTION total AS 'trial.Trials$Total';
                    CREATE TABLE t (source STRING, k STRING, n INT);
                    INSERT INTO t SELECT 'stream', '', sum FROM s LATERAL VIEW total(n) v AS sum;
                    INSERT INTO t SELECT 'window', minute(window_end), sum(sum)
                    FROM s STREAMWINDOW (SEPARATED BY at INTERVAL '1' MINUTE) LATERAL VIEW total(n) v AS sum;
                    INSERT INTO t SELECT 'session', k, sum
                    FROM s SESSIONWINDOW (SEPARATED BY at GAP '2' MINUTE KEYEDBY(k)) LATERAL VIEW total(n) v AS sum""");
            produce("s", "a,1,2025-01-01 00:00:01", "b,2,2025-01-01 00:00:02", "a,4,2025-01-01 00:01:01");
            user.engine.settle();
            user.engine.checkpointJobs();
            user.crashAndResume(2);
            produce("s", "b,8,2025-01-01 00:01:02", "c,16,2025-01-01 00:09:00");
            assertThat(user.settled("SELECT source, k, sum(n) FROM t GROUP BY source, k"))
                    .containsExactlyInAnyOrder(
                            "stream||31", "window|1|3", "window|2|12", "session|a|5", "session|b|10");

            assertThat(user.run("SELECT total(n) FROM t")).containsExactly("61");
            assertThat(user.run("SELECT total(n) FROM t LIMIT 1")).containsExactly("61");
            assertThat(user.run("SELECT total(n) FROM t WHERE n < 0")).isEmpty();
            assertThat(user.run("SELECT n, sum FROM (VALUES (1), (2)) v (n) LATERAL VIEW OUTER total(n) w AS sum"))
                    .containsExactly("1|NULL", "2|NULL", "2|3");
        }
    }

    @Test
    void aFlinkAggregateRunsInTheWindowsOfBothDialects() {
        try (User user = new User(options())) {
            user.run(add(FIRST) + """
                    CREATE FUNCTION spread AS 'example.Spread';
                    CREATE FUNCTION initials AS 'example.Initials';
                    CREATE TABLE f (who STRING, n BIGINT, `at` TIMESTAMP(3), short AS initials(who, 1), WATERMARK FOR `at` AS `at`)
                      WITH ('connector'='kafka', 'topic'='${prefix}s', 'format'='csv', 'scan.startup.mode'='earliest-offset');
                    CREATE TABLE t (k STRING, spread BIGINT);
                    SET parallelism.default=1;
                    INSERT INTO t SELECT short, spread(n) FROM TABLE(TUMBLE(TABLE f, DESCRIPTOR(`at`), INTERVAL '1' MINUTE))
                    GROUP BY short, window_start, window_end;""" + stream("s", "who STRING, n INT, at TIMESTAMP") + """
                    INSERT INTO t SELECT initials(who), spread(n)
                    FROM s STREAMWINDOW (SEPARATED BY at LENGTH '2' MINUTE SLIDE '1' MINUTE) GROUP BY who""");
            produce("s", "ann lee,1,2025-01-01 00:00:01", "ann lee,5,2025-01-01 00:00:02");
            user.engine.settle();
            user.engine.checkpointJobs();
            user.crashAndResume(2);
            produce(
                    "s",
                    "ann lee,10,2025-01-01 00:00:03",
                    "ann lee,20,2025-01-01 00:01:01",
                    "bo,0,2025-01-01 00:02:30");
            assertThat(user.settled("SELECT * FROM t")).containsExactlyInAnyOrder("A|9", "A|0", "AL|9", "AL|19");
        }
    }

    static void assertFlinkFunctions(User user, JobFixture fixture) {
        user.run(add(FIRST) + """
                CREATE DATABASE library;
                CREATE FUNCTION library.pairs AS 'example.Pairs' LANGUAGE JAVA;
                CREATE FUNCTION spread AS 'example.Spread';
                CREATE FUNCTION hide_phone AS 'example.HidePhone';
                CREATE TEMPORARY SYSTEM FUNCTION version_of AS 'trial.Version$ForFlink';
                CREATE TABLE remarks (who STRING, n BIGINT, remark STRING)
                  WITH ('connector'='kafka', 'topic'='${prefix}remarks', 'format'='csv', 'scan.startup.mode'='earliest-offset');
                CREATE TABLE spreads (k STRING, spread BIGINT) STORED AS ES;
                CREATE VIEW versions AS SELECT VERSION_OF(who) AS who, n, remark FROM remarks;
                SET parallelism.default=1;
                INSERT INTO spreads SELECT who || ' ' || hide_phone(other), spread(n)
                FROM versions, LATERAL TABLE(library.pairs(remark)) GROUP BY who, other""");
        fixture.produce("remarks", "ann,1,call 123456", "bad,2,call me");
        user.settled("STOP STREAMJOB all; DELETE JARS");
        user.run("""
                INSERT INTO spreads SELECT who || ' ' || hide_phone(other), spread(n)
                FROM versions, LATERAL TABLE(library.pairs(remark)) GROUP BY who, other""");
        fixture.produce("remarks", "ann,8,or 123456");
        assertThat(user.settled("SELECT * FROM spreads")).containsExactly("ann v1 **3456|7");
        assertThat(user.run(ERRORS)).singleElement().asString().contains("not that one");
    }

    private static List<String> lines(Path file) {
        try {
            return Files.exists(file) ? Files.readAllLines(file) : List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void await(BooleanSupplier condition) {
        assertThat(Polling.until(condition, Duration.ofMinutes(2))).isTrue();
    }
}
