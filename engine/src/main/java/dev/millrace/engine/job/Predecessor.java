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

/**
 * A job that is not running, and whose place another takes. What it wrote up to its last checkpoint is published and
 * the rest is taken back, so a successor that starts at that checkpoint's positions neither skips nor repeats a row.
 */
record Predecessor(StoredJob job, Blueprint blueprint, SavedState saved) {
    /** Whether its position is all that a successor needs of it. */
    static boolean isStateless(Blueprint blueprint) {
        return !blueprint.holdsState() && blueprint.sources().stream().allMatch(source -> source.topic() != null);
    }

    /** A successor's inputs, moved to where this job stopped in each topic that both read. */
    Map<String, StoredJob.Input> handOver(
            Blueprint successor, Map<String, StoredJob.Input> fresh, Consumer<String> notices) throws IOException {
        List<PartitionState> partitions = saved.partitions();
        Map<String, StoredJob.Input> inputs = new LinkedHashMap<>(fresh);
        for (Blueprint.Source source : successor.sources()) {
            StoredJob.Input input = requireNonNull(fresh.get(source.input()));
            Map<Integer, Long> positions = new HashMap<>();
            List<Blueprint.Source> own = blueprint.sources();
            for (int stream = 0; stream < own.size(); stream++) {
                StoredJob.Input before =
                        requireNonNull(job.origin().inputs().get(own.get(stream).input()));
                if (source.topic() != null
                        && source.topic().equals(own.get(stream).topic())
                        && JobChanges.isSameCluster(before.brokers(), input.brokers())) {
                    reached(stream, before, partitions)
                            .forEach((partition, position) -> positions.merge(partition, position, Math::min));
                }
            }
            if (!positions.isEmpty()) {
                inputs.put(source.input(), input.startingAt(positions));
            } else {
                notices.accept("Job " + job.label() + " has no position in " + source.input()
                        + ", and reads it as a new job would.");
            }
        }
        return inputs;
    }

    /** Does for its targets what a recovery and a clean stop would. */
    void settle(Target problems) throws IOException {
        List<Target> targets = job.hasLostTarget() ? List.of() : blueprint.targets();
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
