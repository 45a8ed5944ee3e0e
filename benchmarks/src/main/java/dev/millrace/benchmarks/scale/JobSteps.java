package dev.millrace.benchmarks.scale;

import dev.millrace.benchmarks.server.ConsoleClient;
import dev.millrace.connector.kafka.Topics;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Many jobs that have no input, each on a topic of its own. Of ten, four filter, five aggregate and one joins. */
final class JobSteps {
    private static final Duration SETTLING = Duration.ofSeconds(60);
    private static final Duration IDLING = Duration.ofSeconds(30);

    private static final String STREAM = "CREATE STREAM s# (k STRING, v INT) TBLPROPERTIES ('topic'='TOPIC')";
    private static final String FLINK_TABLE = """
            CREATE TABLE s# (k STRING, v INT)
            WITH ('connector'='kafka', 'topic'='TOPIC', 'format'='csv', 'scan.startup.mode'='latest-offset')""";
    private static final String FILTER = "SELECT k, v FROM s# WHERE v > #";
    private static final String WINDOW = "SELECT k, sum(v) FROM s# STREAMWINDOW (INTERVAL '10' SECOND) GROUP BY k";
    private static final String JOIN = "SELECT a.k, b.v FROM s# a JOIN s# b ON a.k = b.k";
    private static final List<String> QUERIES =
            List.of(FILTER, WINDOW, FILTER, WINDOW, JOIN, WINDOW, FILTER, WINDOW, FILTER, WINDOW);

    private JobSteps() {}

    static void jobs(Trial trial) throws IOException, SQLException, InterruptedException {
        ConsoleClient console = new ConsoleClient(trial.rig.server().console());
        trial.step("CREATE each", () -> declare(trial));
        trial.step("START each", () -> trial.executeEach(trial.size, "START STREAMJOB j#"));
        trial.step("LIST STREAMJOBS", () -> trial.expectRows(trial.size, "LIST STREAMJOBS"));
        trial.step("DESCRIBE each", () -> trial.executeEach(trial.size, "DESCRIBE STREAMJOB j#"));
        trial.step("console: jobs and metrics", () -> {
            console.jobs();
            console.get("/metrics");
        });
        trial.step(
                "a table for each, and DROP",
                () -> trial.executeEach(trial.size, "CREATE TABLE scratch# (n INT); DROP TABLE scratch#"));
        trial.step("STOP each", () -> trial.executeEach(trial.size, "STOP STREAMJOB j#"));
        trial.step("resume all", () -> trial.execute("START STREAMJOBS"));
        trial.step("stop all", () -> trial.execute("STOP STREAMJOBS"));
    }

    static void idleJobs(Trial trial) throws IOException, SQLException, InterruptedException {
        declare(trial);
        trial.execute("START STREAMJOBS");
        Thread.sleep(SETTLING.toMillis());
        trial.step("idle for " + IDLING.toSeconds() + " seconds", () -> Thread.sleep(IDLING.toMillis()));
        trial.expect(
                trial.size,
                new ConsoleClient(trial.rig.server().console())
                        .jobs().findValuesAsText("phase").stream()
                                .filter("RUNNING"::equals)
                                .count());
    }

    private static void declare(Trial trial) throws SQLException {
        Topics topics = new Topics(trial.rig.brokers());
        for (int job = 0; job < trial.size; job++) {
            String query = QUERIES.get(job % QUERIES.size());
            String topic = trial.name + job;
            topics.create(topic, 1);
            trial.execute(((query.equals(JOIN) ? FLINK_TABLE : STREAM)
                            + "; CREATE TABLE t# (k STRING, v BIGINT); CREATE STREAMJOB j# AS (\"INSERT INTO t# "
                            + query + "\")")
                    .replace("TOPIC", topic)
                    .replace("#", Integer.toString(job)));
        }
    }
}
