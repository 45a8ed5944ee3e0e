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
import java.util.ArrayList;
import java.util.Comparator;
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
 * Random queries on sessions, run through Kafka and Flink with a crash and a change of parallelism, give what SQLite gives
 * on each session's rows. {@code -Dseeds=N} tries more.
 */
@ExtendWith(SharedTester.class)
class RandomSessionsIT {
    private static final int QUERIES = 4;
    private static final int ROUNDS = 3;
    private static final int EXPIRY_MILLIS = 2000;
    private static final long START_MILLIS = 1_000_000;
    private static final String CODES = "INSERT INTO codes VALUES (1, 10), (2, 20), (2, 21), (5, 50)";

    /** Each has a string {@code k} and an integer {@code v}, as {@code $} does, and gives no row for no row. */
    private static final List<String> TEMPLATES = List.of(
            "SELECT k, v FROM ($) t WHERE v > 2",
            "SELECT k, v * 2 AS v FROM ($) t",
            "SELECT k, count(*) + sum(v) AS v FROM ($) t GROUP BY k",
            "SELECT k, count(DISTINCT v) AS v FROM ($) t WHERE v <> 4 GROUP BY k HAVING count(*) > 1",
            "SELECT min(k) AS k, max(v) - count(v) AS v FROM ($) t HAVING count(*) > 0",
            "SELECT max(k) AS k, sum(v) AS v FROM ($) t GROUP BY v % 3",
            "SELECT DISTINCT k, v % 3 AS v FROM ($) t",
            "SELECT k, v FROM ($) t ORDER BY v DESC, k LIMIT 2",
            "SELECT k, v FROM ($) t ORDER BY v, k LIMIT 1, 2",
            "SELECT k, coalesce(code, v) AS v FROM ($) t LEFT JOIN codes ON v % 7 = id",
            "SELECT k, v FROM ($) t WHERE v IN (SELECT id FROM codes)");

    private record Event(String key, Integer value, long time) {}

    private final ScriptTester tester;

    private final StringBuilder script = new StringBuilder();

    RandomSessionsIT(ScriptTester tester) {
        this.tester = tester;
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithSqliteOnEachSession(int seed) throws SQLException {
        Random random = new Random(new Random(seed).nextLong());
        boolean gaps = seed % 2 == 0;
        List<String> queries =
                Stream.generate(() -> query(random)).limit(QUERIES).toList();
        declare(gaps, queries);
        List<List<Event>> sessions = sessions(feed(random), gaps);
        for (int query = 0; query < QUERIES; query++) {
            script.append("query rowsort\nSELECT * FROM results%d\n----\n".formatted(query));
            for (List<Event> session : sessions) {
                expect(queries.get(query), session);
            }
            script.append('\n');
        }
        try {
            tester.run(new Script("seed " + seed, script.toString()), false);
        } catch (MillraceException e) {
            fail(ErrorReport.render(e) + "\n" + script.substring(0, script.indexOf("produce")), e);
        }
    }

    private static String query(Random random) {
        String query = "SELECT k, v FROM visits";
        for (int depth = random.nextInt(3); depth >= 0; depth--) {
            query = TEMPLATES.get(random.nextInt(TEMPLATES.size())).replace("$", query);
        }
        return query;
    }

    private void declare(boolean gaps, List<String> queries) {
        script.append("""
                topic s partitions 2

                statement ok
                SET table.local-time-zone=UTC;
                CREATE TABLE codes (id INT, code INT);
                %s;
                CREATE STREAM s (k STRING, v BIGINT, t BIGINT) TBLPROPERTIES ('topic'='s');
                CREATE STREAM visits AS SELECT k, v FROM s SESSIONWINDOW (SEPARATED BY t %s);
                """.formatted(
                CODES, gaps ? "GAP '2' SECOND KEYEDBY(k)" : "INIT[v < 5] END[v = 8] KEYEDBY(k) EXPIRE('2' SECOND)"));
        for (int query = 0; query < QUERIES; query++) {
            script.append("""
                    CREATE TABLE results%1$d (opened BIGINT, k STRING, v BIGINT);
                    INSERT INTO results%1$d SELECT unix_timestamp(window_start), k, v FROM (%2$s) q;
                    """.formatted(query, queries.get(query)));
        }
        script.append('\n');
    }

    /** Times differ, and are out of order but within the watermark's delay. */
    private List<Event> feed(Random random) {
        List<Event> events = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (int partition = 0; partition < 2; partition++) {
                script.append("produce s partition %d\n".formatted(partition));
                for (int row = 0; row < 15; row++) {
                    Event event = new Event(
                            random.nextInt(6) == 0 ? null : "k" + random.nextInt(4),
                            random.nextInt(10) == 0 ? null : random.nextInt(9),
                            START_MILLIS + 1000L * (5 * round + random.nextInt(4)) + events.size());
                    events.add(event);
                    script.append("%s,%s,%d\n"
                            .formatted(
                                    Objects.toString(event.key(), "\\N"),
                                    Objects.toString(event.value(), "\\N"),
                                    event.time()));
                }
                script.append('\n');
            }
            script.append(round == 0 ? "crash\n\n" : round == 1 ? "restart parallelism 3\n\n" : "");
        }
        script.append("produce s\nend,7,%d\n\nadvance 11s\n\n".formatted(2 * START_MILLIS));
        return events;
    }

    private static List<List<Event>> sessions(List<Event> events, boolean gaps) {
        List<List<Event>> sessions = new ArrayList<>();
        Map<String, List<Event>> open = new HashMap<>();
        for (Event event :
                events.stream().sorted(Comparator.comparingLong(Event::time)).toList()) {
            List<Event> session = open.remove(event.key());
            if (session == null
                    || event.time() - session.get(session.size() - 1).time() >= EXPIRY_MILLIS) {
                if (!gaps && (event.value() == null || event.value() >= 5)) {
                    continue;
                }
                session = new ArrayList<>();
                sessions.add(session);
            }
            session.add(event);
            if (gaps || !Objects.equals(event.value(), 8)) {
                open.put(event.key(), session);
            }
        }
        return sessions;
    }

    private void expect(String query, List<Event> session) throws SQLException {
        try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement statement = sqlite.createStatement()) {
            statement.execute("CREATE TABLE visits (k TEXT, v INTEGER)");
            statement.execute("CREATE TABLE codes (id INTEGER, code INTEGER)");
            statement.execute(CODES);
            for (Event event : session) {
                statement.execute("INSERT INTO visits VALUES (%s, %s)"
                        .formatted(event.key() == null ? null : "'" + event.key() + "'", event.value()));
            }
            try (ResultSet rows = statement.executeQuery(query)) {
                while (rows.next()) {
                    script.append("%d|%s|%s\n"
                            .formatted(
                                    session.get(0).time() / 1000,
                                    Objects.toString(rows.getString(1), "NULL"),
                                    Objects.toString(rows.getString(2), "NULL")));
                }
            }
        }
    }
}
