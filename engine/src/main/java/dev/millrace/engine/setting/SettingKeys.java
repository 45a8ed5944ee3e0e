package dev.millrace.engine.setting;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Suggestions;
import dev.millrace.core.language.Dialect;
import dev.millrace.operator.key.KeyGroups;
import dev.millrace.operator.table.LookupTable;
import java.net.URI;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.TimeUtils;

/** Every key that SET knows, and the stream properties that the engine itself reads. */
public final class SettingKeys {
    public static final Setting<String> DEFAULT_BROKERS = text("kafka.broker.list");
    public static final Setting<String> WAREHOUSE = anyText("millrace.warehouse.dir");
    public static final Setting<String> HIVE_WAREHOUSE = anyText("hive.metastore.warehouse.dir");
    public static final Setting<String> ELASTICSEARCH_URL = url("millrace.es.url");
    public static final Setting<String> HBASE_QUORUM = new Setting<>(
            "millrace.hbase.quorum",
            "ZooKeeper's hosts, such as zk1:2181,zk2:2181",
            value -> require(!value.contains("@") && !value.contains("://"), value));
    public static final Setting<String> FLINK_ADDRESS = address("millrace.flink.address");
    public static final Setting<String> LOST_FLINK_ADDRESS = address("millrace.flink.lost.address");
    public static final Setting<String> CHECKPOINT_DIRECTORY = text("execution.checkpointing.dir");
    public static final Setting<Duration> CHECKPOINT_INTERVAL = duration("morphling.job.checkpoint.interval", 10);
    public static final Setting<Boolean> CHECKPOINTS = flag("morphling.job.enable.checkpoint");
    public static final Setting<Boolean> FAILOVER = flag("morphling.job.enable.auto.failover");
    public static final Setting<Integer> MAX_FAILURES = number("morphling.task.max.failures", 0, Integer.MAX_VALUE);
    public static final Setting<Integer> PARALLELISM = number("parallelism.default", 1, KeyGroups.COUNT);
    public static final Setting<Boolean> SELECT_FROM_EARLIEST = flag("millrace.select.from.earliest");
    public static final Setting<Boolean> EVENT_TIME = flag("streamsql.use.eventtime");
    public static final Setting<Boolean> REPLACE_JOB = flag("millrace.job.replace");
    public static final Setting<Boolean> EVENT_MODE = flag("streamsql.use.eventmode");
    public static final Setting<Integer> BATCH_MILLIS = number("stream.batch.duration.ms", 1, Integer.MAX_VALUE);
    public static final Setting<Integer> RECEIVERS = number("stream.number.receivers", 1, Integer.MAX_VALUE);

    /** Whether it is event mode. */
    public static final Setting<Boolean> ENGINE_MODE = new Setting<>(
            "ngmr.engine.mode",
            "morphling or mapred",
            text -> requireNonNull(Map.of("morphling", true, "mapred", false).get(text.toLowerCase(Locale.ROOT))));

    public static final Setting<Duration> WATERMARK_DELAY = duration("millrace.watermark.delay", 0);
    public static final Setting<Duration> IDLE_TIMEOUT = duration("millrace.idle.timeout", 0);
    public static final Setting<Duration> SOURCE_IDLE_TIMEOUT = duration("table.exec.source.idle-timeout", 0);

    /** An option of a table in Flink's dialect. */
    public static final Setting<Duration> TABLE_IDLE_TIMEOUT = duration("scan.watermark.idle-timeout", 0);

    public static final Setting<Duration> FUTURE_TOLERANCE = duration("millrace.future.tolerance", 0);
    public static final Setting<Boolean> AUTOMATIC_MAP_JOIN = flag("ngmr.mapjoin.autoconvert");
    public static final Setting<Long> SMALL_TABLE_BYTES = new Setting<>(
            "hive.mapjoin.smalltable.filesize",
            "a number of bytes",
            value -> require(Long.parseLong(value) >= 0, Long.valueOf(value)));
    public static final Setting<Integer> LOOKUP_BATCH =
            number("stargate.global.lookup.join.batchsize", 1, Integer.MAX_VALUE);
    public static final Setting<Optional<LookupTable.Cache>> LOOKUP_CACHE = new Setting<>(
            "millrace.lookup.cache",
            "a time to live and a number of keys, such as '30 s, 100000', or off",
            SettingKeys::lookupCache);
    public static final Setting<ZoneId> TIME_ZONE =
            new Setting<>("table.local-time-zone", "a zone such as Asia/Shanghai or UTC", ZoneId::of);
    public static final Setting<Optional<Dialect>> DIALECT = new Setting<>(
            "millrace.dialect",
            "flink, slipstream or auto",
            value -> value.equalsIgnoreCase("auto")
                    ? Optional.empty()
                    : Optional.of(Dialect.valueOf(value.toUpperCase(Locale.ROOT))));
    /** For statements that come through a connection. Zero is none. */
    public static final Setting<Duration> QUERY_TIMEOUT = new Setting<>(
            "hive.query.timeout.seconds",
            "a number of seconds or a time such as '5 min'",
            value -> TimeUtils.parseDuration(value.matches("\\d+") ? value + " s" : value));

    public static final Setting<String> JOB_ID = new Setting<>(
            "stream.id",
            "up to 64 letters, digits, hyphens and underscores, other than 'all'",
            value -> require(value.matches("[\\w-]{0,64}") && !value.equalsIgnoreCase("all"), value));

    private static final List<Setting<?>> CHECKED = List.of(
            DEFAULT_BROKERS,
            WAREHOUSE,
            HIVE_WAREHOUSE,
            ELASTICSEARCH_URL,
            HBASE_QUORUM,
            FLINK_ADDRESS,
            LOST_FLINK_ADDRESS,
            CHECKPOINT_DIRECTORY,
            CHECKPOINT_INTERVAL,
            CHECKPOINTS,
            FAILOVER,
            MAX_FAILURES,
            PARALLELISM,
            SELECT_FROM_EARLIEST,
            EVENT_TIME,
            REPLACE_JOB,
            WATERMARK_DELAY,
            IDLE_TIMEOUT,
            SOURCE_IDLE_TIMEOUT,
            FUTURE_TOLERANCE,
            AUTOMATIC_MAP_JOIN,
            SMALL_TABLE_BYTES,
            LOOKUP_BATCH,
            LOOKUP_CACHE,
            TIME_ZONE,
            JOB_ID,
            QUERY_TIMEOUT,
            anyText("millrace.es.user"),
            anyText("millrace.es.password"),
            anyText("millrace.es.ca.file"),
            ENGINE_MODE,
            EVENT_MODE,
            BATCH_MILLIS,
            RECEIVERS,
            DIALECT,
            unbuilt("table.sql-dialect", "hive", "Flink's Hive dialect", "default"),
            duration("execution.checkpointing.interval", 10),
            flag("morphling.result.auto.flush"),
            flag("streamsql.enable.hdfs.batchflush"),
            number("streamsql.hdfs.batchflush.size", 1, Integer.MAX_VALUE),
            number("streamsql.hdfs.batchflush.interval.ms", 0, Integer.MAX_VALUE),
            number("morphling.record.flush.size", 1, Integer.MAX_VALUE),
            number("morphling.record.flush.interval.ms", 0, Integer.MAX_VALUE),
            number("morphling.hdfs.flush.size", 1, Integer.MAX_VALUE),
            number("morphling.hdfs.flush.interval.ms", 0, Integer.MAX_VALUE));

    private static final Map<String, String> WITHOUT_EFFECT = Map.of(
            "hive.exec.dynamic.partition", "dynamic partitions are always allowed",
            "hive.exec.dynamic.partition.mode", "dynamic partitions are always allowed");

    private SettingKeys() {}

    /** Refuses a bad value. Returns a notice if the setting will not do what the user may expect. Variables are free. */
    public static Optional<String> check(String key, String value) {
        if (isVariable(key) || key.startsWith("millrace.hadoop.")) {
            return Optional.empty();
        }
        List<Setting<?>> checked =
                Stream.concat(CHECKED.stream(), ServerKeys.ALL.stream()).toList();
        for (Setting<?> setting : checked) {
            if (setting.key().equals(key)) {
                Object parsed = setting.parse(value);
                return setting.equals(CHECKPOINTS) && parsed.equals(false)
                        ? Optional.of("Checkpoints stay on, since they are what commits a job's rows.")
                        : Optional.empty();
            }
        }
        if (key.startsWith("millrace.hbase.")) {
            return Optional.empty();
        } else if (key.startsWith("sql-client.")) {
            return Optional.of(key + " has no effect: it belongs to Flink's SQL client.");
        } else if (WITHOUT_EFFECT.containsKey(key)) {
            return Optional.of(key + " has no effect: " + WITHOUT_EFFECT.get(key) + ".");
        } else if (FlinkKeys.isKnown(key)) {
            return FlinkKeys.check(key, value);
        }
        List<String> known = Stream.of(
                        keys(),
                        WITHOUT_EFFECT.keySet(),
                        ServerKeys.ALL.stream().map(Setting::key).toList())
                .flatMap(Collection::stream)
                .toList();
        return Optional.of(FlinkKeys.successorOf(key)
                .map(successor -> key + " has no effect: Flink now calls it " + successor + ".")
                .orElseGet(() -> unknown("setting", key, known)));
    }

    /** Those that SET acts on. */
    public static List<String> keys() {
        return Stream.concat(CHECKED.stream().map(Setting::key), FlinkKeys.keys().stream())
                .toList();
    }

    public static boolean isVariable(String key) {
        return key.startsWith("hivevar:") || !key.contains(".");
    }

    /** The notice for a key that nothing reads. */
    public static String unknown(String kind, String key, Collection<String> known) {
        return "The " + kind + " " + key + " is unknown, and has no effect."
                + Suggestions.nearest(key, known)
                        .map(nearest -> " Did you mean " + nearest + "?")
                        .orElse("");
    }

    static Setting<String> text(String key) {
        return new Setting<>(key, "some text", value -> require(!value.isEmpty(), value));
    }

    static Setting<String> anyText(String key) {
        return new Setting<>(key, "some text", value -> value);
    }

    /** Yields a URL that may be stored and shown, with no slash at its end, or an empty string for none. */
    private static Setting<String> url(String key) {
        return new Setting<>(key, "a URL such as http://127.0.0.1:9200", value -> {
            if (value.isEmpty()) {
                return value;
            } else if (value.contains("@") || value.contains("?")) {
                throw new MillraceException(
                        key + " is stored with each table, so it cannot hold a user, a password or a parameter",
                        "Give those in millrace.es.user and millrace.es.password.");
            }
            String url = value.contains("://") ? value : "http://" + value;
            return require(url.matches("https?://[^/\\s]+\\S*"), url.replaceFirst("/+$", ""));
        });
    }

    /** Yields {@code host:port}, or an empty string for none. */
    private static Setting<String> address(String key) {
        return new Setting<>(
                key,
                "HOST:PORT, the cluster's REST address, such as 127.0.0.1:8081, or several with commas between",
                value -> value.isEmpty()
                        ? value
                        : Stream.of(value.split(",", -1))
                                .map(one -> hostAndPort(one.strip()))
                                .distinct()
                                .collect(Collectors.joining(",")));
    }

    private static String hostAndPort(String value) {
        URI uri = URI.create(value.startsWith("http://") ? value : "http://" + value);
        return require(
                uri.getHost() != null && uri.getPort() > 0 && uri.getPort() <= 0xFFFF,
                uri.getHost() + ":" + uri.getPort());
    }

    private static Optional<LookupTable.Cache> lookupCache(String value) {
        if (value.isEmpty() || value.equalsIgnoreCase("off")) {
            return Optional.empty();
        }
        int comma = value.indexOf(',');
        Duration timeToLive = TimeUtils.parseDuration(value.substring(0, comma));
        int keys = Integer.parseInt(value.substring(comma + 1).strip());
        return require(timeToLive.toMillis() > 0 && keys > 0, Optional.of(new LookupTable.Cache(timeToLive, keys)));
    }

    private static Setting<Boolean> flag(String key) {
        return new Setting<>(
                key,
                "true or false",
                value -> require(
                        value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false"), Boolean.valueOf(value)));
    }

    static Setting<Integer> number(String key, int least, int most) {
        String range = most == Integer.MAX_VALUE ? least + " or more" : least + " to " + most;
        return new Setting<>(key, "a whole number, " + range, value -> {
            int number = Integer.parseInt(value);
            return require(number >= least && number <= most, number);
        });
    }

    static Setting<Duration> duration(String key, long leastMillis) {
        String least = leastMillis == 0 ? "" : ", " + leastMillis + " ms or more";
        return new Setting<>(key, "a number of milliseconds or a time such as '5 s'" + least, value -> {
            Duration duration = TimeUtils.parseDuration(value);
            return require(duration.toMillis() >= leastMillis, duration);
        });
    }

    private static Setting<String> unbuilt(String key, String refused, String feature, String... accepted) {
        String choices = String.join(" or ", accepted);
        return new Setting<>(key, choices, value -> {
            if (value.equalsIgnoreCase(refused)) {
                throw new MillraceException(feature + " is not supported yet", "Set " + key + " to " + choices + ".");
            }
            return require(Stream.of(accepted).anyMatch(value::equalsIgnoreCase), value);
        });
    }

    static <T> T require(boolean valid, T value) {
        if (!valid) {
            throw new IllegalArgumentException();
        }
        return value;
    }
}
