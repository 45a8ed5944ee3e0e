package dev.millrace.engine.job;

import static java.util.Objects.requireNonNull;

import dev.millrace.catalog.StoredJob;
import dev.millrace.core.connect.Target;
import dev.millrace.operator.source.PartitionState;
import dev.millrace.planner.physical.JobAssembly;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.util.FileUtils;

/**
 * A job that is not running, and whose place another takes. What it wrote up to its last checkpoint is published and
 * the rest is taken back, so a successor that starts at that checkpoint's positions neither skips nor repeats a row.
 */
record Predecessor(StoredJob job, Blueprint blueprint, SavedState saved, Snapshots.Tables own) {
    /** Whether its position is all that a successor needs of it. */
    static boolean isStateless(Blueprint blueprint) {
        return !blueprint.holdsState() && blueprint.sources().stream().allMatch(source -> source.topic() != null);
    }

    /** Gives a successor's scans what this job's have stored, such as the numbers of the topics that match a pattern. */
    void bequeath(Blueprint successor, Snapshots.Tables tables) throws IOException {
        for (Blueprint.Source source : successor.sources()) {
            for (int stream : readersOf(source).stream().limit(1).toList()) {
                Path stored = new Path(own.scan(blueprint.sources().get(stream).scan()));
                Path inherited = new Path(tables.scan(source.scan()));
                if (stored.getFileSystem().exists(stored)
                        && !inherited.getFileSystem().exists(inherited)) {
                    FileUtils.copy(stored, inherited, false);
                }
            }
        }
    }

    /** A successor's inputs, moved to where this job stopped in each topic that both read. */
    Map<String, StoredJob.Input> handOver(
            Blueprint successor, Map<String, StoredJob.Input> fresh, Consumer<String> notices) throws IOException {
        List<PartitionState> partitions = saved.partitions();
        Map<String, StoredJob.Input> inputs = new LinkedHashMap<>(fresh);
        for (Blueprint.Source source : successor.sources()) {
            StoredJob.Input input = requireNonNull(fresh.get(source.input()));
            Map<Integer, Long> positions = new HashMap<>();
            for (int stream : readersOf(source)) {
                StoredJob.Input before = requireNonNull(job.origin()
                        .inputs()
                        .get(blueprint.sources().get(stream).input()));
                if (JobChanges.isSameCluster(before.brokers(), input.brokers())) {
                    reached(stream, before, partitions)
                            .forEach((partition, position) -> positions.merge(partition, position, Math::min));
                }
            }
            if (positions.isEmpty()) {
                notices.accept("Job " + job.label() + " reads " + source.input() + " as a new job would.");
            } else {
                inputs.put(source.input(), input.startingAt(positions));
            }
        }
        return inputs;
    }

    /** This job's streams on the same topic. If one has the same name, the others do not count. */
    private List<Integer> readersOf(Blueprint.Source source) {
        List<Blueprint.Source> sources = blueprint.sources();
        List<Integer> readers = IntStream.range(0, sources.size())
                .filter(stream -> source.topic() != null
                        && source.topic().equals(sources.get(stream).topic()))
                .boxed()
                .toList();
        List<Integer> namesakes = readers.stream()
                .filter(stream -> sources.get(stream).input().equals(source.input()))
                .toList();
        return namesakes.isEmpty() ? readers : namesakes;
    }

    /** Does for its targets what a recovery and a clean stop would. */
    void settle(Target problems) throws IOException {
        // Its other targets were settled before its table was dropped.
        if (job.hasLostTarget()) {
            return;
        }
        List<Target> targets = blueprint.targets();
        for (int position = 0; position < targets.size(); position++) {
            settle(targets.get(position), JobAssembly.writerUid(position));
        }
        settle(problems, JobAssembly.PROBLEMS_UID);
    }

    private void settle(Target target, String uid) throws IOException {
        try (Target.Writer writer = target.open(new Target.Context(job.origin().key(), 0, 1, saved.writers(uid)))) {
            writer.finish();
            writer.snapshot(Long.MAX_VALUE);
            writer.checkpointCompleted(Long.MAX_VALUE);
        }
    }

    private static Map<Integer, Long> reached(int stream, StoredJob.Input input, List<PartitionState> partitions) {
        Map<Integer, Long> positions = new HashMap<>(input.startPositions());
        partitions.stream()
                .filter(state -> state.stream() == stream)
                .forEach(state -> positions.put(state.partition(), state.position()));
        return positions;
    }
}
