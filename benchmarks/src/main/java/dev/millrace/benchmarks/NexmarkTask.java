package dev.millrace.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.millrace.benchmarks.nexmark.CountChar;
import dev.millrace.benchmarks.nexmark.Events;
import dev.millrace.benchmarks.nexmark.Query;
import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.benchmarks.trial.Database;
import dev.millrace.benchmarks.trial.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One of Nexmark's queries. Both sides run the same statements, and only Flink's settings and options are tuned. */
record NexmarkTask(Query query, Shape shape, Duration checkpointInterval, long warmUpRows) implements Task {
    private static final String SIDE_INPUT = "side_input";
    private static final int SIDE_INPUT_ROWS = 10_000;

    private static final Map<String, String> MINI_BATCH = Map.of(
            "table.exec.mini-batch.enabled", "true",
            "table.exec.mini-batch.allow-latency", "2 s",
            "table.exec.mini-batch.size", "50000");

    private static final Map<String, String> FILES = Map.of(
            "connector", "filesystem",
            "format", "csv",
            "sink.partition-commit.trigger", "partition-time",
            "sink.partition-commit.delay", "1 min",
            "sink.partition-commit.policy.kind", "success-file",
            "partition.time-extractor.timestamp-pattern", "$dt $hm:00",
            "sink.rolling-policy.rollover-interval", "1 min",
            "sink.rolling-policy.check-interval", "1 min");

    /** Whether Flink's state, which is on its heap, has something for a good share of the bids. */
    static boolean keepsBids(Query query) {
        return switch (query) {
            case Q4, Q7, Q9, Q16, Q18, Q19, Q20 -> true;
            default -> false;
        };
    }

    @Override
    public String name() {
        return query.toString();
    }

    @Override
    public int heapMegabytes() {
        return Side.heapMegabytesToKeep(keepsBids(query) ? shape.rows() : 0);
    }

    @Override
    public Task warmUp() {
        return new NexmarkTask(query, shape.withRows(warmUpRows), checkpointInterval, warmUpRows);
    }

    @Override
    public void load(Benchmark benchmark) throws IOException {
        if (query == Query.Q13) {
            benchmark.loadTable(SIDE_INPUT, SIDE_INPUT_ROWS, NexmarkTask::createSideInput);
        }
        benchmark.load(topic(), shape.rows(), new Events(shape.seed(), shape::millisAt)::message);
    }

    @Override
    public Trial trial(Side side, Places places) {
        boolean tuned = side == Side.FLINK;
        // Flink drops the windows of processing time that are open when its input ends, so there it must not end.
        boolean endless = tuned && query == Query.Q12;
        Map<String, String> source = FlinkScript.kafka(topic(), places.brokers(), tuned);
        source.put("format", "json");
        if (!endless) {
            source.put("scan.bounded.mode", "latest-offset");
        }
        List<String> statements = new ArrayList<>();
        statements.add("CREATE TABLE events (%s) WITH (%s)".formatted(Events.COLUMNS, FlinkScript.options(source)));
        statements.addAll(Events.VIEWS);
        if (query == Query.Q13) {
            statements.add(sideInput(requireNonNull(places.mySql()), tuned));
        } else if (query == Query.Q14) {
            statements.add("CREATE TEMPORARY FUNCTION count_char AS '%s'".formatted(CountChar.class.getName()));
        }
        statements.add(results(places.results()));
        statements.add("INSERT INTO results " + query.sql());
        Map<String, String> settings = tuned ? flinkSettings() : MillraceScript.settings(checkpointInterval);
        return endless
                ? new Trial(settings, statements, shape.rows()).awaiting(Events.bids(shape.rows()))
                : new Trial(settings, statements, 0);
    }

    @Override
    public Checksum output(Path results, Checksum tallied) throws IOException {
        return query == Query.Q10 ? LineChecksum.of(results) : tallied;
    }

    private String topic() {
        return "nexmark-" + shape.rows();
    }

    private Map<String, String> flinkSettings() {
        Map<String, String> settings = FlinkScript.settings(checkpointInterval);
        switch (query) {
            case Q4, Q15, Q17 -> settings.putAll(MINI_BATCH);
            // With so many groups, a local phase and splitting the distinct counts both cost more than they save.
            case Q16 -> {
                settings.putAll(MINI_BATCH);
                settings.put("table.optimizer.agg-phase-strategy", "ONE_PHASE");
            }
            // Without it, Flink 2.2 does not withdraw a first row that has been outbid.
            case Q9 -> settings.putAll(MINI_BATCH);
            default -> {}
        }
        return settings;
    }

    private String results(Path directory) {
        Map<String, String> options = new HashMap<>(query == Query.Q10 ? FILES : Map.of("connector", "checksum"));
        if (query == Query.Q10) {
            options.put("path", directory.toString());
        } else if (query == Query.Q12) {
            // Its windows depend on the clock, but each bidder's total does not.
            options.put(Checksum.COUNT_OPTION, "1");
        }
        return "CREATE TABLE results (%s)%s WITH (%s)"
                .formatted(
                        query.resultColumns(),
                        query == Query.Q10 ? " PARTITIONED BY (dt, hm)" : "",
                        FlinkScript.options(options));
    }

    /** Flink 2 cannot look rows up in a file, so it is a table that both sides cache whole. */
    private static String sideInput(Database server, boolean tuned) {
        Map<String, String> options = FlinkScript.jdbc(server, SIDE_INPUT, tuned);
        options.put("lookup.cache", "PARTIAL");
        options.put("lookup.partial-cache.max-rows", Integer.toString(2 * SIDE_INPUT_ROWS));
        return "CREATE TABLE %s (id BIGINT, label STRING) WITH (%s)"
                .formatted(SIDE_INPUT, FlinkScript.options(options));
    }

    private static void createSideInput(Database database) {
        database.execute(List.of(
                "CREATE TABLE " + SIDE_INPUT + " (id BIGINT PRIMARY KEY, label VARCHAR(16))",
                IntStream.range(0, SIDE_INPUT_ROWS)
                        .mapToObj(id -> "(" + id + ", '" + id + "')")
                        .collect(Collectors.joining(", ", "INSERT INTO " + SIDE_INPUT + " VALUES ", ""))));
    }
}
