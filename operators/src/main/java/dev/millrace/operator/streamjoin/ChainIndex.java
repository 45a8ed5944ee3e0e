package dev.millrace.operator.streamjoin;

/**
 * For each hash, the address of the newest record that has it: an open-addressed table whose slots hold both. Addresses
 * below a floor count as none, so whole pages of records can go without a visit to their slots.
 */
final class ChainIndex {
    /** An address below every floor. It is not zero, which marks a slot that was never used. */
    static final int NONE = 1;

    private static final int MIN_SLOTS = 16;

    private long[] slots = new long[MIN_SLOTS];
    private int used;

    int head(int hash) {
        long slot = slots[find(hash)];
        return slot == 0 ? NONE : (int) slot;
    }

    /** Returns the address that the hash had. */
    int put(int hash, int address, int floor) {
        int index = find(hash);
        long slot = slots[index];
        slots[index] = ((long) hash << Integer.SIZE) | address;
        if (slot != 0) {
            return (int) slot;
        }
        if (++used > slots.length - (slots.length >> 2) - (slots.length >> 3)) {
            rebuild(floor);
        }
        return NONE;
    }

    /** What is in the first slot that a hash could have, without waiting to compare it. */
    int peek(int hash) {
        return (int) slots[hash & (slots.length - 1)];
    }

    /** Gives back memory if it has far more slots than there are records. */
    void shrink(long records, int floor) {
        if (slots.length > 16 * Math.max(records, MIN_SLOTS)) {
            rebuild(floor);
        }
    }

    long memoryBytes() {
        return (long) Long.BYTES * slots.length;
    }

    private int find(int hash) {
        int mask = slots.length - 1;
        int index = hash & mask;
        while (slots[index] != 0 && (int) (slots[index] >> Integer.SIZE) != hash) {
            index = (index + 1) & mask;
        }
        return index;
    }

    private void rebuild(int floor) {
        long[] old = slots;
        used = 0;
        for (long slot : old) {
            used += (int) slot >= floor ? 1 : 0;
        }
        slots = new long[slotsFor(used)];
        for (long slot : old) {
            if ((int) slot >= floor) {
                slots[find((int) (slot >> Integer.SIZE))] = slot;
            }
        }
    }

    /** From 2.5 to 5 slots for each hash. */
    private static int slotsFor(int hashes) {
        return Math.max(MIN_SLOTS, Integer.highestOneBit(hashes * 5));
    }
}
