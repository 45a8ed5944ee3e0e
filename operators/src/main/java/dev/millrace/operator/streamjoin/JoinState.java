package dev.millrace.operator.streamjoin;

import dev.millrace.operator.state.StateSize;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** The key groups of one subtask and their clock. It decides which groups are in memory, and when the others get a pass. */
final class JoinState {
    /** Bounds the work at a barrier. Rows that come and go within this much are never written. */
    private static final long MAX_UNSAVED_BYTES = 48L << 20;

    /** Bounds the same for queues, and keeps one of them, or a group that returns, within reach of its addresses. */
    private static final int MAX_QUEUED_PAGES = PageLog.MANY_PAGES / 4;

    private final JoinHost host;
    private final GroupState[] groups;
    private long clock = Long.MIN_VALUE;
    private int nextPass;

    JoinState(List<Side> sides, JoinHost host, Matcher matcher) {
        this.host = host;
        groups = IntStream.range(host.firstGroup(), host.endGroup())
                .mapToObj(group -> new GroupState(sides, new Shelf(host.store(), group), host.pageBytes(), matcher))
                .toArray(GroupState[]::new);
    }

    GroupState group(int number) {
        return groups[number - host.firstGroup()];
    }

    long clock() {
        return clock;
    }

    /** The clock never goes back, or a forgotten row would return without its results. */
    void setClock(long reading) {
        clock = Math.max(clock, reading);
    }

    /** Every result that is due before this reading of the clock has been produced. */
    long settledClock() {
        long least = clock;
        for (GroupState group : groups) {
            least = Math.min(least, group.settledClock());
        }
        return least;
    }

    StateSize size() {
        StateSize total = StateSize.NONE;
        for (GroupState group : groups) {
            total = total.plus(group.size());
        }
        return total;
    }

    void settleResident() {
        for (GroupState group : groups) {
            if (!group.isSpilled()) {
                group.settle(clock);
            }
        }
    }

    /** Gives each spilled group a pass in turn, for as long as it is told to go on. */
    void settleSpilled(BooleanSupplier goOn) {
        StateSize size = size();
        boolean fits = 2 * (size.memoryBytes() + 2 * size.spilledBytes())
                < host.memoryBytes().getAsLong();
        for (int turn = 0; turn < groups.length && goOn.getAsBoolean(); turn++) {
            GroupState group = nextInTurn();
            if (group.isSpilled() && fits && group.size().spilledBytes() < maxQueuedBytes()) {
                group.returnToMemory(clock);
            } else if (group.isSpilled()) {
                group.settle(clock);
            }
        }
    }

    /** After some changes: frees dead rows, keeps within the budget, and writes pages ahead of the next barrier. */
    void tidy() {
        long unsavedBytes = 0;
        long largest = Math.max(host.memoryBytes().getAsLong() / 2, MAX_UNSAVED_BYTES);
        for (GroupState group : groups) {
            for (int port = 0; port < 2; port++) {
                ResidentRows rows = group.resident(port);
                // Spilling takes as much memory again, so no one group may fill the budget first.
                if (rows != null && (rows.isFull() || rows.table().memoryBytes() > largest)) {
                    group.spill(clock);
                } else if (rows != null) {
                    rows.compactIfWasteful(0);
                    unsavedBytes += rows.table().log().unsavedBytes();
                }
            }
        }
        while (relieveMemory()) {
            unsavedBytes = 0;
        }
        if (host.resumable() && unsavedBytes > MAX_UNSAVED_BYTES) {
            Arrays.stream(groups).filter(group -> !group.isSpilled()).forEach(group -> group.save(clock));
        }
    }

    void save() {
        for (GroupState group : groups) {
            group.save(clock);
        }
    }

    void restore() {
        long memoryBytes = 0;
        for (GroupState group : groups) {
            setClock(group.restore());
            // The checkpoint may be of more subtasks, or of a larger heap.
            if (memoryBytes + group.size().memoryBytes() > host.memoryBytes().getAsLong() && !group.isSpilled()) {
                group.spill(group.settledClock());
            }
            memoryBytes += group.size().memoryBytes();
        }
    }

    /**
     * Takes one step towards the budget, if one is needed and possible. A pass costs less for each change the more
     * changes it has, so the queues' part of the budget grows with the part of the state that has spilled.
     */
    private boolean relieveMemory() {
        long memoryBytes = 0;
        long queuedBytes = 0;
        int spilled = 0;
        GroupState largest = null;
        long largestBytes = 0;
        for (GroupState group : groups) {
            StateSize size = group.size();
            memoryBytes += size.memoryBytes();
            queuedBytes += group.queuedBytes();
            if (group.isSpilled()) {
                spilled++;
            } else if (size.rows() > 0 && size.memoryBytes() > largestBytes) {
                largest = group;
                largestBytes = size.memoryBytes();
            }
        }
        long budget = host.memoryBytes().getAsLong();
        if (queuedBytes <= maxQueuedBytes()) {
            if (memoryBytes <= budget) {
                return false;
            }
            if (largest != null && queuedBytes <= budget * spilled / groups.length * spilled / groups.length) {
                largest.spill(clock);
                return true;
            }
            if (queuedBytes <= (largest == null ? budget / 4 : 0)) {
                return false;
            }
        }
        GroupState group = nextInTurn();
        while (group.queuedBytes() == 0) {
            group = nextInTurn();
        }
        group.settle(clock);
        return true;
    }

    /** Taking turns lets each queue grow to twice its equal part of the memory. */
    private GroupState nextInTurn() {
        nextPass = (nextPass + 1) % groups.length;
        return groups[nextPass];
    }

    private long maxQueuedBytes() {
        return (long) MAX_QUEUED_PAGES * host.pageBytes();
    }
}
