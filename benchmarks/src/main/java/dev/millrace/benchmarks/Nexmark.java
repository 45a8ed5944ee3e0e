package dev.millrace.benchmarks;

import dev.millrace.benchmarks.nexmark.Query;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Some of Nexmark's queries. */
record Nexmark(Set<Query> queries) implements Subject {
    static final Nexmark ALL = new Nexmark(EnumSet.allOf(Query.class));
    static final long DEFAULT_ROWS = 2_000_000;
    static final Duration CHECKPOINT_INTERVAL = Duration.ofMillis(300);

    private static final int MOST_SHARES_OF_A_WARM_UP = 5;

    /**
     * The tasks for each pair of JVMs. Starting and warming a pair for each query would take as long as measuring it, so
     * those that get the same heap share one, and each has a share of a run as its warm-up.
     */
    List<List<Task>> groups(Shape shape, Duration checkpointInterval) {
        Collection<List<Query>> byHeap = queries.stream()
                .sorted()
                .collect(Collectors.groupingBy(NexmarkTask::keepsBids, TreeMap::new, Collectors.toList()))
                .values();
        return byHeap.stream()
                .map(group -> {
                    long warmUpRows = shape.rows() / Math.min(group.size(), MOST_SHARES_OF_A_WARM_UP);
                    return group.stream()
                            .<Task>map(query -> new NexmarkTask(query, shape, checkpointInterval, warmUpRows))
                            .toList();
                })
                .toList();
    }

    @Override
    public String toString() {
        return equals(ALL) ? "nexmark" : queries.stream().map(Query::toString).collect(Collectors.joining(" "));
    }
}
