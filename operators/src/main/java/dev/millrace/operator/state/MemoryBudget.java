package dev.millrace.operator.state;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that operators may fill with state before they spill. Each that is running is due an equal part, and may
 * borrow what others say that they do not use. It needs no setting: {@link #PROCESS} follows the
 * size of the heap.
 */
public final class MemoryBudget {
    /** Leaves room for batches in flight, for tables that are being doubled, and for the collector's young generation. */
    private static final double SHARE_OF_HEAP = 0.4;

    /** The budget of all the jobs in this JVM. */
    public static final MemoryBudget PROCESS =
            new MemoryBudget((long) (Runtime.getRuntime().maxMemory() * SHARE_OF_HEAP));

    private final long bytes;
    private final AtomicInteger holders = new AtomicInteger();
    private final AtomicInteger reporters = new AtomicInteger();
    private final AtomicLong reportedBytes = new AtomicLong();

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
        private boolean reports;
        private long used;

        private Share() {}

        public long bytes() {
            long due = bytes / Math.max(1, holders.get());
            if (!reports) {
                return due;
            }
            long silent = (long) holders.get() - reporters.get();
            return Math.max(due, bytes - silent * due - (reportedBytes.get() - used));
        }

        /** Says how much it holds, so as to lend and to borrow. One that never says does neither. */
        public void use(long heldBytes) {
            if (!reports) {
                reports = true;
                reporters.incrementAndGet();
            }
            reportedBytes.addAndGet(heldBytes - used);
            used = heldBytes;
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                reportedBytes.addAndGet(-used);
                reporters.addAndGet(reports ? -1 : 0);
                holders.decrementAndGet();
            }
        }
    }
}
