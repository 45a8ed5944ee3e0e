package dev.millrace.operator.key;

import dev.millrace.core.batch.Batch;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/** Numbered keys, each alive until the last window of the latest pane that held it. */
public final class LiveKeys {
    private final KeyTable table;
    private long[] lastWindows = new long[0];

    public LiveKeys(int columns, int expectedKeys) {
        table = new KeyTable(columns, expectedKeys);
    }

    public int size() {
        return table.size();
    }

    public long memoryBytes() {
        return table.memoryBytes() + (long) Long.BYTES * lastWindows.length;
    }

    public Batch keys(int[] ids, int count) {
        return table.keys(ids, count);
    }

    /** The keys' ids. A new key is not alive yet. */
    public int[] idsOf(Batch keys, KeyWords scratch) {
        int[] ids = table.idsOf(keys, scratch);
        int capacity = lastWindows.length;
        if (table.size() > capacity) {
            lastWindows = Arrays.copyOf(lastWindows, Math.max(table.size(), capacity + capacity / 2));
            Arrays.fill(lastWindows, capacity, lastWindows.length, Long.MIN_VALUE);
        }
        return ids;
    }

    public long lastWindow(int id) {
        return lastWindows[id];
    }

    public void keepAlive(int id, long lastWindow) {
        lastWindows[id] = Math.max(lastWindows[id], lastWindow);
    }

    /** Hands over the ids of the keys in a window. The array is reused. */
    public void forEachAlive(long window, ObjIntConsumer<int[]> consumer) {
        int[] ids = new int[Math.min(size(), Batch.PREFERRED_SIZE)];
        int count = 0;
        for (int id = 0; id < size(); id++) {
            ids[count] = id;
            count += lastWindows[id] >= window ? 1 : 0;
            if (count == ids.length) {
                consumer.accept(ids, count);
                count = 0;
            }
        }
        if (count > 0) {
            consumer.accept(ids, count);
        }
    }

    public boolean isMostlyDead(long window) {
        int alive = 0;
        for (int id = 0; id < size(); id++) {
            alive += lastWindows[id] >= window ? 1 : 0;
        }
        return alive < size() / 2;
    }

    /** Copies the keys that are alive into {@code target}, and returns their new ids by old id. */
    public int[] copyAlive(long window, LiveKeys target, KeyWords scratch) {
        int[] newIds = new int[size()];
        forEachAlive(window, (ids, count) -> {
            int[] copied = target.idsOf(keys(ids, count), scratch);
            for (int i = 0; i < count; i++) {
                newIds[ids[i]] = copied[i];
                target.keepAlive(copied[i], lastWindows[ids[i]]);
            }
        });
        return newIds;
    }
}
