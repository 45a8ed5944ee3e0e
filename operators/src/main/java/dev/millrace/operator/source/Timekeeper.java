package dev.millrace.operator.source;

import dev.millrace.core.time.ManualClock;
import dev.millrace.operator.exchange.Progress;
import dev.millrace.operator.window.Watermarks;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs one attempt of a job's source: deals out partitions, finds new ones, and moves the watermark. It is a plain state
 * machine, called from one thread.
 *
 * <p>Under a manual clock the watermark moves only at probes, when all input has been read, so tests do not depend on
 * which reader was quicker.
 */
final class Timekeeper {
    /** The world around a timekeeper. */
    interface Surroundings {
        void send(int reader, Signal signal);

        /** Surveys in the background, and then calls back in the timekeeper's thread, with nothing if it failed. */
        void survey(Set<PartitionId> known, Consumer<Optional<Surveyor.Findings>> callback);
    }

    private static final long TICK_MILLIS = 250;
    private static final long RESTING_TICK_MILLIS = 2500;
    private static final long REST_AFTER_MILLIS = 15_000;
    private static final long MANUAL_TICK_MILLIS = 3;
    private static final long STANDING_MILLIS = 2000;

    private final SourceSpec spec;
    private final int readers;
    private final Surroundings surroundings;
    private final Map<PartitionId, PartitionState> partitions = new HashMap<>();
    private final SurveySchedule surveys;
    private final long[] probeByReader;
    private Progress progress;
    private long toldStandingAt = Long.MIN_VALUE / 2;
    private long reportedAt;
    private long probe;
    private Map<PartitionId, Long> probedEnds = Map.of();

    /** Starts the readers, given the partitions that they restored between them. */
    Timekeeper(SourceSpec spec, int readers, Collection<PartitionState> restored, Surroundings surroundings) {
        this.spec = spec;
        this.readers = readers;
        this.surroundings = surroundings;
        surveys = new SurveySchedule(spec.time() == SourceSpec.TimeKind.EVENT);
        probeByReader = new long[readers];
        reportedAt = spec.now();
        long watermark =
                restored.stream().mapToLong(PartitionState::watermark).max().orElse(Watermarks.NONE);

        progress = new Progress(watermark, spec.now(), 0, false);
        Map<PartitionId, PartitionState> all = new HashMap<>();
        for (int stream = 0; stream < spec.streams().size(); stream++) {
            Surveyor.byId(stream, spec.streams().get(stream).access().startPositions())
                    .forEach((id, position) -> all.put(id, unread(id, position)));
        }
        restored.forEach(state -> all.put(state.id(), state));
        all.keySet().removeIf(id -> !spec.access(id).feed().hasPartition(id.partition()));
        progress = new Progress(watermark, progress.resumedAt(), 0, areLoaded(all.values()));
        assign(all.values());
        reconsider();
    }

    void onReport(int reader, Signal.Report report) {
        report.partitions().forEach(state -> partitions.put(state.id(), state));
        probeByReader[reader] = report.probe();
        reportedAt = spec.now();
        reconsider();
    }

    /** Does what is due, and returns in how many milliseconds of real time to call again. */
    long tick() {
        if (spec.context().clock() instanceof ManualClock clock && !spec.bounded()) {
            long raised = clock.probe();
            if (raised > probe && probe == progress.probe() && !surveys.isRunning()) {
                survey(findings -> startProbe(raised, findings.ends()));
            }
            return MANUAL_TICK_MILLIS;
        }
        reconsider();
        long pause = spec.now() - reportedAt > REST_AFTER_MILLIS ? RESTING_TICK_MILLIS : TICK_MILLIS;
        if (spec.time() != SourceSpec.TimeKind.SYSTEM) {
            return pause;
        }
        return Math.max(1, Math.min(pause, nextWindowEnd() - spec.now()));
    }

    private void reconsider() {
        long now = spec.now();
        advance(progress.watermark(), progress.probe());
        if (spec.bounded()) {
            boolean ended =
                    partitions.values().stream().allMatch(state -> state.position() >= spec.endPosition(state.id()));
            if (!ended) {
                tellStandingIfDue(Map.of());
            }
            advance(ended ? Watermarks.END : watermark(partitions.values(), Map.of(), now), 0);
        } else if (spec.hasManualClock()) {
            if (probe > progress.probe() && Arrays.stream(probeByReader).allMatch(reached -> reached == probe)) {
                tellStanding(probedEnds);
                advance(watermark(partitions.values(), probedEnds, now), probe);
            }
        } else {
            if (spec.time() == SourceSpec.TimeKind.SYSTEM ? now >= nextWindowEnd() : surveys.knowsAllPartitions()) {
                advance(watermark(partitions.values(), Map.of(), now), 0);
            }
            surveyIfUseful(now);
        }
    }

    private void surveyIfUseful(long now) {
        if (!surveys.mayBegin(now)) {
            return;
        }
        List<PartitionState> states = List.copyOf(partitions.values());
        Map<PartitionId, Long> ifCaughtUp =
                states.stream().collect(Collectors.toMap(PartitionState::id, PartitionState::position));
        boolean idlenessMatters =
                spec.time() == SourceSpec.TimeKind.EVENT && watermark(states, ifCaughtUp, now) > progress.watermark();
        if (idlenessMatters || surveys.isDiscoveryDue(now, progress.watermark())) {
            survey(findings -> {
                tellStandingIfDue(findings.ends());
                if (idlenessMatters && findings.discovered().isEmpty()) {
                    advance(watermark(states, findings.ends(), now), 0);
                }
            });
        }
    }

    private void survey(Consumer<Surveyor.Findings> then) {
        surveys.begin();
        surroundings.survey(Set.copyOf(partitions.keySet()), result -> {
            surveys.end(result.isPresent(), spec.now(), progress.watermark());
            result.ifPresent(findings -> {
                if (!findings.discovered().isEmpty()) {
                    assign(findings.discovered().entrySet().stream()
                            .map(entry -> unread(entry.getKey(), entry.getValue()))
                            .toList());
                }
                then.accept(findings);
                reconsider();
            });
        });
    }

    private void tellStandingIfDue(Map<PartitionId, Long> ends) {
        if (Math.abs(spec.now() - toldStandingAt) >= STANDING_MILLIS) {
            tellStanding(ends);
        }
    }

    private void tellStanding(Map<PartitionId, Long> ends) {
        toldStandingAt = spec.now();
        Optional<PartitionId> slowest = spec.time() == SourceSpec.TimeKind.EVENT
                ? EventWatermark.slowest(spec, partitions.values(), ends, toldStandingAt)
                : Optional.empty();
        broadcast(new Signal.Surveyed(ends, slowest.orElse(null)));
    }

    private void startProbe(long number, Map<PartitionId, Long> ends) {
        probe = number;
        probedEnds = ends;
        broadcast(new Signal.Probe(number, ends));
    }

    private long watermark(Collection<PartitionState> states, Map<PartitionId, Long> ends, long now) {
        return switch (spec.time()) {
            case NONE -> Watermarks.NONE;
            case SYSTEM -> now;
            case EVENT -> EventWatermark.of(spec, states, ends, now);
        };
    }

    private long nextWindowEnd() {
        long watermark = progress.watermark();
        if (watermark == Watermarks.NONE) {
            return 0;
        }
        return spec.windows().stream()
                .mapToLong(grid -> grid.end(grid.firstAfter(watermark)))
                .min()
                .orElseThrow();
    }

    private void advance(long watermark, long probeReached) {
        boolean loaded = progress.loaded() || areLoaded(partitions.values());
        Progress next =
                new Progress(Math.max(watermark, progress.watermark()), progress.resumedAt(), probeReached, loaded);
        if (!next.equals(progress)) {
            progress = next;
            broadcast(new Signal.Advance(next));
        }
    }

    private boolean areLoaded(Collection<PartitionState> states) {
        return states.stream().allMatch(state -> spec.isLoaded(state.id(), state.position()));
    }

    private PartitionState unread(PartitionId id, long position) {
        return new PartitionState(
                id.stream(),
                id.partition(),
                position,
                Watermarks.NONE,
                spec.now(),
                progress.watermark(),
                PartitionState.NO_BOOKMARK);
    }

    private void assign(Collection<PartitionState> added) {
        added.forEach(state -> partitions.put(state.id(), state));
        int timed = (int) partitions.keySet().stream().filter(spec::isTimed).count();
        for (int reader = 0; reader < readers; reader++) {
            int owner = reader;
            List<PartitionState> owned = added.stream()
                    .filter(state -> Math.floorMod(state.stream() + state.partition(), readers) == owner)
                    .toList();
            surroundings.send(reader, new Signal.Assign(owned, timed, progress));
        }
    }

    private void broadcast(Signal signal) {
        IntStream.range(0, readers).forEach(reader -> surroundings.send(reader, signal));
    }
}
