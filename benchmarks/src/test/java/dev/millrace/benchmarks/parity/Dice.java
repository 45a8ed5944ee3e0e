package dev.millrace.benchmarks.parity;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** Seeded choices. */
record Dice(Random random) {
    Dice(long seed) {
        // Neighbouring seeds of Random begin alike.
        this(new Random(new SplittableRandom(seed).nextLong()));
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    int between(int least, int greatest) {
        return least + below(greatest - least + 1);
    }

    boolean oneIn(int times) {
        return below(times) == 0;
    }

    /** The text one time in so many, and else nothing. */
    String sometimes(int times, String text) {
        return oneIn(times) ? text : "";
    }

    String pick(String... choices) {
        return pick(List.of(choices));
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** From one to so many different ones. */
    <T> List<T> some(int most, List<T> choices) {
        List<T> shuffled = new ArrayList<>(choices);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, between(1, Math.min(most, choices.size())));
    }
}
