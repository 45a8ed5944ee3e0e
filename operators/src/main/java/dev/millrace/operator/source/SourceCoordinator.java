package dev.millrace.operator.source;

import dev.millrace.core.thread.Daemons;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Flink's shell around a {@link Timekeeper}. Flink keeps a coordinator when tasks restart, but its watermark would then
 * be ahead of the rewound readers, so each attempt gets a new timekeeper once all its readers have started.
 */
final class SourceCoordinator implements SplitEnumerator<PartitionState, Boolean> {
    private static final Logger LOG = LoggerFactory.getLogger(SourceCoordinator.class);

    private final SourceSpec spec;
    private final SplitEnumeratorContext<PartitionState> context;
    private final Surveyor surveyor;
    private volatile Attempt attempt = new Attempt();

    SourceCoordinator(SourceSpec spec, SplitEnumeratorContext<PartitionState> context) {
        this.spec = spec;
        this.context = context;
        surveyor = new Surveyor(spec);
    }

    @Override
    public void handleSourceEvent(int reader, SourceEvent event) {
        if (event instanceof Signal.Started started) {
            attempt.onStarted(reader, started);
        } else if (event instanceof Signal.Report report && attempt.timekeeper != null) {
            attempt.timekeeper.onReport(reader, report);
        }
    }

    /** Flink calls this for every reader that it resets, before any of them starts again. */
    @Override
    public void addSplitsBack(List<PartitionState> splits, int reader) {
        attempt = new Attempt();
    }

    @Override
    public Boolean snapshotState(long checkpoint) {
        return true;
    }

    @Override
    public void start() {}

    @Override
    public void addReader(int reader) {}

    @Override
    public void handleSplitRequest(int reader, @Nullable String host) {}

    @Override
    public void close() {
        attempt = new Attempt();
        // A survey of a broker that is down takes seconds, which closing should not wait for.
        Daemons.start("millrace-survey-close", surveyor::close);
    }

    private final class Attempt implements Timekeeper.Surroundings {
        private final Map<Integer, List<PartitionState>> restoredByReader = new HashMap<>();
        private @Nullable Timekeeper timekeeper;

        void onStarted(int reader, Signal.Started started) {
            restoredByReader.put(reader, started.restored());
            if (restoredByReader.size() == context.currentParallelism()) {
                List<PartitionState> restored =
                        restoredByReader.values().stream().flatMap(List::stream).toList();
                timekeeper = new Timekeeper(spec, context.currentParallelism(), restored, this);
                tick(timekeeper);
            }
        }

        @Override
        public void send(int reader, Signal signal) {
            if (isRunning()) {
                context.sendEventToSourceReader(reader, signal);
            }
        }

        @Override
        public void survey(Set<PartitionId> known, Consumer<Optional<Surveyor.Findings>> callback) {
            context.callAsync(() -> surveyor.survey(known), (findings, failure) -> {
                if (failure != null) {
                    LOG.warn("Job {} could not survey its streams, and will try again", spec.job(), failure);
                }
                callback.accept(Optional.ofNullable(findings));
            });
        }

        private void tick(Timekeeper running) {
            if (isRunning()) {
                CompletableFuture.delayedExecutor(
                                running.tick(), TimeUnit.MILLISECONDS, context::runInCoordinatorThread)
                        .execute(() -> tick(running));
            }
        }

        private boolean isRunning() {
            return attempt == this && context.registeredReaders().size() == context.currentParallelism();
        }
    }
}
