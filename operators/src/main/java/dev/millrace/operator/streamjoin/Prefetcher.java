package dev.millrace.operator.streamjoin;

import java.util.Arrays;

/**
 * Reads the slots and records that a run of rows is about to need. Joining a row is a chain of cache misses, each of which
 * waits for the last; these short loops let the misses of many rows overlap.
 */
final class Prefetcher {
    private final Side side;
    private final RowTable[] ownTables;
    private final RowTable[] otherTables;
    private final int[] hashes;
    private final long[] slices;
    private final long[] partnerSlices;
    private final int[] addresses;
    private int size;

    /** Keeps the compiler from dropping the reads. */
    @SuppressWarnings("unused")
    private int sum;

    Prefetcher(Side side, int capacity) {
        this.side = side;
        ownTables = new RowTable[capacity];
        otherTables = new RowTable[capacity];
        hashes = new int[capacity];
        slices = new long[capacity];
        partnerSlices = new long[capacity];
        addresses = new int[capacity];
    }

    void add(GroupState group, Row row) {
        ResidentRows own = group.resident(side.port);
        ResidentRows others = group.resident(1 - side.port);
        if (own != null && others != null) {
            ownTables[size] = own.table();
            otherTables[size] = others.table();
            hashes[size] = row.hash();
            slices[size] = row.slice();
            partnerSlices[size++] = side.slice(row.time() + side.leastGap);
        }
    }

    void fetch() {
        int read = 0;
        for (int row = 0; row < size; row++) {
            read += ownTables[row].touchSlot(hashes[row], slices[row]);
        }
        for (int step = 0; step <= (side.isSliced() ? 1 : 0); step++) {
            for (int row = 0; row < size; row++) {
                addresses[row] = otherTables[row].touchSlot(hashes[row], partnerSlices[row] + step);
            }
            for (int row = 0; row < size; row++) {
                read += otherTables[row].touchRecord(addresses[row]);
            }
        }
        sum += read;
        // A table that is compacted or spilled must not be kept alive from here.
        Arrays.fill(ownTables, 0, size, null);
        Arrays.fill(otherTables, 0, size, null);
        size = 0;
    }
}
