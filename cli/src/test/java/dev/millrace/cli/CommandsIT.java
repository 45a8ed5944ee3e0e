package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.cli.session.Event;
import dev.millrace.cli.session.HomeAccess;
import dev.millrace.cli.session.HomeSession;
import dev.millrace.cli.session.Terms;
import dev.millrace.core.error.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drives the real launcher. */
class CommandsIT {
    private static final String STREAM = "CREATE STREAM s (n INT) TBLPROPERTIES ('topic'='s');";

    @TempDir
    Path directory;

    @Test
    void runsTheReadmesExample() throws Exception {
        Pattern example = Pattern.compile("```sh\n(\\./millrace run [^`]*)```\\s*```text\n([^`]*)```");
        Matcher english = example.matcher(Files.readString(Launch.ROOT.resolve("README.md")));
        assertThat(english.find()).isTrue();
        assertThat(Launch.ROOT.resolve("README.zh-CN.md")).content(UTF_8).contains(english.group());

        assertThat(run(english.group(1)).results()).isEqualTo(english.group(2));
        assertThat(directory.resolve("tmp")).isEmptyDirectory();
        assertThat(directory.resolve("my home")).doesNotExist();
    }

    @Test
    void showsTheDemo() throws Exception {
        Launch.Ended demo = run("./millrace demo --seconds 1");
        assertThat(demo.results()).containsPattern("(?m)^\\d\\d:\\d\\d:\\d\\d \\| \\S+ +\\| +\\d+ \\| +\\d+\\.\\d\\d$");
        assertThat(demo.err()).contains("STREAMWINDOW", "./millrace test examples/orders");
    }

    @Test
    void worksThroughALinkFromAnywhereInAnyLocale() throws Exception {
        Files.createSymbolicLink(directory.resolve("a link"), Launch.ROOT.resolve("millrace"));
        Files.writeString(directory.resolve("run.sh"), """
                cd "$DIR"
                echo "SELECT '甲' AS 名;" > '脚 本.sql'
                echo "SELECT 2 AS n" | './a link' run --format json '脚 本.sql' - -e "SELECT '乙' AS 名"
                """);
        assertThat(run("bash \"$DIR/run.sh\"").results()).isEqualTo("{\"名\":\"甲\"}\n{\"n\":2}\n{\"名\":\"乙\"}\n");
    }

    @Test
    void aPrintTableWritesAmongTheResults() throws Exception {
        Launch.Ended ended = run("./millrace run -e \"$1\"", """
                CREATE TABLE g (n INT) WITH ('connector' = 'datagen',
                  'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '2');
                CREATE TABLE p (n INT) WITH ('connector' = 'print', 'print-identifier' = 'p');
                CREATE TABLE b (n INT) WITH ('connector' = 'blackhole');
                EXECUTE STATEMENT SET BEGIN INSERT INTO p SELECT * FROM g; INSERT INTO b SELECT * FROM g; END""");
        assertThat(ended.results()).matches("(p(:\\d+)?> )\\+I\\[1]\n\\1\\+I\\[2]\n");
    }

    @Test
    void printsAnUpdatingResultAsItsChanges() throws Exception {
        Launch.Ended ended = run("seq 2 | ./millrace run --input t=- --format csv -e \"$1\"", """
                CREATE TABLE t (n INT) WITH ('connector' = 'kafka', 'topic' = 't', 'format' = 'csv',
                  'properties.bootstrap.servers' = 'broker:9092', 'scan.startup.mode' = 'latest-offset')
                SELECT sum(n) AS total FROM t""");
        assertThat(ended.results()).isEqualTo("op,total\n+I,1\n-U,1\n+U,3\n");
    }

    @Test
    void aSlipstreamScriptDoesNotLoadFlinksPlanner() throws Exception {
        run(
                        "echo 1 | MILLRACE_JAVA_OPTS=\"$MILLRACE_JAVA_OPTS -Xlog:class+load:file=$DIR/classes\" ./millrace run --input s=- -e \"$1\"",
                        "SET 'pipeline.name' = 'x';" + STREAM + "CREATE TABLE t (n INT); INSERT INTO t SELECT n FROM s")
                .results();
        assertThat(directory.resolve("classes"))
                .content()
                .contains("JobLauncher")
                .doesNotContain("org.apache.calcite", "org.apache.flink.table.planner");
    }

    @Test
    void placesAnErrorAndExitsWithOne() throws Exception {
        Launch.Ended failed = run("./millrace run -e \"$1\"", "CREATE TABLE t (letter STRING);\nSELECT leter FROM t;");
        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.out()).isEmpty();
        assertThat(failed.err()).matches("""
                -e:2:8: .*leter.*
                  2 \\| SELECT leter FROM t;
                    \\|        \\^{5}
                  .*letter.*
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "rnu", "run --format xml", "run --input orders", "run --skip-header -e x", "test"})
    void exitsWithTwoForWrongUsage(String arguments) throws Exception {
        Launch.Ended failed = run("./millrace " + arguments);
        assertThat(failed.status()).isEqualTo(2);
        assertThat(failed.out()).isEmpty();
        assertThat(failed.err()).contains("--help").doesNotContain("\tat ");
    }

    @Test
    void tellsOfProblemRowsAndEndsQuietlyAtAClosedPipe() throws Exception {
        Launch.Ended ended = run(
                "(echo oops; seq 300000) | ./millrace run --input s=- --format csv -e \"$1\" | head -n 2",
                STREAM
                        + "CREATE TABLE t AS SELECT 0 n; INSERT INTO t SELECT n FROM s; SELECT n FROM t WHERE n >= 0 ORDER BY n");
        assertThat(ended.results()).isEqualTo("n\n0\n");
        assertThat(ended.err())
                .contains("had a problem with 1 row: 1 unparsable", "offset 0: column n (int): cannot read 'oops'")
                .doesNotContainIgnoringCase("pipe");
    }

    @Test
    void carriesAMessageOfTenMegabytesToATopicAndATable() throws Exception {
        String script = "CREATE STREAM s (body STRING) TBLPROPERTIES ('topic'='s');"
                + " CREATE STREAM o (body STRING) TBLPROPERTIES ('topic'='o'); CREATE TABLE t (body STRING);"
                + " INSERT INTO o SELECT * FROM s; INSERT INTO t SELECT * FROM o; SELECT length(body) n FROM t";
        String command = "head -c $1 /dev/zero | tr '\\0' x | ./millrace run --input s=- --format csv -e \"$2\"";
        assertThat(run(command, "10000000", script).results()).isEqualTo("n\n10000000\n");
    }

    @Test
    void tellsOfAnInputThatMissesItsStreamOrIsLoadedTwice() throws Exception {
        String command = "echo 1 | ./millrace run --home \"$DIR/h\" --format csv --input $1=- -e \"$2\"";
        Launch.Ended misspelt = run(command, "z", STREAM + "SELECT n FROM s");
        assertThat(misspelt.results()).isEqualTo("n\n");
        assertThat(misspelt.err()).contains("Topic s is empty").doesNotContain("already holds");
        assertThat(run(command, "z", "SELECT 1").err()).contains("Topic z already holds messages");
    }

    @Test
    void stopsAtASignalAndResumes() throws Exception {
        String script = STREAM
                + "CREATE STREAM doubled (n INT) TBLPROPERTIES ('topic'='doubled'); INSERT INTO doubled SELECT n * 2 FROM s";
        try (Launch owner = new Launch(directory, "exec ./millrace run -e \"$1\"", script)) {
            owner.await("1 job running");
            run("echo 1 | ./millrace produce s").results();
            try (Launch consumer = new Launch(directory, "exec ./millrace consume doubled")) {
                consumer.await("2\n");
                assertThat(consumer.signal("TERM").results()).isEqualTo("2\n");
            }
            List<ProcessHandle> broker = owner.children();
            assertThat(owner.signal("INT").results()).isEmpty();
            assertThat(broker).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        }

        run("echo 2 | ./millrace produce s").results();

        try (Launch owner = new Launch(directory, "exec ./millrace run -e \"$1\"", script)) {
            owner.await("1 job running");
            try (Launch consumer = new Launch(directory, "exec ./millrace consume doubled")) {
                consumer.await("4\n");
            }
            assertThat(run("./millrace consume --bounded doubled").results()).isEqualTo("2\n4\n");
            owner.signal("TERM").results();
        }
    }

    @Test
    void aGuestLosesNoPrintedLineBetweenItsCallsAndBeginsNoStatementWhileItsJobsStop() {
        Queue<String> lines = new ConcurrentLinkedQueue<>();
        Consumer<Event> display = event -> {
            if (event instanceof Event.Printed printed) {
                printed.lines().lines().forEach(lines::add);
            }
        };
        try (HomeAccess owner = open(event -> {})) {
            try (HomeAccess guest = open(display)) {
                HomeSession session = guest.session();
                session.execute(new Script("start", """
                        SET parallelism.default=1;
                        CREATE TABLE g (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '20000',
                          'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '10000000');
                        CREATE TABLE p (n INT) WITH ('connector' = 'print');
                        CREATE TABLE endless (n INT) WITH ('connector' = 'datagen', 'fields.n.min' = '0');
                        INSERT INTO p SELECT * FROM g UNION ALL SELECT * FROM endless WHERE n < 0"""), display);
                while (lines.size() < 20_000 && session.runningJobs() > 0) {
                    session.execute(new Script("next", "SET x=1"), display);
                }
                session.stopJobs(display);
            }
            assertThat(List.copyOf(lines).stream()
                            .map(line -> Integer.valueOf(line.replaceAll("\\D", "")))
                            .sorted())
                    .hasSizeGreaterThanOrEqualTo(20_000)
                    .isEqualTo(IntStream.rangeClosed(1, lines.size()).boxed().toList());

            HomeSession session = owner.session();
            CompletableFuture<Integer> stopped = new CompletableFuture<>();
            Thread stopper = new Thread(() -> stopped.complete(session.stopJobs(event -> {})));
            Script script = new Script("stopped", "INSERT INTO p SELECT * FROM endless; DROP TABLE g");
            assertThatThrownBy(() -> session.execute(script, event -> {
                        if (event == Event.Mark.READING) {
                            stopper.start();
                            while (List.of(Thread.State.RUNNABLE, Thread.State.BLOCKED)
                                    .contains(stopper.getState())) {
                                Thread.onSpinWait();
                            }
                        }
                    }))
                    .hasMessageContaining("cancelled");
            assertThat(stopped).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(1);
        }
    }

    @Test
    void showsRowsAsTheyComeAndLeavesNoBrokerWhenKilled() throws Exception {
        try (Launch owner = new Launch(
                directory, "exec ./millrace run --sandbox --format json -e \"$1\"", STREAM + "SELECT n FROM s")) {
            run("echo 7 | ./millrace produce --broker $1 s", owner.await("127\\.0\\.0\\.1:\\d+"))
                    .results();
            owner.await("\\{\"n\":7}\n");
            List<ProcessHandle> broker = owner.children();
            assertThat(broker).hasSize(1);
            owner.signal("KILL");
            assertThat(broker.get(0).onExit()).succeedsWithin(Duration.ofMinutes(1));
        }
    }

    @Test
    void countsTestScriptsAndShowsWhatDiffers() throws Exception {
        Path scripts = Files.createDirectory(directory.resolve("scripts"));
        Launch.Ended empty = run("./millrace test \"$DIR/scripts\"");
        assertThat(empty.status()).isEqualTo(1);
        assertThat(empty.err()).startsWith("there is no .slt file in " + scripts);

        Files.writeString(scripts.resolve("bad.slt"), "\nquery\nSELECT 1 + 1\n----\n3\n");
        Files.writeString(scripts.resolve("good.slt"), "\uFEFFquery\r\nSELECT 1 + 1\r\n----\r\n2\r\n");
        Launch.Ended tested = run(
                "cd \"$DIR\" && \"$1\" test scripts",
                Launch.ROOT.resolve("millrace").toString());
        assertThat(tested.status()).isEqualTo(1);
        assertThat(tested.out()).isEqualTo("""
                FAIL scripts/bad.slt
                scripts/bad.slt:2:1: the rows are not the expected ones
                  2 | query
                    | ^^^^^
                  expected (1):
                  - 3
                  actual (1):
                  + 2
                ok   scripts/good.slt
                1 passed, 1 failed
                """);
        assertThat(directory.resolve("tmp")).isEmptyDirectory();
    }

    /** Opens the home in this process, for what must happen at an exact moment. */
    private HomeAccess open(Consumer<Event> events) {
        HomeAccess.Place place = new HomeAccess.Place() {
            @Override
            public Path home() {
                return directory;
            }

            @Override
            public void startLog() {}

            @Override
            public String explain(Throwable failure) {
                return failure.toString();
            }
        };
        return HomeAccess.open(
                place, new Terms(Terms.Purpose.SCRIPTS, false, false, Map.of(), "run"), events, () -> false);
    }

    private Launch.Ended run(String command, String... arguments) throws IOException, InterruptedException {
        try (Launch launch = new Launch(directory, command, arguments)) {
            return launch.end();
        }
    }
}
