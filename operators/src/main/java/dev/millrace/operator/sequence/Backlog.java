package dev.millrace.operator.sequence;

import dev.millrace.core.value.Words;
import dev.millrace.operator.state.RowCodec;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * A queue of records of bytes, for a key's state. Only its two ends are in memory, and its middle is written once, so a
 * long one neither fills the heap nor slows checkpoints.
 */
public final class Backlog {
    private static final int OVERHEAD_BYTES = 96;
    private static final int FIRST_CAPACITY = 32;
    private static final byte[] NOTHING = {};

    /** Keeps the middles of the backlogs of one key group. */
    public interface Disk {
        /** The size at which a backlog's newest records are stored. */
        int chunkBytes();

        /** Returns the chunk's number. */
        long store(byte[] chunk);

        byte[] read(long number);

        /** Forgets a chunk of this size. */
        void drop(long number, int bytes);

        /** Reads a chunk and forgets it. */
        default byte[] take(long number) {
            byte[] chunk = read(number);
            drop(number, chunk.length);
            return chunk;
        }
    }

    private final Disk disk;

    /** Each record follows its length. The head is empty only if all is. */
    private byte[] head = NOTHING;

    private int position;
    private int headEnd;
    private @Nullable Deque<Long> middle;
    private byte[] tail = NOTHING;
    private int tailEnd;
    private long size;

    public Backlog(Disk disk) {
        this.disk = disk;
    }

    public static Backlog read(DataInputView in, Disk disk) throws IOException {
        Backlog backlog = new Backlog(disk);
        backlog.size = in.readLong();
        backlog.headEnd = in.readInt();
        backlog.head = readBytes(in, backlog.headEnd);
        for (int chunks = in.readInt(); chunks > 0; chunks--) {
            backlog.middle().add(in.readLong());
        }
        backlog.tailEnd = in.readInt();
        backlog.tail = readBytes(in, backlog.tailEnd);
        return backlog;
    }

    public void write(DataOutputView out) throws IOException {
        out.writeLong(size);
        out.writeInt(headEnd - position);
        out.write(head, position, headEnd - position);
        Collection<Long> chunks = middle == null ? List.of() : middle;
        out.writeInt(chunks.size());
        for (long chunk : chunks) {
            out.writeLong(chunk);
        }
        out.writeInt(tailEnd);
        out.write(tail, 0, tailEnd);
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public long size() {
        return size;
    }

    /** Adds a copy of some bytes as the last record. They may be those of the first. */
    public void add(byte[] bytes, int start, int end) {
        int needed = tailEnd + Integer.BYTES + end - start + RowCodec.SLACK;
        if (needed > tail.length) {
            tail = Arrays.copyOf(tail, Math.max(needed, Math.max(FIRST_CAPACITY, tail.length + (tail.length >> 1))));
        }
        Words.setInt(tail, tailEnd, end - start);
        System.arraycopy(bytes, start, tail, tailEnd + Integer.BYTES, end - start);
        tailEnd += Integer.BYTES + end - start;
        if (size++ == 0) {
            turnTailIntoHead();
        } else if (tailEnd >= disk.chunkBytes()) {
            middle().add(disk.store(Arrays.copyOf(tail, tailEnd + RowCodec.SLACK)));
            tailEnd = 0;
        }
    }

    /** The array that holds the first record, until that is removed. {@link RowCodec#SLACK} bytes follow the record. */
    public byte[] bytes() {
        return head;
    }

    /** Where the first record begins. */
    public int start() {
        return position + Integer.BYTES;
    }

    /** Where the first record ends. */
    public int end() {
        return start() + Words.getInt(head, position);
    }

    /** Removes the first record. */
    public void remove() {
        size--;
        position = end();
        if (position < headEnd) {
            return;
        }
        if (middle == null || middle.isEmpty()) {
            turnTailIntoHead();
        } else {
            head = disk.take(middle.remove());
            position = 0;
            headEnd = head.length - RowCodec.SLACK;
        }
    }

    public void clear() {
        while (middle != null && !middle.isEmpty()) {
            disk.take(middle.remove());
        }
        size = 0;
        position = 0;
        headEnd = 0;
        tailEnd = 0;
    }

    public long memoryBytes() {
        return OVERHEAD_BYTES + head.length + tail.length + (middle == null ? 0 : 32L * middle.size());
    }

    private void turnTailIntoHead() {
        byte[] spare = head;
        head = tail;
        position = 0;
        headEnd = tailEnd;
        tail = spare;
        tailEnd = 0;
    }

    private Deque<Long> middle() {
        if (middle == null) {
            middle = new ArrayDeque<>();
        }
        return middle;
    }

    private static byte[] readBytes(DataInputView in, int length) throws IOException {
        byte[] bytes = length == 0 ? NOTHING : new byte[length + RowCodec.SLACK];
        in.readFully(bytes, 0, length);
        return bytes;
    }
}
