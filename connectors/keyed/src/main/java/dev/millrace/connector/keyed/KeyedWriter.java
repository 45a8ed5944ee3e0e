package dev.millrace.connector.keyed;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.RowBuffer;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.FlushPolicy;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.connect.Target;
import dev.millrace.core.type.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes rows so that each key ends up with the last of its rows that the store can hold. */
final class KeyedWriter implements Target.Writer {
    private static final byte STATE_VERSION = 1;

    /** Larger requests are no quicker, whatever the flush settings allow. */
    private static final int MAX_WAITING_ROWS = 4 * Batch.PREFERRED_SIZE;

    private static final long MAX_WAITING_BYTES = 4 << 20;

    private final PatientStore store;
    private final Column key;
    private final FlushPolicy policy;
    private final List<Integer> assigned;
    private RowBuffer waiting = new RowBuffer();
    private long waitingBytes;
    private long waitingSinceNanos;

    KeyedWriter(PatientStore store, Column key, FlushPolicy policy, List<Integer> assigned) {
        this.store = store;
        this.key = key;
        this.policy = policy;
        this.assigned = assigned;
    }

    @Override
    public void write(Batch batch, Findings findings) throws IOException {
        List<Vector> columns = new ArrayList<>(batch.columns());
        columns.set(0, Keys.canonical(batch.column(0)));
        Batch rows = new Batch(columns, batch.size());
        int[] kept = screen(rows, findings);
        if (store.mayRefuse()) {
            putAtOnce(rows, kept, findings);
        } else if (kept.length > 0) {
            hold(rows, kept);
        }
    }

    /** Deletes rows, after all that were written before. The keys are distinct and possible. */
    void delete(Vector keys) throws IOException {
        flush();
        store.order(open -> open.delete(keys));
    }

    private int[] screen(Batch rows, Findings findings) {
        for (int row = 0; row < rows.size(); row++) {
            String flaw = Keys.flaw(key.type(), rows.column(0), row);
            if (flaw != null) {
                findings.setAside(row, ProblemKind.UNWRITABLE, "the key " + key.name() + " " + flaw);
            }
        }
        store.screen(rows, findings);
        return IntStream.range(0, rows.size())
                .filter(row -> !findings.isRemoved(row))
                .toArray();
    }

    /** Where a key's last row is refused, the row before it takes its place, as if each had been sent by itself. */
    private void putAtOnce(Batch rows, int[] kept, Findings findings) throws IOException {
        Vector keys = rows.column(0);
        int[] candidates = kept;
        while (candidates.length > 0) {
            Set<@Nullable Object> refusedKeys = new HashSet<>();
            store.put(rows, Keys.lastOfEach(keys, candidates, candidates.length), assigned)
                    .forEach((row, reason) -> {
                        findings.setAside(row, ProblemKind.UNWRITABLE, reason);
                        refusedKeys.add(keys.boxed(row));
                    });
            if (refusedKeys.isEmpty()) {
                return;
            }
            candidates = Arrays.stream(candidates)
                    .filter(row -> !findings.isRemoved(row) && refusedKeys.contains(keys.boxed(row)))
                    .toArray();
        }
    }

    private void hold(Batch rows, int[] kept) throws IOException {
        if (waiting.size() == 0) {
            waitingSinceNanos = System.nanoTime();
        }
        waiting.append(rows, kept, kept.length);
        waitingBytes += rows.byteSize();
        if (waiting.size() >= Math.min(policy.rows(), MAX_WAITING_ROWS) || waitingBytes >= MAX_WAITING_BYTES) {
            flush();
        }
    }

    @Override
    public boolean flushIfDue() throws IOException {
        if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - waitingSinceNanos) >= policy.millis()) {
            flush();
        }
        return waiting.size() > 0;
    }

    @Override
    public void flush() throws IOException {
        if (waiting.size() == 0) {
            return;
        }
        Batch rows = waiting.view();
        int[] last = Keys.lastOfEach(rows.column(0), RowNumbers.range(0, rows.size()), rows.size());
        Map<Integer, String> refused = store.put(rows, last, assigned);
        if (!refused.isEmpty()) {
            throw new IOException(
                    "a row was refused: " + refused.values().iterator().next());
        }
        waiting = new RowBuffer();
        waitingBytes = 0;
    }

    @Override
    public byte[] snapshot(long checkpoint) throws IOException {
        flush();
        return new byte[] {STATE_VERSION};
    }

    @Override
    public void checkpointCompleted(long checkpoint) {}

    @Override
    public void finish() throws IOException {
        flush();
    }

    @Override
    public void close() throws IOException {
        store.close();
    }
}
