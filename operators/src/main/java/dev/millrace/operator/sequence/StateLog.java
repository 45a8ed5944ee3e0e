package dev.millrace.operator.sequence;

import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Words;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The states that checkpoints have saved for one key group and that are still in memory, one after another. Appending them
 * costs a fraction of filing each under its key, and only a restore reads them.
 *
 * <p>A record is a key and a state, each after its length. An empty state cancels the key's earlier records.
 */
final class StateLog {
    /** So much of the log shares a number. They count down from -1, since the shelf's own count up. */
    private static final int PART_BYTES = 256 << 10;

    private static final byte[] NO_STATE = {};

    private final SequenceHost host;
    private final int group;
    private ByteBuilder unwritten = new ByteBuilder();
    private long writtenBytes;

    StateLog(SequenceHost host, int group) {
        this.host = host;
        this.group = group;
    }

    static int recordBytes(byte[] key, int stateBytes) {
        return 2 * Integer.BYTES + key.length + stateBytes;
    }

    long bytes() {
        return writtenBytes + unwritten.length();
    }

    /** The state is the first {@code length} bytes. */
    void add(byte[] key, byte[] state, int length) {
        unwritten.appendCounted(key, 0, key.length);
        unwritten.appendCounted(state, 0, length);
        if (unwritten.length() >= host.chunkBytes()) {
            write();
        }
    }

    void cancel(byte[] key) {
        add(key, NO_STATE, 0);
    }

    void save() {
        if (unwritten.length() > 0) {
            write();
        }
        unwritten = new ByteBuilder();
    }

    void clear() {
        for (long start = 0; start < writtenBytes; start += PART_BYTES) {
            host.chunks().remove(group, partAt(start));
        }
        writtenBytes = 0;
        unwritten.clear();
    }

    /** Files the latest state of each key in a saved log of that size under its key, and empties the log. */
    void restore(long savedBytes) {
        writtenBytes = savedBytes;
        Map<Text, byte[]> latest = new HashMap<>();
        for (long start = 0; start < writtenBytes; start += PART_BYTES) {
            for (byte[] chunk : host.chunks().read(group, partAt(start))) {
                for (int at = 0; at < chunk.length; ) {
                    byte[] key = fieldAt(chunk, at);
                    byte[] state = fieldAt(chunk, at + Integer.BYTES + key.length);
                    latest.put(Text.of(key), state);
                    at += recordBytes(key, state.length);
                }
            }
        }
        latest.forEach((key, state) -> {
            if (state.length > 0) {
                host.states().put(group, key.toByteArray(), state);
            }
        });
        clear();
    }

    private void write() {
        host.chunks().append(group, partAt(writtenBytes), unwritten.toByteArray());
        writtenBytes += unwritten.length();
        unwritten.clear();
    }

    private static byte[] fieldAt(byte[] chunk, int at) {
        return Arrays.copyOfRange(chunk, at + Integer.BYTES, at + Integer.BYTES + Words.getInt(chunk, at));
    }

    private static long partAt(long position) {
        return -1 - position / PART_BYTES;
    }
}
