package dev.millrace.engine.job;

import dev.millrace.operator.state.StateSize;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;

/** Remembers how large a job's state was when someone looked, to tell how fast it grows. */
final class StateHistory {
    private static final long SHORTEST_NANOS = Duration.ofSeconds(5).toNanos();
    private static final long SPAN_NANOS = Duration.ofMinutes(5).toNanos();
    private static final double MINUTE_NANOS = (double) Duration.ofMinutes(1).toNanos();

    private record Sample(long nanos, long bytes) {}

    private final Deque<Sample> samples = new ArrayDeque<>();

    /** For a job that began with no state. */
    synchronized void startEmpty(long nanos) {
        samples.add(new Sample(nanos, 0));
    }

    synchronized StateReport report(StateSize size, long nanos) {
        Sample now = new Sample(nanos, size.memoryBytes() + size.spilledBytes());
        Sample oldest = samples.peekFirst();
        boolean known = oldest != null && nanos - oldest.nanos() >= SHORTEST_NANOS;
        if (now.bytes() > 0 && (samples.isEmpty() || nanos - samples.getLast().nanos() >= SHORTEST_NANOS)) {
            samples.add(now);
        }
        while (samples.size() > 2 && nanos - samples.getFirst().nanos() > SPAN_NANOS) {
            samples.removeFirst();
        }
        return new StateReport(
                size,
                oldest != null && known
                        ? OptionalLong.of(
                                (long) ((now.bytes() - oldest.bytes()) * MINUTE_NANOS / (nanos - oldest.nanos())))
                        : OptionalLong.empty());
    }
}
