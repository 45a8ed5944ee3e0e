package dev.millrace.operator.sequence;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.time.JobClock;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.exchange.GroupKeys;
import dev.millrace.operator.key.KeyGroups;
import dev.millrace.operator.state.StateSize;
import dev.millrace.operator.window.Stamp;
import dev.millrace.operator.window.Watermarks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Drives an operation on event time as a job would, in subtasks whose stores are on the heap. A seed chooses the sizes of
 * batches, the memory budget, and when to checkpoint, restore and rescale.
 */
public final class SequenceHarness {
    /** A row, and the time at which a sequencer is given it. */
    public record Taken(List<Object> row, long time) {}

    private static final long[] BUDGETS = {0, 2_000, 20_000, Long.MAX_VALUE / 2};

    private final SequenceOperation operation;
    private final Random random;
    private final boolean sorts;
    private final boolean bounded;
    private final HeapStores stores = new HeapStores();
    private final List<List<Object>> results = new ArrayList<>();
    private List<SequenceRunner> subtasks = List.of();
    private long budget;
    private long told = Watermarks.NONE;

    /** {@code sorts} is false for system time, whose rows must then be given in time order. */
    public SequenceHarness(SequenceOperation operation, long seed, boolean sorts, boolean bounded) {
        this.operation = operation;
        this.random = new Random(seed);
        this.sorts = sorts;
        this.bounded = bounded;
        start();
    }

    /** All the results of rows that arrive in this order, under a watermark that trails the latest time, and then end. */
    public static List<List<Object>> run(SequenceOperation operation, List<List<Object>> rows, long delay, long seed) {
        SequenceHarness harness = new SequenceHarness(operation, seed, true, true);
        harness.feed(rows, delay);
        harness.advance(Watermarks.END);
        return harness.results();
    }

    /** The same rows in the order in which they are taken, for a reference to work on. */
    public static List<Taken> inOrder(List<List<Object>> rows, long delay) {
        List<Taken> taken = new ArrayList<>();
        long watermark = Watermarks.NONE;
        for (List<Object> row : rows) {
            taken.add(new Taken(row, Math.max(watermark, time(row))));
            watermark = Math.max(watermark, time(row) - delay);
        }
        taken.sort(Comparator.comparingLong(Taken::time));
        return taken;
    }

    public void feed(List<List<Object>> rows, long delay) {
        long watermark = told;
        List<List<Object>> onTime = new ArrayList<>();
        int batchRows = 1 + random.nextInt(60);
        for (List<Object> row : rows) {
            if (time(row) < watermark) {
                send(Stamp.NONE, onTime);
                send(new Stamp(0, watermark), new ArrayList<>(List.of(row)));
            } else {
                onTime.add(row);
            }
            watermark = Math.max(watermark, time(row) - delay);
            if (random.nextInt(batchRows) == 0) {
                send(Stamp.NONE, onTime);
                if (random.nextBoolean()) {
                    advance(watermark);
                }
                if (random.nextInt(6) == 0) {
                    checkpoint(random.nextBoolean());
                }
            }
        }
        send(Stamp.NONE, onTime);
    }

    /** Unlike {@link #feed}, it takes no checkpoint. */
    public void send(List<Object> row) {
        send(Stamp.NONE, new ArrayList<>(List.of(row)));
    }

    public void advance(long watermark) {
        subtasks.forEach(subtask -> subtask.advance(watermark));
        told = watermark;
    }

    public void checkpoint(boolean thenRestore) {
        long clock = subtasks.stream().mapToLong(SequenceRunner::save).max().orElseThrow();
        if (thenRestore) {
            start();
            for (SequenceRunner subtask : subtasks) {
                try {
                    subtask.restore(clock);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }

    /** Each with its time, in the order in which they were yielded. */
    public List<List<Object>> results() {
        return results;
    }

    public StateSize size() {
        return subtasks.stream().map(SequenceRunner::size).reduce(StateSize.NONE, StateSize::plus);
    }

    /** How many entries the stores have, besides the groups' headers. */
    public long storedEntries() {
        return stores.entries();
    }

    public long storedBytes() {
        return stores.bytes();
    }

    private static long time(List<Object> row) {
        return (Long) row.get(row.size() - 1);
    }

    private void send(Stamp stamp, List<List<Object>> rows) {
        Batch batch = Batch.ofRows(operation.inputTypes(), rows);
        new KeyGroups(subtasks.size())
                .split(
                        batch.select(operation.shuffleKeys()),
                        (part, numbers, count) -> subtasks.get(part).accept(stamp, batch.gather(numbers, count)));
        rows.clear();
    }

    private void start() {
        int parallelism = 1 + random.nextInt(3);
        budget = BUDGETS[random.nextInt(BUDGETS.length)];
        int chunkBytes = random.nextBoolean() ? 64 : SequenceHost.CHUNK_BYTES;
        subtasks = IntStream.range(0, parallelism)
                .mapToObj(subtask -> new SequenceHost(
                        stores,
                        stores,
                        GroupKeys.firstGroup(subtask, parallelism),
                        GroupKeys.firstGroup(subtask + 1, parallelism),
                        sorts,
                        bounded,
                        () -> budget,
                        chunkBytes))
                .map(host -> new SequenceRunner(
                        operation, host, new EvaluationContext(ZoneOffset.UTC, JobClock.MACHINE), this::collect))
                .toList();
    }

    private void collect(Batch rows) {
        IntStream.range(0, rows.size()).mapToObj(rows::row).forEach(results::add);
    }
}
