package dev.millrace.operator.streamjoin;

import dev.millrace.operator.state.StateSize;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A key group's side in memory: one table, whose pages are also its checkpoint. */
final class ResidentRows implements SideRows {
    private final Side side;
    private final Shelf shelf;
    private final int pageBytes;
    private RowTable table;

    /** Nothing needs doing until the horizon is past this. */
    private long due = Long.MIN_VALUE;

    ResidentRows(Side side, Shelf shelf, int pageBytes, long horizon) {
        this.side = side;
        this.shelf = shelf;
        this.pageBytes = pageBytes;
        table = new RowTable(side, newLog(), horizon);
    }

    /** Reads what {@link #save} wrote. */
    ResidentRows restore(ByteBuffer header) {
        PageLog log = newLog();
        log.load(header.getInt(), header.getInt());
        table = new RowTable(side, log, table.horizon());
        return this;
    }

    RowTable table() {
        return table;
    }

    @Override
    public boolean search(long slice, long firstPosition, long lastPosition, Predicate<RowTable> search) {
        return search.test(table);
    }

    @Override
    public void add(Row row) {
        table.add(row);
        due = Math.min(due, row.time());
    }

    @Override
    public void expire(long horizon, Consumer<Row> unmatched) {
        if (horizon <= due) {
            return;
        }
        table.expire(horizon, unmatched);
        table.dropExpiredPages();
        PageLog log = table.log();
        long expiredBytes = 0;
        due = Long.MAX_VALUE;
        for (int number = log.firstPage(); number < log.endPage(); number++) {
            PageLog.Page page = log.page(number);
            if (page.latest < horizon) {
                expiredBytes += page.used - page.deadBytes;
            } else {
                due = Math.min(due, Math.min(page.latest, page.unpadded));
            }
        }
        compactIfWasteful(expiredBytes);
    }

    /** Copies the live rows to a new table once they are less than half of it, or page numbers are running out. */
    void compactIfWasteful(long expiredBytes) {
        PageLog log = table.log();
        long wasted = table.deadBytes() + expiredBytes;
        if ((wasted > pageBytes / 8 && 2 * wasted > log.usedBytes()) || log.firstPage() > PageLog.MANY_PAGES / 2) {
            RowTable old = table;
            table = new RowTable(side, newLog(), old.horizon());
            Row row = new Row(side);
            old.forEachLive(address -> add(old.read(address, row)));
            log.clear();
        }
    }

    /** Whether it is near the most that addresses can reach. */
    boolean isFull() {
        return table.log().endPage() - table.log().firstPage() > PageLog.MANY_PAGES;
    }

    @Override
    public void save(ByteBuffer header) {
        table.log().save();
        header.putInt(table.log().firstPage()).putInt(table.log().endPage());
    }

    @Override
    public StateSize size() {
        return new StateSize(table.memoryBytes(), 0, table.rows(), !side.forgets());
    }

    private PageLog newLog() {
        return PageLog.paged(shelf, Shelf.pages(side.port), pageBytes);
    }
}
