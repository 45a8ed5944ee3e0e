package dev.millrace.operator.streamjoin;

import dev.millrace.operator.state.StateSize;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The rows that one key group has of one side, in memory or on disk. */
sealed interface SideRows permits ResidentRows, SpilledRows {
    /**
     * Offers each table that may have records of a slice from one {@link Row#position} to another, until the search says
     * that it is done. The search may change counts, but not add rows.
     *
     * @return whether it said so
     */
    boolean search(long slice, long firstPosition, long lastPosition, Predicate<RowTable> search);

    /** The same for all the records of a key. */
    default boolean searchKey(long slice, int hash, Predicate<RowTable> search) {
        long first = (long) hash << Integer.SIZE;
        return search(slice, first, first | Integer.toUnsignedLong(-1), search);
    }

    void add(Row row);

    /** Forgets and frees the rows before a time. If the side pads at expiry, it hands over those with no partner. */
    void expire(long horizon, Consumer<Row> unmatched);

    /** Brings the store up to date, and writes what a restore needs to know into the group's header. */
    void save(ByteBuffer header);

    StateSize size();
}
