package dev.millrace.operator.streamjoin;

import java.util.function.IntPredicate;

/** A set of hashes that takes a few others for its own: one bit for each, and no probing. */
final class HashFilter implements IntPredicate {
    private static final int HASHES_PER_WORD = 2;

    private final long[] words;

    HashFilter(int expectedHashes) {
        words = new long[2 * Integer.highestOneBit(expectedHashes / HASHES_PER_WORD + 1)];
    }

    void add(int hash) {
        words[word(hash)] |= 1L << hash;
    }

    @Override
    public boolean test(int hash) {
        return (words[word(hash)] & (1L << hash)) != 0;
    }

    /** By the top bits, as a pass goes, so that a bucket's hashes are in a few neighbouring words. */
    private int word(int hash) {
        return (int) ((Integer.toUnsignedLong(hash) * words.length) >>> Integer.SIZE);
    }
}
