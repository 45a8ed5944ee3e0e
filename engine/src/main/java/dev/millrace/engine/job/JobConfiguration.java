package dev.millrace.engine.job;

import dev.millrace.catalog.StoredJob;
import dev.millrace.engine.cluster.FlinkCluster;
import dev.millrace.engine.setting.FlinkKeys;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import java.time.Duration;
import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;

/** Flink's configuration of one job: our defaults, the user's settings over them, and what resuming depends on. */
final class JobConfiguration {
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(10);
    private static final int BOUNDED_RETRIES = 2;
    private static final String NO_RESTART = "disable";

    private JobConfiguration() {}

    static Configuration ofInsert(FlinkCluster cluster, StoredJob job, Snapshots snapshots) {
        Settings settings = new Settings(job.statement().settings());
        Configuration configuration = defaults(cluster)
                .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true)
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, CHECKPOINT_INTERVAL)
                .set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
        configuration.addAll(FlinkKeys.of(settings));
        settings.get(SettingKeys.CHECKPOINT_INTERVAL)
                .ifPresent(interval -> configuration.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, interval));

        Optional<Integer> retries = settings.get(SettingKeys.MAX_FAILURES);
        if (!settings.get(SettingKeys.FAILOVER).orElse(true) || retries.equals(Optional.of(0))) {
            configuration.set(RestartStrategyOptions.RESTART_STRATEGY, NO_RESTART);
        } else if (job.statement().bounded()) {
            configuration
                    .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                    .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, retries.orElse(BOUNDED_RETRIES));
        } else {
            retries.ifPresent(attempts ->
                    configuration.set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, attempts));
        }
        return configuration
                .set(CheckpointingOptions.CHECKPOINT_STORAGE, "filesystem")
                .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, snapshots.directory())
                .set(CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR, true)
                .set(CheckpointingOptions.SAVEPOINT_DIRECTORY, snapshots.directoryOf(job.attempt()))
                .set(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH, true)
                .set(
                        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    }

    /** A SELECT is never resumed, and a restart would show its rows twice. */
    static Configuration ofSelect(FlinkCluster cluster, Settings settings) {
        Configuration configuration = defaults(cluster);
        configuration.addAll(FlinkKeys.of(settings));
        configuration.set(RestartStrategyOptions.RESTART_STRATEGY, NO_RESTART);
        configuration.removeConfig(CheckpointingOptions.CHECKPOINTING_INTERVAL);
        configuration.removeConfig(CheckpointingOptions.CHECKPOINTS_DIRECTORY);
        return configuration;
    }

    /** Watermarks come from our source's coordinator, so Flink's timer for them would only wake idle readers. */
    private static Configuration defaults(FlinkCluster cluster) {
        return StateStore.configure(cluster.jobDefaults()).set(PipelineOptions.AUTO_WATERMARK_INTERVAL, Duration.ZERO);
    }
}
