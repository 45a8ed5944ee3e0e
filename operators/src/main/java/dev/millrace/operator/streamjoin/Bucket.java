package dev.millrace.operator.streamjoin;

import dev.millrace.core.value.ByteBuilder;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The directory's entry for the spilled records from one slice and {@link Row#position} up to the next bucket's. Both ends
 * are included, since records that agree in both may fill many buckets.
 */
final class Bucket {
    /** About what one takes on the heap. */
    static final int MEMORY_BYTES = 88;

    static final int SAVED_BYTES = 7 * Long.BYTES + Integer.BYTES;

    final long id;
    final long firstSlice;
    final long firstPosition;

    int storedBytes;
    long rows;
    long earliest = Long.MAX_VALUE;
    long latest = Long.MIN_VALUE;

    /** No row before this time still has to be padded. */
    long unpadded = Long.MAX_VALUE;

    /** Its records, while a pass is reading them. */
    @Nullable
    RowTable table;

    /** The records that a pass has added without reading the others. */
    @Nullable
    ByteBuilder added;

    Bucket(long id, long firstSlice, long firstPosition) {
        this.id = id;
        this.firstSlice = firstSlice;
        this.firstPosition = firstPosition;
    }

    static Bucket read(ByteBuffer in) {
        Bucket bucket = new Bucket(in.getLong(), in.getLong(), in.getLong());
        bucket.storedBytes = in.getInt();
        bucket.rows = in.getLong();
        bucket.earliest = in.getLong();
        bucket.latest = in.getLong();
        bucket.unpadded = in.getLong();
        return bucket;
    }

    void write(ByteBuffer out) {
        out.putLong(id).putLong(firstSlice).putLong(firstPosition).putInt(storedBytes);
        out.putLong(rows).putLong(earliest).putLong(latest).putLong(unpadded);
    }

    /** Orders its start against a place. */
    int compareStart(long slice, long position) {
        return firstSlice == slice ? Long.compare(firstPosition, position) : Long.compare(firstSlice, slice);
    }

    boolean isInUse() {
        return table != null || added != null;
    }

    /** Notes a record that is written to it other than through its table. */
    void note(Row row) {
        long time = row.time();
        rows += row.copies();
        earliest = Math.min(earliest, time);
        latest = Math.max(latest, time);
        if (row.side.padsAtExpiry() && row.matches() == 0) {
            unpadded = Math.min(unpadded, time);
        }
    }

    /** Takes its figures from its table's page. */
    void describe(PageLog.Page page) {
        storedBytes = page.used;
        rows = page.rows;
        earliest = page.earliest;
        latest = page.latest;
        unpadded = page.unpadded;
    }

    /**
     * The time that the horizon must pass before it is worth rewriting. A slice's buckets expire whole, but one of a
     * regular join has rows of all ages.
     */
    long staleAfter(Side side) {
        return side.isSliced() || earliest > latest ? latest : earliest + (latest - earliest) / 2;
    }
}
