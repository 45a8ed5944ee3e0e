package dev.millrace.operator.key;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.ObjectVector;
import dev.millrace.core.batch.RowBuffer;
import dev.millrace.core.batch.Vector;
import java.util.Arrays;
import java.util.Objects;

/**
 * Numbers distinct keys from zero, in the order in which they first come. NULL equals NULL. It is an open-addressed
 * table over flat arrays, and never forgets a key: its owner makes a new one when most keys are dead.
 */
public final class KeyTable {
    /** A table up to this many slots stays in cache, where emptier slots pay by making probes predictable. */
    private static final int SPARSE_SLOTS = 1 << 16;

    private final int width;
    private final RowBuffer keys = new RowBuffer();
    /** Each slot holds an id plus one, or zero. */
    private int[] slots = new int[0];

    private long[] words = new long[0];
    private int size;
    private int capacity;

    public KeyTable(int columns, int expectedKeys) {
        width = columns * KeyWords.WORDS_PER_COLUMN;
        resize(expectedKeys);
    }

    public int size() {
        return size;
    }

    /** A table that is nearly full counts as it will be when it has doubled, so that it can be spilled first. */
    public long memoryBytes() {
        long arrays = (long) Integer.BYTES * slots.length + (long) Long.BYTES * words.length;
        return (size > capacity - capacity / 32 ? 2 * arrays : arrays) + keys.memoryBytes();
    }

    /** The keys with the first {@code count} of the given ids. */
    public Batch keys(int[] ids, int count) {
        return keys.view().gather(ids, count);
    }

    /** The id of each row of a batch that has only the key columns. {@code scratch} is overwritten. */
    public int[] idsOf(Batch batch, KeyWords scratch) {
        int[] ids = new int[batch.size()];
        int known = size;
        if (width == 0 && known == 1) {
            return ids;
        }
        scratch.load(batch);
        int[] newRows = new int[batch.size()];
        if (scratch.exact && width == KeyWords.WORDS_PER_COLUMN) {
            findSingleExact(scratch, ids, newRows);
        } else {
            find(scratch, batch, ids, newRows);
        }
        if (size > known) {
            keys.append(batch, newRows, size - known);
        }
        return ids;
    }

    private void findSingleExact(KeyWords batch, int[] ids, int[] newRows) {
        int known = size;
        long[] batchWords = batch.words;
        long[] hashes = batch.hashes;
        for (int row = 0; row < ids.length; row++) {
            long first = batchWords[2 * row];
            long second = batchWords[2 * row + 1];
            int mask = slots.length - 1;
            int slot = (int) hashes[row] & mask;
            int id = slots[slot] - 1;
            while (id >= 0 && ((words[2 * id] ^ first) | (words[2 * id + 1] ^ second)) != 0) {
                slot = (slot + 1) & mask;
                id = slots[slot] - 1;
            }
            if (id < 0) {
                newRows[size - known] = row;
                id = add(slot, batchWords, row);
            }
            ids[row] = id;
        }
    }

    private void find(KeyWords batch, Batch values, int[] ids, int[] newRows) {
        int known = size;
        Batch stored = keys.view();
        for (int row = 0; row < ids.length; row++) {
            int mask = slots.length - 1;
            int slot = (int) batch.hashes[row] & mask;
            int id = slots[slot] - 1;
            while (id >= 0) {
                // A key that is new in this batch is not stored yet, so it is compared with the row that brought it.
                if (sameWords(id, batch.words, row)
                        && (batch.exact
                                || (id < known
                                        ? sameValues(values, row, stored, id)
                                        : sameValues(values, row, values, newRows[id - known])))) {
                    break;
                }
                slot = (slot + 1) & mask;
                id = slots[slot] - 1;
            }
            if (id < 0) {
                newRows[size - known] = row;
                id = add(slot, batch.words, row);
            }
            ids[row] = id;
        }
    }

    private boolean sameWords(int id, long[] batchWords, int row) {
        long difference = 0;
        for (int word = 0; word < width; word += KeyWords.WORDS_PER_COLUMN) {
            difference |= words[id * width + word] ^ batchWords[row * width + word];
            difference |= words[id * width + word + 1] ^ batchWords[row * width + word + 1];
        }
        return difference == 0;
    }

    /** Whether two rows with the same words, and so the same NULLs and numbers, are equal. */
    private static boolean sameValues(Batch batch, int row, Batch other, int otherRow) {
        for (int index = 0; index < batch.columns().size(); index++) {
            Vector column = batch.column(index);
            if (column instanceof BytesVector texts) {
                if (!column.isNull(row) && !texts.get(row).equals(((BytesVector) other.column(index)).get(otherRow))) {
                    return false;
                }
            } else if (column instanceof ObjectVector
                    && !Objects.equals(column.boxed(row), other.column(index).boxed(otherRow))) {
                return false;
            }
        }
        return true;
    }

    private int add(int slot, long[] batchWords, int row) {
        int id = size++;
        for (int word = 0; word < width; word += KeyWords.WORDS_PER_COLUMN) {
            words[id * width + word] = batchWords[row * width + word];
            words[id * width + word + 1] = batchWords[row * width + word + 1];
        }
        slots[slot] = id + 1;
        if (size == capacity) {
            resize(size);
        }
        return id;
    }

    /** Makes room for more than {@code keyCount} keys. */
    private void resize(int keyCount) {
        capacity = Integer.highestOneBit(Math.max(keyCount, 2)) * 2;
        words = Arrays.copyOf(words, Math.multiplyExact(capacity, width));
        slots = new int[capacity * 4 <= SPARSE_SLOTS ? capacity * 4 : Math.multiplyExact(capacity, 2)];
        int mask = slots.length - 1;
        for (int id = 0; id < size; id++) {
            int slot = (int) KeyWords.hash(words, id * width, width) & mask;
            while (slots[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = id + 1;
        }
    }
}
