package dev.millrace.benchmarks.parity;

import java.util.List;
import java.util.stream.Stream;

/**
 * A SELECT whose final result does not depend on how its inputs interleave.
 *
 * @param keyColumns how many of its first columns are the key of an upsert sink; zero for a sink that takes retractions
 */
record Query(String sql, int keyColumns) {
    Query(String sql) {
        this(sql, 0);
    }

    /** One of each family. */
    static List<Query> draw(long seed) {
        Dice dice = new Dice(~seed);
        return Stream.of(
                        new JoinQueries(dice).draw(),
                        new TimeQueries(dice).draw(),
                        new RowQueries(dice).draw(),
                        new UpdatingQueries(dice).draw(),
                        new WindowResultQueries(dice).draw())
                .flatMap(List::stream)
                .toList();
    }
}
