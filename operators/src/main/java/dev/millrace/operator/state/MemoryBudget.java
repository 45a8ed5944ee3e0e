package dev.millrace.operator.state;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * The heap that operators may fill with state before they spill, divided equally among those that are running. It needs
 * no setting: {@link #PROCESS} follows the size of the heap.
 */
public final class MemoryBudget {
    /** Leaves room for batches in flight, for tables that are being doubled, and for the collector's young generation. */
    private static final double SHARE_OF_HEAP = 0.4;

    /** The budget of all the jobs in this JVM. */
    public static final MemoryBudget PROCESS =
            new MemoryBudget((long) (Runtime.getRuntime().maxMemory() * SHARE_OF_HEAP));

    private final long bytes;
    private final AtomicInteger holders = new AtomicInteger();

    public MemoryBudget(long bytes) {
        this.bytes = bytes;
    }

    /** A share for one subtask of one operator, which closes it when it ends. */
    public Share claim() {
        holders.incrementAndGet();
        return new Share();
    }

    /** One holder's part. It shrinks and grows as others come and go, so ask after every batch. */
    public final class Share implements AutoCloseable {
        private boolean closed;

        private Share() {}

        public long bytes() {
            return bytes / Math.max(1, holders.get());
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                holders.decrementAndGet();
            }
        }
    }
}
