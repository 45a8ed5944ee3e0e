package dev.millrace.connector.files;

import dev.millrace.connector.files.format.RowLogging;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.FlushPolicy;
import dev.millrace.core.connect.Target;
import dev.millrace.core.value.ByteBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Appends rows to one open log in each partition, which checkpoints pass through without closing it. A log is closed when
 * it is large or old, or when the input ends, and then goes to the publisher. However many partitions there are, their
 * buffers share one budget and only the last few used hold a file handle.
 */
final class FilesWriter implements Target.Writer {
    private static final int PARTITION_BUFFER_BYTES = 256 << 10;
    private static final int ALL_BUFFERS_BYTES = 16 << 20;
    private static final int MAX_HANDLES = 64;

    private final FileTable table;
    private final UnaryOperator<Batch> arrangement;
    private final Target.Context context;
    private final Publisher publisher;
    private final FlushPolicy flush;
    private final long rollBytes;
    private final long rollMillis;
    private final RowLogging.LogEncoder encoder;
    private final byte[] header;
    private final Map<String, ByteBuilder> buffers = new LinkedHashMap<>();
    private final Map<String, Log> open = new LinkedHashMap<>();
    /** The logs that hold a handle, from the least recently used. */
    private final Set<Log> holders = new LinkedHashSet<>();

    private final Set<String> partitionsWithNewLogs = new HashSet<>();
    private long bufferedRows;
    private long bufferedBytes;
    private long bufferedSinceNanos;
    private long lastFlushMillis;
    private boolean finished;

    /** {@code arrangement} puts the partition columns last. */
    FilesWriter(
            FileTable table,
            UnaryOperator<Batch> arrangement,
            Target.Context context,
            Publisher publisher,
            FlushPolicy flush,
            long rollBytes,
            long rollMillis) {
        this.table = table;
        this.arrangement = arrangement;
        this.context = context;
        this.publisher = publisher;
        this.flush = flush;
        this.rollBytes = rollBytes;
        this.rollMillis = rollMillis;
        this.encoder = table.format().logEncoder();
        this.header = table.format().logHeader();
    }

    @Override
    public void write(Batch given, Findings findings) throws IOException {
        Batch rows = arrangement.apply(given);
        publisher.keepPace();
        if (bufferedBytes == 0) {
            bufferedSinceNanos = System.nanoTime();
        }
        Partitioning partitioning = table.directory().partitioning();
        Batch data = new Batch(
                rows.columns()
                        .subList(
                                0,
                                rows.columns().size() - partitioning.columns().size()),
                rows.size());
        for (Map.Entry<String, Partitioning.Group> group :
                partitioning.split(rows, findings).entrySet()) {
            encode(data, group.getKey(), group.getValue(), findings);
        }
        bufferedRows += rows.size() - findings.removedCount();
        if (bufferedRows >= flush.rows() || bufferedBytes >= ALL_BUFFERS_BYTES) {
            flush();
        } else {
            flushIfDue();
        }
    }

    @Override
    public void advance(long watermark) {
        publisher.advance(watermark);
    }

    @Override
    public boolean flushIfDue() throws IOException {
        if (millisSince(bufferedSinceNanos) >= flush.waitMillis(lastFlushMillis)) {
            flush();
        }
        return bufferedBytes > 0;
    }

    @Override
    public void flush() throws IOException {
        long start = System.nanoTime();
        for (Map.Entry<String, ByteBuilder> buffer : buffers.entrySet()) {
            drain(buffer.getKey(), buffer.getValue());
        }
        // One slow flush of a few partitions says nothing about the next.
        lastFlushMillis = buffers.size() > MAX_HANDLES ? millisSince(start) : 0;
        buffers.clear();
        bufferedRows = 0;
    }

    @Override
    public byte[] snapshot(long checkpoint) throws IOException {
        flush();
        for (Log log : List.copyOf(open.values())) {
            if (log.ageMillis() >= rollMillis
                    || log.idleMillis() >= table.options().idleMillis()) {
                roll(log);
            } else {
                log.force();
            }
        }
        table.directory().force(partitionsWithNewLogs);
        partitionsWithNewLogs.clear();
        return LogLengths.write(Stream.concat(publisher.cover(checkpoint).stream(), open.values().stream())
                .collect(Collectors.toMap(log -> log.file().name(TableFile.Stage.PUBLISHED), Log::length)));
    }

    @Override
    public void checkpointCompleted(long checkpoint) throws IOException {
        publisher.checkpointCompleted(checkpoint, finished);
    }

    @Override
    public void finish() throws IOException {
        flush();
        for (Log log : List.copyOf(open.values())) {
            roll(log);
        }
        finished = true;
    }

    @Override
    public void close() throws IOException {
        try (publisher) {
            releaseAll(holders.iterator());
        }
    }

    private static void releaseAll(Iterator<Log> logs) throws IOException {
        if (logs.hasNext()) {
            try (Closeable first = logs.next()::release) {
                releaseAll(logs);
            }
        }
    }

    private void encode(Batch rows, String partition, Partitioning.Group group, Findings findings) throws IOException {
        ByteBuilder buffer = buffers.computeIfAbsent(partition, absent -> new ByteBuilder());
        long fullBytes = Math.min(PARTITION_BUFFER_BYTES, rollBytes);
        int next = 0;
        while (next < group.count) {
            int before = buffer.length();
            next = encoder.append(rows, group.rows, next, group.count, buffer, fullBytes, findings);
            bufferedBytes += buffer.length() - before;
            if (buffer.length() >= fullBytes) {
                drain(partition, buffer);
                if (buffers.size() > MAX_HANDLES) {
                    // Emptied buffers would keep their room, beyond the budget.
                    buffer = new ByteBuilder();
                    buffers.put(partition, buffer);
                }
            }
        }
    }

    /** TRUNCATE deletes a log under its writer. Rows that went into it afterwards are written again, to a new one. */
    private void drain(String partition, ByteBuilder buffer) throws IOException {
        while (buffer.length() > 0) {
            Log log = open.computeIfAbsent(partition, this::newLog);
            hold(log);
            if (!log.append(header, buffer)) {
                forget(log);
                publisher.lost(log);
                continue;
            }
            bufferedBytes -= buffer.length();
            buffer.clear();
            if (log.length() >= rollBytes) {
                roll(log);
            }
        }
    }

    private Log newLog(String partition) {
        TableFile file = table.directory().newFile(context, table.format().extension());
        String relative = publisher.place(partition, file);
        partitionsWithNewLogs.add(TableDirectory.parent(relative));
        return new Log(table.directory(), partition, file, relative, 0);
    }

    private void hold(Log log) throws IOException {
        holders.remove(log);
        holders.add(log);
        if (holders.size() > MAX_HANDLES) {
            Log eldest = holders.iterator().next();
            holders.remove(eldest);
            eldest.release();
        }
    }

    private void roll(Log log) throws IOException {
        log.force();
        forget(log);
        publisher.add(log);
    }

    private void forget(Log log) throws IOException {
        open.remove(log.partition());
        holders.remove(log);
        log.release();
    }

    private static long millisSince(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
    }
}
