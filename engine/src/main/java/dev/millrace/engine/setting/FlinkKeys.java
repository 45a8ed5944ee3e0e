package dev.millrace.engine.setting;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import java.lang.reflect.Field;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.stream.StreamSupport;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MetricOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.state.rocksdb.RocksDBConfigurableOptions;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.api.config.OptimizerConfigOptions;
import org.apache.flink.table.api.config.TableConfigOptions;

/** The settings that pass through to Flink. */
public final class FlinkKeys {
    private static final Map<String, ConfigOption<?>> OPTIONS = declaredIn(
            CheckpointingOptions.class,
            ExecutionConfigOptions.class,
            ExecutionOptions.class,
            JobManagerOptions.class,
            MetricOptions.class,
            OptimizerConfigOptions.class,
            PipelineOptions.class,
            RestartStrategyOptions.class,
            RestOptions.class,
            RocksDBConfigurableOptions.class,
            RocksDBOptions.class,
            SecurityOptions.class,
            StateBackendOptions.class,
            StateRecoveryOptions.class,
            TableConfigOptions.class,
            TaskManagerOptions.class);

    /** Exact resuming depends on these. */
    private static final List<ConfigOption<?>> RESERVED = List.of(
            CheckpointingOptions.CHECKPOINT_STORAGE,
            CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR,
            CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH,
            CheckpointingOptions.ENABLE_UNALIGNED,
            CheckpointingOptions.SAVEPOINT_DIRECTORY,
            PipelineOptions.MAX_PARALLELISM,
            StateRecoveryOptions.RESTORE_MODE,
            StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE,
            StateRecoveryOptions.SAVEPOINT_PATH,
            TableConfigOptions.TABLE_CATALOG_NAME,
            TableConfigOptions.TABLE_DATABASE_NAME);

    /** Flink scripts often set these, so they are accepted. Every job runs in the one way all the same. */
    private static final Map<String, Fixed> FIXED = Map.of(
            CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE.key(),
            new Fixed("exactly_once", "checkpoints are always exact."),
            CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION.key(),
            new Fixed("retain_on_cancellation", "a job keeps its checkpoint until it is dropped."),
            ExecutionOptions.RUNTIME_MODE.key(),
            new Fixed(
                    "streaming",
                    "every query runs as a stream, also one whose tables end."
                            + " An aggregate with no window gives its changes, not only its final rows."));

    private record Fixed(String value, String reason) {}

    private static final List<String> CLUSTER_PREFIXES = List.of("jobmanager.", "taskmanager.", "metrics.reporter");

    private FlinkKeys() {}

    /** Whether embedded Flink reads a key. It does so once, from the settings that the engine was opened with. */
    public static boolean sizesEmbeddedFlink(String key) {
        return key.startsWith("taskmanager.memory.") || key.equals(RocksDBOptions.FIX_PER_TM_MEMORY_SIZE.key());
    }

    /** Those of the settings that are Flink's. */
    public static Configuration of(Settings settings) {
        Configuration configuration = new Configuration();
        settings.values().forEach((key, value) -> {
            // Millrace takes more spellings of a time zone than Flink does.
            if (isKnown(key) && !FIXED.containsKey(key) && !key.equals(SettingKeys.TIME_ZONE.key())) {
                configuration.setString(key, value);
            }
        });
        return configuration;
    }

    /** The same with the time zone. Flink takes a fixed offset only in the form {@code GMT+08:00}. */
    public static Configuration forPlanner(Settings settings) {
        ZoneId zone = settings.zone();
        return of(settings)
                .set(
                        TableConfigOptions.LOCAL_TIME_ZONE,
                        TimeZone.getTimeZone(zone.normalized() instanceof ZoneOffset offset ? offset : zone)
                                .getID());
    }

    static Set<String> keys() {
        return OPTIONS.keySet();
    }

    static boolean isKnown(String key) {
        return OPTIONS.containsKey(key);
    }

    /** The present name of a key that an earlier Flink had. */
    static Optional<String> successorOf(String key) {
        return OPTIONS.values().stream()
                .filter(option -> StreamSupport.stream(option.fallbackKeys().spliterator(), false)
                        .anyMatch(older -> older.getKey().equals(key)))
                .map(ConfigOption::key)
                .findFirst();
    }

    static Optional<String> check(String key, String value) {
        ConfigOption<?> option = requireNonNull(OPTIONS.get(key));
        if (RESERVED.contains(option)) {
            throw new MillraceException(
                    key + " cannot be set", "Millrace chooses it, so that jobs resume exactly. Remove the setting.");
        }
        new Setting<>(
                        key,
                        "a value as Flink's documentation describes",
                        text -> Configuration.fromMap(Map.of(key, text)).getOptional(option))
                .parse(value);
        Fixed fixed = FIXED.get(key);
        if (fixed != null && !value.strip().equalsIgnoreCase(fixed.value())) {
            return Optional.of(key + " has no effect: " + fixed.reason());
        }
        return CLUSTER_PREFIXES.stream().anyMatch(key::startsWith) && !sizesEmbeddedFlink(key)
                ? Optional.of(key + " has no effect here: it belongs in a Flink cluster's own configuration.")
                : Optional.empty();
    }

    private static Map<String, ConfigOption<?>> declaredIn(Class<?>... holders) {
        Map<String, ConfigOption<?>> options = new TreeMap<>();
        for (Class<?> holder : holders) {
            for (Field field : holder.getFields()) {
                try {
                    if (field.get(null) instanceof ConfigOption<?> option) {
                        options.put(option.key(), option);
                    }
                } catch (IllegalAccessException e) {
                    throw new IllegalStateException(e);
                }
            }
        }
        return options;
    }
}
