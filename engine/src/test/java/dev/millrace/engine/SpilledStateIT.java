package dev.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.job.Job;
import dev.millrace.operator.state.MemoryBudget;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Window state in RocksDB alone, since shares that nothing uses leave the jobs only some kilobytes of the budget. */
class SpilledStateIT extends JobFixture {
    private static final int KEYS = 20_000;

    private List<MemoryBudget.Share> idleShares;

    @BeforeEach
    void takeTheMemory() {
        idleShares = Stream.generate(MemoryBudget.PROCESS::claim).limit(50_000).toList();
    }

    @AfterEach
    void giveItBack() {
        idleShares.forEach(MemoryBudget.Share::close);
    }

    @Test
    void goesThroughACrashAndAChangeOfParallelism() throws InterruptedException {
        try (User user = new User(options())) {
            createTopic("s", 1);
            user.run(stream("s", "k INT") + "CREATE TABLE totals (k INT, n BIGINT) STORED AS ES");
            Job job = user.start("INSERT INTO totals SELECT k, count(*) FROM s"
                    + " STREAMWINDOW (LENGTH INFINITE SLIDE '1' MINUTE) GROUP BY k");
            produceKeys(KEYS);
            advance(user, 60);
            user.engine.settle();
            while (job.state().size().spilledBytes() == 0) {
                Thread.sleep(100);
            }
            produceKeys(KEYS / 2);
            user.engine.settle();
            user.engine.checkpointJobs();

            user.crashAndResume(3);
            advance(user, 60);
            user.engine.settle();
            produceKeys(10);
            advance(user, 60);

            assertThat(user.settled("SELECT n, count(*) FROM totals GROUP BY n ORDER BY n"))
                    .containsExactly("1|10000", "2|9990", "3|10");
        }
    }

    private void produceKeys(int count) {
        produce("s", IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new));
    }
}
