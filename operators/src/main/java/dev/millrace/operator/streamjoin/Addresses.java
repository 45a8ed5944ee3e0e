package dev.millrace.operator.streamjoin;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** A list of addresses that can be sorted without an object for each. */
final class Addresses {
    private int[] addresses = new int[64];
    private int size;

    void add(int address) {
        if (size == addresses.length) {
            addresses = Arrays.copyOf(addresses, 2 * size);
        }
        addresses[size++] = address;
    }

    int size() {
        return size;
    }

    int get(int index) {
        return addresses[index];
    }

    /** Keeps the order of equals, so sorting by the least significant key first sorts by several. */
    void sortBy(IntUnaryOperator key) {
        long[] ranked = new long[size];
        for (int index = 0; index < size; index++) {
            ranked[index] = ((long) key.applyAsInt(addresses[index]) << Integer.SIZE) | index;
        }
        Arrays.sort(ranked);
        int[] sorted = new int[addresses.length];
        for (int index = 0; index < size; index++) {
            sorted[index] = addresses[(int) ranked[index]];
        }
        addresses = sorted;
    }
}
