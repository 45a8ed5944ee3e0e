package dev.millrace.benchmarks.interfaces;

import static java.util.Objects.requireNonNull;

import dev.millrace.benchmarks.FlinkScript;
import dev.millrace.benchmarks.MillraceScript;
import dev.millrace.benchmarks.Side;
import dev.millrace.benchmarks.trial.Database;
import dev.millrace.benchmarks.trial.Trial;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes one side's trials of a pipeline: the job and, if it has a store, another that reads the store back.
 *
 * @param place an empty directory for the results. Their topic or table is named after it
 * @param mySql null unless the store is there
 */
record PipelineScript(
        Pipeline pipeline,
        Side side,
        String brokers,
        String topic,
        Path place,
        @Nullable Database mySql) {
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(1);

    List<Trial> trials() {
        List<String> job = side == Side.FLINK || pipeline.isFlinkSqlOnBothSides() ? flinkJob() : slipstreamJob();
        if (pipeline.store == null) {
            return List.of(trial(job));
        }
        return List.of(trial(job), trial(pipeline.store == Store.KEYED ? lookUp(job) : readBack(pipeline.store)));
    }

    /** Of the topic or the table that holds the results. */
    String name() {
        return place.getFileName().toString().replace('-', '_');
    }

    private Trial trial(List<String> statements) {
        return new Trial(
                side == Side.FLINK
                        ? FlinkScript.settings(CHECKPOINT_INTERVAL)
                        : MillraceScript.settings(CHECKPOINT_INTERVAL),
                statements,
                0);
    }

    private List<String> slipstreamJob() {
        List<String> statements = new ArrayList<>();
        statements.add(MillraceScript.stream(
                "sales", pipeline.input.slipstreamColumns(), " " + pipeline.input.slipstreamFormat(), topic, brokers));
        if (pipeline.hasWindows()) {
            statements.add("SET streamsql.use.eventtime=true");
            statements.add("ALTER STREAM sales SET TBLPROPERTIES ('timefield'='ts')");
        }
        statements.add(
                pipeline.store == null
                        ? MillraceScript.results(pipeline.resultColumns())
                        : slipstreamTarget(pipeline.store));
        statements.add("INSERT INTO results " + pipeline.slipstreamQuery());
        return statements;
    }

    private String slipstreamTarget(Store store) {
        String table = "CREATE TABLE results (" + Input.SALE + ") ";
        String location = " LOCATION " + MillraceScript.quoted(place);
        return switch (store) {
            case TOPIC -> MillraceScript.stream("results", Input.SALE, "", name(), brokers);
            case TEXT -> table + "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','" + location;
            case ORC, PARQUET -> table + "STORED AS " + store + location;
            case KEYED -> table + "STORED AS ES";
            case MYSQL -> throw new IllegalArgumentException("only Flink SQL writes to MySQL");
        };
    }

    /** Each trial has a home of its own, so this one fills the table again before its timed statement. */
    private static List<String> lookUp(List<String> job) {
        List<String> statements = new ArrayList<>(job);
        statements.add("CREATE TABLE found (%s) TBLPROPERTIES ('connector'='checksum')".formatted(Input.SALE));
        statements.add("INSERT INTO found SELECT r.* FROM sales s JOIN results r ON s.id = r.id");
        return statements;
    }

    private List<String> flinkJob() {
        String time =
                ", event_time AS TO_TIMESTAMP_LTZ(ts, 3), WATERMARK FOR event_time AS event_time - INTERVAL '5' SECOND";
        return List.of(
                table(
                        "sales",
                        pipeline.input.flinkColumns() + (pipeline.hasWindows() ? time : ""),
                        kafka(topic, pipeline.input)),
                pipeline.store == null ? checksum() : flinkTable("results", pipeline.store),
                "INSERT INTO results " + pipeline.flinkQuery());
    }

    /** In Flink SQL on both sides, whose jobs can read files. */
    private List<String> readBack(Store store) {
        return List.of(flinkTable("sales", store), checksum(), "INSERT INTO results " + Pipeline.COPY);
    }

    private String checksum() {
        // Flink's default of six digits would cost it a cast for each row.
        return table(
                "results",
                pipeline.resultColumns().replace("TIMESTAMP", "TIMESTAMP(3)"),
                Map.of("connector", "checksum"));
    }

    private String flinkTable(String table, Store store) {
        return switch (store) {
            case TOPIC -> table(table, Input.SALE, kafka(name(), Input.DELIMITED));
            case TEXT -> table(table, Input.SALE, files(Input.DELIMITED.flinkFormat()));
            case PARQUET ->
                side == Side.FLINK
                        ? flinkTable(table, Store.ORC)
                        : table(table, Input.SALE, files(Map.of("format", "parquet")));
            case ORC -> table(table, Input.SALE, files(Map.of("format", "orc", "orc.compress", "SNAPPY")));
            case MYSQL -> table(table, Input.SALE + ", PRIMARY KEY (id) NOT ENFORCED", jdbc(requireNonNull(mySql)));
            case KEYED -> throw new IllegalArgumentException("Flink has no embedded keyed table");
        };
    }

    private Map<String, String> kafka(String name, Input input) {
        Map<String, String> options = new HashMap<>(input.flinkFormat());
        options.put("connector", "kafka");
        options.put("topic", name);
        options.put("properties.bootstrap.servers", brokers);
        options.put("scan.startup.mode", "earliest-offset");
        options.put("scan.bounded.mode", "latest-offset");
        if (side == Side.FLINK) {
            options.putAll(FlinkScript.CONSUMER);
            options.put("properties.batch.size", "262144");
        }
        return options;
    }

    private Map<String, String> files(Map<String, String> format) {
        Map<String, String> options = new HashMap<>(format);
        options.put("connector", "filesystem");
        options.put("path", place.toString());
        return options;
    }

    /** Flink gets Millrace's default batches, and has the driver send each as one statement. */
    private Map<String, String> jdbc(Database server) {
        Map<String, String> options = new HashMap<>();
        options.put("connector", "jdbc");
        options.put("url", server.url() + (side == Side.FLINK ? "&rewriteBatchedStatements=true" : ""));
        options.put("table-name", name());
        options.put("username", server.user());
        options.put("password", server.password());
        if (side == Side.FLINK) {
            options.put("sink.buffer-flush.max-rows", "4096");
        }
        return options;
    }

    private static String table(String name, String columns, Map<String, String> options) {
        return "CREATE TABLE %s (%s) WITH (%s)".formatted(name, columns, FlinkScript.options(options));
    }
}
