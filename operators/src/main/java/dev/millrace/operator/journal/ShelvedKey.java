package dev.millrace.operator.journal;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.RowBuffer;
import dev.millrace.operator.window.CrowdedKey;
import dev.millrace.operator.window.Pane;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A crowded key's rows, read from sorted pages. */
final class ShelvedKey implements CrowdedKey {
    private static final Pane PARKED = new Pane(0, 0, 0);

    private final Pages pages;
    private final Shelf shelf;
    private final long partBytes;
    private final List<Page> parked = new ArrayList<>();

    ShelvedKey(Pages pages, Shelf shelf, long partBytes) {
        this.pages = pages;
        this.shelf = shelf;
        this.partBytes = partBytes;
    }

    @Override
    public Map<Pane, Iterable<Batch>> byPane() {
        return shelf.byPane();
    }

    @Override
    public void forEachPart(Consumer<Map<Pane, Iterable<Batch>>> consumer) {
        shelf.forEachPart(partBytes, consumer);
    }

    @Override
    public Iterable<Batch> blocks(int port, long window) {
        Iterable<Batch> batches =
                shelf.only(pane -> pane.port() == port && pane.isIn(window)).batches();
        return () -> {
            Iterator<Batch> rest = batches.iterator();
            return Stream.generate(() -> nextBlock(rest))
                    .takeWhile(block -> block.size() > 0)
                    .iterator();
        };
    }

    @Override
    public Iterable<Batch> park(Consumer<Consumer<Batch>> rows) {
        List<Page> own = new ArrayList<>();
        rows.accept(batch ->
                batch.forEachSlice(slice -> own.add(pages.write(PARKED, pages.firstGroup, slice, Places.ALL))));
        parked.addAll(own);
        return () -> own.stream().map(pages::read).iterator();
    }

    @Override
    public void clearParked() {
        parked.forEach(pages::remove);
        parked.clear();
    }

    private Batch nextBlock(Iterator<Batch> rest) {
        RowBuffer block = new RowBuffer();
        long cost = 0;
        while (cost <= partBytes && rest.hasNext()) {
            Batch rows = rest.next();
            block.append(rows);
            cost += Page.cost(rows);
        }
        return block.view();
    }
}
