package dev.millrace.connector.datagen;

/**
 * Random numbers for some rows, which depend on nothing but the seed and each row's number.
 *
 * @param times when each row is made, in epoch milliseconds
 */
record Draws(long seed, long[] rows, long[] times) {
    /** The constants are those of the SplitMix64 generator, whose n-th number can be computed directly. */
    static long nth(long seed, long n) {
        long bits = seed + (n + 1) * 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }

    int count() {
        return rows.length;
    }

    /** Other numbers for the same rows. */
    Draws branch(long salt) {
        return new Draws(nth(~seed, salt), rows, times);
    }

    long bits(int index) {
        return nth(seed, rows[index]);
    }

    /** From 0 up to 1. */
    double fraction(int index) {
        return (double) (bits(index) >>> 11) * 0x1p-53;
    }

    /** Both bounds are included. */
    long between(int index, long least, long most) {
        long bits = bits(index);
        long span = most - least + 1;
        // The high half of an unsigned product. The span of all longs has wrapped to zero.
        return span == 0 ? bits : least + Math.multiplyHigh(bits, span) + ((bits >> 63) & span) + ((span >> 63) & bits);
    }
}
