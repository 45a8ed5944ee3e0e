package dev.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.catalog.Catalog;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.engine.cluster.FlinkJob;
import dev.millrace.engine.cluster.Polling;
import dev.millrace.engine.home.FileTrees;
import dev.millrace.engine.job.Job;
import dev.millrace.engine.job.StreamingQuery;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.junit.jupiter.api.Test;

class JobLifecycleIT extends JobFixture {
    private static final String DEFINITIONS = stream("s", "n INT") + "CREATE TABLE t (n BIGINT);";
    private static final String COPY = "INSERT INTO t SELECT n FROM s;";
    private static final String SUM = "INSERT INTO t SELECT sum(n) FROM s STREAMWINDOW (INTERVAL '10' SECOND);";
    private static final String ROWS = "SELECT n FROM t ORDER BY n";

    @Test
    void theSameInsertIsOneJobThatStopsAndResumesWithItsWindow() {
        try (User user = new User(options())) {
            produce("s", "1000");
            Job job = user.start(DEFINITIONS + SUM);
            assertThat(job.id()).matches("[0-9a-f]{32}");
            assertThat(user.start(SUM.replace("INSERT INTO", "insert  /* again */ into")))
                    .isSameAs(job);

            produce("s", "1", "oops");
            advance(user, 4);
            user.run("STOP STREAMJOB " + job.id());
            assertThat(job.problems().byKind()).containsExactly(Map.entry(ProblemKind.UNPARSABLE, 1L));
            assertThat(user.run("LIST STREAMJOBS")).singleElement().asString().contains(job.id(), "|STOPPED|");

            produce("s", "2");
            user.reopen(Engine::close);
            assertThat(user.engine.resumeJobs(OptionalInt.empty())).isEmpty();
            assertThat(user.start("SET parallelism.default=3;" + SUM).id()).isEqualTo(job.id());
            advance(user, 6);
            assertThat(user.settled(ROWS)).containsExactly("3");
            assertThat(user.run("SELECT job, kind, raw FROM system.stream_errors"))
                    .containsExactly(job.id() + "|unparsable|oops");
        }
    }

    @Test
    void crashesBeforeAndAfterCheckpointsLoseAndRepeatNothing() throws IOException {
        try (User user = new User(options())) {
            produce("s", "0");
            user.start(DEFINITIONS + COPY);
            produce("s", "1");
            assertThat(user.settled(ROWS)).containsExactly("1");
            user.crashAndResume(3);
            for (int n = 2; n <= 6; n += 2) {
                produce("s", Integer.toString(n));
                user.engine.settle();
                user.engine.checkpointJobs();
                produce("s", Integer.toString(n + 1));
                user.engine.settle();
                user.crashAndResume(n / 2);
            }
            assertThat(user.settled(ROWS)).containsExactly("1", "2", "3", "4", "5", "6", "7");
            assertThat(checkpoints()).hasSize(1);
        }
    }

    @Test
    void aChangedStreamNeverTakesOrDropsStateInSilence() {
        try (User user = new User(options())) {
            user.start(DEFINITIONS + COPY);
            produce("s", "1");
            user.settled("STOP STREAMJOB all; ALTER STREAM s SET TBLPROPERTIES ('millrace.idle.timeout'='1 s')");
            produce("s", "2");
            user.start(COPY);
            user.settled("STOP STREAMJOB all; DROP STREAM s;" + stream("s", "n BIGINT"));
            assertThat(user.error(COPY)).contains("the columns of default.s", "millrace.job.replace");

            user.start("SET millrace.job.replace=true;" + COPY);
            assertThat(user.notices).singleElement().asString().contains("afresh");
            produce("s", "3");
            assertThat(user.settled(ROWS)).containsExactly("1", "2", "3");
        }
    }

    @Test
    void positionsStayWithTheirBrokersAndWindowsWithTheirZone() {
        try (User user = new User(options())) {
            String broker = user.engine.defaultBrokers();
            String alias = broker.replace("127.0.0.1", "localhost");
            user.run(DEFINITIONS + "SET kafka.broker.list=" + broker + ";" + COPY + "STOP STREAMJOB all");
            assertThat(user.error("SET kafka.broker.list=" + alias + ";" + COPY))
                    .contains("the brokers of default.s");
            user.run("SET kafka.broker.list=" + broker + "," + alias + ";" + COPY + "STOP STREAMJOB all");
            produce("s", "1");
            user.start("SET kafka.broker.list=" + alias + ";" + COPY);
            assertThat(user.settled(ROWS)).containsExactly("1");
            assertThat(user.error("SET table.local-time-zone=Asia/Shanghai;" + COPY))
                    .contains("the time zone");
        }
    }

    @Test
    void aChosenIdBelongsToOneStatement() {
        try (User user = new User(options())) {
            assertThat(user.start(DEFINITIONS + "SET stream.id=copy;" + COPY).id())
                    .isEqualTo("copy");
            assertThat(user.error(SUM)).contains("the id copy belongs to a job with another statement");
            assertThat(user.start("SET stream.id=other;" + COPY).id()).isEqualTo("copy");
            assertThat(user.engine.runningJobs()).hasSize(1);
        }
    }

    @Test
    void aTableThatIsWrittenCanBeTruncatedButNotDropped() {
        try (User user = new User(options())) {
            Job job = user.start(DEFINITIONS + COPY);
            produce("s", "1");
            user.settled("TRUNCATE TABLE t");
            produce("s", "2");
            assertThat(user.settled(ROWS)).containsExactly("2");
            assertThat(user.error("DROP TABLE t")).contains("STOP STREAMJOB " + job.id());
            assertThat(user.run("STOP STREAMJOB all; DROP TABLE t; LIST STREAMJOBS"))
                    .isEmpty();
            assertThat(home().resolve("checkpoints")).isEmptyDirectory();
        }
    }

    @Test
    void aLostOrDamagedCheckpointIsAnError() throws IOException {
        try (User user = new User(options())) {
            user.start(DEFINITIONS + COPY);
            produce("s", "1");
            user.settled("STOP STREAMJOB all");
            user.start(COPY);
            List<Path> older = checkpoints();
            produce("s", "2");
            user.settled("STOP STREAMJOB all");
            Path latest = checkpoints().stream()
                    .filter(file -> !older.contains(file))
                    .findAny()
                    .orElseThrow();

            Files.writeString(latest, "damaged");
            assertThat(user.error(COPY)).contains("is damaged");
            Files.delete(latest);
            assertThat(user.error(COPY)).contains("is missing");
            user.start("SET millrace.job.replace=true;" + COPY);
            assertThat(user.settled(ROWS)).containsExactly("1", "2");
        }
    }

    @Test
    void aStoppedJobResumesInAHomeThatWasMoved() throws IOException {
        try (User user = new User(options())) {
            user.start(DEFINITIONS + SUM);
            produce("s", "1");
            advance(user, 1);
        }
        EngineOptions old = options();
        Path moved = Files.move(home(), directory.resolve("新 home %20"));
        try (User user = new User(
                new EngineOptions(moved, false, false, old.settings(), Map.of(), clock, old.sharedServices()))) {
            user.start(SUM);
            produce("s", "2");
            advance(user, 9);
            assertThat(user.settled(ROWS)).containsExactly("3");
        }
    }

    @Test
    void settlingFollowsRowsThroughTopics() {
        try (User user = new User(options().withSandbox(true))) {
            user.run(DEFINITIONS + stream("first", "n INT") + """
                    CREATE STREAM middle (n INT) TBLPROPERTIES ('topic'='${prefix}middle', 'kafka.broker.list'='127.0.0.1:1',
                      'transwarp.consumer.security.protocol'='SASL_SSL', 'transwarp.consumer.sasl.jaas.config'='${env:UNSET}');
                    INSERT INTO t SELECT n FROM s;
                    INSERT INTO s SELECT n * 10 FROM middle;
                    INSERT INTO middle SELECT n + 1 FROM first;
                    INSERT INTO first VALUES (1), (2)""");
            assertThat(user.settled(ROWS)).containsExactly("20", "30");
        }
    }

    @Test
    void aStreamingSelectEndsAtItsLimitOrWhenClosed() {
        try (User user = new User(options())) {
            StreamingQuery all = user.watch(DEFINITIONS + "SELECT n FROM s");
            StreamingQuery two = user.watch("SELECT n FROM s LIMIT 2");
            produce("s", "1", "2", "x");
            user.engine.settle();
            all.close();
            assertThat(rest(all)).containsExactly("1", "2", "NULL");
            assertThat(all.problems().byKind()).containsExactly(Map.entry(ProblemKind.UNPARSABLE, 1L));
            assertThat(rest(two)).containsExactly("1", "2");
        }
    }

    @Test
    void aBoundedRunReadsEverythingAndLeavesNoJob() {
        try (User user = new User(options().withBounded(true))) {
            produce("s", "1", "2");
            assertThat(user.run(DEFINITIONS + SUM + COPY + ROWS)).containsExactly("1", "2", "3");
            assertThat(user.run("LIST STREAMJOBS")).isEmpty();
            assertThat(user.run(COPY + COPY + "SELECT count(*) FROM t")).containsExactly("7");
            assertThat(rest(user.watch("SELECT n FROM s"))).containsExactly("1", "2");
        }
    }

    @Test
    void aBoundedRunThatFailedRepeatsNoRowWhenRunAgain() throws IOException {
        Path blocked = directory.resolve("blocked");
        try (User user = new User(options().withBounded(true))) {
            produce("s", "1", "2");
            user.run(DEFINITIONS + "CREATE TABLE u (n INT) LOCATION '" + blocked + "'");
            Files.delete(blocked);
            Files.createFile(blocked);
            String script = COPY + "INSERT INTO u SELECT n FROM s;";
            assertThat(user.error(script)).contains("failed: the LOCATION of default.u is not a directory");

            Files.delete(blocked);
            user.reopen(Engine::abandon);
            assertThat(user.run(script + ROWS + "; SELECT sum(n) FROM u")).containsExactly("1", "2", "3");
            assertThat(user.run("LIST STREAMJOBS")).isEmpty();
        }
    }

    @Test
    void aBoundedRunLeavesAnotherSessionsJobOfTheSameInsertAlone() {
        try (User user = new User(options().withBounded(true))) {
            produce("s", "1");
            user.run(DEFINITIONS);
            user.engine.newSession().execute(new Script("first.sql", COPY), outcome -> {
                user.run("TRUNCATE TABLE t");
                File table = home().resolve("warehouse/default.db/t").toFile();
                FileTrees.delete(table.toPath());
                assertThatCode(table::createNewFile).doesNotThrowAnyException();
                user.error(COPY);
            });
            assertThat(user.run("LIST STREAMJOBS")).singleElement().asString().contains("|FAILED|");
        }
    }

    @Test
    void aBoundedJobThatFinishedUnseenIsNotRunAgain() throws IOException {
        EngineOptions options = options().withBounded(true);
        produce("s", "1");
        try (User user = new User(options)) {
            user.run(DEFINITIONS);
            user.engine.newSession().execute(new Script("killed.sql", COPY), outcome -> user.engine.abandon());
        }
        // As if the process had died between the job's end and the record of it.
        try (Catalog catalog = Catalog.open(home().resolve("catalog.db"))) {
            catalog.save(catalog.jobs().get(0).with(StoredJob.Status.RUNNING, 0, null));
        }
        try (User user = new User(options)) {
            assertThat(user.run(COPY + ROWS)).containsExactly("1");
        }
    }

    @Test
    void aFailingJobIsReportedAndGoesOnOnceMended() throws IOException, InterruptedException {
        Path blocked = directory.resolve("blocked");
        try (User user = new User(options())) {
            user.run(stream("s", "n INT") + "CREATE TABLE t (n INT) LOCATION '" + blocked + "'");
            Files.delete(blocked);
            Files.createFile(blocked);
            user.start("SET morphling.task.max.failures=1;" + COPY);
            produce("s", "1");
            assertThatThrownBy(() -> user.engine.awaitJobs(warning -> {}))
                    .isInstanceOf(MillraceException.class)
                    .hasMessageContaining("is not a directory");
            assertThat(user.run("LIST STREAMJOBS")).singleElement().asString().contains("|FAILED|", "not a directory");
            BlockingQueue<String> serversNews = new LinkedBlockingQueue<>();
            new Thread(() -> user.engine.keepJobs(serversNews::add)).start();
            assertThat(serversNews.take()).endsWith("has failed.");
            assertThat(serversNews.take()).contains("is not a directory");

            user.start("SET morphling.task.max.failures=100;" + COPY);
            assertThatThrownBy(user.engine::settle).hasMessageContaining("is not a directory");
            user.run("STOP STREAMJOB all");
            Files.delete(blocked);
            user.start(COPY);
            assertThat(user.settled(ROWS)).containsExactly("1");
        }
    }

    @Test
    void aSessionWhoseApplicationWasDroppedIsToldSoUntilItChoosesAnother() {
        try (User user = new User(options())) {
            user.run(DEFINITIONS + "CREATE APPLICATION gone; USE APPLICATION gone");
            user.otherSession().run("DROP APPLICATION gone");
            for (String sql :
                    List.of(COPY, "CREATE STREAMJOB j AS (\"" + COPY + "\")", "START STREAMJOBS", "SELECT 1")) {
                assertThat(user.error(sql))
                        .contains("the current application, gone, has been dropped by another session");
            }
            assertThat(user.engine.jobBoard().statuses()).isEmpty();
            assertThat(user.run("USE APPLICATION default; SELECT 1")).containsExactly("1");
        }
    }

    @Test
    void flinkRemembersAnEndedJobOnlyWhileSomebodyCanAskAboutIt() throws Exception {
        try (User user = new User(options())) {
            user.run(DEFINITIONS);
            String name = "millrace " + user.start(COPY).id();
            JobID first = flink().client().listJobs().join().stream()
                    .filter(job ->
                            job.getJobName().equals(name) && !job.getJobState().isGloballyTerminalState())
                    .findAny()
                    .orElseThrow()
                    .getJobId();
            user.run("STOP STREAMJOB all");
            System.gc();
            assertThat(FlinkJob.find(flink(), first, "first")).isPresent();
            user.run(COPY);
            assertThat(Polling.until(
                            () -> {
                                System.gc();
                                return FlinkJob.find(flink(), first, "first").isEmpty();
                            },
                            Duration.ofSeconds(30)))
                    .isTrue();
        }
    }

    @Test
    void anUnreachableBrokerOrClusterIsAnErrorThatLeavesNoJob() throws IOException {
        String closed = "127.0.0.1:" + closedPort();
        try (User user = new User(options())) {
            assertThat(user.error(DEFINITIONS + "SET kafka.broker.list=" + closed + ";\n" + COPY))
                    .startsWith("test.sql:2:1: cannot reach Kafka at " + closed);
            assertThat(user.error("SET millrace.flink.address=" + closed + ";" + COPY))
                    .contains("cannot reach the Flink cluster at " + closed);
            assertThat(user.run("LIST STREAMJOBS")).isEmpty();
        }
    }

    private static List<String> rest(StreamingQuery query) {
        return Stream.generate(query::next)
                .takeWhile(Optional::isPresent)
                .flatMap(batch -> User.show(query.columns(), batch.orElseThrow()).stream())
                .toList();
    }

    private List<Path> checkpoints() throws IOException {
        try (Stream<Path> files = Files.walk(home().resolve("checkpoints"))) {
            return files.filter(file -> file.endsWith("_metadata")).toList();
        }
    }
}
