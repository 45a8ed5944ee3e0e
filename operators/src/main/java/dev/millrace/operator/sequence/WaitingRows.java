package dev.millrace.operator.sequence;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BatchReader;
import dev.millrace.core.batch.BatchWriter;
import dev.millrace.core.batch.RowBuffer;
import dev.millrace.operator.key.KeyGroups;
import dev.millrace.operator.sequence.GroupShelf.Segment;
import dev.millrace.operator.state.StateSize;
import dev.millrace.operator.window.Watermarks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows that the watermark has not passed. Their last column is the time at which each is due. A checkpoint stores
 * those that are new as a segment for each key group; a spill does the same and lets go of them. Nothing is rewritten when
 * some rows of a batch or segment are released, since the watermark tells which.
 */
final class WaitingRows {
    private static final int PIECE_OVERHEAD_BYTES = 400;

    /** The time of a release grows with the rows that are sorted at once, and so does its memory. */
    private static final int ROWS_PER_RELEASE = 1 << 16;

    private record Piece(Batch rows, long first, long last, long bytes) {
        static Piece of(Batch rows) {
            long[] times = SequenceOperation.times(rows);
            long first = Long.MAX_VALUE;
            long last = Long.MIN_VALUE;
            for (int row = 0; row < rows.size(); row++) {
                first = Math.min(first, times[row]);
                last = Math.max(last, times[row]);
            }
            return new Piece(rows, first, last, rows.byteSize() + PIECE_OVERHEAD_BYTES);
        }
    }

    private final List<GroupShelf> shelves;
    private final List<Integer> keys;
    private final KeyGroups groups = new KeyGroups(KeyGroups.COUNT);
    private final BatchWriter writer = new BatchWriter();

    /** For each shelf, the number below which its segments are not in memory. */
    private final long[] coldBelow;

    private final List<Piece> saved = new ArrayList<>();
    private final List<Piece> unsaved = new ArrayList<>();
    private boolean anyCold;
    private long memoryBytes;
    private long memoryRows;

    /** The rows before it have been released. */
    private long released = Watermarks.NONE;

    WaitingRows(List<GroupShelf> shelves, List<Integer> keys) {
        this.shelves = shelves;
        this.keys = keys;
        coldBelow = new long[shelves.size()];
    }

    void add(Batch rows) {
        keep(unsaved, Piece.of(rows));
    }

    /** Hands over the rows before a watermark, each key's in time order. */
    void release(long watermark, Consumer<Batch> consumer) {
        while (released < watermark) {
            long end = nextStep(watermark);
            RowBuffer due = new RowBuffer();
            for (List<Piece> pieces : List.of(saved, unsaved)) {
                pieces.stream().filter(piece -> piece.first < end).forEach(piece -> select(piece.rows, end, due));
                pieces.removeIf(piece -> piece.last < end && forget(piece));
            }
            if (anyCold) {
                releaseByGroup(due.view(), end, consumer);
            } else if (due.size() > 0) {
                TimeOrder.forEachBatch(due.view(), consumer);
            }
            shelves.forEach(shelf -> shelf.dropSegmentsBefore(end));
            anyCold = anyCold && cold().findAny().isPresent();
            released = end;
        }
    }

    void save() {
        RowBuffer fresh = new RowBuffer();
        unsaved.forEach(piece -> select(piece.rows, Watermarks.END, fresh));
        unsaved.removeIf(this::forget);
        if (fresh.size() == 0) {
            return;
        }
        Batch rows = fresh.view();
        groups.split(rows.select(keys), (group, numbers, count) -> {
            Piece part = Piece.of(rows.gather(numbers, count));
            shelf(group).addSegment(writer.write(part.rows).toByteArray(), part.first, part.last, count);
        });
        TimeOrder.forEachBatch(rows, sorted -> keep(saved, Piece.of(sorted)));
    }

    void spill() {
        save();
        saved.removeIf(this::forget);
        resumeAt(released);
    }

    /** Takes all that is stored to be on disk alone, and those before a watermark to have been released. */
    void resumeAt(long watermark) {
        released = watermark;
        Arrays.setAll(coldBelow, index -> shelves.get(index).nextNumber());
        anyCold = cold().findAny().isPresent();
    }

    long memoryBytes() {
        return memoryBytes;
    }

    /** It also counts the released rows of batches that it still holds. */
    StateSize size() {
        return (anyCold ? cold() : Stream.<Segment>empty())
                .map(segment -> new StateSize(0, segment.bytes(), segment.rows(), false))
                .reduce(new StateSize(memoryBytes, 0, memoryRows, false), StateSize::plus);
    }

    /** How far to release at once, so that what is read and sorted together stays small. */
    private long nextStep(long watermark) {
        long end = anyCold ? Math.min(watermark, firstSpillsEnd()) : watermark;
        if (memoryRows <= ROWS_PER_RELEASE) {
            return end;
        }
        List<Piece> byLast = Stream.concat(saved.stream(), unsaved.stream())
                .sorted(Comparator.comparingLong(Piece::last))
                .toList();
        long rows = 0;
        for (Piece piece : byLast) {
            rows += piece.rows.size();
            if (rows >= ROWS_PER_RELEASE) {
                return Math.min(end, piece.last + 1);
            }
        }
        return end;
    }

    /** A spill leaves a segment in each group, and one step takes them all. */
    private long firstSpillsEnd() {
        return 1
                + IntStream.range(0, shelves.size())
                        .mapToObj(index -> cold(index).mapToLong(Segment::last).min())
                        .flatMapToLong(OptionalLong::stream)
                        .max()
                        .orElseThrow();
    }

    private void releaseByGroup(Batch resident, long end, Consumer<Batch> consumer) {
        Map<Integer, Batch> byGroup = new HashMap<>();
        if (resident.size() > 0) {
            groups.split(
                    resident.select(keys),
                    (group, numbers, count) -> byGroup.put(group, resident.gather(numbers, count)));
        }
        for (int index = 0; index < shelves.size(); index++) {
            GroupShelf shelf = shelves.get(index);
            RowBuffer due = new RowBuffer();
            cold(index)
                    .filter(segment -> segment.first() < end)
                    .forEach(segment -> select(BatchReader.read(shelf.read(segment.number()), 0), end, due));
            Optional.ofNullable(byGroup.get(shelf.group)).ifPresent(due::append);
            if (due.size() > 0) {
                TimeOrder.forEachBatch(due.view(), consumer);
            }
        }
    }

    /** Adds the rows that are not released, and are due before {@code end}. */
    private void select(Batch rows, long end, RowBuffer target) {
        long[] times = SequenceOperation.times(rows);
        int[] chosen = new int[rows.size()];
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            chosen[count] = row;
            count += times[row] >= released && times[row] < end ? 1 : 0;
        }
        if (count > 0) {
            target.append(rows, chosen, count);
        }
    }

    private Stream<Segment> cold() {
        return IntStream.range(0, shelves.size()).boxed().flatMap(this::cold);
    }

    private Stream<Segment> cold(int index) {
        return shelves.get(index).segments.stream().takeWhile(segment -> segment.number() < coldBelow[index]);
    }

    private GroupShelf shelf(int group) {
        return shelves.get(group - shelves.get(0).group);
    }

    private void keep(List<Piece> pieces, Piece piece) {
        pieces.add(piece);
        memoryBytes += piece.bytes;
        memoryRows += piece.rows.size();
    }

    private boolean forget(Piece piece) {
        memoryBytes -= piece.bytes;
        memoryRows -= piece.rows.size();
        return true;
    }
}
