package dev.millrace.connector.custom;

import dev.millrace.core.connect.Feed;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.time.ManualClock;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The instances of a user's source, as a feed with a partition for each. Its messages cannot be read again, so a position
 * does not count them. It says only whether the instance has run dry, which is what idleness, the end of a bounded job
 * and a manual clock's probes need to know: reaching the {@linkplain #dryPosition dry position} is catching up.
 *
 * @param silence for how long an instance must give nothing to be dry, since many fill a queue from a thread
 */
record SourceFeed(Plugin plugin, int instances, Duration silence, JobClock clock) implements Feed {
    static final long FLOWING = 0;

    @Override
    public boolean isReplayable() {
        return false;
    }

    @Override
    public boolean hasPartition(int partition) {
        return partition < instances;
    }

    @Override
    public String nameOf(int partition) {
        return "instance " + partition;
    }

    /** Under a manual clock it moves with each probe, so that each waits for a poll that began after it was raised. */
    long dryPosition() {
        return 1 + (clock instanceof ManualClock manual ? manual.probe() : 0);
    }

    @Override
    public Survey survey() {
        return new Survey() {
            @Override
            public Map<Integer, Long> startPositions() {
                return everywhere(FLOWING);
            }

            @Override
            public Map<Integer, Long> endPositions() {
                return everywhere(dryPosition());
            }
        };
    }

    @Override
    public Reader read() {
        return new SourceReader(this);
    }

    private Map<Integer, Long> everywhere(long position) {
        return IntStream.range(0, instances)
                .boxed()
                .collect(Collectors.toMap(instance -> instance, instance -> position));
    }
}
