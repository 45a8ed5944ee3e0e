package dev.millrace.cli.slt;

import static org.assertj.core.api.Assertions.fail;

import dev.millrace.core.error.ErrorReport;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Checks the one rule end to end: random queries on window streams, run through Kafka and Flink with restarts, crashes
 * and changes of parallelism, give what SQLite gives on each window's rows. {@code -Dseeds=N} tries more.
 */
@ExtendWith(SharedTester.class)
class RandomQueriesIT {
    private static final long CLOCK_START =
            Instant.parse("2026-01-01T00:00:00Z").getEpochSecond();
    private static final int QUERIES = 4;
    private static final int ROUNDS = 6;
    private static final int MAX_LENGTH = 12;

    private record Event(String relation, long second, String key, Integer value) {}

    private final ScriptTester tester;

    private final StringBuilder script = new StringBuilder();
    private final List<Event> events = new ArrayList<>();

    RandomQueriesIT(ScriptTester tester) {
        this.tester = tester;
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithSqliteOnEachWindow(int seed) throws SQLException {
        Random random = new Random(new Random(seed).nextLong());
        boolean eventTime = seed % 2 == 0;
        int slide = 1 + random.nextInt(4);
        Map<String, Integer> lengths = new HashMap<>();
        RandomQuery.RELATIONS.forEach(
                relation -> lengths.put(relation, random.nextInt(3) == 0 ? slide : 1 + random.nextInt(MAX_LENGTH)));
        List<RandomQuery> queries = Stream.generate(() -> RandomQuery.generate(random, 1 + random.nextInt(3)))
                .limit(QUERIES)
                .toList();

        declare(eventTime, lengths, slide, queries);
        long lastSecond = feed(random, eventTime);
        for (int query = 0; query < QUERIES; query++) {
            script.append("query rowsort\nSELECT * FROM results%d\n----\n".formatted(query));
            for (long end = slide; end <= lastSecond + MAX_LENGTH; end += slide) {
                expect(queries.get(query), end, lengths);
            }
            script.append('\n');
        }

        try {
            tester.run(new Script("seed " + seed, script.toString()), false);
        } catch (MillraceException e) {
            fail(ErrorReport.render(e) + "\n" + script.substring(0, script.indexOf("produce")), e);
        }
    }

    private void declare(boolean eventTime, Map<String, Integer> lengths, int slide, List<RandomQuery> queries) {
        RandomQuery.RELATIONS.forEach(relation -> script.append("topic %s partitions 2\n\n".formatted(relation)));
        script.append("statement ok\nSET streamsql.use.eventtime=%s;\n".formatted(eventTime));
        lengths.forEach((relation, length) -> script.append("""
                CREATE STREAM raw_%1$s (k STRING, v BIGINT, t BIGINT) TBLPROPERTIES ('topic'='%1$s', 'timefield'='t');
                CREATE STREAM %1$s AS SELECT k, v FROM raw_%1$s
                STREAMWINDOW (LENGTH '%2$d' SECOND SLIDE '%3$d' SECOND START TIME AT '2026-01-01 00:00:00');
                """.formatted(relation, length, slide)));
        for (int query = 0; query < QUERIES; query++) {
            script.append("""
                    CREATE TABLE results%1$d (second BIGINT, k STRING, v BIGINT);
                    INSERT INTO results%1$d SELECT unix_timestamp(window_end) - %2$d, k, v FROM (%3$s) q;
                    """.formatted(query, CLOCK_START, queries.get(query).millrace()));
        }
        script.append('\n');
    }

    /** Returns the last second that has rows. Event times are out of order, but within the watermark's delay. */
    private long feed(Random random, boolean eventTime) {
        long now = 0;
        for (int round = 0; round < ROUNDS; round++) {
            for (String relation : RandomQuery.RELATIONS) {
                for (int partition = 0; partition < 2; partition++) {
                    script.append("produce %s partition %d\n".formatted(relation, partition));
                    for (int row = random.nextInt(3); row >= 0; row--) {
                        String key = random.nextInt(10) == 0 ? null : "k" + random.nextInt(5);
                        Integer value = random.nextInt(15) == 0 ? null : random.nextInt(9);
                        produce(new Event(relation, eventTime ? now + random.nextInt(4) : now, key, value));
                    }
                    script.append('\n');
                }
            }
            int step = 1 + random.nextInt(6);
            now += step;
            script.append(eventTime ? "" : "advance " + step + "s\n\n");
            // Rows that are read again after a crash get another system time.
            boolean crash = eventTime && random.nextBoolean();
            script.append(
                    round % 2 == 0
                            ? ""
                            : crash ? "crash\n\n" : "restart parallelism " + (1 + random.nextInt(3)) + "\n\n");
        }
        script.append("advance 10m\n\n");
        if (eventTime) {
            RandomQuery.RELATIONS.forEach(relation ->
                    script.append("produce %s\nend,0,%d\n\n".formatted(relation, 1000 * (CLOCK_START + 500))));
            script.append("advance 11s\n\n");
        }
        return now + 4;
    }

    private void produce(Event event) {
        events.add(event);
        script.append("%s,%s,%d\n"
                .formatted(
                        Objects.toString(event.key(), "\\N"),
                        Objects.toString(event.value(), "\\N"),
                        1000 * (CLOCK_START + event.second())));
    }

    private void expect(RandomQuery query, long end, Map<String, Integer> lengths) throws SQLException {
        try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement statement = sqlite.createStatement()) {
            for (String relation : RandomQuery.RELATIONS) {
                statement.execute("CREATE TABLE " + relation + " (k TEXT, v INTEGER)");
            }
            for (Event event : events) {
                if (event.second() < end && event.second() >= end - lengths.get(event.relation())) {
                    statement.execute("INSERT INTO %s VALUES (%s, %s)"
                            .formatted(
                                    event.relation(),
                                    event.key() == null ? null : "'" + event.key() + "'",
                                    event.value()));
                }
            }
            try (ResultSet rows = statement.executeQuery(query.sqlite())) {
                while (rows.next()) {
                    script.append("%d|%s|%s\n"
                            .formatted(
                                    end,
                                    Objects.toString(rows.getString(1), "NULL"),
                                    Objects.toString(rows.getString(2), "NULL")));
                }
            }
        }
    }
}
