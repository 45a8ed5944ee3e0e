package dev.millrace.operator.sequence;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.operator.key.KeyGroups;
import dev.millrace.operator.key.KeyWords;
import dev.millrace.operator.state.RowCodec;
import dev.millrace.operator.window.Watermarks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.heap.HeapPriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Each key's state and deadline. Memory is a cache of the shelves: a checkpoint logs the states that changed, a spill
 * files states under their keys and lets go of them, and a restore starts with none.
 *
 * <p>A stored state has an alarm at or before its deadline, which brings it back in time. Alarms are rounded down by up
 * to an eighth of the wait, so that many keys share each, and one that rings early is set again.
 */
final class KeyStates<S> {
    private static final int ENTRY_OVERHEAD_BYTES = 128;
    private static final long NO_ALARM = Long.MIN_VALUE;
    private static final int STATES_BETWEEN_FLUSHES = 1024;

    private static final class Entry<S> extends Residents.Entry<Entry<S>> {
        final GroupShelf shelf;
        final S state;

        /** While it is in the queue: a time at or before its deadline. */
        long queuedFor;

        long alarm = NO_ALARM;
        long memoryBytes;
        long rows;

        /** Zero if it is not stored. */
        int storedBytes;

        /** Whether some state is under its key. A record in the log is later than that. */
        boolean filed;

        boolean logged;
        boolean unsettled;

        Entry(byte[] key, GroupShelf shelf, S state) {
            super(key);
            this.shelf = shelf;
            this.state = state;
        }

        boolean isQueued() {
            return getInternalIndex() != NOT_CONTAINED;
        }
    }

    private final Sequencer<S> sequencer;
    private final List<GroupShelf> shelves;
    private final List<Integer> keys;
    private final List<Integer> shuffleKeys;
    private final boolean bounded;
    private final RowCodec keyCodec;
    private final ByteBuilder keyBytes = new ByteBuilder();
    private final KeyWords hashes = new KeyWords();
    private final DataOutputSerializer out = new DataOutputSerializer(256);

    private final Residents<Entry<S>> entries = new Residents<>();
    private final HeapPriorityQueue<Entry<S>> deadlines =
            new HeapPriorityQueue<>((one, other) -> Long.compare(one.queuedFor, other.queuedFor), 16);
    private final List<Entry<S>> unsettled = new ArrayList<>();
    private long memoryBytes;

    /** The part of the logs that later records have not replaced. */
    private long liveLogBytes;

    private long fired;

    /** All deadlines up to it have passed. */
    private long now = Watermarks.NONE;

    KeyStates(Sequencer<S> sequencer, SequenceOperation operation, List<GroupShelf> shelves, boolean bounded) {
        this.sequencer = sequencer;
        this.shelves = shelves;
        this.bounded = bounded;
        keys = operation.keys();
        shuffleKeys = operation.shuffleKeys();
        keyCodec = new RowCodec(keys.stream().map(operation.inputTypes()::get).toList());
    }

    /** Takes rows at the given times, which for each key never go back. */
    void accept(Batch rows, long[] times) {
        Vector[] columns = keyCodec.arrange(rows.select(keys));
        hashes.load(rows.select(shuffleKeys));
        sequencer.begin(rows);
        for (int row = 0; row < rows.size(); row++) {
            keyBytes.clear();
            keyCodec.encode(columns, row, keyBytes);
            Entry<S> entry = entries.find(keyBytes.bytes(), keyBytes.length());
            if (entry == null) {
                GroupShelf shelf = shelves.get(KeyGroups.of(hashes.hash(row)) - shelves.get(0).group);
                byte[] key = keyBytes.toByteArray();
                entry = load(key, shelf);
                entry = entry != null ? entry : admit(new Entry<>(key, shelf, sequencer.create(shelf)));
            }
            expire(entry, times[row]);
            sequencer.accept(entry.state, row, times[row]);
            if (!entry.unsettled) {
                entry.unsettled = true;
                unsettled.add(entry);
            }
        }
        sequencer.flush();
        for (Entry<S> entry : unsettled) {
            entry.unsettled = false;
            if (sequencer.wasChanged(entry.state)) {
                entries.setChanged(entry, true);
            }
            settle(entry, false);
        }
        unsettled.clear();
    }

    /**
     * Passes the deadlines up to a watermark.
     *
     * @param relieve spills if memory is short
     */
    void advance(long watermark, Runnable relieve) {
        for (Entry<S> due = deadlines.peek(); due != null && due.queuedFor <= watermark; due = deadlines.peek()) {
            dequeue(due);
            fire(due, watermark);
        }
        now = Math.max(now, watermark);
        for (GroupShelf shelf : shelves) {
            shelf.ringAlarms(watermark, key -> {
                Entry<S> entry = entries.find(key, key.length) != null ? null : load(key, shelf);
                if (entry != null) {
                    fire(entry, watermark);
                    relieve.run();
                }
            });
        }
        sequencer.flush();
    }

    void resumeAt(long watermark) {
        now = watermark;
    }

    void save() {
        if (shelves.stream().mapToLong(shelf -> shelf.log.bytes()).sum() > 2 * liveLogBytes) {
            shelves.forEach(shelf -> shelf.log.clear());
            entries.markChanged(entry -> entry.logged);
        }
        for (Entry<S> entry = entries.oldestChanged(); entry != null; entry = entries.oldestChanged()) {
            log(entry);
        }
        // Their alarms may have rung since they were stored.
        deadlines.iterator().forEachRemaining(entry -> {
            if (needsAlarm(entry)) {
                log(entry);
            }
        });
        shelves.forEach(GroupShelf::saveAlarms);
    }

    /** Lets go of states until it holds no more than this. */
    void spillDownTo(long bytes) {
        for (Entry<S> entry = entries.oldest(); entry != null && memoryBytes > bytes; entry = entries.oldest()) {
            if (entry.isChanged() || entry.logged || needsAlarm(entry)) {
                cancelLog(entry);
                serialize(entry);
                entry.shelf.file(entry.key, out.getCopyOfBuffer());
            }
            entry.shelf.evicted(entry.storedBytes);
            release(entry);
        }
        shelves.forEach(GroupShelf::saveAlarms);
    }

    long memoryBytes() {
        return memoryBytes;
    }

    private void fire(Entry<S> entry, long watermark) {
        expire(entry, watermark);
        settle(entry, watermark == Watermarks.END);
        if (++fired % STATES_BETWEEN_FLUSHES == 0) {
            sequencer.flush();
        }
    }

    private void expire(Entry<S> entry, long time) {
        S state = entry.state;
        while (!sequencer.isEmpty(state)) {
            long deadline = sequencer.deadline(state);
            if (deadline > time) {
                break;
            }
            sequencer.expire(state, deadline);
            entries.setChanged(entry, true);
            if (deadline == Sequencer.NEVER) {
                break;
            }
        }
    }

    /** Brings the books and the queue up to date with a state, and drops it if it is of no more use. */
    private void settle(Entry<S> entry, boolean ended) {
        if (ended || sequencer.isEmpty(entry.state)) {
            release(entry);
            entry.shelf.rows -= entry.rows;
            entry.shelf.resized(entry.storedBytes, 0);
            cancelLog(entry);
            if (entry.filed) {
                entry.shelf.unfile(entry.key);
            }
            return;
        }
        long bytes = ENTRY_OVERHEAD_BYTES + entry.key.length + sequencer.memoryBytes(entry.state);
        memoryBytes += bytes - entry.memoryBytes;
        entry.memoryBytes = bytes;
        long rows = sequencer.rows(entry.state);
        entry.shelf.rows += rows - entry.rows;
        entry.rows = rows;
        long deadline = sequencer.deadline(entry.state);
        if (canCome(deadline) && !(entry.isQueued() && entry.queuedFor <= deadline)) {
            dequeue(entry);
            entry.queuedFor = deadline;
            deadlines.add(entry);
        }
    }

    private @Nullable Entry<S> load(byte[] key, GroupShelf shelf) {
        byte[] stored = shelf.load(key);
        if (stored == null) {
            return null;
        }
        try {
            DataInputDeserializer in = new DataInputDeserializer(stored);
            long alarm = in.readLong();
            Entry<S> entry = new Entry<>(key, shelf, sequencer.read(in, shelf));
            entry.alarm = alarm;
            entry.storedBytes = stored.length;
            entry.filed = true;
            entry.rows = sequencer.rows(entry.state);
            return admit(entry);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Entry<S> admit(Entry<S> entry) {
        entries.add(entry);
        return entry;
    }

    private void log(Entry<S> entry) {
        liveLogBytes -= logBytes(entry);
        serialize(entry);
        entry.shelf.log.add(entry.key, out.getSharedBuffer(), out.length());
        entry.logged = true;
        liveLogBytes += logBytes(entry);
    }

    private void cancelLog(Entry<S> entry) {
        if (entry.logged) {
            liveLogBytes -= logBytes(entry);
            entry.shelf.log.cancel(entry.key);
            entry.logged = false;
        }
    }

    private int logBytes(Entry<S> entry) {
        return entry.logged ? StateLog.recordBytes(entry.key, entry.storedBytes) : 0;
    }

    /** Leaves the bytes in {@link #out}, and counts them as stored. */
    private void serialize(Entry<S> entry) {
        if (needsAlarm(entry)) {
            entry.alarm = alarmFor(sequencer.deadline(entry.state));
            entry.shelf.setAlarm(entry.alarm, entry.key);
        }
        try {
            out.clear();
            out.writeLong(entry.alarm);
            sequencer.write(entry.state, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        entry.shelf.resized(entry.storedBytes, out.length());
        entry.storedBytes = out.length();
        entries.setChanged(entry, false);
    }

    private boolean needsAlarm(Entry<S> entry) {
        long deadline = sequencer.deadline(entry.state);
        return canCome(deadline) && (entry.alarm <= now || entry.alarm > deadline);
    }

    private long alarmFor(long deadline) {
        if (deadline == Sequencer.NEVER) {
            return deadline;
        }
        long wait = now == Watermarks.NONE ? Long.MAX_VALUE : deadline - now;
        return deadline & -Long.highestOneBit(Math.max(1, Math.min(wait / 8, 1L << 32)));
    }

    private boolean canCome(long deadline) {
        return bounded || deadline != Sequencer.NEVER;
    }

    private void release(Entry<S> entry) {
        entries.remove(entry);
        memoryBytes -= entry.memoryBytes;
        dequeue(entry);
    }

    private void dequeue(Entry<S> entry) {
        if (entry.isQueued()) {
            deadlines.remove(entry);
            entry.setInternalIndex(Entry.NOT_CONTAINED);
        }
    }
}
