package dev.millrace.engine.job;

import static java.util.Objects.requireNonNull;

import dev.millrace.catalog.StoredJob;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Target;
import dev.millrace.engine.cluster.FlinkFailures;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.flinksql.plan.Connected;
import dev.millrace.flinksql.plan.FlinkPlan;
import dev.millrace.flinksql.plan.Reading;
import dev.millrace.flinksql.plan.Writing;
import dev.millrace.operator.source.StreamAccess;
import dev.millrace.planner.physical.CollectedResults;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A statement in Flink's dialect. */
record FlinkBlueprint(FlinkPlan plan, StoredData data, Settings settings) implements Blueprint {
    /** A cluster has Flink's table runtime, but not our code that runs on it. */
    private static final List<String> LIBRARIES =
            List.of("dev.millrace.rowdata.BatchRow", "dev.millrace.connector.flink.FlinkConnector");

    @Override
    public List<Source> sources() {
        return IntStream.range(0, plan.readings().size())
                .mapToObj(position -> new Source(
                        name(position), position, topic(plan.readings().get(position))))
                .toList();
    }

    @Override
    public boolean holdsState() {
        return plan.holdsState();
    }

    @Override
    public Blueprint continuing(StoredJob job) {
        return new FlinkBlueprint(plan.withStreams(job.origin().inputs().size()), data, settings);
    }

    @Override
    public Blueprint resuming(Snapshots.Snapshot snapshot) {
        List<String> uids = snapshot.operators().stream()
                .flatMap(operator -> operator.getOperatorUid().stream())
                .toList();
        return new FlinkBlueprint(plan.resuming(uids), data, settings);
    }

    @Override
    public List<Target> targets() {
        return plan.targets();
    }

    @Override
    public Map<String, List<String>> brokers() {
        Map<String, List<String>> hosts = new HashMap<>();
        plan.tables().forEach(table -> hosts.put(table.table().name(), hosts(table)));
        hosts.values().removeIf(List::isEmpty);
        return hosts;
    }

    @Override
    public boolean usesEmbeddedBroker() {
        return plan.tables().stream().anyMatch(data::isOnEmbeddedBroker);
    }

    @Override
    public List<String> taskLibraries() {
        List<String> classes = new ArrayList<>(LIBRARIES);
        classes.addAll(data.taskLibraries(List.of(), settings));
        for (Connected table : plan.tables()) {
            classes.add(table.connector().getClass().getName());
            classes.addAll(table.connector().taskLibraries(table.table()));
        }
        return classes;
    }

    /** Flink reads a TIMESTAMP as if it were in UTC, so it may be ahead by as much as a time zone is. */
    @Override
    public Duration futureTolerance() {
        return Duration.ofDays(1);
    }

    @Override
    public void checkTargets() {
        plan.writings().forEach(Writing::verify);
    }

    @Override
    public Map<String, StoredJob.Input> survey(Positions positions, Snapshots.Tables tables) {
        plan.verifyLookups();
        Map<String, StoredJob.Input> inputs = new LinkedHashMap<>();
        List<Reading> readings = plan.readings();
        // Streams that begin at their present end do so now, not after a long snapshot.
        IntStream.range(0, readings.size())
                .boxed()
                .sorted(Comparator.comparing(position -> readings.get(position).loadsFirst()))
                .forEach(position -> {
                    Reading reading = readings.get(position);
                    try {
                        reading.scan().prepare(tables.scan(position));
                    } catch (IOException e) {
                        throw FlinkFailures.explain("cannot read " + reading.name(), e);
                    }
                    List<String> hosts = reading.table() == null ? List.of() : hosts(reading.table());
                    inputs.put(
                            name(position),
                            (fillsState(reading) ? positions.asDeclared() : positions)
                                    .survey(feed(position, tables), hosts));
                });
        return inputs;
    }

    @Override
    public void checkInputs(Snapshots.Tables tables) {
        IntStream.range(0, plan.readings().size()).forEach(position -> Positions.check(feed(position, tables)));
    }

    /** What a job has read of a table is in its state, so it never reads one again. */
    @Override
    public void takeSnapshots(Submission submission) {}

    @Override
    public List<String> writeTo(Submission submission, UnaryOperator<Target> asJob) {
        return plan.writeTo(submission.environment(), submission.context(), streams(submission), asJob);
    }

    @Override
    public CollectedResults collect(Submission submission) {
        return plan.collect(submission.environment(), submission.context(), streams(submission));
    }

    private List<StreamAccess> streams(Submission submission) {
        List<StreamAccess> streams = new ArrayList<>();
        for (Reading reading : plan.readings()) {
            int position = streams.size();
            StoredJob.Input input = requireNonNull(submission.inputs().get(name(position)));
            streams.add(new StreamAccess(
                    feed(position, submission.tables()),
                    input.startPositions(),
                    input.endPositions(),
                    reading.loadsFirst() ? input.loadedPositions() : Map.of(),
                    reading.watermarkDelay(),
                    idleTimeout(reading)));
        }
        return streams;
    }

    private Duration idleTimeout(Reading reading) {
        Map<String, String> options =
                reading.table() == null ? Map.of() : reading.table().table().options();
        return SettingKeys.TABLE_IDLE_TIMEOUT
                .in(options)
                .or(() -> settings.get(SettingKeys.SOURCE_IDLE_TIMEOUT).filter(timeout -> !timeout.isZero()))
                .or(() -> settings.get(SettingKeys.IDLE_TIMEOUT))
                .orElse(JobStreams.IDLE_TIMEOUT);
    }

    private Feed feed(int position, Snapshots.Tables tables) {
        return plan.readings().get(position).scan().feed(tables.scan(position));
    }

    /** A table that is read more than once has a number from its second reading on. */
    private String name(int position) {
        String name = plan.readings().get(position).name();
        long earlier = plan.readings().stream()
                .limit(position)
                .filter(reading -> reading.name().equals(name))
                .count();
        return earlier == 0 ? name : name + " " + (earlier + 1);
    }

    /** The changes of a table make its rows only from their beginning, so a job that has no state must start there. */
    private boolean fillsState(Reading reading) {
        return reading.updates() && plan.holdsState();
    }

    private @Nullable String topic(Reading reading) {
        Connected table = fillsState(reading) ? null : reading.table();
        Map<String, String> identity =
                table == null ? Map.of() : table.connector().identity(table.table());
        return identity.getOrDefault("topic", identity.get("topic-pattern"));
    }

    private static List<String> hosts(Connected table) {
        return table.connector().hosts(table.table());
    }
}
