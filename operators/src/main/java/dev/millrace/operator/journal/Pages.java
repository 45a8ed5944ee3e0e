package dev.millrace.operator.journal;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BatchReader;
import dev.millrace.core.batch.BatchWriter;
import dev.millrace.core.batch.RowBuffer;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.value.Text;
import dev.millrace.operator.exchange.GroupKeys;
import dev.millrace.operator.key.KeyGroups;
import dev.millrace.operator.key.KeyWords;
import dev.millrace.operator.window.Pane;
import dev.millrace.operator.window.WindowOperation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Writes and reads one subtask's pages. A page is a version byte, its pane's port, first and last window, and a packed
 * batch. It is written once, which lets checkpoints be incremental. A key's pages are numbered in the order of its rows.
 */
final class Pages {
    static final int ROWS = 1024;

    private static final byte VERSION = 1;
    private static final int HEADER_BYTES = 1 + Integer.BYTES + 2 * Long.BYTES;

    final WindowOperation operation;
    final int firstGroup;
    final int endGroup;

    private final PageStore store;
    private final BatchWriter writer = new BatchWriter();
    private final KeyWords scratch = new KeyWords();
    private long written;
    private long storedBytes;

    Pages(WindowOperation operation, PageStore store, int subtask, int parallelism) {
        this.operation = operation;
        this.store = store;
        firstGroup = GroupKeys.firstGroup(subtask, parallelism);
        endGroup = GroupKeys.firstGroup(subtask + 1, parallelism);
    }

    /** Removes the pages that a checkpoint brought and hands them over, one at a time. */
    void takeRestored(BiConsumer<Pane, Batch> consumer) {
        long[] numbers = IntStream.range(firstGroup, endGroup)
                .boxed()
                .flatMapToLong(group -> store.numbers(group).sorted())
                .toArray();
        written = LongStream.of(numbers).max().orElse(0) / KeyGroups.COUNT + 1;
        for (long number : numbers) {
            byte[] page = store.get(group(number), number);
            ByteBuffer header = ByteBuffer.wrap(page);
            byte version = header.get();
            if (version != VERSION) {
                throw new MillraceException(
                        "the checkpoint has window state of version " + version + ", which this release cannot read",
                        "Resume the job with the release that wrote the checkpoint, or a later one.");
            }
            store.remove(group(number), number);
            consumer.accept(
                    new Pane(header.getInt(), header.getLong(), header.getLong()),
                    BatchReader.read(page, HEADER_BYTES));
        }
    }

    /** Writes rows as they came, each in a page of its key group. */
    List<Page> writeByGroup(Pane pane, List<Batch> batches) {
        List<Page> pages = new ArrayList<>();
        if (operation.isLocal()) {
            batches.forEach(rows -> pages.add(write(pane, firstGroup, rows, Places.ALL)));
            return pages;
        }
        List<Integer> keys = operation.keys(pane.port());
        KeyGroups splitter = new KeyGroups(KeyGroups.COUNT);
        Map<Integer, RowBuffer> partPages = new HashMap<>();
        for (Batch rows : batches) {
            splitter.split(rows.select(keys), (group, numbers, count) -> {
                RowBuffer page = partPages.computeIfAbsent(group, unused -> new RowBuffer());
                page.append(rows, numbers, count);
                if (page.size() >= ROWS) {
                    pages.add(write(pane, group, page.view(), Places.ALL));
                    partPages.remove(group);
                }
            });
        }
        partPages.forEach((group, page) -> pages.add(write(pane, group, page.view(), Places.ALL)));
        return pages;
    }

    /** Writes rows in the order of their places. Those of one place keep their order. */
    List<Page> writeSorted(Pane pane, List<Batch> batches) {
        // A row's place and number share a long. A journal saves long before it has this many rows.
        int rowBits = Long.SIZE - 1 - Places.BITS;
        RowBuffer all = new RowBuffer();
        long[] order = new long[batches.stream().mapToInt(Batch::size).sum()];
        Objects.checkIndex(order.length, 1 << rowBits);
        for (Batch rows : batches) {
            int row = all.size();
            for (long place : places(pane, rows)) {
                order[row] = place << rowBits | row;
                row++;
            }
            all.append(rows);
        }
        Arrays.sort(order);

        List<Page> pages = new ArrayList<>();
        int[] rows = new int[ROWS];
        int next = 0;
        while (next < order.length) {
            int start = next;
            int group = Places.group(order[start] >>> rowBits);
            while (next < Math.min(order.length, start + ROWS) && Places.group(order[next] >>> rowBits) == group) {
                rows[next - start] = (int) order[next] & ((1 << rowBits) - 1);
                next++;
            }
            Places places = new Places(order[start] >>> rowBits, order[next - 1] >>> rowBits);
            all.view()
                    .gather(rows, next - start)
                    .forEachSlice(
                            slice -> pages.add(write(pane, operation.isLocal() ? firstGroup : group, slice, places)));
        }
        return pages;
    }

    Page write(Pane pane, int group, Batch rows, Places places) {
        Text packed = writer.write(rows);
        byte[] bytes = new byte[HEADER_BYTES + packed.length()];
        ByteBuffer.wrap(bytes)
                .put(VERSION)
                .putInt(pane.port())
                .putLong(pane.first())
                .putLong(pane.last())
                .put(packed.bytes(), packed.start(), packed.length());
        long number = written++ * KeyGroups.COUNT + group;
        store.put(group, number, bytes);
        storedBytes += bytes.length;
        return new Page(number, rows.size(), rows.byteSize(), bytes.length, places);
    }

    Batch read(Page page) {
        return BatchReader.read(store.get(group(page.number()), page.number()), HEADER_BYTES);
    }

    void remove(Page page) {
        store.remove(group(page.number()), page.number());
        storedBytes -= page.storedBytes();
    }

    long[] places(Pane pane, Batch rows) {
        return Places.of(operation, pane.port(), rows, scratch);
    }

    long storedBytes() {
        return storedBytes;
    }

    private static int group(long number) {
        return (int) (number % KeyGroups.COUNT);
    }
}
