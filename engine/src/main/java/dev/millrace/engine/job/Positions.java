package dev.millrace.engine.job;

import dev.millrace.catalog.StoredJob;
import dev.millrace.core.connect.Feed;
import java.util.List;
import java.util.Map;

/** Asks feeds where jobs begin and end. */
final class Positions {
    private Positions() {}

    /** In a bounded job, a feed that has no end of its own is read from its beginning to its present end. */
    static StoredJob.Input survey(Feed feed, List<String> brokers, boolean bounded) {
        try (Feed.Survey survey = feed.survey()) {
            Map<Integer, Long> ends = survey.finalPositions().orElse(null);
            return ends == null && bounded
                    ? new StoredJob.Input(brokers, survey.earliestPositions(), survey.endPositions(), survey.loadedPositions())
                    : new StoredJob.Input(brokers, survey.startPositions(), ends, survey.loadedPositions());
        }
    }

    /** Fails if the feed's system cannot be reached. */
    static void check(Feed feed) {
        try (Feed.Survey survey = feed.survey()) {
            Map<Integer, Long> unused = survey.endPositions();
        }
    }
}
