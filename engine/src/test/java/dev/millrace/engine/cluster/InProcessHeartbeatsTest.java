package dev.millrace.engine.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.clusterframework.types.ResourceID;
import org.apache.flink.runtime.heartbeat.HeartbeatListener;
import org.apache.flink.runtime.heartbeat.HeartbeatManager;
import org.apache.flink.runtime.heartbeat.HeartbeatTarget;
import org.apache.flink.util.concurrent.ScheduledExecutorServiceAdapter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.helpers.NOPLogger;

class InProcessHeartbeatsTest {
    private final ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(1);
    private final ResourceID other = ResourceID.generate();
    private final Peer peer = new Peer();

    @AfterEach
    void stop() {
        timers.shutdownNow();
    }

    @Test
    void heartbeatsAreDeliveredAndLeaveNoTimersBehind() throws Exception {
        HeartbeatManager<Integer, Integer> manager = new InProcessHeartbeats()
                .createHeartbeatManager(
                        ResourceID.generate(), peer, new ScheduledExecutorServiceAdapter(timers), NOPLogger.NOP_LOGGER);
        manager.monitorTarget(other, peer);
        for (int beat = 0; beat < 100; beat++) {
            manager.requestHeartbeat(other, 1).join();
        }
        manager.stop();
        assertThat(peer.reported).isEqualTo(100);
        assertThat(timers.submit(() -> timers.getQueue().size()).get()).isZero();
    }

    @Test
    void manySendersSpreadTheirBeatsOverAtMostFiveSeconds() throws Exception {
        InProcessHeartbeats heartbeats = new InProcessHeartbeats();
        for (int job = 0; job < 100; job++) {
            heartbeats.createHeartbeatManagerSender(
                    ResourceID.generate(), peer, new ScheduledExecutorServiceAdapter(timers), NOPLogger.NOP_LOGGER);
        }
        long latestMillis = timers.submit(() -> timers.getQueue().stream()
                        .mapToLong(beat -> ((Delayed) beat).getDelay(TimeUnit.MILLISECONDS))
                        .max()
                        .orElseThrow())
                .get();
        assertThat(latestMillis).isBetween(2001L, 5000L);
    }

    private static final class Peer implements HeartbeatListener<Integer, Integer>, HeartbeatTarget<Integer> {
        int reported;

        @Override
        public void reportPayload(ResourceID from, Integer payload) {
            reported += payload;
        }

        @Override
        public Integer retrievePayload(ResourceID to) {
            return 0;
        }

        @Override
        public void notifyHeartbeatTimeout(ResourceID of) {}

        @Override
        public void notifyTargetUnreachable(ResourceID of) {}

        @Override
        public CompletableFuture<Void> receiveHeartbeat(ResourceID from, Integer payload) {
            return completedFuture(null);
        }

        @Override
        public CompletableFuture<Void> requestHeartbeat(ResourceID from, Integer payload) {
            return completedFuture(null);
        }
    }
}
