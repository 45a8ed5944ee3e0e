package dev.millrace.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.millrace.catalog.ObjectName;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.home.FileTrees;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Reads a Flink SQL table that ends, in this process. */
final class FiniteScan {
    /** Under the home. It holds what each scan that is running has stored for itself. */
    static final String DIRECTORY = "scans";

    private static final Duration POLL = Duration.ofMillis(100);

    private FiniteScan() {}

    static void run(ObjectName name, TableSource.Scan scan, Decoder decoder, Path home, Consumer<Batch> consumer) {
        Path directory = home.resolve(DIRECTORY).resolve(UUID.randomUUID().toString());
        try {
            FileTrees.createPrivately(directory);
            Access.attempt("read", name, () -> scan.prepare(directory.toString()));
            read(scan.feed(directory.toString()), messages -> consumer.accept(decode(name, decoder, messages)));
        } finally {
            FileTrees.delete(directory);
        }
    }

    private static void read(Feed feed, Consumer<Messages> consumer) {
        Map<Integer, Long> starts;
        Map<Integer, Long> ends;
        try (Feed.Survey survey = feed.survey()) {
            ends = new HashMap<>(survey.finalPositions().orElseThrow());
            starts = survey.startPositions();
        }
        ends.entrySet().removeIf(end -> starts.getOrDefault(end.getKey(), Long.MAX_VALUE) >= end.getValue());
        try (Feed.Reader reader = feed.read()) {
            ends.keySet().forEach(partition -> reader.assign(partition, requireNonNull(starts.get(partition))));
            while (!ends.isEmpty()) {
                for (Messages messages : reader.poll(POLL)) {
                    Long end = ends.get(messages.partition());
                    if (end == null) {
                        continue;
                    } else if (messages.nextPosition() >= end) {
                        ends.remove(messages.partition());
                        reader.setPaused(messages.partition(), true);
                    }
                    Optional.of(messages.before(end))
                            .filter(kept -> kept.count() > 0)
                            .ifPresent(consumer);
                }
            }
        }
    }

    /** There is no job to record a problem on, so a row that cannot be read fails the statement. */
    private static Batch decode(ObjectName name, Decoder decoder, Messages messages) {
        Findings findings = new Findings();
        Batch rows = decoder.decode(messages, findings);
        findings.byRow().forEach((row, finding) -> {
            if (findings.isRemoved(row)) {
                throw new MillraceException(
                        "cannot read a row of " + name + ": " + finding.reason(),
                        "Mend the row, or set the format's option ignore-parse-errors. A Flink SQL query sets such rows aside.");
            }
        });
        return findings.kept(rows);
    }
}
