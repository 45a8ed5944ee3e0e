package dev.millrace.operator.streamjoin;

import dev.millrace.core.value.ByteBuilder;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds a side's stored row by its identity, and takes it away. */
final class Withdrawal {
    private final Side side;
    private final Row view;
    private final Row taken;
    private final ByteBuilder copy = new ByteBuilder();
    private final Predicate<RowTable> takeOne = this::takeOne;
    private final Predicate<RowTable> takeEquals = this::takeEquals;

    private Row wanted;
    private long horizon;

    Withdrawal(Side side) {
        this.side = side;
        view = new Row(side);
        taken = new Row(side);
        wanted = taken;
    }

    /** Takes one copy of the row that has this one's identity, and returns it as it was stored. It holds until the next call. */
    @Nullable
    Row take(Row like, SideRows rows, long clock) {
        return search(like, rows, clock, takeOne) ? taken : null;
    }

    /** Lets a row that is about to be stored stand for its stored copies too, so that duplicates take no room. */
    void absorbCopies(Row row, SideRows rows, long clock) {
        search(row, rows, clock, takeEquals);
    }

    private boolean search(Row like, SideRows rows, long clock, Predicate<RowTable> action) {
        wanted = like;
        horizon = side.horizon(clock);
        return rows.search(0, like.position(), like.position(), action);
    }

    private boolean takeOne(RowTable table) {
        int address = find(table);
        if (address == RowTable.NONE) {
            return false;
        }
        copy.clear();
        view.appendTo(copy);
        taken.at(copy.bytes(), 0);
        table.setCounts(address, taken.copies() - 1, taken.matches());
        return true;
    }

    private boolean takeEquals(RowTable table) {
        int address = find(table);
        if (address == RowTable.NONE) {
            return false;
        }
        // The counts differ only if the earlier copies had partners that have expired.
        if (view.matches() == wanted.matches() && view.copies() < Integer.MAX_VALUE) {
            wanted.setCounts(view.copies() + 1, wanted.matches());
            table.setCounts(address, 0, 0);
        }
        return true;
    }

    private int find(RowTable table) {
        int address = table.firstByIdentity(wanted.identityHash(), view);
        while (address != RowTable.NONE
                && !(view.time() >= horizon && wanted.beginsLike(view, side.identityLength(wanted)))) {
            address = table.next(address, Row.IDENTITY_LINK, view);
        }
        return address;
    }
}
