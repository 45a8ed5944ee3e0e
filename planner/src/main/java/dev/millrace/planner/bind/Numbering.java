package dev.millrace.planner.bind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Distinct values, numbered from zero in the order of their arrival. Finding one does not take longer as there are more. */
final class Numbering<T> {
    private final List<T> values = new ArrayList<>();
    private final Map<T, Integer> numbers = new HashMap<>();

    static <T> Numbering<T> of(List<T> values) {
        Numbering<T> numbering = new Numbering<>();
        values.forEach(numbering::include);
        return numbering;
    }

    /** The number of a value, which is added unless it is there. */
    int include(T value) {
        return numbers.computeIfAbsent(value, absent -> {
            values.add(absent);
            return values.size() - 1;
        });
    }

    /** The number of a value, or -1. */
    int indexOf(T value) {
        return numbers.getOrDefault(value, -1);
    }

    T get(int number) {
        return values.get(number);
    }

    int size() {
        return values.size();
    }

    List<T> toList() {
        return List.copyOf(values);
    }
}
