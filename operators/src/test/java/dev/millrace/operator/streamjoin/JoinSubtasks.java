package dev.millrace.operator.streamjoin;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.exchange.GroupKeys;
import dev.millrace.operator.key.KeyGroups;
import dev.millrace.operator.state.StateSize;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A join's subtasks, with the shuffle before them and the store behind them. */
final class JoinSubtasks {
    static final long AMPLE = 1L << 30;

    final HeapChunkStore store = new HeapChunkStore();

    /** For each subtask. It may be changed at any time. */
    long memoryBytes = AMPLE;

    private final StreamJoin join;
    private final int pageBytes;
    private final EvaluationContext context;
    private final Consumer<Batch> results;
    private List<StreamJoiner> joiners = List.of();

    JoinSubtasks(StreamJoin join, int pageBytes, JobClock clock, Consumer<Batch> results) {
        this.join = join;
        this.pageBytes = pageBytes;
        this.results = results;
        context = new EvaluationContext(ZoneOffset.UTC, clock);
        restore(1);
    }

    /** Each row of a side that has kinds ends with its own. */
    void accept(int port, List<List<Object>> rows) {
        JoinInput input = port == 0 ? join.left() : join.right();
        List<DataType> types = new ArrayList<>(input.types());
        if (input.changes().hasKinds()) {
            types.add(Changes.TYPE);
        }
        Batch batch = Batch.ofRows(types, rows);
        new KeyGroups(joiners.size())
                .split(
                        batch.select(input.keys()),
                        (part, numbers, count) -> joiners.get(part).accept(port, batch.gather(numbers, count)));
    }

    void each(Consumer<StreamJoiner> action) {
        joiners.forEach(action);
    }

    void settle() {
        each(StreamJoiner::settle);
    }

    void checkpoint() {
        each(StreamJoiner::release);
        each(StreamJoiner::save);
    }

    /** Takes a checkpoint, and goes on from it with new subtasks. */
    void restore(int parallelism) {
        checkpoint();
        joiners = IntStream.range(0, parallelism)
                .mapToObj(subtask -> new JoinHost(
                        store,
                        GroupKeys.firstGroup(subtask, parallelism),
                        GroupKeys.firstGroup(subtask + 1, parallelism),
                        true,
                        () -> memoryBytes,
                        pageBytes))
                .map(host -> new StreamJoiner(join, host, context, results))
                .toList();
        each(StreamJoiner::restore);
    }

    /** Now and then: a checkpoint, a restore, a tick, or more or less memory. */
    void disturb(Random random) {
        switch (random.nextInt(30)) {
            case 0, 1, 2 -> checkpoint();
            case 3 -> restore(1 + random.nextInt(3));
            case 4, 5 -> each(joiner -> joiner.tick(Duration.ofSeconds(random.nextInt(2))));
            case 6, 7 ->
                memoryBytes = List.of(0L, 10_000L, 25_000L, 40_000L, AMPLE).get(random.nextInt(5));
            default -> {}
        }
    }

    long resultWatermark(long watermark) {
        return joiners.stream()
                .mapToLong(joiner -> joiner.resultWatermark(watermark))
                .min()
                .orElseThrow();
    }

    StateSize size() {
        return joiners.stream().map(StreamJoiner::size).reduce(StateSize.NONE, StateSize::plus);
    }
}
