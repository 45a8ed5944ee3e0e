package dev.millrace.engine.cluster;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.clusterframework.types.ResourceID;
import org.apache.flink.runtime.heartbeat.HeartbeatListener;
import org.apache.flink.runtime.heartbeat.HeartbeatManager;
import org.apache.flink.runtime.heartbeat.HeartbeatMonitor;
import org.apache.flink.runtime.heartbeat.HeartbeatServices;
import org.apache.flink.runtime.heartbeat.HeartbeatServicesImpl;
import org.apache.flink.util.concurrent.ScheduledExecutor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Flink's heartbeats for a cluster in one process, where all that they do is carry what tasks report.
 *
 * <p>They never time out: a laptop that wakes from sleep has lost neither end. A very long timeout would not do, because
 * each heartbeat sets a new timer and Flink keeps the cancelled one on the heap until it is due.
 *
 * <p>The more jobs there are, the less often each beats, so that many idle jobs cost little more than a few.
 */
final class InProcessHeartbeats implements HeartbeatServices {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(5);
    private static final Duration SPACING = Duration.ofMillis(100);

    private final HeartbeatServices flinks = new HeartbeatServicesImpl(INTERVAL.toMillis(), Long.MAX_VALUE);
    private long lastBeatNanos = System.nanoTime();

    @Override
    public <I, O> HeartbeatManager<I, O> createHeartbeatManager(
            ResourceID id, HeartbeatListener<I, O> listener, ScheduledExecutor mainThread, Logger log) {
        return flinks.createHeartbeatManager(id, listener, new Timers(mainThread), log);
    }

    @Override
    public <I, O> HeartbeatManager<I, O> createHeartbeatManagerSender(
            ResourceID id, HeartbeatListener<I, O> listener, ScheduledExecutor mainThread, Logger log) {
        return flinks.createHeartbeatManagerSender(id, listener, new Timers(mainThread), log);
    }

    /** Puts a beat behind the last that was scheduled, for whichever job. */
    private synchronized long nanosToNextBeat() {
        long now = System.nanoTime();
        long queued = lastBeatNanos + SPACING.toNanos() - now;
        long wait = Math.max(INTERVAL.toNanos(), Math.min(LONGEST_INTERVAL.toNanos(), queued));
        lastBeatNanos = now + wait;
        return wait;
    }

    private final class Timers implements ScheduledExecutor {
        private final ScheduledExecutor mainThread;

        Timers(ScheduledExecutor mainThread) {
            this.mainThread = mainThread;
        }

        /** A monitor schedules itself as its timeout, and takes null for none. A sender schedules its next beat. */
        @Override
        public @Nullable ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
            return task instanceof HeartbeatMonitor<?>
                    ? null
                    : mainThread.schedule(task, delay == 0 ? 0 : nanosToNextBeat(), TimeUnit.NANOSECONDS);
        }

        @Override
        public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
            return mainThread.schedule(task, delay, unit);
        }

        @Override
        public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long first, long period, TimeUnit unit) {
            return mainThread.scheduleAtFixedRate(task, first, period, unit);
        }

        @Override
        public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long first, long delay, TimeUnit unit) {
            return mainThread.scheduleWithFixedDelay(task, first, delay, unit);
        }

        @Override
        public void execute(Runnable task) {
            mainThread.execute(task);
        }
    }
}
