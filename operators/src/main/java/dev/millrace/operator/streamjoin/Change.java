package dev.millrace.operator.streamjoin;

/**
 * One thing that happens to a key of a side: a row is withdrawn, or added, or both as an update. The object is reused.
 */
final class Change {
    final Side side;
    final Row before;
    final Row after;

    boolean withdraws;
    boolean adds;

    /** What the join's clock read when it came. Its results are the same however long it then waits. */
    long clock;

    Change(Side side) {
        this.side = side;
        before = new Row(side);
        after = new Row(side);
    }

    /** A row that has the key. */
    Row subject() {
        return adds ? after : before;
    }
}
