package dev.millrace.operator.journal;

import dev.millrace.core.batch.Batch;
import dev.millrace.operator.key.KeyGroups;
import dev.millrace.operator.key.KeyWords;
import dev.millrace.operator.window.WindowOperation;
import java.util.Arrays;

/**
 * A range of <em>places</em>, both ends included. Spilled rows are sorted by place, so that any part of the state can be
 * read without the rest. A place's high bits are those of its key's hash, and so begin with the key group. Its low bits
 * spread the rows of one key, if they need not stay together. Places are never stored.
 */
record Places(long first, long last) {
    static final int KEY_BITS = 24;
    static final int SPREAD_BITS = 16;
    static final int BITS = KEY_BITS + SPREAD_BITS;
    static final Places ALL = new Places(0, (1L << BITS) - 1);

    private static final int GROUP_SHIFT = BITS - Integer.numberOfTrailingZeros(KeyGroups.COUNT);

    /** The place of each row of a port. */
    static long[] of(WindowOperation operation, int port, Batch rows, KeyWords scratch) {
        long[] places = new long[rows.size()];
        scratch.load(rows.select(operation.keys(port)));
        Arrays.setAll(places, row -> scratch.hash(row) >>> (Long.SIZE - KEY_BITS) << SPREAD_BITS);
        if (operation.spreads(port)) {
            scratch.load(rows);
            Arrays.setAll(places, row -> places[row] | scratch.hash(row) >>> (Long.SIZE - SPREAD_BITS));
        }
        return places;
    }

    static int group(long place) {
        return (int) (place >>> GROUP_SHIFT);
    }

    static int key(long place) {
        return (int) (place >>> SPREAD_BITS);
    }

    /** The places that differ from one only in the low {@code bits}. */
    static Places around(long place, int bits) {
        long mask = (1L << bits) - 1;
        return new Places(place & ~mask, place | mask);
    }

    long size() {
        return Math.max(0, last - first + 1);
    }

    Places intersect(Places other) {
        return new Places(Math.max(first, other.first), Math.min(last, other.last));
    }

    Places span(Places other) {
        return new Places(Math.min(first, other.first), Math.max(last, other.last));
    }
}
