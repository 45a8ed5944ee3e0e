package dev.millrace.operator.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.value.Text;
import dev.millrace.operator.exchange.Parcel;
import dev.millrace.operator.exchange.Progress;
import dev.millrace.operator.window.Watermarks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/** One subtask of the source: it reads the partitions that it is dealt, and passes on the progress that it is told. */
final class MessageReader implements SourceReader<Parcel, PartitionState> {
    private static final int QUEUED_FETCHES = 16;
    private static final long REPORT_MILLIS = 25;
    private static final int BYTES_PER_COUNTED_ROW = 128;
    /** How many rows a reader's partitions may run ahead of the watermark, waiting in memory, before they pause. */
    private static final long MAX_ROWS_AHEAD = 600_000;
    /** A bounded job is in no hurry, so it holds the watermark back by this many rows, and fewer rows are late. */
    private static final long BOUNDED_LAG_ROWS = 100_000;

    private final SourceSpec spec;
    private final Consumer<Signal> coordinator;
    private final List<StreamIntake> intakes;
    private final BlockingQueue<Fetcher.Fetched> fetched = new ArrayBlockingQueue<>(QUEUED_FETCHES);
    private final Map<Integer, Fetcher> fetchers = new HashMap<>();
    private final DirectReaders direct;
    private final Map<PartitionId, PartitionCursor> cursors = new HashMap<>();
    private final NavigableMap<Long, List<PartitionState>> checkpointed = new TreeMap<>();
    private final List<PartitionState> restored = new ArrayList<>();

    /** Partitions that are not read until the job's dimension tables have loaded. */
    private final List<PartitionCursor> waitingForLoad = new ArrayList<>();

    private volatile CompletableFuture<Void> news = new CompletableFuture<>();
    private int timedPartitions;
    private Progress told = Progress.NONE;
    private Progress passedOn = Progress.NONE;
    private Signal.@Nullable Probe pendingProbe;
    private Signal.@Nullable Surveyed pendingSurvey;
    private long probeReached;
    private boolean reportScheduled;
    private volatile boolean reportDue;

    MessageReader(SourceSpec spec, Consumer<Signal> coordinator) {
        this.spec = spec;
        this.coordinator = coordinator;
        direct = new DirectReaders(spec, this::wakeUp);
        intakes = IntStream.range(0, spec.streams().size())
                .mapToObj(stream -> new StreamIntake(spec, stream))
                .toList();
    }

    @Override
    public void addSplits(List<PartitionState> splits) {
        restored.addAll(splits);
    }

    @Override
    public void start() {
        coordinator.accept(new Signal.Started(List.copyOf(restored)));
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        if (event instanceof Signal.Assign assign) {
            restored.clear();
            timedPartitions = assign.timedPartitions();
            told = assign.progress();
            List<PartitionCursor> added =
                    assign.partitions().stream().map(PartitionCursor::new).toList();
            added.forEach(cursor -> cursors.put(cursor.id, cursor));
            added.forEach(this::startReading);
        } else if (event instanceof Signal.Advance advance) {
            told = advance.progress();
        } else if (event instanceof Signal.Surveyed surveyed) {
            pendingSurvey = surveyed;
        } else if (event instanceof Signal.Probe probe) {
            pendingProbe = probe;
        }
        wakeUp();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Parcel> output) throws IOException {
        if (news.isDone()) {
            news = new CompletableFuture<>();
        }
        if (pendingSurvey != null) {
            output.collect(Standings.of(spec, cursors, pendingSurvey));
            pendingSurvey = null;
        }
        if (!told.equals(passedOn)) {
            passedOn = told;
            output.collect(new Parcel.Notice(0, 0, passedOn));
            if (passedOn.loaded()) {
                waitingForLoad.forEach(this::startFetching);
                waitingForLoad.clear();
            }
            cursors.values().forEach(this::pauseOrResume);
        }
        if (passedOn.watermark() == Watermarks.END) {
            return InputStatus.END_OF_INPUT;
        }
        Fetcher.Fetched next = fetched.poll();
        if (next != null) {
            read(next, output::collect);
        }
        boolean readDirectly = direct.poll(messages -> read(messages, output::collect));
        reportIfDue();
        for (Fetcher fetcher : fetchers.values()) {
            fetcher.throwIfFailed();
            fetcher.newTrouble().ifPresent(output::collect);
        }
        return next == null && !readDirectly ? InputStatus.NOTHING_AVAILABLE : InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return news;
    }

    @Override
    public List<PartitionState> snapshotState(long checkpoint) {
        checkpointed.put(checkpoint, states());
        return restored.isEmpty() ? states() : List.copyOf(restored);
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        Map<Integer, Map<Integer, Long>> positions = checkpointed.getOrDefault(checkpoint, List.of()).stream()
                .collect(Collectors.groupingBy(
                        PartitionState::stream, Collectors.toMap(PartitionState::partition, PartitionState::position)));
        checkpointed.headMap(checkpoint, true).clear();
        fetchers.forEach((stream, fetcher) -> Optional.ofNullable(positions.get(stream))
                .ifPresent(byPartition -> fetcher.request(reader -> reader.commit(byPartition))));
    }

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {
        fetchers.values().forEach(Fetcher::stop);
        for (Fetcher fetcher : fetchers.values()) {
            fetched.clear();
            fetcher.close();
        }
        direct.close();
    }

    private void startReading(PartitionCursor cursor) {
        if (passedOn.loaded() || spec.loadsFirst(cursor.id)) {
            startFetching(cursor);
        } else {
            waitingForLoad.add(cursor);
        }
    }

    private void startFetching(PartitionCursor cursor) {
        long position = cursor.position;
        byte[] bookmark = cursor.bookmark.toByteArray();
        request(cursor, reader -> reader.resume(cursor.id.partition(), position, bookmark));
        cursor.fetching = true;
        pauseOrResume(cursor);
    }

    private void read(Fetcher.Fetched next, Consumer<Parcel> output) {
        PartitionCursor cursor = requireNonNull(
                cursors.get(new PartitionId(next.stream(), next.messages().partition())));
        long end = spec.endPosition(cursor.id);
        if (cursor.position >= end) {
            return;
        }
        Messages messages = next.messages().before(end);
        // The watermark of a lone partition is known here, row by row, so lateness need not depend on timing.
        boolean alone = timedPartitions == 1 && !spec.bounded();
        boolean toldTime = intakes.get(next.stream()).read(messages, cursor, passedOn.watermark(), alone, output);
        cursor.position = messages.nextPosition();
        cursor.bookmark = Text.of(messages.bookmark());
        boolean timed = spec.time() == SourceSpec.TimeKind.EVENT && spec.isTimed(cursor.id);
        if (messages.count() > 0 && timed) {
            // Messages that tell no time cannot move the watermark, so they must not keep it waiting either.
            cursor.activeAt = toldTime ? spec.now() : cursor.activeAt;
            boolean lags = spec.bounded() && !spec.access(cursor.id).feed().isPaced();
            cursor.countRows(weight(messages), lags ? BOUNDED_LAG_ROWS / timedPartitions : 0);
        }
        pauseOrResume(cursor);
        if (timed || cursor.position >= end || !told.loaded()) {
            scheduleReport();
        }
    }

    /** Wide rows count as several, so that limits on rows are limits on memory too. */
    private static long weight(Messages messages) {
        long bytes = 0;
        for (int message = 0; message < messages.count(); message++) {
            bytes += messages.ends()[message] - messages.starts()[message];
        }
        return Math.max(messages.count(), bytes / BYTES_PER_COUNTED_ROW);
    }

    private void pauseOrResume(PartitionCursor cursor) {
        long limit = MAX_ROWS_AHEAD / cursors.size();
        // A manual clock's watermark waits for all input to be read, and any waits for dimensions to load.
        boolean tooFarAhead = cursor.rowsAhead(spec, passedOn.watermark()) > (cursor.paused ? limit / 2 : limit)
                && (spec.bounded() || !spec.hasManualClock())
                && passedOn.loaded();
        boolean pause = tooFarAhead || cursor.position >= spec.endPosition(cursor.id);
        if (cursor.fetching && pause != cursor.paused) {
            cursor.paused = pause;
            request(cursor, reader -> reader.setPaused(cursor.id.partition(), pause));
        }
    }

    private void scheduleReport() {
        if (!reportScheduled) {
            reportScheduled = true;
            CompletableFuture.delayedExecutor(REPORT_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> {
                        reportDue = true;
                        wakeUp();
                    });
        }
    }

    private void reportIfDue() {
        Signal.Probe probe = pendingProbe;
        if (probe != null
                && cursors.values().stream()
                        .allMatch(cursor -> cursor.position
                                >= Math.min(probe.ends().getOrDefault(cursor.id, 0L), spec.endPosition(cursor.id)))) {
            pendingProbe = null;
            probeReached = probe.number();
        } else if (reportDue) {
            reportDue = false;
            reportScheduled = false;
        } else {
            return;
        }
        coordinator.accept(new Signal.Report(states(), probeReached));
    }

    private List<PartitionState> states() {
        return cursors.values().stream()
                .map(cursor -> cursor.state(told.watermark()))
                .toList();
    }

    private void request(PartitionCursor cursor, Consumer<Feed.Reader> request) {
        if (spec.access(cursor.id).feed().isReplayable()) {
            fetcher(cursor.id.stream()).request(request);
        } else {
            request.accept(direct.reader(cursor.id.stream()));
        }
    }

    private Fetcher fetcher(int stream) {
        // All its streams' partitions count, so that together they stay within one budget.
        return fetchers.computeIfAbsent(
                stream,
                unused -> new Fetcher(stream, spec.streams().get(stream), cursors.size(), fetched, this::wakeUp));
    }

    private void wakeUp() {
        news.complete(null);
    }
}
