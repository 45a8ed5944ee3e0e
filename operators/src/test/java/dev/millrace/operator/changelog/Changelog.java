package dev.millrace.operator.changelog;

import dev.millrace.operator.sequence.SequenceHarness;
import dev.millrace.operator.sort.SortKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Runs stages through restores and spills, and sorts their changes by key, since only each key's have an order. */
final class Changelog {
    private Changelog() {}

    /** The key is the first column. */
    static Map<Object, List<List<Object>>> run(List<ChangelogOperation> stages, List<List<Object>> rows, long seed) {
        List<List<Object>> current = rows;
        for (ChangelogOperation stage : stages) {
            SequenceHarness harness = new SequenceHarness(stage, seed++, false, false);
            harness.feed(
                    current.stream()
                            .sorted(Comparator.comparing(row -> (Long) row.get(row.size() - 1)))
                            .toList(),
                    5);
            current = harness.results();
        }
        return byKey(current);
    }

    static Map<Object, List<List<Object>>> byKey(List<List<Object>> changes) {
        Map<Object, List<List<Object>>> byKey = new HashMap<>();
        changes.forEach(row ->
                byKey.computeIfAbsent(row.get(0), unused -> new ArrayList<>()).add(row));
        return byKey;
    }

    static List<Object> with(List<Object> row, long... more) {
        List<Object> longer = new ArrayList<>(row);
        Arrays.stream(more).forEach(longer::add);
        return longer;
    }

    static <T> T sometimesNull(Random random, T value) {
        return random.nextInt(6) == 0 ? null : value;
    }

    @SuppressWarnings("unchecked")
    static Comparator<List<Object>> comparator(List<SortKey> order) {
        Comparator<List<Object>> rows = Comparator.comparingInt(row -> 0);
        for (SortKey key : order) {
            Comparator<Object> ascending = (one, other) -> ((Comparable<Object>) one).compareTo(other);
            Comparator<Object> values = key.descending() ? ascending.reversed() : ascending;
            rows = rows.thenComparing(
                    row -> row.get(key.column()),
                    key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
        }
        return rows;
    }
}
