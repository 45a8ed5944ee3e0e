package dev.millrace.operator.source;

import dev.millrace.core.connect.Feed;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a stream is read.
 *
 * @param startPositions by partition, for those that no checkpoint knows; any other is read from its oldest message
 * @param endPositions by partition, if it has an end
 * @param loadedPositions by partition, how far it must be read before the streams that have none are read at all
 */
public record StreamAccess(
        Feed feed,
        Map<Integer, Long> startPositions,
        @Nullable Map<Integer, Long> endPositions,
        Map<Integer, Long> loadedPositions,
        Duration watermarkDelay,
        Duration idleTimeout)
        implements Serializable {
    public StreamAccess {
        startPositions = Map.copyOf(startPositions);
        endPositions = endPositions == null ? null : Map.copyOf(endPositions);
        loadedPositions = Map.copyOf(loadedPositions);
    }
}
