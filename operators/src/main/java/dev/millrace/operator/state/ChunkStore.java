package dev.millrace.operator.state;

import java.util.List;

/**
 * Strings of bytes that grow by chunks, each filed under a key group and a number. A checkpoint holds them, and a restore
 * gives each key group's to its new owner.
 */
public interface ChunkStore {
    /** Makes a string that consists of one chunk, in place of any with that number. */
    void put(int group, long id, byte[] chunk);

    /** Adds to a string without reading it. */
    void append(int group, long id, byte[] chunk);

    /** A string's chunks in order; none if there is no such string. */
    List<byte[]> read(int group, long id);

    void remove(int group, long id);
}
