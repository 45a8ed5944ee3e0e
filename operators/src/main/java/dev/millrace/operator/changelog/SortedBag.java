package dev.millrace.operator.changelog;

import dev.millrace.operator.sequence.Backlog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Strings of bytes in order, each with its number of copies, for a key's state. They are in <em>leaves</em> of about a
 * chunk. A lone leaf is written with the state. Of several, only those that changed are written, and each is read when it
 * is needed, so a bag may be larger than the heap.
 */
final class SortedBag {
    private static final BytePrimitiveArraySerializer BYTES = BytePrimitiveArraySerializer.INSTANCE;
    private static final byte[] NOTHING = {};
    private static final int OVERHEAD_BYTES = 96;
    private static final int LEAF_OVERHEAD_BYTES = 128;
    private static final int ENTRY_OVERHEAD_BYTES = 40;

    /** Never empty. */
    private static final class Leaf {
        /** At or before its entries, and after those of earlier leaves. The first leaf's does not count. */
        final byte[] bound;

        byte[][] entries = {};
        long[] copies = {};

        /** Zero while it is on disk alone. */
        int size;

        int entryBytes;

        long chunk;

        /** Zero unless a chunk holds it as it is. */
        int chunkBytes;

        Leaf(byte[] bound) {
            this.bound = bound;
        }

        int find(byte[] entry) {
            return Arrays.binarySearch(entries, 0, size, entry, Arrays::compareUnsigned);
        }
    }

    private final Backlog.Disk disk;
    private final List<Leaf> leaves = new ArrayList<>();
    private long size;
    private long memoryBytes = OVERHEAD_BYTES;

    SortedBag(Backlog.Disk disk) {
        this.disk = disk;
    }

    /** With every copy. */
    long size() {
        return size;
    }

    long memoryBytes() {
        return memoryBytes;
    }

    void add(byte[] entry) {
        if (leaves.isEmpty()) {
            insert(addLeaf(0, NOTHING), 0, entry, 1);
        } else {
            int position = positionOf(entry);
            Leaf leaf = loaded(position);
            dropChunk(leaf);
            int index = leaf.find(entry);
            if (index >= 0) {
                leaf.copies[index]++;
            } else {
                insert(leaf, ~index, entry, 1);
                splitIfLarge(position);
            }
        }
        size++;
    }

    /** Takes one copy away, if there is any. */
    void remove(byte[] entry) {
        if (leaves.isEmpty()) {
            return;
        }
        int position = positionOf(entry);
        Leaf leaf = loaded(position);
        int index = leaf.find(entry);
        if (index < 0) {
            return;
        }
        dropChunk(leaf);
        size--;
        if (--leaf.copies[index] == 0) {
            delete(leaf, index, index + 1);
            mergeIfSmall(position);
        }
    }

    byte @Nullable [] first() {
        return leaves.isEmpty() ? null : loaded(0).entries[0];
    }

    /** As many as it has, up to a count. */
    List<byte[]> first(int count) {
        List<byte[]> first = new ArrayList<>();
        for (int position = 0; position < leaves.size() && first.size() < count; position++) {
            Leaf leaf = loaded(position);
            for (int index = 0; index < leaf.size && first.size() < count; index++) {
                for (long copy = 0; copy < leaf.copies[index] && first.size() < count; copy++) {
                    first.add(leaf.entries[index]);
                }
            }
        }
        return first;
    }

    /** It must not be empty. */
    byte[] last() {
        Leaf leaf = loaded(leaves.size() - 1);
        return leaf.entries[leaf.size - 1];
    }

    void clear() {
        leaves.forEach(this::dropChunk);
        leaves.clear();
        size = 0;
        memoryBytes = OVERHEAD_BYTES;
    }

    void write(DataOutputView out) throws IOException {
        out.writeLong(size);
        out.writeInt(leaves.size());
        if (leaves.size() == 1) {
            writeEntries(loaded(0), out);
            dropChunk(leaves.get(0));
            return;
        }
        for (Leaf leaf : leaves) {
            if (leaf.chunkBytes == 0) {
                DataOutputSerializer chunk = new DataOutputSerializer(2 * leaf.entryBytes);
                writeEntries(leaf, chunk);
                leaf.chunk = disk.store(chunk.getCopyOfBuffer());
                leaf.chunkBytes = chunk.length();
            }
            BYTES.serialize(leaf.bound, out);
            out.writeLong(leaf.chunk);
            out.writeInt(leaf.chunkBytes);
        }
    }

    /** Fills an empty bag, and returns it. */
    SortedBag read(DataInputView in) throws IOException {
        size = in.readLong();
        int count = in.readInt();
        if (count == 1) {
            readEntries(addLeaf(0, NOTHING), in);
            return this;
        }
        for (int position = 0; position < count; position++) {
            Leaf leaf = addLeaf(position, BYTES.deserialize(in));
            leaf.chunk = in.readLong();
            leaf.chunkBytes = in.readInt();
        }
        return this;
    }

    private int positionOf(byte[] entry) {
        int low = 0;
        int high = leaves.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (Arrays.compareUnsigned(leaves.get(middle).bound, entry) <= 0) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    private Leaf loaded(int position) {
        Leaf leaf = leaves.get(position);
        if (leaf.size == 0) {
            try {
                readEntries(leaf, new DataInputDeserializer(disk.read(leaf.chunk)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return leaf;
    }

    private void splitIfLarge(int position) {
        Leaf leaf = leaves.get(position);
        if (leaf.entryBytes > disk.chunkBytes() / 2 && leaf.size > 1) {
            int half = leaf.size / 2;
            byte[] next = leaf.entries[half];
            byte[] bound = Arrays.copyOf(next, Arrays.mismatch(leaf.entries[half - 1], next) + 1);
            move(leaf, half, addLeaf(position + 1, bound));
        }
    }

    /** Without it, values that drift upwards would leave a trail of nearly empty leaves. */
    private void mergeIfSmall(int position) {
        Leaf leaf = leaves.get(position);
        Leaf earlier = position == 0 ? null : leaves.get(position - 1);
        if (leaf.size > 0
                && earlier != null
                && earlier.size > 0
                && leaf.entryBytes + earlier.entryBytes < disk.chunkBytes() / 4) {
            dropChunk(earlier);
            move(leaf, 0, earlier);
        }
        if (leaf.size == 0) {
            leaves.remove(position);
            memoryBytes -= LEAF_OVERHEAD_BYTES + leaf.bound.length;
        }
    }

    private Leaf addLeaf(int position, byte[] bound) {
        leaves.add(position, new Leaf(bound));
        memoryBytes += LEAF_OVERHEAD_BYTES + bound.length;
        return leaves.get(position);
    }

    /** Moves the entries from an index on to the end of another leaf. */
    private void move(Leaf source, int start, Leaf target) {
        for (int index = start; index < source.size; index++) {
            insert(target, target.size, source.entries[index], source.copies[index]);
        }
        delete(source, start, source.size);
    }

    private void insert(Leaf leaf, int index, byte[] entry, long copies) {
        if (leaf.size == leaf.entries.length) {
            leaf.entries = Arrays.copyOf(leaf.entries, 2 * leaf.size + 2);
            leaf.copies = Arrays.copyOf(leaf.copies, 2 * leaf.size + 2);
        }
        System.arraycopy(leaf.entries, index, leaf.entries, index + 1, leaf.size - index);
        System.arraycopy(leaf.copies, index, leaf.copies, index + 1, leaf.size - index);
        leaf.entries[index] = entry;
        leaf.copies[index] = copies;
        leaf.size++;
        leaf.entryBytes += entry.length;
        memoryBytes += ENTRY_OVERHEAD_BYTES + entry.length;
    }

    private void delete(Leaf leaf, int start, int end) {
        for (int index = start; index < end; index++) {
            leaf.entryBytes -= leaf.entries[index].length;
            memoryBytes -= ENTRY_OVERHEAD_BYTES + leaf.entries[index].length;
        }
        System.arraycopy(leaf.entries, end, leaf.entries, start, leaf.size - end);
        System.arraycopy(leaf.copies, end, leaf.copies, start, leaf.size - end);
        Arrays.fill(leaf.entries, leaf.size - (end - start), leaf.size, NOTHING);
        leaf.size -= end - start;
    }

    private void dropChunk(Leaf leaf) {
        if (leaf.chunkBytes > 0) {
            disk.drop(leaf.chunk, leaf.chunkBytes);
            leaf.chunkBytes = 0;
        }
    }

    private static void writeEntries(Leaf leaf, DataOutputView out) throws IOException {
        out.writeInt(leaf.size);
        for (int index = 0; index < leaf.size; index++) {
            BYTES.serialize(leaf.entries[index], out);
            out.writeLong(leaf.copies[index]);
        }
    }

    private void readEntries(Leaf leaf, DataInputView in) throws IOException {
        for (int count = in.readInt(); count > 0; count--) {
            insert(leaf, leaf.size, BYTES.deserialize(in), in.readLong());
        }
    }
}
