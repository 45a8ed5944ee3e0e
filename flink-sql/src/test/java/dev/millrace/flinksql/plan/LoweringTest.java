package dev.millrace.flinksql.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.operator.table.LookupTable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.operations.QueryOperation;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which operators are chosen, and which tables load first. Results are checked by scripts and against stock Flink. */
class LoweringTest {
    private static final String TUMBLE = "TUMBLE(TABLE %s, DESCRIPTOR(ts), INTERVAL '5' SECOND)";
    private static final String COUNTS = "SELECT window_start, window_end, window_time t, id, count(*) n FROM $b"
            + " GROUP BY window_start, window_end, window_time, id";

    private static TableEnvironmentImpl environment;

    @BeforeAll
    static void declareTables() {
        environment = FlinkPlanner.environment(
                new Configuration(),
                table -> new Connected(new Unconnected(), table),
                LoweringTest.class.getClassLoader());
        for (String stream : List.of("a", "b")) {
            environment.executeSql("CREATE TABLE " + stream + " (id INT, v STRING, ts TIMESTAMP(3), seen AS PROCTIME(),"
                    + " WATERMARK FOR ts AS ts - INTERVAL '2' SECOND) WITH ('connector' = 'stream')");
        }
        for (String dimension : List.of("d", "e")) {
            environment.executeSql(
                    "CREATE TABLE " + dimension + " (id INT, v STRING) WITH ('connector' = 'dimension')");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT a.v FROM a FULL JOIN b ON a.id = b.id AND a.v < b.v                    | Millrace: RegularJoin
            SELECT v FROM a WHERE id IN (SELECT id FROM b)                                | Millrace: RegularJoin
            SELECT a.v FROM a, b WHERE a.id = b.id AND a.ts BETWEEN b.ts - INTERVAL '5' SECOND AND b.ts | Millrace: IntervalJoin
            SELECT a.v FROM a, b WHERE a.id = b.id AND a.seen BETWEEN b.seen - INTERVAL '5' SECOND AND b.seen | Flink: IntervalJoin
            SELECT avg(id), count(DISTINCT v) FROM $a GROUP BY window_start, window_end   | Millrace: WindowAggregate
            SELECT listagg(v) FROM $a GROUP BY window_start, window_end                   | Flink: WindowAggregate
            SELECT sum(id) FROM SESSION(TABLE a PARTITION BY v, DESCRIPTOR(ts), INTERVAL '5' SECOND) GROUP BY v, window_start, window_end | Millrace: Sessions
            SELECT v, window_end FROM SESSION(TABLE a, DESCRIPTOR(ts), INTERVAL '5' SECOND) | Millrace: Sessions
            SELECT count(DISTINCT v) FROM a GROUP BY SESSION(ts, INTERVAL '5' SECOND), id | Millrace: Sessions, Millrace: SessionAggregate
            SELECT listagg(v) FROM a GROUP BY SESSION(ts, INTERVAL '5' SECOND)            | Flink: GroupWindowAggregate
            SELECT x.v FROM (SELECT * FROM $a) x JOIN (SELECT * FROM $b) y USING (id, window_start, window_end) | Millrace: WindowJoin
            SELECT x.v FROM (SELECT * FROM $a) x JOIN ($counts) y USING (id, window_start, window_end) | Millrace: WindowAggregate, Millrace: WindowJoin
            SELECT max(n) FROM ($counts) GROUP BY window_start, window_end                | Millrace: WindowAggregate, Millrace: WindowAggregate
            SELECT max(n) FROM TUMBLE((SELECT t, n FROM ($counts)), DESCRIPTOR(t), INTERVAL '1' HOUR) GROUP BY window_start, window_end | Millrace: WindowAggregate, Millrace: WindowAggregate
            SELECT id FROM (SELECT *, row_number() OVER (PARTITION BY window_start, window_end ORDER BY n) r FROM ($counts)) WHERE r < 3 | Millrace: WindowAggregate, Millrace: WindowAnalytics
            SELECT count(*) FROM a GROUP BY HOP(ts, INTERVAL '2' SECOND, INTERVAL '5' SECOND) | Millrace: WindowAggregate
            SELECT count(*) FROM a GROUP BY TUMBLE(seen, INTERVAL '5' SECOND)             | Millrace: WindowAggregate
            SELECT count(*) FROM a GROUP BY TUMBLE(seen, INTERVAL '5' SECOND) UNION ALL SELECT n FROM ($counts) | Flink: GroupWindowAggregate, Millrace: WindowAggregate
            SELECT n FROM (SELECT id, count(*) n FROM a GROUP BY id) x JOIN b USING (id)  | Millrace: RunningAggregate, Millrace: RegularJoin
            SELECT count(DISTINCT v), sum(DISTINCT id), count(DISTINCT v) FILTER (WHERE id > 0) FROM a | Millrace: DistinctValues, Millrace: DistinctValues, Millrace: RunningAggregate
            SELECT avg(n), max(n) FROM (SELECT id, count(*) n FROM a GROUP BY id)         | Millrace: RunningAggregate, Millrace: RunningAggregate
            SELECT min(n) FROM (SELECT id, count(*) n FROM a GROUP BY id)                 | Millrace: RunningAggregate, Millrace: RunningAggregate
            SELECT id, count(*) n FROM a GROUP BY id ORDER BY n DESC LIMIT 3              | Millrace: RunningAggregate, Millrace: TopUpdatingRows
            SELECT v, sum(id * 1.5) n FROM a GROUP BY v ORDER BY n LIMIT 3                | Millrace: RunningAggregate, Millrace: TopUpdatingRows
            SELECT id, max(v) m FROM a GROUP BY id ORDER BY m DESC, id LIMIT 3            | Millrace: RunningAggregate, Millrace: TopUpdatingRows
            SELECT id, min(v) m FROM a GROUP BY id ORDER BY m LIMIT 3                     | Millrace: RunningAggregate, Millrace: TopRows, Millrace: TopUpdatingRows
            SELECT listagg(v) FROM a GROUP BY id                                          | Flink: GroupAggregate
            SELECT v FROM a ORDER BY id LIMIT 3                                           | Millrace: TopRows
            SELECT v FROM a ORDER BY id LIMIT 1001                                        | Flink: SortLimit
            SELECT v FROM (SELECT *, row_number() OVER (PARTITION BY id ORDER BY seen) n FROM a) WHERE n = 1 | Millrace: TopRows
            SELECT v FROM (SELECT *, row_number() OVER (PARTITION BY id ORDER BY ts DESC) n FROM a) WHERE n = 1 | Millrace: TopRows
            SELECT v FROM (SELECT *, row_number() OVER (PARTITION BY id ORDER BY ts) n FROM a) WHERE n = 1 | Flink: Rank
            SELECT d.v FROM a LEFT JOIN d FOR SYSTEM_TIME AS OF a.seen ON a.id = d.id     | Millrace: LookupJoin
            SELECT CURRENT_WATERMARK(ts) FROM a                                           | Flink: Calc
            """)
    void choosesOperators(String query, String operators) {
        assertThat(plan(query).explain().stream()
                        .filter(line -> !line.startsWith("Millrace: Source") && !line.startsWith("Millrace: Return"))
                        .map(line -> line.split(" \\(")[0]))
                .containsExactly(operators.split(", "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT d.v FROM a LEFT JOIN d ON a.id = d.id                                | d
            SELECT d.v FROM d JOIN a ON a.id = d.id                                     | d
            SELECT e.v FROM a LEFT JOIN d ON a.id = d.id LEFT JOIN e ON d.v = e.v       | d e
            SELECT e.v FROM d LEFT JOIN e ON d.id = e.id                                | e
            SELECT e.v FROM d RIGHT JOIN e ON d.id = e.id                               | d
            SELECT m.v FROM d LEFT JOIN d m ON d.v = m.v                                | d
            SELECT v FROM a UNION ALL SELECT v FROM d                                   | ''
            """)
    void loadsDimensionsFirst(String query, String tables) {
        assertThat(plan(query).readings().stream()
                        .filter(Reading::loadsFirst)
                        .map(reading -> reading.name().substring(reading.name().indexOf('.') + 1))
                        .sorted()
                        .collect(Collectors.joining(" ")))
                .isEqualTo(tables);
    }

    @Test
    void aJobKeepsTheGuestsThatItsCheckpointHas() {
        FlinkPlan plan =
                plan("SELECT n, count(*), listagg(v) FROM (SELECT v, count(*) n FROM a GROUP BY v) GROUP BY n");
        List<String> one = List.of("source a", "GroupAggregate 1 step 1", "GroupAggregate 1 exit");
        List<String> two = List.of("source a", "GroupAggregate 1 step 1", "GroupAggregate 2 step 1");
        assertThat(plan.resuming(one).explain()).isEqualTo(plan.explain()).containsOnlyOnce("Flink: GroupAggregate");
        assertThat(plan.resuming(two).explain())
                .filteredOn("Flink: GroupAggregate"::equals)
                .hasSize(2);
    }

    @Test
    void readsATableOnceForViewsThatPickDifferentFieldsUnlessTheJobBeganOtherwise() {
        environment.executeSql(
                "CREATE TABLE events (kind INT, shop ROW<id INT, name STRING, city STRING, opened TIMESTAMP(3)>,"
                        + " sale ROW<shop INT, note STRING, made TIMESTAMP(3)>, other STRING,"
                        + " ts AS CASE kind WHEN 0 THEN shop.opened ELSE sale.made END, WATERMARK FOR ts AS ts)"
                        + " WITH ('connector' = 'stream')");
        FlinkPlan plan =
                plan("SELECT x.name, y.other FROM (SELECT e.shop.id, e.shop.name FROM events e WHERE kind = 0) x"
                        + " JOIN (SELECT e.sale.shop, other FROM events e WHERE kind = 1) y ON x.id = y.shop");

        assertThat(plan.readings()).hasSize(1);
        assertThat(plan.explain().get(0))
                .contains("decodes kind, shop.id, shop.name, shop.opened, sale.shop, sale.made, other;");
        assertThat(plan.withStreams(1).resuming(List.of()).readings()).hasSize(1);
        assertThat(plan.withStreams(2).resuming(List.of()).readings()).hasSize(2);
    }

    @Test
    void aJobKeepsTheStreamsThatItBeganWith() {
        FlinkPlan plan = plan("SELECT count(*) FROM $a GROUP BY window_start, window_end"
                + " UNION ALL SELECT count(*) FROM a GROUP BY TUMBLE(ts, INTERVAL '7' SECOND)");
        assertThat(plan.readings()).hasSize(1);
        assertThat(plan.withStreams(2).readings()).hasSize(2);
        assertThat(plan.withStreams(2).explain()).contains("Flink: GroupWindowAggregate");
    }

    @Test
    void readsATableOnceForUsesWithAWindowAndWithout() {
        FlinkPlan plan = plan("SELECT count(*) FROM $a GROUP BY window_start, window_end UNION ALL SELECT id FROM a");
        assertThat(plan.readings()).hasSize(1);
    }

    @Test
    void givesSessionsAStreamOfTheirOwnEvenIfTheTableHasNoWatermark() {
        environment.executeSql("CREATE TABLE clicks (page STRING, seen AS PROCTIME()) WITH ('connector' = 'stream')");
        String counts = "SELECT count(page) FROM %s(TABLE clicks, DESCRIPTOR(seen), INTERVAL '5' SECOND)"
                + " GROUP BY window_start, window_end";
        FlinkPlan plan = plan(counts.formatted("SESSION") + " UNION ALL " + counts.formatted("TUMBLE"));
        assertThat(plan.readings()).hasSize(2);
    }

    @Test
    void takesTheDelayFromTheWatermark() {
        assertThat(plan("SELECT count(*) FROM $a GROUP BY window_start, window_end")
                        .readings())
                .extracting(Reading::watermarkDelay)
                .containsExactly(Duration.ofSeconds(2));
    }

    @Test
    void plansAnUpsertTableWhoseEventTimeIsComputed() {
        environment.executeSql("CREATE TABLE u (id INT PRIMARY KEY NOT ENFORCED, millis BIGINT,"
                + " ts AS CAST(TO_TIMESTAMP_LTZ(millis, 3) AS TIMESTAMP(3)), WATERMARK FOR ts AS ts)"
                + " WITH ('connector' = 'upserts')");
        assertThat(plan("SELECT u.millis FROM a JOIN u FOR SYSTEM_TIME AS OF a.ts ON a.id = u.id")
                        .explain())
                .anyMatch(line -> line.startsWith("Flink: TemporalJoin"));
    }

    @Test
    void refusesAtOnceWhatFlinkRefusesOnlyWhenItTranslates() {
        assertThatThrownBy(() -> plan("SELECT v FROM a ORDER BY v")).hasMessageContaining("non-time-attribute");
    }

    private static FlinkPlan plan(String query) {
        String sql = query.replace("$counts", COUNTS)
                .replace("$a", TUMBLE.formatted("a"))
                .replace("$b", TUMBLE.formatted("b"));
        return FlinkPlanner.query(
                environment, (QueryOperation) environment.getParser().parse(sql).get(0));
    }

    /** Tables that can be planned, but not run. */
    private static final class Unconnected implements FlinkConnector {
        @Override
        public String identifier() {
            return "unconnected";
        }

        @Override
        public void check(DeclaredTable table, Consumer<String> notices) {}

        @Override
        public Map<String, String> identity(DeclaredTable table) {
            return Map.of();
        }

        @Override
        public TableSource source(DeclaredTable table) {
            String connector = table.options().get("connector");
            return new Source(
                    connector.equals("dimension"), connector.equals("upserts") ? Changes.UPSERT : Changes.APPEND);
        }
    }

    private record Source(boolean loadsFirst, Changes changes) implements TableSource, TableSource.Scan {
        @Override
        public boolean ends() {
            return loadsFirst;
        }

        @Override
        public Scan scan(List<Integer> columns, List<String> metadata, OptionalLong limit) {
            return this;
        }

        @Override
        public Optional<LookupTable> lookup(List<Integer> keys, List<Integer> columns) {
            return Optional.of(new LookupTable(null, 1, null)).filter(table -> loadsFirst);
        }

        @Override
        public Feed feed(String directory) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Decoder.Factory decoder() {
            throw new UnsupportedOperationException();
        }
    }
}
