package dev.millrace.cli.slt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.connector.kafka.Topics;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.time.ManualClock;
import dev.millrace.engine.Engine;
import dev.millrace.engine.EngineOptions;
import dev.millrace.engine.Result;
import dev.millrace.engine.Session;
import dev.millrace.engine.cluster.LocalServices;
import dev.millrace.engine.job.StreamingQuery;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** One script's engine, clock and watches, and what each kind of step does to them. */
final class ScriptRun implements AutoCloseable {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final Topics topics;
    private final ManualClock clock;
    private final EngineOptions options;
    private final Map<String, Watch> watches = new HashMap<>();
    private Engine engine;
    private Session session;

    ScriptRun(Path directory, Map<String, String> settings, LocalServices services, Topics topics) {
        this.topics = topics;
        try {
            clock = new ManualClock(Files.createDirectories(directory.resolve("clock")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        clock.set(START.toEpochMilli());
        options = EngineOptions.of(directory.resolve("home"))
                .withSandbox(true)
                .withSettings(settings)
                .withClock(clock)
                .withSharedServices(services);
        engine = Engine.open(options);
        session = engine.newSession();
    }

    /** Performs a step and waits for all that it causes, so that a job's failure is placed at the step that led to it. */
    void perform(Step step) {
        try {
            act(step);
            engine.settle();
        } catch (MillraceException e) {
            throw e.at(step.header());
        } catch (RuntimeException e) {
            throw new MillraceException(step.header(), "unexpected failure: " + e, null, e);
        }
    }

    /** A server outlives the home, and the next script may use the same names there. */
    @Override
    public void close() {
        engine.abandon();
        try (Engine idle = Engine.open(options)) {
            idle.dropTablesOnServers();
        }
    }

    private void act(Step step) {
        if (step instanceof Step.StatementOk statement) {
            execute(statement.sql());
        } else if (step instanceof Step.StatementError statement) {
            expectFailure(statement);
        } else if (step instanceof Step.Query query) {
            query(query.sql()).check(query.rows(), query.anyOrder());
        } else if (step instanceof Step.Topic topic) {
            topics.create(topic.name(), topic.partitions());
        } else if (step instanceof Step.Produce produce) {
            topics.produce(
                    produce.topic(),
                    produce.messages().stream()
                            .map(line -> line.getBytes(UTF_8))
                            .iterator(),
                    OptionalInt.of(produce.partition()),
                    OptionalLong.of(clock.epochMillis()));
        } else if (step instanceof Step.Advance advance) {
            clock.set(clock.epochMillis() + advance.duration().toMillis());
        } else if (step instanceof Step.Watch watch) {
            watch(watch);
        } else if (step instanceof Step.Expect expect) {
            requireNonNull(watches.get(expect.name())).collect().check(expect.rows(), true);
        } else if (step instanceof Step.Restart restart) {
            engine.checkpointJobs();
            replaceEngine(restart.parallelism());
        } else if (step instanceof Step.Crash) {
            replaceEngine(OptionalInt.empty());
        } else {
            throw new AssertionError(step);
        }
    }

    /** A query runs even though nobody reads its rows, since it may fail. */
    private void execute(Script sql) {
        session.execute(sql, outcome -> {
            if (outcome.result() instanceof Result.Rows rows) {
                rows.forEachBatch(batch -> {});
            } else if (outcome.result() instanceof Result.Streaming running) {
                try (StreamingQuery query = running.query()) {
                    if (query.isBounded()) {
                        new Watch(query).collect();
                    }
                }
            }
        });
    }

    private void expectFailure(Step.StatementError statement) {
        try {
            execute(statement.sql());
        } catch (MillraceException e) {
            // Not the whole report, which quotes the statement and so would contain any word of it.
            String message =
                    e.getMessage() + e.remedy().map(remedy -> "\n" + remedy).orElse("");
            if (message.toLowerCase(Locale.ROOT).contains(statement.text().toLowerCase(Locale.ROOT))) {
                return;
            }
            throw new MillraceException(
                    null, "the statement failed, but its message lacks \"" + statement.text() + "\"", message, e);
        }
        throw new MillraceException("the statement should have failed, but it succeeded");
    }

    private ActualRows query(Script sql) {
        List<ActualRows> results = new ArrayList<>();
        session.execute(sql, outcome -> {
            if (outcome.result() instanceof Result.Rows rows) {
                ActualRows actual = new ActualRows(rows.columns(), false);
                rows.forEachBatch(actual::add);
                results.add(actual);
            } else if (outcome.result() instanceof Result.Streaming running) {
                try (StreamingQuery query = running.query()) {
                    if (!query.endsByItself()) {
                        throw new MillraceException(
                                "this SELECT reads streams, so it never ends",
                                "Use \"watch NAME\" and \"expect NAME\".");
                    }
                    engine.settle();
                    results.add(new Watch(query).collect());
                }
            }
        });
        return only(results, "query");
    }

    private void watch(Step.Watch step) {
        List<Watch> started = new ArrayList<>();
        session.execute(step.sql(), outcome -> {
            if (outcome.result() instanceof Result.Streaming running) {
                started.add(new Watch(running.query()));
            }
        });
        watches.put(step.name(), only(started, "SELECT on streams"));
    }

    private void replaceEngine(OptionalInt parallelism) {
        watches.values().forEach(Watch::collect);
        engine.abandon();
        engine = Engine.open(options);
        session = engine.newSession(session);
        engine.resumeJobs(parallelism);
    }

    private static <T> T only(List<T> results, String kind) {
        if (results.size() != 1) {
            throw new MillraceException("this record needs one " + kind + ", and has " + results.size());
        }
        return results.get(0);
    }

    /** A SELECT on streams, and the rows that it has given. */
    private record Watch(StreamingQuery query, ActualRows rows) {
        Watch(StreamingQuery query) {
            this(query, new ActualRows(query.columns(), query.isUpdating()));
        }

        ActualRows collect() {
            if (query.isBounded()) {
                for (Optional<Batch> batch = query.next(); batch.isPresent(); batch = query.next()) {
                    rows.add(batch.get());
                }
            }
            query.drain().forEach(rows::add);
            return rows;
        }
    }
}
