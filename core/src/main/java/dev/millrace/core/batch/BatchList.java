package dev.millrace.core.batch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Holds batches in order, merging small ones, so that rows that came one by one take no more memory than others. */
public final class BatchList {
    private static final int SMALL_BATCH_ROWS = 256;

    private final List<Batch> batches = new ArrayList<>();
    private RowBuffer tail = new RowBuffer();
    private long rows;
    private long byteSize;

    public void add(Batch batch) {
        rows += batch.size();
        byteSize += batch.byteSize();
        if (batch.size() >= SMALL_BATCH_ROWS) {
            closeTail();
            batches.add(batch);
            return;
        }
        tail.append(batch);
        if (tail.size() >= Batch.PREFERRED_SIZE) {
            closeTail();
        }
    }

    public long rows() {
        return rows;
    }

    public long byteSize() {
        return byteSize;
    }

    public List<Batch> batches() {
        closeTail();
        return Collections.unmodifiableList(batches);
    }

    private void closeTail() {
        if (tail.size() > 0) {
            batches.add(tail.view());
            tail = new RowBuffer();
        }
    }
}
