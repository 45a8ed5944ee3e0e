package dev.millrace.benchmarks;

import dev.millrace.benchmarks.trial.Trial;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The workload that measures how long a row takes from one topic to another, through a filter and a map join. */
enum Latency implements Subject {
    LATENCY;

    static final int ROWS_PER_SECOND = 50_000;
    static final long DEFAULT_ROWS = 10L * ROWS_PER_SECOND;

    static final String INPUT_COLUMNS = "seq BIGINT, item_id BIGINT, quantity BIGINT";
    static final String RESULT_COLUMNS = "seq BIGINT, total BIGINT";

    private static final String QUERY =
            "INSERT INTO results SELECT s.seq, s.quantity * i.price FROM sales s JOIN %s ON s.item_id = i.id WHERE s.quantity > 0";

    /** With default settings, but for the parallelism that both sides have. */
    static Trial onMillrace(String brokers, String input, String output, Path items) {
        return new Trial(
                Map.of("parallelism.default", Integer.toString(Side.PARALLELISM)),
                List.of(
                        MillraceScript.stream("sales", INPUT_COLUMNS, input, brokers),
                        MillraceScript.stream("results", RESULT_COLUMNS, output, brokers),
                        MillraceScript.items(items),
                        QUERY.formatted("items i")),
                0);
    }

    static Trial onFlink(String brokers, String input, String output, Path items, Duration checkpointInterval) {
        Map<String, String> settings = FlinkScript.settings(checkpointInterval);
        settings.put("execution.buffer-timeout.interval", "1 ms");
        String topic =
                "CREATE TABLE %s (%s) WITH ('connector' = 'kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',"
                        + " 'format' = 'csv', 'csv.disable-quote-character' = 'true', %s)";
        return new Trial(
                settings,
                List.of(
                        topic.formatted(
                                "sales",
                                INPUT_COLUMNS + ", arrival AS PROCTIME()",
                                input,
                                brokers,
                                "'scan.startup.mode' = 'earliest-offset'"),
                        topic.formatted("results", RESULT_COLUMNS, output, brokers, "'properties.linger.ms' = '0'"),
                        FlinkScript.cachedItems(),
                        QUERY.formatted("items FOR SYSTEM_TIME AS OF s.arrival AS i")),
                0,
                FlinkScript.loadItems(items),
                null,
                null,
                0);
    }

    @Override
    public String toString() {
        return "latency";
    }
}
