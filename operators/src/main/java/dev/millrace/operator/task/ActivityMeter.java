package dev.millrace.operator.task;

import dev.millrace.operator.exchange.Parcel;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.accumulators.SimpleAccumulator;
import org.apache.flink.api.common.functions.RuntimeContext;

/**
 * Counts one task's rows. Rates are worked out when Flink serializes it for a heartbeat, so it needs no timer, and a
 * batch costs one addition.
 */
final class ActivityMeter implements SimpleAccumulator<Activity> {
    private static final long SHORTEST_SPAN_NANOS = TimeUnit.SECONDS.toNanos(5);

    private record Mark(long nanos, long rowsIn, long rowsOut) {}

    private final AtomicLong rowsIn = new AtomicLong();
    private final AtomicLong rowsOut = new AtomicLong();
    private transient volatile Parcel.Standing standing = new Parcel.Standing(null, "");
    private transient Mark older;
    private transient Mark newer;

    ActivityMeter(long nanos) {
        older = new Mark(nanos, 0, 0);
        newer = older;
    }

    /** Operators that are chained into one task share it. */
    static ActivityMeter of(RuntimeContext task) {
        if (task.<Activity, Activity>getAccumulator(Activity.ACCUMULATOR) instanceof ActivityMeter shared) {
            return shared;
        }
        ActivityMeter meter = new ActivityMeter(System.nanoTime());
        task.addAccumulator(Activity.ACCUMULATOR, meter);
        return meter;
    }

    void countIn(int rows) {
        rowsIn.addAndGet(rows);
    }

    void countOut(int rows) {
        rowsOut.addAndGet(rows);
    }

    void note(Parcel.Standing latest) {
        standing = latest;
    }

    synchronized Activity read(long nanos) {
        Mark now = new Mark(nanos, rowsIn.get(), rowsOut.get());
        if (nanos - newer.nanos() >= SHORTEST_SPAN_NANOS) {
            older = newer;
            newer = now;
        }
        double seconds = Math.max(1, nanos - older.nanos()) / 1e9;
        Parcel.Standing latest = standing;
        return new Activity(
                (now.rowsIn() - older.rowsIn()) / seconds,
                (now.rowsOut() - older.rowsOut()) / seconds,
                latest.lag(),
                latest.slowest());
    }

    @Override
    public Activity getLocalValue() {
        return read(System.nanoTime());
    }

    @Override
    public Accumulator<Activity, Activity> clone() {
        return new Total(getLocalValue());
    }

    @Override
    public void add(Activity value) {
        throw new UnsupportedOperationException("only its copies are summed");
    }

    @Override
    public void merge(Accumulator<Activity, Activity> other) {
        add(other.getLocalValue());
    }

    @Override
    public void resetLocal() {
        throw new UnsupportedOperationException("it counts for as long as its task runs");
    }

    private Object writeReplace() {
        return clone();
    }

    /** What the JobManager gets, and sums over the tasks. */
    private static final class Total implements SimpleAccumulator<Activity> {
        private Activity sum;

        Total(Activity sum) {
            this.sum = sum;
        }

        @Override
        public void add(Activity value) {
            sum = sum.plus(value);
        }

        @Override
        public Activity getLocalValue() {
            return sum;
        }

        @Override
        public void resetLocal() {
            sum = Activity.NONE;
        }

        @Override
        public void merge(Accumulator<Activity, Activity> other) {
            add(other.getLocalValue());
        }

        @Override
        public Total clone() {
            return new Total(sum);
        }
    }
}
