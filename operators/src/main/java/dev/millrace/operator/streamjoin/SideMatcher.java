package dev.millrace.operator.streamjoin;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Joins the changes of one side to the rows of the other. A change's old and new row meet each partner together, so a
 * partner of both never loses its last match in between.
 *
 * <p>A row that can be a result by itself counts its partners. The count is stored and never worked out again, so it
 * tells what was yielded for the row even after partners have expired. That keeps the changelog legal.
 */
final class SideMatcher {
    private final Side side;
    private final Side other;
    private final boolean yieldsPairs;
    private final Candidates candidates;
    private final Results results;
    private final Withdrawal withdrawal;
    private final Row view;
    private final Row partner;
    private final boolean[] matchesOld = new boolean[Candidates.CAPACITY];
    private final boolean[] matchesNew = new boolean[Candidates.CAPACITY];
    private final Predicate<RowTable> meetPartners = this::meetPartners;
    private final Predicate<RowTable> hasKey = this::hasKey;

    /** In a semi or anti join with no condition, all that matters is whether a key has any right row. */
    private final boolean existential;

    /** Counts that can never fall, or that follow existence, stop at one. They then change at most once. */
    private final int maxOwnMatches;

    private final int maxPartnerMatches;

    // The change in hand.
    private @Nullable Row old;
    private @Nullable Row added;
    private Row subject;
    private int keyLength;
    private long clock;
    private long slice;
    private long earliest;
    private long latest;
    private boolean oldIsShown;
    private int matches;

    SideMatcher(Side side, Side other, Candidates candidates, Results results) {
        this.side = side;
        this.other = other;
        yieldsPairs = side.yieldsPairs;
        this.candidates = candidates;
        this.results = results;
        withdrawal = new Withdrawal(side);
        view = new Row(side);
        partner = new Row(other);
        subject = view;
        existential = !yieldsPairs && candidates.allMatch();
        maxOwnMatches = existential || !other.updating ? 1 : Integer.MAX_VALUE;
        maxPartnerMatches = existential || !side.updating ? 1 : Integer.MAX_VALUE;
    }

    void apply(Change change, SideRows own, SideRows others) {
        subject = change.subject();
        keyLength = side.keyLength(subject);
        if (keyLength == Side.ABSENT && !side.showsUnmatched) {
            return;
        }
        clock = change.clock;
        Row replaced = null;
        if (side.unique && change.adds && !(change.withdraws && haveSameIdentity(change.before, change.after))) {
            replaced = withdrawal.take(change.after, own, clock);
        }
        if (change.withdraws) {
            join(replaced, null, own, others);
            replaced = withdrawal.take(change.before, own, clock);
        }
        join(replaced, change.adds ? change.after : null, own, others);
        if (change.adds) {
            store(change.after, own);
        }
    }

    /** The old row is no longer stored, and the new one not yet. */
    private void join(@Nullable Row oldRow, @Nullable Row newRow, SideRows own, SideRows others) {
        if (oldRow == null && newRow == null) {
            return;
        }
        old = oldRow;
        added = newRow;
        oldIsShown = oldRow != null && side.shows(oldRow.matches());
        matches = 0;
        if (keyLength != Side.ABSENT && concernsPartners(own)) {
            long time = subject.time();
            earliest = Math.max(time + side.leastGap, other.horizon(clock));
            latest = time + side.greatestGap;
            if (earliest <= latest) {
                long lastSlice = other.slice(latest);
                for (slice = other.slice(earliest); slice <= lastSlice; slice++) {
                    others.searchKey(slice, subject.hash(), meetPartners);
                }
            }
        }
        yieldChange(oldIsShown, newRow != null && side.shows(matches), null);
    }

    private boolean concernsPartners(SideRows own) {
        if (yieldsPairs) {
            return true;
        } else if (side.port == 0) {
            return added != null;
        }
        return !existential || ((old == null || added == null) && !own.searchKey(0, subject.hash(), hasKey));
    }

    private boolean hasKey(RowTable table) {
        int address = table.firstByKey(subject.hash(), 0, view);
        while (address != RowTable.NONE
                && !(view.time() >= side.horizon(clock) && subject.beginsLike(view, keyLength))) {
            address = table.next(address, Row.KEY_LINK, view);
        }
        return address != RowTable.NONE;
    }

    /** Returns whether no further partner could change anything. */
    private boolean meetPartners(RowTable table) {
        boolean oneWillDo = !yieldsPairs && side.port == 0 && maxOwnMatches == 1;
        int address = table.firstByKey(subject.hash(), slice, partner);
        // A test of few candidates may save the rest; if it does not, the next is of more.
        for (int limit = oneWillDo ? 1 : Candidates.CAPACITY;
                address != RowTable.NONE;
                limit = Math.min(4 * limit, Candidates.CAPACITY)) {
            candidates.clear();
            while (address != RowTable.NONE && candidates.size() < limit) {
                long time = partner.time();
                if (time >= earliest && time <= latest && subject.beginsLike(partner, keyLength)) {
                    candidates.add(address);
                }
                address = table.next(address, Row.KEY_LINK, partner);
            }
            meetCandidates(table);
            if (oneWillDo && matches > 0) {
                return true;
            } else if (address != RowTable.NONE) {
                table.read(address, partner);
            }
        }
        return false;
    }

    private void meetCandidates(RowTable table) {
        boolean allMatch = candidates.allMatch();
        if (old != null && !allMatch) {
            candidates.test(old, table, partner, matchesOld);
        }
        if (added != null && !allMatch) {
            candidates.test(added, table, partner, matchesNew);
        }
        for (int index = candidates.size() - 1; index >= 0; index--) {
            boolean ofOld = old != null && (allMatch || matchesOld[index]);
            boolean ofNew = added != null && (allMatch || matchesNew[index]);
            if (ofOld || ofNew) {
                meet(table, candidates.address(index), ofOld, ofNew);
            }
        }
    }

    private void meet(RowTable table, int address, boolean ofOld, boolean ofNew) {
        table.read(address, partner);
        int copies = partner.copies();
        int before = partner.matches();
        int after = other.matchesAt == Side.ABSENT
                ? before
                : Math.max(0, Math.min(before + (ofNew ? 1 : 0) - (ofOld ? 1 : 0), maxPartnerMatches));
        if (ofNew) {
            matches = (int) Math.min((long) matches + copies, maxOwnMatches);
        }
        if (yieldsPairs && oldIsShown) {
            yieldChange(true, false, null);
            oldIsShown = false;
        }
        // What goes is yielded before what comes, since both may have the same key in a target.
        for (int copy = 0; copy < copies && (yieldsPairs || after != before); copy++) {
            if (other.shows(before) && !other.shows(after)) {
                results.delete(partner, null);
            }
            if (yieldsPairs) {
                yieldChange(ofOld, ofNew, partner);
            }
            if (other.shows(after) && !other.shows(before)) {
                results.insert(partner, null);
            }
        }
        if (after != before) {
            table.setCounts(address, copies, after);
        }
    }

    private void yieldChange(boolean ofOld, boolean ofNew, @Nullable Row with) {
        Row going = ofOld ? old : null;
        Row coming = ofNew ? added : null;
        if (going != null && coming != null && (!side.unique || haveSameIdentity(going, coming))) {
            results.update(going, coming, with);
            return;
        }
        if (going != null) {
            results.delete(going, with);
        }
        if (coming != null) {
            results.insert(coming, with);
        }
    }

    private void store(Row row, SideRows own) {
        if (row.time() < side.horizon(clock)) {
            if (side.padsAtExpiry() && matches == 0) {
                results.insert(row, null);
            }
        } else if (keyLength != Side.ABSENT || side.updating || side.padsAtExpiry()) {
            row.setCounts(1, matches);
            if (side.updating && !side.unique) {
                withdrawal.absorbCopies(row, own, clock);
            }
            own.add(row);
        }
    }

    private boolean haveSameIdentity(Row row, Row another) {
        return row.beginsLike(another, side.identityLength(row));
    }
}
