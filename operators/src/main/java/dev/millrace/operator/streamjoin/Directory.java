package dev.millrace.operator.streamjoin;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The buckets of a key group's side, in order. The first also takes whatever comes before its start. */
final class Directory {
    private final int port;
    private final Shelf shelf;
    private final List<Bucket> buckets = new ArrayList<>();
    private int serial;
    private boolean changed = true;

    Directory(int port, Shelf shelf) {
        this.port = port;
        this.shelf = shelf;
    }

    int size() {
        return buckets.size();
    }

    Bucket get(int index) {
        return buckets.get(index);
    }

    /** A bucket that is not listed yet. */
    Bucket create(long slice, long position) {
        return new Bucket(Shelf.bucket(port, (int) (position >> Integer.SIZE), serial++), slice, position);
    }

    /** The first bucket that may have records at a place. */
    int firstAt(long slice, long position) {
        return lastStartingBefore(slice, position, 0);
    }

    /** The last such bucket, which takes new records. */
    int lastAt(long slice, long position) {
        return lastStartingBefore(slice, position, 1);
    }

    int indexOf(Bucket bucket) {
        int index = buckets.get(0).id == bucket.id ? 0 : firstAt(bucket.firstSlice, bucket.firstPosition);
        while (buckets.get(index).id != bucket.id) {
            index++;
        }
        return index;
    }

    /** Puts buckets in the place of {@code count} others. */
    void replace(int index, int count, List<Bucket> replacements) {
        buckets.subList(index, index + count).clear();
        buckets.addAll(index, replacements);
        changed = true;
    }

    void removeEmpty() {
        changed |= buckets.removeIf(bucket -> bucket.storedBytes == 0);
    }

    /** Notes that a bucket's figures have changed. */
    void touch() {
        changed = true;
    }

    void save() {
        if (changed) {
            ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + buckets.size() * Bucket.SAVED_BYTES);
            out.putInt(serial);
            buckets.forEach(bucket -> bucket.write(out));
            shelf.write(Shelf.directory(port), 0, out.array());
            changed = false;
        }
    }

    void restore() {
        ByteBuffer in = ByteBuffer.wrap(shelf.read(Shelf.directory(port)).get(0));
        serial = in.getInt();
        while (in.hasRemaining()) {
            buckets.add(Bucket.read(in));
        }
        changed = false;
    }

    void discard() {
        shelf.remove(Shelf.directory(port));
    }

    /** The last bucket whose start compares with a place as less than {@code limit}, or else the first. */
    private int lastStartingBefore(long slice, long position, int limit) {
        int low = 0;
        int high = buckets.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (buckets.get(middle).compareStart(slice, position) < limit) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
