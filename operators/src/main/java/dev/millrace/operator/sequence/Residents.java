package dev.millrace.operator.sequence;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.value.Words;
import java.util.Arrays;
import java.util.function.Predicate;
import org.apache.flink.runtime.state.heap.AbstractHeapPriorityQueueElement;
import org.jspecify.annotations.Nullable;

/**
 * The states that are in memory, by their keys' bytes. Each is on one of two lists, oldest first: those that are stored as
 * they are, and those that have changed. The links are in the entries, since there may be millions.
 */
final class Residents<E extends Residents.Entry<E>> {
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    /** It can also be in a queue of deadlines. */
    abstract static class Entry<E extends Entry<E>> extends AbstractHeapPriorityQueueElement {
        final byte[] key;
        private int hash;
        private boolean changed;
        private @Nullable E older;
        private @Nullable E newer;

        Entry(byte[] key) {
            this.key = key;
        }

        final boolean isChanged() {
            return changed;
        }
    }

    private final class Line {
        @Nullable
        E oldest;

        @Nullable
        E newest;

        void append(E added) {
            Entry<E> entry = added;
            entry.older = newest;
            entry.newer = null;
            if (newest == null) {
                oldest = added;
            } else {
                ((Entry<E>) newest).newer = added;
            }
            newest = added;
        }

        void remove(Entry<E> entry) {
            if (entry.older == null) {
                oldest = entry.newer;
            } else {
                ((Entry<E>) entry.older).newer = entry.newer;
            }
            if (entry.newer == null) {
                newest = entry.older;
            } else {
                ((Entry<E>) entry.newer).older = entry.older;
            }
            entry.older = null;
            entry.newer = null;
        }
    }

    private final Line unchanged = new Line();
    private final Line changed = new Line();

    /** Open addressing, at most half full. A hash of zero marks a free slot, so a search reads no entry but its own. */
    private int[] hashes = new int[16];

    private @Nullable Object[] slots = new Object[16];
    private int size;

    /** The key is the first {@code length} bytes. */
    @Nullable
    E find(byte[] key, int length) {
        int hash = hash(key, length);
        for (int slot = home(hash); hashes[slot] != 0; slot = after(slot)) {
            if (hashes[slot] == hash && Arrays.equals(at(slot).key, 0, at(slot).key.length, key, 0, length)) {
                return at(slot);
            }
        }
        return null;
    }

    /** It counts as unchanged. */
    void add(E added) {
        if (2 * ++size > slots.length) {
            resize(2 * slots.length);
        }
        Entry<E> entry = added;
        entry.hash = hash(entry.key, entry.key.length);
        place(entry.hash, entry);
        unchanged.append(added);
    }

    @SuppressWarnings("ReferenceEquality")
    void remove(Entry<E> entry) {
        lineOf(entry).remove(entry);
        int free = home(entry.hash);
        while (slots[free] != entry) {
            free = after(free);
        }
        // Those that were put further on because this slot was taken move back, or they would not be found.
        int mask = slots.length - 1;
        for (int slot = after(free); hashes[slot] != 0; slot = after(slot)) {
            if (((slot - home(hashes[slot])) & mask) >= ((slot - free) & mask)) {
                hashes[free] = hashes[slot];
                slots[free] = slots[slot];
                free = slot;
            }
        }
        hashes[free] = 0;
        slots[free] = null;
        if (--size < slots.length / 16 && slots.length > 1024) {
            resize(slots.length / 4);
        }
    }

    void setChanged(E marked, boolean isChanged) {
        Entry<E> entry = marked;
        if (entry.changed != isChanged) {
            lineOf(entry).remove(entry);
            entry.changed = isChanged;
            lineOf(entry).append(marked);
        }
    }

    void markChanged(Predicate<E> chosen) {
        for (E entry = unchanged.oldest; entry != null; ) {
            E next = ((Entry<E>) entry).newer;
            setChanged(entry, chosen.test(entry));
            entry = next;
        }
    }

    @Nullable
    E oldestChanged() {
        return changed.oldest;
    }

    /** The one that has gone longest without a change. */
    @Nullable
    E oldest() {
        return unchanged.oldest != null ? unchanged.oldest : changed.oldest;
    }

    private Line lineOf(Entry<E> entry) {
        return entry.changed ? changed : unchanged;
    }

    private void resize(int capacity) {
        int[] oldHashes = hashes;
        @Nullable Object[] oldSlots = slots;
        hashes = new int[capacity];
        slots = new Object[capacity];
        for (int slot = 0; slot < oldHashes.length; slot++) {
            if (oldHashes[slot] != 0) {
                place(oldHashes[slot], oldSlots[slot]);
            }
        }
    }

    private void place(int hash, @Nullable Object entry) {
        int slot = home(hash);
        while (hashes[slot] != 0) {
            slot = after(slot);
        }
        hashes[slot] = hash;
        slots[slot] = entry;
    }

    @SuppressWarnings("unchecked")
    private E at(int slot) {
        return (E) requireNonNull(slots[slot]);
    }

    private int home(int hash) {
        return hash & (slots.length - 1);
    }

    private int after(int slot) {
        return (slot + 1) & (slots.length - 1);
    }

    private static int hash(byte[] key, int length) {
        long hash = length;
        for (int at = 0; at < length; at += Long.BYTES) {
            long word = Words.getPadded(key, at);
            hash = (hash ^ (length - at >= Long.BYTES ? word : word & ~(-1L << (Byte.SIZE * (length - at))))) * MIXER;
            hash ^= hash >>> Integer.SIZE;
        }
        return (int) ((hash * MIXER) >>> Integer.SIZE) | Integer.MIN_VALUE;
    }
}
