package dev.millrace.engine.client;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Changes;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the changes of an updating result leave, in the order in which a viewer sees it: an update's new row takes the
 * place of its old one. Rows that are not kept are still counted. It is not safe for several threads.
 *
 * @param <R> a row, which equals any other with the same values
 */
public final class PresentRows<R> {
    private final NavigableMap<Long, R> byPlace = new TreeMap<>();
    private final Map<R, Deque<Long>> placesOfCopies = new HashMap<>();
    /** The place of the old row of an update whose new row comes next. */
    private @Nullable Long vacant;

    private long nextPlace;
    private long count;

    /**
     * Returns by how many rows those kept have grown: 1, 0 or -1.
     *
     * @param hasRoom whether to keep the row if the change adds it
     */
    public int apply(long kind, R row, boolean hasRoom) {
        Long oldPlace = kind == Changes.UPDATE_AFTER ? vacant : null;
        vacant = null;
        if (Changes.withdraws(kind)) {
            count--;
            Deque<Long> copies = placesOfCopies.get(row);
            if (copies == null) {
                return 0;
            }
            vacant = copies.removeLast();
            forget(vacant, copies);
            return -1;
        }
        count++;
        if (!hasRoom) {
            return 0;
        }
        long place = oldPlace != null ? oldPlace : nextPlace++;
        byPlace.put(place, row);
        placesOfCopies.computeIfAbsent(row, first -> new ArrayDeque<>(1)).add(place);
        return 1;
    }

    /** Stops keeping the row that is shown first. */
    public void dropFirst() {
        Map.Entry<Long, R> first = byPlace.firstEntry();
        Deque<Long> copies = requireNonNull(placesOfCopies.get(first.getValue()));
        copies.remove(first.getKey());
        forget(first.getKey(), copies);
    }

    /** How many rows the result has now, kept or not. */
    public long count() {
        return count;
    }

    /** A view of the rows that are kept, by place. */
    public NavigableMap<Long, R> kept() {
        return Collections.unmodifiableNavigableMap(byPlace);
    }

    private void forget(long place, Deque<Long> otherCopies) {
        R row = byPlace.remove(place);
        if (otherCopies.isEmpty()) {
            placesOfCopies.remove(row);
        }
    }
}
