package dev.millrace.operator.sequence;

import org.jspecify.annotations.Nullable;

/** Each key's state as bytes, filed under its key group. A checkpoint holds them. */
public interface ValueStore {
    byte @Nullable [] get(int group, byte[] key);

    void put(int group, byte[] key, byte[] state);

    void remove(int group, byte[] key);
}
