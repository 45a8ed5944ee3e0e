package dev.millrace.operator.streamjoin;

import dev.millrace.core.value.ByteBuilder;
import dev.millrace.operator.state.StateSize;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * A key group's side on disk, in buckets of bounded size, so that the cost of finding a row does not depend on how many
 * there are. It is used in <em>passes</em>, which bring changes in the order of their hashes. A bucket is read only if a
 * change has to look into it, and what a pass does to it is appended in one write. It is rewritten when it has grown too
 * large, which splits it, or is half dead.
 */
final class SpilledRows implements SideRows {
    /** A pass keeps this many pages' worth of buckets at hand, for a key that has many rows or is in many slices. */
    private static final int PAGES_IN_USE = 16;

    /** A full bucket is split into about this many. */
    private static final int SPLIT_WAYS = 3;

    private static final IntPredicate NO_KEYS = new HashFilter(0);

    private final Side side;
    private final Shelf shelf;
    private final int pageBytes;
    private final Directory directory;
    private final Deque<Bucket> inUse = new ArrayDeque<>();
    private final Row view;
    private IntPredicate sought = NO_KEYS;
    private long bytesInUse;
    private long horizon;

    /** Nothing needs doing until the horizon is past this. */
    private long due = Long.MIN_VALUE;

    private long storedBytes;
    private long rows;

    SpilledRows(Side side, Shelf shelf, int pageBytes, long horizon) {
        this.side = side;
        this.shelf = shelf;
        this.pageBytes = pageBytes;
        this.horizon = horizon;
        directory = new Directory(side.port, shelf);
        view = new Row(side);
    }

    /** Takes over the rows that were in memory. */
    SpilledRows takeOver(ResidentRows resident) {
        directory.replace(0, 0, writeBuckets(resident.table(), directory.create(Long.MIN_VALUE, Long.MIN_VALUE)));
        resident.table().log().clear();
        return this;
    }

    SpilledRows restore() {
        directory.restore();
        for (int index = 0; index < directory.size(); index++) {
            count(directory.get(index), 1);
        }
        return this;
    }

    /** Hands its rows back to memory, and leaves nothing in the store. */
    ResidentRows moveTo(ResidentRows resident) {
        for (int index = 0; index < directory.size(); index++) {
            Bucket bucket = directory.get(index);
            RowTable table = read(bucket);
            table.forEachLive(address -> resident.add(table.read(address, view)));
            shelf.remove(bucket.id);
        }
        directory.discard();
        return resident;
    }

    @Override
    public boolean search(long slice, long firstPosition, long lastPosition, Predicate<RowTable> search) {
        int first = directory.firstAt(slice, firstPosition);
        int last = directory.size() == 0 ? -1 : directory.lastAt(slice, lastPosition);
        // Backwards, so that of equal rows the newest is found first, as it is in memory.
        for (int index = last; index >= first; index--) {
            Bucket bucket = directory.get(index);
            boolean wasInUse = bucket.isInUse();
            if (search.test(open(bucket))) {
                return true;
            }
            // A key may have more rows than fit in memory.
            if (!wasInUse && index < last - PAGES_IN_USE) {
                close(inUse.removeLast());
            }
        }
        return false;
    }

    @Override
    public void add(Row row) {
        if (directory.size() == 0) {
            directory.replace(0, 0, List.of(directory.create(Long.MIN_VALUE, Long.MIN_VALUE)));
        }
        Bucket bucket = directory.get(directory.lastAt(row.slice(), row.position()));
        bytesInUse += row.length();
        if (bucket.table != null) {
            bucket.table.add(row);
            return;
        }
        if (bucket.added == null) {
            use(bucket);
            bucket.added = new ByteBuilder(4 * row.length());
        }
        row.appendTo(bucket.added);
        bucket.note(row);
    }

    /** {@code keys} has the hashes of all the keys that the pass may look for. */
    void beginPass(IntPredicate keys) {
        sought = keys;
    }

    /** Between two changes of a pass, writes out the buckets that it has probably left behind. */
    void trim() {
        while (bytesInUse > (long) PAGES_IN_USE * pageBytes) {
            close(inUse.removeFirst());
        }
    }

    void endPass() {
        while (!inUse.isEmpty()) {
            close(inUse.removeFirst());
        }
        sought = NO_KEYS;
    }

    @Override
    public void expire(long newHorizon, Consumer<Row> unmatched) {
        if (newHorizon > due) {
            due = Long.MAX_VALUE;
            for (int index = 0; index < directory.size(); index++) {
                Bucket bucket = directory.get(index);
                if (bucket.latest < newHorizon && bucket.unpadded >= newHorizon) {
                    count(bucket, -1);
                    shelf.remove(bucket.id);
                    bucket.storedBytes = 0;
                } else if (dueTime(bucket) < newHorizon) {
                    open(bucket).expire(newHorizon, unmatched);
                    index += close(inUse.removeLast()) - 1;
                } else {
                    due = Math.min(due, dueTime(bucket));
                }
            }
            directory.removeEmpty();
        }
        horizon = newHorizon;
    }

    @Override
    public void save(ByteBuffer header) {
        directory.save();
    }

    @Override
    public StateSize size() {
        return new StateSize((long) directory.size() * Bucket.MEMORY_BYTES, storedBytes, rows, !side.forgets());
    }

    private RowTable open(Bucket bucket) {
        RowTable table = bucket.table;
        if (table == null) {
            use(bucket);
            table = read(bucket);
            bucket.table = table;
            bucket.added = null;
            bytesInUse += bucket.storedBytes;
        }
        return table;
    }

    private RowTable read(Bucket bucket) {
        PageLog log = PageLog.single(shelf, bucket.id);
        if (bucket.storedBytes > 0) {
            log.load(PageLog.FIRST_PAGE, PageLog.FIRST_PAGE + 1);
        }
        RowTable table = new RowTable(side, log, horizon, sought);
        ByteBuilder added = bucket.added;
        for (int at = 0; added != null && at < added.length(); at = view.end()) {
            table.add(view.at(added.bytes(), at));
        }
        return table;
    }

    /** A bucket is left out of the totals while it is in use. */
    private void use(Bucket bucket) {
        if (!bucket.isInUse()) {
            inUse.add(bucket);
            count(bucket, -1);
        }
    }

    /** Writes what has happened to a bucket, and returns the number of buckets that are now in its place. */
    private int close(Bucket bucket) {
        ByteBuilder added = bucket.added;
        if (added != null && bucket.storedBytes + added.length() <= pageBytes) {
            shelf.write(bucket.id, bucket.storedBytes, added.toByteArray());
            bucket.storedBytes += added.length();
            bytesInUse -= added.length();
            bucket.added = null;
            directory.touch();
            count(bucket, 1);
            return 1;
        }
        RowTable table = open(bucket);
        PageLog log = table.log();
        bucket.table = null;
        // Amendments are not counted as they are made, so the sum is put right whenever nothing is in use.
        bytesInUse = inUse.isEmpty() ? 0 : Math.max(0, bytesInUse - log.usedBytes());
        boolean grown = log.unsavedBytes() > 0;
        if (table.rows() > 0) {
            long unpadded = bucket.unpadded;
            bucket.describe(log.page(PageLog.FIRST_PAGE));
            if (grown || unpadded != bucket.unpadded) {
                directory.touch();
            }
            if (!(grown && log.usedBytes() > pageBytes)
                    && 2 * table.deadBytes() <= log.usedBytes()
                    && bucket.staleAfter(side) >= table.horizon()) {
                log.save();
                count(bucket, 1);
                return 1;
            }
        }
        List<Bucket> pieces = writeBuckets(table, new Bucket(bucket.id, bucket.firstSlice, bucket.firstPosition));
        if (pieces.isEmpty()) {
            shelf.remove(bucket.id);
        }
        directory.replace(directory.indexOf(bucket), 1, pieces);
        return pieces.size();
    }

    /** Writes a table's live rows to an empty bucket and as many more as they need. */
    private List<Bucket> writeBuckets(RowTable table, Bucket first) {
        Addresses order = sorted(table);
        long liveBytes = table.log().usedBytes() - table.deadBytes();
        long pieceBytes = liveBytes / Math.max(1, liveBytes * SPLIT_WAYS / pageBytes);
        List<Bucket> pieces = new ArrayList<>();
        ByteBuilder piece = new ByteBuilder(pageBytes);
        for (int index = 0; index < order.size(); ) {
            table.read(order.get(index), view);
            Bucket bucket = index == 0 ? first : directory.create(view.slice(), view.position());
            piece.clear();
            do {
                table.read(order.get(index++), view).appendTo(piece);
                bucket.note(view);
            } while (index < order.size() && piece.length() < pieceBytes);
            shelf.write(bucket.id, 0, piece.toByteArray());
            bucket.storedBytes = piece.length();
            count(bucket, 1);
            pieces.add(bucket);
        }
        return pieces;
    }

    private Addresses sorted(RowTable table) {
        Addresses order = new Addresses();
        table.forEachLive(order::add);
        if (side.updating) {
            order.sortBy(address -> table.read(address, view).identityHash() ^ Integer.MIN_VALUE);
        }
        order.sortBy(address -> table.read(address, view).hash());
        if (side.isSliced()) {
            order.sortBy(address -> (int) table.read(address, view).slice() ^ Integer.MIN_VALUE);
            order.sortBy(address -> (int) (table.read(address, view).slice() >> Integer.SIZE));
        }
        return order;
    }

    private void count(Bucket bucket, int sign) {
        storedBytes += (long) sign * bucket.storedBytes;
        rows += sign * bucket.rows;
        if (sign > 0) {
            due = Math.min(due, dueTime(bucket));
        }
    }

    private long dueTime(Bucket bucket) {
        return Math.min(bucket.unpadded, bucket.staleAfter(side));
    }
}
