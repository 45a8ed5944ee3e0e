package dev.millrace.operator.journal;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BatchList;
import dev.millrace.core.batch.RowBuffer;
import dev.millrace.operator.window.Pane;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of some sorted pages that lie in a range of places. It reads pages only when their rows are asked for, and
 * can cut itself into parts that fit in memory.
 */
final class Shelf {
    /** A page and the pane whose rows it has. */
    record Filed(Pane pane, Page page) {}

    private final Pages pages;
    private final List<Filed> files;
    private final Places range;
    /** If there are any, the only keys that are wanted, by {@link Places#key} and sorted. */
    private final int @Nullable [] keys;

    /** {@code files} are in the order of their panes, and then in the order in which they were written. */
    Shelf(Pages pages, List<Filed> files) {
        this(pages, files, Places.ALL, null);
    }

    private Shelf(Pages pages, List<Filed> files, Places range, int @Nullable [] keys) {
        this.pages = pages;
        this.keys = keys;
        this.files = files.stream()
                .filter(file -> mayWant(file.page().places().intersect(range)))
                .toList();
        this.range = this.files.stream()
                .map(file -> file.page().places())
                .reduce(Places::span)
                .orElse(range)
                .intersect(range);
    }

    Shelf only(Predicate<Pane> panes) {
        return new Shelf(
                pages, files.stream().filter(file -> panes.test(file.pane())).toList(), range, keys);
    }

    /** The rows whose keys are in a part of another shelf, and perhaps a few more. */
    Shelf withKeysOf(Map<Pane, Iterable<Batch>> part) {
        IntStream.Builder found = IntStream.builder();
        part.forEach((pane, batches) -> batches.forEach(rows -> {
            for (long place : pages.places(pane, rows)) {
                found.add(Places.key(place));
            }
        }));
        return new Shelf(pages, files, range, found.build().sorted().toArray());
    }

    /** The rows whose keys could be in another shelf. */
    Shelf withKeysOf(Shelf other) {
        Places wanted = Places.around(other.range.first(), Places.SPREAD_BITS)
                .span(Places.around(other.range.last(), Places.SPREAD_BITS));
        return within(wanted);
    }

    /** Each pane's rows, which are read anew whenever they are gone through. */
    Map<Pane, Iterable<Batch>> byPane() {
        Map<Pane, Iterable<Batch>> panes = new TreeMap<>();
        files.stream()
                .collect(Collectors.groupingBy(Filed::pane))
                .forEach((pane, own) -> panes.put(pane, batches(own)));
        return panes;
    }

    /** All the rows, pane after pane. */
    Iterable<Batch> batches() {
        return batches(files);
    }

    /**
     * Hands over all the rows, in parts of whole keys and in the order of their places.
     *
     * @param limit what a part should cost. One may cost twice that
     * @param crowded takes a key whose rows alone cost more
     */
    void forEachPartOfKeys(long limit, Consumer<Map<Pane, Iterable<Batch>>> loaded, Consumer<Shelf> crowded) {
        cut(Places.SPREAD_BITS, limit, loaded, crowded);
    }

    /** The same, but it divides keys whose rows are spread. */
    void forEachPart(long limit, Consumer<Map<Pane, Iterable<Batch>>> consumer) {
        cut(0, limit, consumer, place -> consumer.accept(place.byPane()));
    }

    private void cut(int wholeBits, long limit, Consumer<Map<Pane, Iterable<Batch>>> loaded, Consumer<Shelf> crowded) {
        if (files.isEmpty()) {
            return;
        }
        boolean divisible = range.first() >>> wholeBits != range.last() >>> wholeBits;
        List<Places> parts;
        if (divisible && likelyCost() > Math.max(limit, dearestPage())) {
            long middle =
                    Places.around((range.first() + range.last()) / 2, wholeBits).last();
            long last = middle < range.last()
                    ? middle
                    : Places.around(range.first(), wholeBits).last();
            parts = List.of(new Places(range.first(), last), new Places(last + 1, range.last()));
        } else {
            OptionalLong dense = tryToLoad(2 * limit, loaded);
            if (dense.isEmpty()) {
                return;
            } else if (!divisible) {
                crowded.accept(this);
                return;
            }
            Places key = Places.around(dense.getAsLong(), wholeBits);
            parts = List.of(new Places(range.first(), key.first() - 1), key, new Places(key.last() + 1, range.last()));
        }
        parts.forEach(part -> within(part).cut(wholeBits, limit, loaded, crowded));
    }

    /** Hands over all the rows if they fit. If they do not, returns the median place of those that did. */
    private OptionalLong tryToLoad(long limit, Consumer<Map<Pane, Iterable<Batch>>> loaded) {
        Map<Pane, BatchList> held = new TreeMap<>();
        long cost = 0;
        for (Filed file : files) {
            Batch rows = read(file);
            if (rows.size() > 0) {
                held.computeIfAbsent(file.pane(), unused -> new BatchList()).add(rows);
                cost += Page.cost(rows);
            }
            if (cost > limit) {
                long[] places = held.entrySet().stream()
                        .flatMapToLong(pane -> pane.getValue().batches().stream()
                                .flatMapToLong(batch -> LongStream.of(pages.places(pane.getKey(), batch))))
                        .sorted()
                        .toArray();
                return OptionalLong.of(places[places.length / 2]);
            }
        }
        if (!held.isEmpty()) {
            Map<Pane, Iterable<Batch>> part = new TreeMap<>();
            held.forEach((pane, rows) -> part.put(pane, rows.batches()));
            loaded.accept(part);
        }
        return OptionalLong.empty();
    }

    /** Supposes that each page's rows lie evenly over its places. */
    private double likelyCost() {
        return files.stream()
                .map(Filed::page)
                .mapToDouble(page -> (double) page.cost()
                        * page.places().intersect(range).size()
                        / page.places().size())
                .sum();
    }

    /** Below one page's worth, supposing that rows lie evenly would cut on and on where there are none. */
    private long dearestPage() {
        return files.stream().mapToLong(file -> file.page().cost()).max().orElse(0);
    }

    private Shelf within(Places part) {
        return new Shelf(pages, files, range.intersect(part), keys);
    }

    private boolean mayWant(Places places) {
        if (places.size() == 0 || keys == null) {
            return places.size() > 0;
        }
        int next = firstKeyFrom(keys, places.first());
        return next < keys.length && keys[next] <= Places.key(places.last());
    }

    private Iterable<Batch> batches(List<Filed> some) {
        return () ->
                some.stream().map(this::read).filter(rows -> rows.size() > 0).iterator();
    }

    private Batch read(Filed file) {
        Batch rows = pages.read(file.page());
        Places own = file.page().places();
        if (keys == null && own.intersect(range).equals(own)) {
            return rows;
        }
        long[] places = pages.places(file.pane(), rows);
        int[] wanted = new int[places.length];
        int count = 0;
        int next = keys == null ? 0 : firstKeyFrom(keys, own.first());
        for (int row = 0; row < places.length; row++) {
            boolean wants = places[row] >= range.first() && places[row] <= range.last();
            if (keys != null) {
                while (next < keys.length && keys[next] < Places.key(places[row])) {
                    next++;
                }
                wants &= next < keys.length && keys[next] == Places.key(places[row]);
            }
            wanted[count] = row;
            count += wants ? 1 : 0;
        }
        // A copy, since a view of the text would keep the whole page alive.
        RowBuffer copy = new RowBuffer();
        copy.append(rows, wanted, count);
        return copy.view();
    }

    private static int firstKeyFrom(int[] keys, long place) {
        int index = Arrays.binarySearch(keys, Places.key(place));
        return index >= 0 ? index : -index - 1;
    }
}
