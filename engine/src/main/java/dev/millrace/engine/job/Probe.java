package dev.millrace.engine.job;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.language.Dialect;
import dev.millrace.core.time.ManualClock;
import dev.millrace.engine.cluster.Polling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** One round of waiting for jobs to catch up, by a manual clock's probe. */
final class Probe {
    private static final Duration TIMEOUT = Duration.ofMinutes(3);
    private static final Duration HEALTH_INTERVAL = Duration.ofMillis(250);

    private final ManualClock clock;
    private final long number;

    private Probe(ManualClock clock) {
        this.clock = clock;
        this.number = clock.raiseProbe();
    }

    /** A probe follows rows through one job, so each job that publishes to a topic may call for one more round. */
    static void settle(ManualClock clock, List<Job> jobs, List<StreamingQuery> queries) {
        long publishers = jobs.stream()
                .map(job -> job.stored().statement())
                .filter(Probe::mayPublish)
                .count();
        for (int round = 0; round <= publishers; round++) {
            Probe probe = new Probe(clock);
            jobs.forEach(probe::await);
            queries.forEach(probe::await);
        }
    }

    /** Of a statement set, only the first target is known. */
    private static boolean mayPublish(StoredJob.Statement statement) {
        return statement.dialect() == Dialect.FLINK
                || statement.definitions().stream()
                        .anyMatch(definition -> definition.name().equals(statement.target())
                                && !(definition instanceof Definition.Table));
    }

    private void await(Job job) {
        await("job " + job.label(), () -> isAcknowledgedBy(job.writers()), () -> {
            boolean ended = job.hasEnded();
            Optional<MillraceException> failure = ended
                    ? job.failure()
                    : job.newRestart().map(cause -> new MillraceException("job " + job.label() + " failed: " + cause));
            if (failure.isPresent()) {
                throw failure.get();
            }
            return ended;
        });
    }

    private void await(StreamingQuery query) {
        await(
                "a streaming SELECT",
                () -> query.hasEnded()
                        || (query.results().probe() >= number
                                && isAcknowledgedBy(query.results().writers())),
                query::hasEnded);
        Optional<MillraceException> failure = query.failure();
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    /** Asking Flink costs much more than looking for acknowledgements, so it is done less often. */
    private static void await(String name, BooleanSupplier caughtUp, BooleanSupplier ended) {
        boolean done = Polling.until(
                () -> {
                    boolean acknowledged = Polling.until(caughtUp, HEALTH_INTERVAL);
                    return ended.getAsBoolean() || acknowledged;
                },
                TIMEOUT);
        if (!done) {
            throw new MillraceException(
                    name + " has not caught up with its input in " + TIMEOUT.toMinutes() + " minutes");
        }
    }

    private boolean isAcknowledgedBy(List<String> writers) {
        try {
            for (String writer : writers) {
                if (clock.acknowledged(writer) < number) {
                    return false;
                }
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
