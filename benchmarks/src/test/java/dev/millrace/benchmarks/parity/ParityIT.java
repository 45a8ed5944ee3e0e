package dev.millrace.benchmarks.parity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.benchmarks.parity.StockFlink.Answer;
import dev.millrace.engine.cluster.LocalServices;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random Flink SQL gives the same final tables on Millrace, through restores, as on stock Flink. {@code
 * -Dparity.seeds=N} runs more seeds, and {@code -Dparity.first=N} chooses the first. {@code -Dparity.queriesPerJob=1}
 * finds the query that fails a job.
 */
class ParityIT {
    private static final int QUERIES_PER_JOB = Integer.getInteger("parity.queriesPerJob", 10);

    @TempDir
    static Path directory;

    private static LocalServices services;

    @BeforeAll
    static void start() {
        services = new LocalServices(directory.resolve("services"), Map.of());
        services.warmUp();
    }

    @AfterAll
    static void stop() {
        services.close();
    }

    static LongStream seeds() {
        long first = Long.getLong("parity.first", 1);
        return LongStream.range(first, first + Long.getLong("parity.seeds", 1));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    @Timeout(900)
    void finalTablesAreStockFlinksAndChangelogsAreLegal(long seed) throws Exception {
        Inputs inputs = new Inputs(seed);
        List<Answer> answers = new ArrayList<>(askStockFlink(inputs, seed));
        assertThat(answers).filteredOn(answer -> answer.rows().isEmpty()).hasSizeLessThan(answers.size() / 4);

        Dice dice = new Dice(seed);
        Collections.shuffle(answers, dice.random());
        List<String> faults = new ArrayList<>();
        for (int first = 0; first < answers.size(); first += QUERIES_PER_JOB) {
            List<Answer> job = answers.subList(first, Math.min(answers.size(), first + QUERIES_PER_JOB));
            faults.addAll(
                    new MillraceRun(inputs, job, dice, services, directory.resolve("seed" + seed + "-job" + first))
                            .faults());
        }
        assertThat(faults).withFailMessage(() -> String.join("\n", faults)).isEmpty();
    }

    private static List<Answer> askStockFlink(Inputs inputs, long seed) throws Exception {
        String brokers = services.broker().address();
        String prefix = "seed" + seed + "-stock-";
        inputs.createTopics(brokers, prefix);
        inputs.produce(brokers, prefix, 0, Inputs.PORTIONS);
        return StockFlink.ask(
                new StockFlink.Request(inputs.zone(), inputs.definitions(brokers, prefix, true), Query.draw(seed)),
                directory.resolve(prefix));
    }
}
