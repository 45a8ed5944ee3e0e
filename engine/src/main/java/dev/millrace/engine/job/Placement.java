package dev.millrace.engine.job;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.cluster.Clusters;
import dev.millrace.engine.cluster.FlinkCluster;
import dev.millrace.engine.cluster.FlinkFailures;
import dev.millrace.engine.setting.FlinkKeys;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.Locations;
import dev.millrace.engine.storage.Sandbox;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses the cluster that a job runs on and the directory of its checkpoints, and refuses what cannot work there. */
record Placement(Clusters clusters, boolean sandbox) {
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);

    /** Null for embedded Flink. */
    @Nullable
    String address(Settings settings) {
        return settings.get(SettingKeys.FLINK_ADDRESS)
                .filter(address -> !address.isEmpty())
                .orElse(null);
    }

    /** Null for the home's own directory. */
    @Nullable
    String checkpointRoot(Settings settings) {
        return sandbox
                ? null
                : settings.get(SettingKeys.CHECKPOINT_DIRECTORY)
                        .map(Locations::declared)
                        .orElse(null);
    }

    /** Fails if the cluster or a target cannot be used. Embedded Flink starts meanwhile. */
    void check(List<Definition> definitions, Settings settings, Blueprint blueprint) {
        requireReachable(definitions, settings);
        prepare(settings, blueprint);
        blueprint.checkTargets();
    }

    /** Connects to a remote cluster, or lets embedded Flink start. */
    private void prepare(Settings settings, Blueprint blueprint) {
        String address = address(settings);
        if (address == null) {
            clusters.warmUp();
            return;
        }
        if (!sandbox && isElsewhere(address) && blueprint.usesEmbeddedBroker()) {
            throw new MillraceException(
                    "the cluster at " + address + " cannot reach the embedded broker, which serves this machine only",
                    "Give each stream a kafka.broker.list, and each Flink SQL table a properties.bootstrap.servers, or SET kafka.broker.list for all.");
        }
        connect(address, settings);
    }

    /** Refuses a job on another machine that needs a table of the embedded store. */
    private void requireReachable(List<Definition> definitions, Settings settings) {
        String address = address(settings);
        for (Definition definition : definitions) {
            if (address != null
                    && isElsewhere(address)
                    && definition instanceof Definition.Table table
                    && table.layout().kind().isKeyed()
                    && Locations.isInHome(table)) {
                throw new MillraceException(
                        "the cluster at " + address + " cannot reach " + table.name()
                                + ", which lives in this machine's embedded store",
                        "SET millrace.es.url or millrace.hbase.quorum, then drop the table and create it again.");
            }
        }
    }

    FlinkCluster cluster(Settings settings, int parallelism, Consumer<String> notices) {
        FlinkCluster cluster = connect(address(settings), settings);
        int free = FlinkFailures.await(cluster.freeSlots(), ANSWER_TIMEOUT, "cannot ask Flink about its slots");
        if (address(settings) != null && free < parallelism) {
            notices.accept("The job needs " + parallelism + " slots and the cluster has " + free
                    + " free. It waits until there are enough.");
        }
        return cluster;
    }

    /** The remote cluster on which a job may still be running. Not knowing is an error, lest there be two copies. */
    Optional<FlinkCluster> lastCluster(StoredJob job, Settings settings) {
        String address = job.attempt().cluster();
        if (address == null
                || job.status() != StoredJob.Status.RUNNING
                || settings.get(SettingKeys.LOST_FLINK_ADDRESS).equals(Optional.of(address))) {
            return Optional.empty();
        }
        try {
            return Optional.of(connect(withNewJobManagers(address, settings), settings));
        } catch (MillraceException e) {
            throw new MillraceException(
                    null,
                    "job " + job.label() + " may still be running: " + e.getMessage(),
                    "Try again when the cluster can be reached. If it is gone for good, first run SET "
                            + SettingKeys.LOST_FLINK_ADDRESS.key() + "=" + address + ".",
                    e);
        }
    }

    /** Two lists that share a JobManager are of one cluster, some of whose JobManagers may have been replaced. */
    private String withNewJobManagers(String address, Settings settings) {
        String present = address(settings);
        return present == null || Collections.disjoint(jobManagers(address), jobManagers(present))
                ? address
                : jobManagers(present + "," + address).stream().distinct().collect(Collectors.joining(","));
    }

    private static boolean isElsewhere(String address) {
        return !jobManagers(address).stream().allMatch(Sandbox::isLoopback);
    }

    private static List<String> jobManagers(String address) {
        return List.of(address.split(",", -1));
    }

    private FlinkCluster connect(@Nullable String address, Settings settings) {
        if (sandbox && address != null) {
            jobManagers(address).forEach(one -> Sandbox.requireLoopback(one, "the Flink cluster"));
        }
        return clusters.at(address, FlinkKeys.of(settings));
    }
}
