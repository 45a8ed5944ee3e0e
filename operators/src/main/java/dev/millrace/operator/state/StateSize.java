package dev.millrace.operator.state;

/**
 * How much state an operator or a whole job holds.
 *
 * @param unbounded whether it keeps rows or groups for ever, and so grows as long as new ones come
 */
public record StateSize(long memoryBytes, long spilledBytes, long rows, boolean unbounded) {
    public static final StateSize NONE = new StateSize(0, 0, 0, false);

    public StateSize plus(StateSize other) {
        return new StateSize(
                memoryBytes + other.memoryBytes,
                spilledBytes + other.spilledBytes,
                rows + other.rows,
                unbounded || other.unbounded);
    }
}
