package dev.millrace.operator.sort;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** ORDER BY with its OFFSET and LIMIT. Rows that tie keep the order in which they came. */
public record Ordering(List<SortKey> keys, long offset, long limit) implements Serializable {
    /** How many of the first rows matter. */
    public long kept() {
        return limit > Long.MAX_VALUE - offset ? Long.MAX_VALUE : offset + limit;
    }

    /** The rows of a batch that could still be among the results, whatever other rows there are. */
    public Batch candidates(Batch rows) {
        if (rows.size() <= kept()) {
            return rows;
        }
        int[] first = firstRows(rows);
        return rows.gather(first, first.length);
    }

    void yieldSorted(Batch rows, Consumer<Batch> results) {
        int[] first = firstRows(rows);
        for (long start = offset; start < first.length; start += Batch.PREFERRED_SIZE) {
            int[] slice =
                    Arrays.copyOfRange(first, (int) start, (int) Math.min(first.length, start + Batch.PREFERRED_SIZE));
            results.accept(rows.gather(slice, slice.length));
        }
    }

    private int[] firstRows(Batch rows) {
        Comparator<Integer> order = (left, right) -> compare(rows, left, right);
        int count = (int) Math.min(rows.size(), kept());
        Collection<Integer> first = IntStream.range(0, count).boxed().toList();
        if (count > 0 && count < rows.size()) {
            PriorityQueue<Integer> worstFirst = new PriorityQueue<>(count, order.reversed());
            worstFirst.addAll(first);
            for (int row = count; row < rows.size(); row++) {
                if (compare(rows, row, worstFirst.element()) < 0) {
                    worstFirst.remove();
                    worstFirst.add(row);
                }
            }
            first = worstFirst;
        }
        return first.stream().sorted(order).mapToInt(Integer::intValue).toArray();
    }

    private int compare(Batch rows, int left, int right) {
        int order = compare(rows, left, rows, right);
        return order != 0 ? order : Integer.compare(left, right);
    }

    /** Zero for rows that tie. */
    int compare(Batch lefts, int left, Batch rights, int right) {
        for (SortKey key : keys) {
            Vector one = lefts.column(key.column());
            Vector other = rights.column(key.column());
            int order;
            if (one.isNull(left) || other.isNull(right)) {
                order = Boolean.compare(one.isNull(left), other.isNull(right)) * (key.nullsFirst() ? -1 : 1);
            } else {
                order = key.descending() ? other.compare(right, one, left) : one.compare(left, other, right);
            }
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
