package dev.millrace.connector.datagen;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.time.ManualClock;
import dev.millrace.core.value.Text;
import dev.millrace.rowdata.Conversion;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatagenTest {
    private static final String EVERY_TYPE = "a BOOLEAN, b TINYINT, c SMALLINT, d INT, e BIGINT, f FLOAT, g DOUBLE,"
            + " h DECIMAL(5, 2), i DECIMAL(38, 10), j CHAR(3), k STRING, l BINARY(2), m BYTES, n DATE, o TIME,"
            + " p TIMESTAMP(3), q TIMESTAMP_LTZ(9), r INTERVAL YEAR TO MONTH, s INTERVAL DAY TO SECOND,"
            + " t ARRAY<INT>, u MAP<STRING, DOUBLE>, v MULTISET<INT>, w ROW<x INT, y ARRAY<STRING>>";
    private static final long START = Instant.parse("2024-03-01T23:30:00Z").toEpochMilli();

    @TempDir
    Path directory;

    @Test
    void aReaderThatStartsAtAnyRowMakesTheSameRowsOfEveryType() throws IOException {
        DeclaredTable table = table(
                EVERY_TYPE, "number-of-rows", "300", "fields.k.var-len", "true", "fields.w.y.element.null-rate", "0.5");
        Feed feed = feed(table);
        List<List<@Nullable Object>> all = read(feed, 0, 0);

        assertThat(all).hasSize(300).doesNotHaveDuplicates();
        assertThat(read(feed, 0, 123)).isEqualTo(all.subList(123, 300));
        for (int column = 0; column < table.columns().getFieldCount(); column++) {
            Conversion conversion = Conversion.of(table.columns().getTypeAt(column));
            Object value = all.get(7).get(column);
            assertThat(conversion.toBox(conversion.toFlink(value))).isNotNull().isEqualTo(value);
        }
    }

    @Test
    void aColumnDoesNotDependOnWhichOthersAreRead() throws IOException {
        DeclaredTable table = table("a INT, b INT", "number-of-rows", "50");
        List<List<@Nullable Object>> both = read(feed(table), 0, 0);
        Feed second = new DatagenConnector()
                .source(table)
                .scan(List.of(1), List.of(), OptionalLong.empty())
                .feed(directory.toString());

        assertThat(column(read(second, 0, 0), 0)).isEqualTo(column(both, 1)).isNotEqualTo(column(both, 0));
    }

    @Test
    void theShortestSequenceEndsTheTable() throws IOException {
        Feed feed = feed(table(
                "a INT, b STRING, c DECIMAL(4, 1), d DOUBLE",
                "fields.a.kind",
                "sequence",
                "fields.a.start",
                "-1",
                "fields.a.end",
                "0",
                "fields.b.kind",
                "sequence",
                "fields.b.start",
                "9",
                "fields.b.end",
                "99",
                "fields.c.kind",
                "sequence",
                "fields.c.start",
                "5",
                "fields.c.end",
                "99",
                "fields.d.kind",
                "sequence",
                "fields.d.start",
                "1",
                "fields.d.end",
                "99"));

        assertThat(feed.survey().finalPositions()).contains(Map.of(0, 2L));
        assertThat(read(feed, 0, 0))
                .containsExactly(List.of(-1L, Text.of("9"), 50L, 1.0), List.of(0L, Text.of("10"), 60L, 2.0));
    }

    @Test
    void partitionsShareTheRows() throws IOException {
        Feed feed = feed(table(
                "a INT",
                "fields.a.kind",
                "sequence",
                "fields.a.start",
                "1",
                "fields.a.end",
                "5",
                "scan.parallelism",
                "2"));

        assertThat(feed.survey().finalPositions()).contains(Map.of(0, 3L, 1, 2L));
        assertThat(column(read(feed, 0, 0), 0)).containsExactly(1L, 3L, 5L);
        assertThat(column(read(feed, 1, 0), 0)).containsExactly(2L, 4L);
    }

    @Test
    void randomValuesFillTheirBounds() throws IOException {
        List<List<@Nullable Object>> rows = read(
                feed(table(
                        "a INT, b DECIMAL(3, 1), c STRING, d TIMESTAMP(0), e DOUBLE, f ARRAY<INT>, g DATE",
                        "number-of-rows",
                        "5000",
                        "fields.a.min",
                        "-1",
                        "fields.a.max",
                        "1",
                        "fields.a.null-rate",
                        "0.2",
                        "fields.b.min",
                        "99.75",
                        "fields.c.length",
                        "2",
                        "fields.c.var-len",
                        "true",
                        "fields.d.max-past",
                        "2 s",
                        "fields.e.min",
                        "-1e308",
                        "fields.e.max",
                        "1e308",
                        "fields.f.length",
                        "2",
                        "fields.f.element.min",
                        "7",
                        "fields.f.element.max",
                        "7")),
                0,
                0);

        assertThat(column(rows, 0)).containsOnly(-1L, 0L, 1L, null);
        assertThat(Collections.frequency(column(rows, 0), null)).isBetween(750, 1250);
        assertThat(column(rows, 1)).containsOnly(998L, 999L);
        assertThat(column(rows, 2).stream().map(String::valueOf))
                .allMatch(text -> text.matches("[0-9a-f]{1,2}"))
                .contains("0", "9", "a", "f");
        assertThat(column(rows, 3))
                .contains((START - 2000) * 1000, (START - 1000) * 1000)
                .isSubsetOf((START - 2000) * 1000, (START - 1000) * 1000, START * 1000);
        assertThat(column(rows, 4)).doesNotHaveDuplicates();
        assertThat(column(rows, 5)).containsOnly(List.of(7L, 7L));
        assertThat(column(rows, 6)).containsOnly(LocalDate.of(2024, 3, 2).toEpochDay());
    }

    @Test
    void anEndlessTableFollowsTheClockFromWhenItsJobFirstStarted() throws IOException {
        DeclaredTable table = table("at TIMESTAMP(3)", "rows-per-second", "2");
        Feed feed = feed(table);
        assertThat(read(feed, 0, 0)).hasSize(1);

        ((ManualClock) table.clock()).set(START + 1700);

        assertThat(feed.survey().finalPositions()).isEmpty();
        assertThat(feed.survey().endPositions()).isEqualTo(Map.of(0, 4L));
        assertThat(column(read(feed, 0, 1), 0))
                .containsExactly((START + 500) * 1000, (START + 1000) * 1000, (START + 1500) * 1000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            a TINYINT      | fields.a.max       | 200       | 'fields.a.max' of t cannot be '200'
            a DOUBLE       | fields.a.max       | -1        | no DOUBLE lies between 'fields.a.min' and 'fields.a.max' of t
            a INT          | fields.a.kind      | sequence  | t needs the option 'fields.a.start'
            a TIMESTAMP(3) | fields.a.kind      | sequence  | 'fields.a.kind' of t cannot be 'sequence'
            a VARCHAR(3)   | fields.a.length    | 4         | 'fields.a.length' of t cannot be '4'
            a CHAR(3)      | fields.a.var-len   | true      | 'fields.a.var-len' of t cannot be 'true'
            a INT          | fields.a.null-rate | 2         | 'fields.a.null-rate' of t cannot be '2'
            a TIMESTAMP(3) | fields.a.max-past  | soon      | 'fields.a.max-past' of t cannot be 'soon'
            a INT          | rows-per-second    | 0         | 'rows-per-second' of t cannot be '0'
            a STRING       | fields.a.length    | 999999999 | a row of t would be larger than 64 MB
            """)
    void refusesBadOptions(String columns, String key, String value, String message) {
        assertThatThrownBy(() -> new DatagenConnector().check(table(columns, key, value), notice -> {}))
                .hasMessage(message);
    }

    @Test
    void tellsOfAMisspeltOption() {
        List<String> notices = new ArrayList<>();
        new DatagenConnector().check(table("id INT", "fields.di.max", "5"), notices::add);

        assertThat(notices)
                .containsExactly(
                        "'fields.di.max' is not an option of t, and has no effect. Did you mean 'fields.id.max'?");
    }

    private DeclaredTable table(String columns, String... options) {
        Map<String, String> byKey = new HashMap<>();
        for (int i = 0; i < options.length; i += 2) {
            byKey.put(options[i], options[i + 1]);
        }
        ManualClock clock = new ManualClock(directory);
        clock.set(START);
        RowType type = (RowType)
                LogicalTypeParser.parse("ROW<" + columns + ">", getClass().getClassLoader());
        return new DeclaredTable("t", type, List.of(), List.of(), byKey, Map.of(), ZoneId.of("Asia/Shanghai"), clock);
    }

    private Feed feed(DeclaredTable table) throws IOException {
        List<Integer> columns =
                IntStream.range(0, table.columns().getFieldCount()).boxed().toList();
        TableSource.Scan scan = new DatagenConnector().source(table).scan(columns, List.of(), OptionalLong.empty());
        scan.prepare(directory.toString());
        return scan.feed(directory.toString());
    }

    private static List<List<@Nullable Object>> read(Feed feed, int partition, long position) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        try (Feed.Reader reader = feed.read()) {
            reader.assign(partition, position);
            for (List<Messages> polled = reader.poll(Duration.ZERO);
                    !polled.isEmpty();
                    polled = reader.poll(Duration.ZERO)) {
                Batch batch = requireNonNull(polled.get(0).details());
                IntStream.range(0, batch.size()).mapToObj(batch::row).forEach(rows::add);
            }
        }
        return rows;
    }

    private static List<@Nullable Object> column(List<List<@Nullable Object>> rows, int column) {
        return rows.stream().map(row -> row.get(column)).toList();
    }
}
