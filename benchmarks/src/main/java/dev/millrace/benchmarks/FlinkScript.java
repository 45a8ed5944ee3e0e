package dev.millrace.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.millrace.benchmarks.trial.Database;
import dev.millrace.benchmarks.trial.Trial;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Writes a task as Flink SQL.
 *
 * @param tuned whether it is for stock Flink, which gets the documented tunings that help its query
 */
public record FlinkScript(WorkloadTask task, Places places, boolean tuned) {
    private static final long CUMULATE_STEP_SECONDS = 10;

    private static final Map<String, String> TUNINGS = Map.of(
            "pipeline.object-reuse", "true",
            "state.backend.type", "hashmap",
            "table.optimizer.agg-phase-strategy", "TWO_PHASE");

    /** For state beyond memory. Its two slots have 400 MB between them. */
    private static final Map<String, String> ROCKSDB = Map.of(
            "state.backend.type", "rocksdb",
            "execution.checkpointing.incremental", "true",
            "state.backend.rocksdb.memory.fixed-per-slot", "200 mb",
            "state.backend.rocksdb.use-bloom-filter", "true",
            "state.backend.rocksdb.memory.partitioned-index-filters", "true",
            "state.backend.rocksdb.compression.per.level", "NO_COMPRESSION");

    /** Few large chunks, and no visit to the binlog after each: nothing is updated until the snapshot is read. */
    private static final Map<String, String> QUICK_SNAPSHOT = Map.of(
            "scan.incremental.snapshot.chunk.size", "65536",
            "scan.snapshot.fetch.size", "8192",
            "scan.incremental.snapshot.backfill.skip", "true");

    /** The same as Millrace's defaults. */
    public static final Map<String, String> CONSUMER = Map.of(
            "properties.max.poll.records", "4096",
            "properties.max.partition.fetch.bytes", "4194304",
            "properties.fetch.max.bytes", "16777216",
            "properties.receive.buffer.bytes", "-1");

    /** Without it the smaller stream of a join runs far ahead of the other, and its rows fill the heap. */
    private static final Map<String, String> ALIGNMENT = Map.of(
            "scan.watermark.alignment.group", "join",
            "scan.watermark.alignment.max-drift", "20 s",
            "scan.watermark.alignment.update-interval", "50 ms");

    /** The cache has room for the whole table, and nothing in it expires. */
    private static final Map<String, String> CACHED_ITEMS = Map.of(
            "connector", "jdbc",
            "url", Trial.DATABASE,
            "table-name", "items",
            "lookup.cache", "PARTIAL",
            "lookup.partial-cache.max-rows", Integer.toString(2 * Items.ROWS));

    /** Stock Flink's side of a task. */
    static Trial of(WorkloadTask task, Places places) {
        Map<String, String> settings = settings(task.checkpointInterval());
        if (task.workload() == Workload.LARGE_JOIN) {
            settings.putAll(ROCKSDB);
        }
        return new FlinkScript(task, places, true).trial(settings);
    }

    /** Those of every workload. The caller may add to them. */
    public static Map<String, String> settings(Duration checkpointInterval) {
        Map<String, String> settings = new HashMap<>(TUNINGS);
        settings.put("parallelism.default", Integer.toString(Side.PARALLELISM));
        settings.put("execution.checkpointing.interval", checkpointInterval.toMillis() + " ms");
        settings.put("restart-strategy.type", "none");
        settings.put("table.local-time-zone", "UTC");
        return settings;
    }

    /** What fills the database that {@link #cachedItems} reads. */
    static List<String> loadItems(Path directory) {
        return List.of(
                "CREATE TABLE items (%s, PRIMARY KEY (id))".formatted(Items.COLUMNS.replace("STRING", "VARCHAR(64)")),
                "CALL SYSCS_UTIL.SYSCS_IMPORT_TABLE(NULL, 'ITEMS', %s, NULL, NULL, 'UTF-8', 0)"
                        .formatted(quoted(Items.file(directory))));
    }

    static String cachedItems() {
        return "CREATE TABLE items (%s) WITH (%s)".formatted(Items.COLUMNS, options(CACHED_ITEMS));
    }

    Trial trial(Map<String, String> settings) {
        Workload workload = task.workload();
        List<String> statements = new ArrayList<>();
        workload.sources.forEach(source -> statements.add(table(source)));
        List<String> database = new ArrayList<>();
        if (workload == Workload.MAP_JOIN) {
            database.addAll(loadItems(places.items()));
            statements.add(cachedItems());
        } else if (workload.readsMySql()) {
            statements.add(products());
        }
        Map<String, String> sink = workload == Workload.ETL_ORC
                ? Map.of(
                        "connector",
                        "filesystem",
                        "path",
                        places.results().toString(),
                        "format",
                        "orc",
                        "orc.compress",
                        "SNAPPY")
                : Map.of("connector", "checksum");
        // Flink's default of six digits would cost it a cast for each row.
        statements.add("CREATE TABLE results (%s) WITH (%s)"
                .formatted(workload.resultColumns.replace("TIMESTAMP", "TIMESTAMP(3)"), options(sink)));
        statements.add("INSERT INTO results " + query());
        return new Trial(
                settings,
                statements,
                needsAlignment() ? task.shape().rows() : 0,
                database,
                workload == Workload.CDC_JOIN
                        ? new Products(task.shape()).updates(requireNonNull(places.mySql()))
                        : null,
                null,
                0);
    }

    /**
     * Such a job reads unbounded tables, and is stopped at their end. Flink's bounded Kafka source fails when alignment
     * pauses a partition whose last message has already been fetched.
     */
    private boolean needsAlignment() {
        return tuned && (task.workload() == Workload.WINDOW_JOIN || task.workload() == Workload.INTERVAL_JOIN);
    }

    /** The options of a table that reads a topic from its start. The caller adds to them. */
    static Map<String, String> kafka(String topic, String brokers, boolean tuned) {
        Map<String, String> options = new TreeMap<>(tuned ? CONSUMER : Map.of());
        options.put("connector", "kafka");
        options.put("topic", topic);
        options.put("properties.bootstrap.servers", brokers);
        options.put("scan.startup.mode", "earliest-offset");
        return options;
    }

    /** The options of a table to look rows up in. The caller may add to them. */
    static Map<String, String> jdbc(Database server, String table, boolean tuned) {
        Map<String, String> options = login(server, table);
        options.put("connector", "jdbc");
        // Flink's lookups are synchronous, so all that helps is to make each round trip cheap.
        options.put("url", server.url() + (tuned ? "&useServerPrepStmts=true" : ""));
        return options;
    }

    private static Map<String, String> login(Database server, String table) {
        return new TreeMap<>(Map.of("username", server.user(), "password", server.password(), "table-name", table));
    }

    private String table(Source source) {
        Map<String, String> options = kafka(source.topic(task.shape()), places.brokers(), tuned);
        options.putAll(
                source.isJson()
                        ? Map.of("format", "json")
                        : Map.of("format", "csv", "csv.disable-quote-character", "true"));
        if (needsAlignment()) {
            options.putAll(ALIGNMENT);
        } else if (task.workload() != Workload.CDC_JOIN) {
            options.put("scan.bounded.mode", "latest-offset");
        }
        String time = switch (task.workload()) {
            case FILTER, ETL_ORC, REGULAR_JOIN, REGULAR_JOIN_LEFT, SKEWED_JOIN, LARGE_JOIN, CDC_JOIN -> "";
            case MAP_JOIN, LOOKUP_JOIN -> ", arrival AS PROCTIME()";
            // The delay is Millrace's default.
            default ->
                ", event_time AS TO_TIMESTAMP_LTZ(ts, 3), WATERMARK FOR event_time AS event_time - INTERVAL '5' SECOND";
        };
        return "CREATE TABLE %s (%s%s) WITH (%s)".formatted(source.sqlName(), source.columns(), time, options(options));
    }

    private String products() {
        Database server = requireNonNull(places.mySql());
        String table = new Products(task.shape()).table();
        Map<String, String> options;
        if (task.workload() == Workload.LOOKUP_JOIN) {
            options = jdbc(server, table, tuned);
        } else {
            options = login(server, table);
            options.put("connector", "mysql-cdc");
            options.put("hostname", server.host());
            options.put("port", Integer.toString(server.port()));
            options.put("database-name", server.name());
            options.put("server-time-zone", "UTC");
            options.putAll(tuned ? QUICK_SNAPSHOT : Map.of());
        }
        return "CREATE TABLE %s (%s, PRIMARY KEY (id) NOT ENFORCED) WITH (%s)"
                .formatted(Products.SQL_NAME, Items.COLUMNS, options(options));
    }

    public static String options(Map<String, String> options) {
        return new TreeMap<>(options)
                .entrySet().stream()
                        .map(option -> quoted(option.getKey()) + " = " + quoted(option.getValue()))
                        .collect(Collectors.joining(", "));
    }

    private static String quoted(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }

    /** CUMULATE yields every step up to its size, so it gets a size and an offset that cover the input exactly. */
    private String query() {
        if (task.workload() != Workload.INFINITE) {
            return task.workload().flinkQuery;
        }
        long lastSecond = (task.shape().millisAt(task.shape().rows() - 1) - Shape.START_MILLIS) / 1000;
        long size = (lastSecond / CUMULATE_STEP_SECONDS + 1) * CUMULATE_STEP_SECONDS;
        return task.workload().flinkQuery.formatted(interval(size), interval(Shape.START_MILLIS / 1000 % size));
    }

    private static String interval(long seconds) {
        Duration span = Duration.ofSeconds(seconds);
        return "INTERVAL '%s %s:%s:%s' DAY TO SECOND"
                .formatted(span.toDays(), span.toHoursPart(), span.toMinutesPart(), span.toSecondsPart());
    }
}
