package dev.millrace.operator.source;

/** When a job's feeds are asked for their partitions and ends. One survey runs at a time. */
final class SurveySchedule {
    private static final long PAUSE_MILLIS = 20;
    private static final long DISCOVERY_MILLIS = 5000;

    /** While event time moves, a new partition must be found before the watermark passes its first rows. */
    private static final long URGENT_DISCOVERY_MILLIS = 500;

    private final boolean onEventTime;
    private boolean running;
    private boolean hasSucceeded;
    private long endedAt = Long.MIN_VALUE / 2;
    private long watermarkAtEnd;

    SurveySchedule(boolean onEventTime) {
        this.onEventTime = onEventTime;
    }

    void begin() {
        running = true;
    }

    void end(boolean succeeded, long now, long watermark) {
        running = false;
        hasSucceeded |= succeeded;
        endedAt = now;
        watermarkAtEnd = watermark;
    }

    boolean isRunning() {
        return running;
    }

    /** Until then there may be partitions, added while the job was down, whose backlog must hold the watermark. */
    boolean knowsAllPartitions() {
        return hasSucceeded;
    }

    boolean mayBegin(long now) {
        return !running && sinceEnd(now) >= PAUSE_MILLIS;
    }

    /** Whether it is time to look for new partitions. */
    boolean isDiscoveryDue(long now, long watermark) {
        boolean moving = onEventTime && watermark != watermarkAtEnd;
        return sinceEnd(now) >= (moving || !hasSucceeded ? URGENT_DISCOVERY_MILLIS : DISCOVERY_MILLIS);
    }

    /** The clock may have been set back. */
    private long sinceEnd(long now) {
        return Math.abs(now - endedAt);
    }
}
