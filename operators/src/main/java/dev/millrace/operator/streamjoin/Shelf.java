package dev.millrace.operator.streamjoin;

import dev.millrace.operator.state.ChunkStore;
import java.util.List;

/** One key group's part of the store, and the numbers under which a join files things there. Checkpoints depend on them. */
record Shelf(ChunkStore store, int group) {
    static final long HEADER = 0;

    private static final int KIND_SHIFT = 60;

    /** Plus a page's number, that page of the changes that wait to be joined. */
    static final long QUEUE = 1L << KIND_SHIFT;

    /** Plus a page's number, that page of a side that is in memory. */
    static long pages(int port) {
        return (2L + port) << KIND_SHIFT;
    }

    static long directory(int port) {
        return (4L + port) << KIND_SHIFT;
    }

    /** Buckets are numbered in the order of their hashes, so that a pass reads and writes RocksDB in key order. */
    static long bucket(int port, int firstHash, int serial) {
        long rank = Integer.toUnsignedLong(firstHash ^ Integer.MIN_VALUE) >>> (Long.SIZE - KIND_SHIFT);
        return ((6L + port) << KIND_SHIFT) | (rank << Integer.SIZE) | Integer.toUnsignedLong(serial);
    }

    /** Writes bytes that follow the {@code stored} ones that the string has. */
    void write(long id, int stored, byte[] bytes) {
        if (stored == 0) {
            store.put(group, id, bytes);
        } else {
            store.append(group, id, bytes);
        }
    }

    List<byte[]> read(long id) {
        return store.read(group, id);
    }

    void remove(long id) {
        store.remove(group, id);
    }
}
