package dev.millrace.benchmarks.parity;

import dev.millrace.benchmarks.parity.StockFlink.Answer;
import dev.millrace.core.error.Script;
import dev.millrace.core.time.ManualClock;
import dev.millrace.engine.Engine;
import dev.millrace.engine.EngineOptions;
import dev.millrace.engine.cluster.LocalServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;

/**
 * Runs some queries on Millrace as one job, with the input arriving in portions. The job is killed twice, and resumes
 * each time at another parallelism.
 */
final class MillraceRun {
    private static final int MOST_ROWS_SHOWN = 5;

    private final Inputs inputs;
    private final List<Answer> answers;
    private final String brokers;
    private final String prefix;
    private final List<Integer> parallelisms = new ArrayList<>(List.of(1, 2, 3));
    private final EngineOptions options;
    private final List<String> faults = new ArrayList<>();
    private Engine engine;

    /** The name of the directory, which is new, also names the run's topics. */
    MillraceRun(Inputs inputs, List<Answer> answers, Dice dice, LocalServices services, Path directory)
            throws IOException {
        this.inputs = inputs;
        this.answers = answers;
        this.brokers = services.broker().address();
        this.prefix = directory.getFileName() + "-";
        Collections.shuffle(parallelisms, dice.random());
        ManualClock clock = new ManualClock(Files.createDirectories(directory.resolve("clock")));
        clock.set(Instant.parse("2026-01-01T00:00:00Z").toEpochMilli());
        options = EngineOptions.of(directory.resolve("home"))
                .withClock(clock)
                .withSharedServices(services)
                .withSettings(Map.of(
                        "table.local-time-zone",
                        inputs.zone(),
                        "parallelism.default",
                        parallelisms.get(0).toString()));
    }

    /** Where its results differ from stock Flink's, and what it retracted that it had not emitted. */
    List<String> faults() throws ExecutionException, InterruptedException {
        inputs.createTopics(brokers, prefix);
        engine = Engine.open(options);
        try {
            produce(0);
            start();
            engine.settle();

            // This checkpoint cuts through rows on their way, and what comes after it is done twice.
            produce(1);
            engine.checkpointJobs();
            produce(2);
            engine.settle();
            restart(parallelisms.get(1));

            engine.settle();
            engine.checkpointJobs();
            restart(parallelisms.get(2));

            produce(3);
            engine.settle();
            noteIllegalRetractions();
            answers.forEach(this::compare);
            return faults;
        } finally {
            engine.abandon();
            FinalTable.forgetAll();
        }
    }

    private void produce(int portion) throws ExecutionException, InterruptedException {
        inputs.produce(brokers, prefix, portion, portion + 1);
    }

    private void start() {
        List<String> statements = new ArrayList<>(inputs.definitions(brokers, prefix, false));
        answers.forEach(answer -> statements.add(answer.definition()));
        statements.add(
                answers.size() == 1
                        ? answers.get(0).insert()
                        : answers.stream()
                                .map(Answer::insert)
                                .collect(Collectors.joining(";\n", "EXECUTE STATEMENT SET BEGIN\n", ";\nEND")));
        engine.newSession().execute(new Script("parity.sql", String.join(";\n", statements)), outcome -> {});
    }

    private void restart(int parallelism) {
        engine.abandon();
        noteIllegalRetractions();
        FinalTable.forgetAll();
        engine = Engine.open(options);
        engine.resumeJobs(OptionalInt.of(parallelism));
    }

    private void noteIllegalRetractions() {
        for (Answer answer : answers) {
            List<String> illegal = FinalTable.named(answer.sink()).illegal();
            if (!illegal.isEmpty()) {
                note(answer, "retracted, but not there: " + shown(illegal));
            }
        }
    }

    private void compare(Answer answer) {
        Map<String, Integer> ours = FinalTable.named(answer.sink()).rows();
        if (!ours.equals(answer.rows())) {
            note(
                    answer,
                    "missing: " + shown(surplus(answer.rows(), ours)) + "\n  extra: "
                            + shown(surplus(ours, answer.rows())));
        }
    }

    private void note(Answer answer, String fault) {
        faults.add("%s, at parallelisms %s: %s\n  %s"
                .formatted(answer.sink(), parallelisms, answer.query().sql(), fault));
    }

    private static List<String> surplus(Map<String, Integer> these, Map<String, Integer> those) {
        return these.keySet().stream()
                .flatMap(row ->
                        Collections.nCopies(Math.max(0, these.get(row) - those.getOrDefault(row, 0)), row).stream())
                .toList();
    }

    private static String shown(List<String> rows) {
        return rows.size() + " rows " + rows.subList(0, Math.min(rows.size(), MOST_ROWS_SHOWN));
    }
}
