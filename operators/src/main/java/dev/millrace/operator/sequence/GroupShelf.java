package dev.millrace.operator.sequence;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/**
 * All that one key group has on disk: its keys' states, the chunks of their backlogs, the <em>alarms</em> that say which
 * keys to look at when, and the rows that wait for the watermark. A header lists the last two, so a restore reads nothing
 * but it and the {@link StateLog} until it is needed.
 */
final class GroupShelf implements Backlog.Disk {
    /** Of the header, and of everything that it leads to. */
    private static final byte VERSION = 2;

    private static final byte VERSION_WITH_NO_LOG = 1;

    private static final long HEADER = 0;

    /** Stored rows that wait for the watermark, and the least and greatest of the times at which they are due. */
    record Segment(long number, long first, long last, int rows, int bytes) {}

    final int group;
    final StateLog log;

    /** Oldest first. */
    final List<Segment> segments = new ArrayList<>();

    /** What {@link Sequencer#rows} adds up to over all its keys. */
    long rows;

    private final SequenceHost host;

    /** By the time at which it rings, the number of the chunks that list an alarm's keys. */
    private final NavigableMap<Long, Long> alarms = new TreeMap<>();

    /** Each key follows its length. */
    private final Map<Long, ByteBuilder> newAlarms = new HashMap<>();

    private long nextNumber = HEADER + 1;
    private long storedKeys;
    private long storedBytes;
    private long residentKeys;
    private long residentBytes;
    private byte[] savedHeader;

    GroupShelf(SequenceHost host, int group) {
        this.host = host;
        this.group = group;
        log = new StateLog(host, group);
        savedHeader = header();
    }

    /** Whether a key that is not in memory may be here. */
    boolean hasColdKeys() {
        return storedKeys > residentKeys;
    }

    /** The bytes of states that are on disk alone. */
    long coldBytes() {
        return storedBytes - residentBytes;
    }

    /** Reads a state, which then counts as being in memory. */
    byte @Nullable [] load(byte[] key) {
        byte[] state = hasColdKeys() ? host.states().get(group, key) : null;
        if (state != null) {
            residentKeys++;
            residentBytes += state.length;
        }
        return state;
    }

    /** Files a state under its key, where {@link #load} finds it. */
    void file(byte[] key, byte[] state) {
        host.states().put(group, key, state);
    }

    void unfile(byte[] key) {
        host.states().remove(group, key);
    }

    /** Notes the new size of what is filed or logged of a state that is in memory. Zero stands for nothing. */
    void resized(int oldBytes, int newBytes) {
        int keys = Integer.signum(newBytes) - Integer.signum(oldBytes);
        storedKeys += keys;
        residentKeys += keys;
        storedBytes += newBytes - oldBytes;
        residentBytes += newBytes - oldBytes;
    }

    /** Notes that a stored state has left memory. */
    void evicted(int bytes) {
        residentKeys--;
        residentBytes -= bytes;
    }

    /** It is stored by the next {@link #saveAlarms}. */
    void setAlarm(long time, byte[] key) {
        newAlarms.computeIfAbsent(time, unused -> new ByteBuilder()).appendCounted(key, 0, key.length);
    }

    void saveAlarms() {
        newAlarms.forEach((time, keys) ->
                host.chunks().append(group, alarms.computeIfAbsent(time, unused -> nextNumber++), keys.toByteArray()));
        newAlarms.clear();
    }

    /** Forgets the alarms up to a watermark, and hands over their keys if any is on disk alone. Some may be gone since. */
    void ringAlarms(long watermark, Consumer<byte[]> keys) {
        while (!alarms.isEmpty() && alarms.firstKey() <= watermark) {
            long number = alarms.pollFirstEntry().getValue();
            for (byte[] chunk : hasColdKeys() ? host.chunks().read(group, number) : List.<byte[]>of()) {
                for (int start = Integer.BYTES; start <= chunk.length; ) {
                    int end = start + Words.getInt(chunk, start - Integer.BYTES);
                    keys.accept(Arrays.copyOfRange(chunk, start, end));
                    start = end + Integer.BYTES;
                }
            }
            host.chunks().remove(group, number);
        }
    }

    void addSegment(byte[] packed, long first, long last, int count) {
        segments.add(new Segment(nextNumber, first, last, count, packed.length));
        host.chunks().put(group, nextNumber++, packed);
    }

    void dropSegmentsBefore(long time) {
        segments.removeIf(segment -> {
            if (segment.last < time) {
                host.chunks().remove(group, segment.number);
            }
            return segment.last < time;
        });
    }

    /** What is numbered from this on has yet to be stored. */
    long nextNumber() {
        return nextNumber;
    }

    @Override
    public int chunkBytes() {
        return host.chunkBytes();
    }

    @Override
    public long store(byte[] chunk) {
        host.chunks().put(group, nextNumber, chunk);
        storedBytes += chunk.length;
        return nextNumber++;
    }

    @Override
    public byte[] read(long number) {
        return host.chunks().read(group, number).get(0);
    }

    @Override
    public void drop(long number, int bytes) {
        host.chunks().remove(group, number);
        storedBytes -= bytes;
    }

    void save() {
        log.save();
        byte[] header = header();
        if (!Arrays.equals(header, savedHeader)) {
            host.chunks().put(group, HEADER, header);
            savedHeader = header;
        }
    }

    void restore() throws IOException {
        for (byte[] header : host.chunks().read(group, HEADER)) {
            DataInputDeserializer in = new DataInputDeserializer(header);
            byte version = in.readByte();
            if (version != VERSION && version != VERSION_WITH_NO_LOG) {
                throw new MillraceException(
                        "the checkpoint holds state of format " + version + ", and this release reads up to " + VERSION,
                        "Run the job with the release that wrote it.");
            }
            nextNumber = in.readLong();
            storedKeys = in.readLong();
            storedBytes = in.readLong();
            rows = in.readLong();
            for (int count = in.readInt(); count > 0; count--) {
                alarms.put(in.readLong(), in.readLong());
            }
            for (int count = in.readInt(); count > 0; count--) {
                segments.add(new Segment(in.readLong(), in.readLong(), in.readLong(), in.readInt(), in.readInt()));
            }
            log.restore(version == VERSION_WITH_NO_LOG ? 0 : in.readLong());
            savedHeader = header;
        }
    }

    private byte[] header() {
        DataOutputSerializer out = new DataOutputSerializer(64);
        try {
            out.writeByte(VERSION);
            out.writeLong(nextNumber);
            out.writeLong(storedKeys);
            out.writeLong(storedBytes);
            out.writeLong(rows);
            out.writeInt(alarms.size());
            for (Map.Entry<Long, Long> alarm : alarms.entrySet()) {
                out.writeLong(alarm.getKey());
                out.writeLong(alarm.getValue());
            }
            out.writeInt(segments.size());
            for (Segment segment : segments) {
                out.writeLong(segment.number);
                out.writeLong(segment.first);
                out.writeLong(segment.last);
                out.writeInt(segment.rows);
                out.writeInt(segment.bytes);
            }
            out.writeLong(log.bytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.getCopyOfBuffer();
    }
}
