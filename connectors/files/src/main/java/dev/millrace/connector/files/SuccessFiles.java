package dev.millrace.connector.files;

import static java.util.Objects.requireNonNull;

import dev.millrace.connector.files.TableDirectory.Listed;
import dev.millrace.core.connect.Target;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Marks each partition that is due, once all of a job's writers have published the rows that they had for it. Writers do
 * not talk to each other, so each watches the directory: by the end of the checkpoint after the one at which a partition
 * fell due, all those rows are in logs, and they are visible when the logs begun by then have gone. It keeps no state.
 */
final class SuccessFiles implements Publisher {
    private static final long NOT_YET = Long.MAX_VALUE;

    private final Publisher publisher;
    private final TableDirectory directory;
    private final String job;
    private final PartitionCommit commit;
    private final Map<String, Unmarked> unmarked = new HashMap<>();
    private long watermark = Long.MIN_VALUE;

    private static final class Unmarked {
        final long sinceMillis;
        long dueAtCheckpoint = NOT_YET;

        /** Logs that were begun before this hold the mark back. */
        long horizonMicros = NOT_YET;

        Unmarked(long sinceMillis) {
            this.sinceMillis = sinceMillis;
        }
    }

    SuccessFiles(Publisher publisher, TableDirectory directory, Target.Context context, PartitionCommit commit)
            throws IOException {
        this.publisher = publisher;
        this.directory = directory;
        this.job = context.job();
        this.commit = commit;
        Set<String> written = filesOfJob(directory.partitions())
                .filter(file -> !file.isLog())
                .map(Listed::partition)
                .collect(Collectors.toSet());
        for (String partition : written) {
            if (!directory.store().exists(markOf(partition))) {
                watch(partition);
            }
        }
    }

    @Override
    public String place(String partition, TableFile file) {
        watch(partition);
        return publisher.place(partition, file);
    }

    @Override
    public void lost(Log log) throws IOException {
        publisher.lost(log);
    }

    @Override
    public void add(Log closed) throws IOException {
        publisher.add(closed);
    }

    @Override
    public void advance(long newWatermark) {
        watermark = newWatermark;
    }

    @Override
    public void keepPace() throws IOException {
        publisher.keepPace();
    }

    @Override
    public List<Log> cover(long checkpoint) throws IOException {
        unmarked.forEach((partition, state) -> {
            if (state.dueAtCheckpoint == NOT_YET && isDue(partition, state)) {
                state.dueAtCheckpoint = checkpoint;
            }
        });
        return publisher.cover(checkpoint);
    }

    /** After the last checkpoint every log counts, so the writer that publishes last makes the mark. */
    @Override
    public void checkpointCompleted(long checkpoint, boolean last) throws IOException {
        publisher.checkpointCompleted(checkpoint, last);
        for (Map.Entry<String, Unmarked> entry : Map.copyOf(unmarked).entrySet()) {
            String partition = entry.getKey();
            Unmarked state = entry.getValue();
            if (checkpoint > state.dueAtCheckpoint && state.horizonMicros == NOT_YET) {
                state.horizonMicros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
            }
            boolean due = last ? isDue(partition, state) : state.horizonMicros != NOT_YET;
            if (due && !hasLogs(partition, last ? NOT_YET : state.horizonMicros)) {
                mark(partition);
                unmarked.remove(partition);
            }
        }
    }

    @Override
    public void close() throws IOException {
        publisher.close();
    }

    private void watch(String partition) {
        unmarked.computeIfAbsent(
                partition, absent -> new Unmarked(commit.clock().epochMillis()));
    }

    private boolean isDue(String partition, Unmarked state) {
        return commit.isDue(partition, state.sinceMillis, watermark);
    }

    private boolean hasLogs(String partition, long beforeMicros) throws IOException {
        return filesOfJob(List.of(partition))
                .anyMatch(file -> file.isLog() && requireNonNull(file.written()).createdMicros() <= beforeMicros);
    }

    private Stream<Listed> filesOfJob(List<String> partitions) throws IOException {
        return directory.files(partitions).stream()
                .filter(file -> directory.owns(file)
                        && requireNonNull(file.written()).job().equals(job));
    }

    private void mark(String partition) throws IOException {
        try {
            directory.store().create(markOf(partition)).close();
        } catch (IOException e) {
            // Another writer, or an earlier checkpoint, may have made it.
            if (!directory.store().exists(markOf(partition))) {
                throw e;
            }
        }
    }

    private String markOf(String partition) {
        return directory.path(partition + commit.fileName());
    }
}
