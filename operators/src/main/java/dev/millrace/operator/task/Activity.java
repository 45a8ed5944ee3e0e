package dev.millrace.operator.task;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How fast a job, or one of its tasks, has lately been going.
 *
 * @param lag how many messages it has yet to read, or null if that is not known
 * @param slowest the partition that the watermark waits for, or empty
 */
public record Activity(
        double rowsInPerSecond,
        double rowsOutPerSecond,
        @Nullable Long lag,
        String slowest) implements Serializable {
    static final Activity NONE = new Activity(0, 0, null, "");
    static final String ACCUMULATOR = "millrace.activity";

    /** That of a whole job, from its accumulators. */
    public static Activity read(Map<String, Object> accumulators) {
        return accumulators.get(ACCUMULATOR) instanceof Activity activity ? activity : NONE;
    }

    Activity plus(Activity other) {
        Long both = lag == null ? other.lag : Long.valueOf(lag + (other.lag == null ? 0 : other.lag));
        return new Activity(
                rowsInPerSecond + other.rowsInPerSecond,
                rowsOutPerSecond + other.rowsOutPerSecond,
                both,
                slowest.isEmpty() ? other.slowest : slowest);
    }
}
