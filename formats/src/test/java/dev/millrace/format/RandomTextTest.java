package dev.millrace.format;

import static dev.millrace.core.type.DataType.BIGINT;
import static dev.millrace.core.type.DataType.BINARY;
import static dev.millrace.core.type.DataType.BOOLEAN;
import static dev.millrace.core.type.DataType.DATE;
import static dev.millrace.core.type.DataType.DOUBLE;
import static dev.millrace.core.type.DataType.FLOAT;
import static dev.millrace.core.type.DataType.INT;
import static dev.millrace.core.type.DataType.STRING;
import static dev.millrace.core.type.DataType.TIMESTAMP;
import static dev.millrace.format.Decoded.columns;
import static dev.millrace.format.Decoded.delimited;
import static dev.millrace.format.Decoded.serDe;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.type.Storage;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded random messages against a naive reference, and random rows through an encoder and back. */
class RandomTextTest {
    private static final List<String> PIECES = List.of(
            "a", "7", "-", " ", ",", "|", "||", "+", "\\", "\\N", "n", "null", "\"", "\n", "\r", "\1", "\2", "\3", "中",
            "亅", "\uFEFF", "😀", ":");
    private static final List<String> DAMAGE = List.of(
            "{",
            "}",
            "[",
            "]",
            "\\u",
            "e999",
            ".",
            "9999999999",
            "１",
            "\u00A0",
            ",000",
            "4 Mar ",
            "$1",
            "年",
            "时",
            "分",
            "\0");
    /** For a long run, raise {@code millrace.effort} and choose a {@code millrace.seed}. */
    private static final int EFFORT = Integer.getInteger("millrace.effort", 1);

    private static final List<Column> EVERY_TYPE = columns(
            STRING,
            BIGINT,
            DOUBLE,
            FLOAT,
            BOOLEAN,
            DATE,
            TIMESTAMP,
            BINARY,
            new DataType.Decimal(9, 2),
            new DataType.Decimal(30, 4),
            new DataType.ArrayOf(new DataType.StructOf(columns(BIGINT, STRING))),
            new DataType.MapOf(STRING, STRING),
            STRING);

    private final Random random = new Random(Long.getLong("millrace.seed", 5));

    @ParameterizedTest
    @ValueSource(strings = {",", "\1", "||", "，"})
    void splittingAgreesWithTheReference(String delimiter) {
        List<String> pieces =
                List.of(delimiter, delimiter, "1", "23", "456789012", "-", " ", "\\N", "é", "|", "a".repeat(29));
        for (int round = 0; round < 100; round++) {
            DataType[] types = random.ints(1 + random.nextInt(7))
                    .mapToObj(bits -> bits < 0 ? INT : STRING)
                    .toArray(DataType[]::new);
            List<Integer> wanted =
                    random.ints(random.nextInt(5), 0, types.length).boxed().toList();
            // The first row of all is also judged as a header.
            List<String> messages = Stream.concat(Stream.of("1"), Stream.generate(() -> text(pieces, 30)))
                    .limit(100)
                    .toList();
            Decoded decoded = Decoded.of(
                    columns(types),
                    serDe("MultiDelimitSerDe", "input.delimited", delimiter),
                    Map.of(),
                    wanted,
                    messages.stream().map(message -> message.getBytes(UTF_8)).toList());
            assertThat(decoded.rows())
                    .isEqualTo(messages.stream()
                            .map(message -> reference(message, delimiter, types, wanted))
                            .toList());
            assertThat(decoded.findings().rowsWithExtraFields())
                    .isEqualTo(messages.stream()
                            .filter(message -> message.split(Pattern.quote(delimiter), -1).length > types.length)
                            .count());
        }
    }

    private static String reference(String message, String delimiter, DataType[] types, List<Integer> wanted) {
        String[] fields = message.split(Pattern.quote(delimiter), -1);
        String problem = fields.length < types.length ? " short" : "";
        List<String> values = new ArrayList<>();
        for (int column : wanted) {
            String field = (column >= fields.length || fields[column].equals("\\N")) ? null : fields[column];
            try {
                boolean number = field != null && types[column].equals(INT);
                values.add(
                        (field == null || (number && field.isBlank()))
                                ? "NULL"
                                : number ? "" + parse(field.strip()) : field);
            } catch (NumberFormatException e) {
                values.add("NULL");
                problem = problem.isEmpty() ? " unparsable" : problem;
            }
        }
        boolean blank = message.isEmpty() || (message.isBlank() && fields.length < types.length);
        return blank ? "removed" : String.join("|", values) + problem;
    }

    private static int parse(String number) {
        return Integer.parseInt(number.matches("-?[1-9]\\d{0,2}( \\d{3})+") ? number.replace(" ", "") : number);
    }

    /** With each format, whether it can hold every row. */
    static Stream<Arguments> formats() {
        return Stream.of(
                Arguments.of(delimited(",", "\\", null), true),
                Arguments.of(delimited("-", "\\", "null"), true),
                Arguments.of(delimited("||", "\\", null), true),
                Arguments.of(serDe("JsonSerDe"), true),
                Arguments.of(RowFormat.UNSPECIFIED, false),
                Arguments.of(delimited("||", null, null), false),
                Arguments.of(delimited("|+|", null, null), false),
                Arguments.of(serDe("OpenCSVSerde"), false),
                Arguments.of(serDe("OpenCSVSerde", "escapeChar", "\\", "separatorChar", " "), false),
                Arguments.of(
                        serDe(
                                "LazySimpleSerDe",
                                "field.delim",
                                "|",
                                "escape.delim",
                                "\\",
                                "serialization.encoding",
                                "GBK"),
                        false));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aMessageReadsBackOrIsUnwritable(RowFormat format, boolean holdsEverything) {
        Batch rows = rows(EVERY_TYPE, 1500);
        Findings findings = new Findings();
        List<byte[]> messages = messages(format, rows, findings);
        Decoded decoded = Decoded.of(EVERY_TYPE, format, Map.of(), Decoded.all(EVERY_TYPE), messages);
        assertThat(decoded.findings().byRow()).isEmpty();
        assertThat(kept(decoded.batch(), decoded.findings())).isEqualTo(kept(rows, findings));
        assertThat(findings.removedCount()).isLessThanOrEqualTo(holdsEverything ? 0 : rows.size() * 9 / 10);
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aFileReadsBackOrIsUnwritable(RowFormat format, boolean holdsEverything) throws IOException {
        for (List<Column> columns : List.of(EVERY_TYPE, columns(STRING))) {
            Batch rows = rows(columns, 5000);
            TextFormat text = TextFormat.forTable(columns, format, Map.of());
            Encoder encoder = text.encoder();
            Findings findings = new Findings();
            ByteBuilder file = new ByteBuilder();
            IntStream.range(0, rows.size()).forEach(row -> encoder.encode(rows, row, file, findings));
            List<Batch> batches = new ArrayList<>();
            text.fileReader(Decoded.all(columns), ZoneOffset.UTC, TextFileReader.Origin.MILLRACE)
                    .read(new ByteArrayInputStream(file.toByteArray()), Long.MAX_VALUE, 0, (batch, found, lineOf) -> {
                        assertThat(found.byRow()).isEmpty();
                        batches.add(batch);
                    });
            assertThat(batches.stream()
                            .flatMap(batch -> kept(batch, new Findings()).stream())
                            .toList())
                    .isEqualTo(kept(rows, findings));
            boolean total = holdsEverything || format.equals(RowFormat.UNSPECIFIED);
            assertThat(findings.removedCount()).isLessThanOrEqualTo(total ? 0 : rows.size() * 9 / 10);
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void garbageGivesValidTextOrAFinding(RowFormat format) {
        List<String> pieces = new ArrayList<>(PIECES);
        pieces.addAll(List.of("{", "}", "[", "]", "{\"c0\":", "{\"c10\":[{", ",\"c11\":", "2020-01-01", "1e9"));
        List<byte[]> messages = Stream.generate(() -> text(pieces, 25).getBytes(UTF_8))
                .limit(3000)
                .toList();
        messages.stream()
                .filter(message -> message.length > 0 && random.nextBoolean())
                .forEach(message -> message[random.nextInt(message.length)] = (byte) random.nextInt());
        Decoded decoded = Decoded.of(EVERY_TYPE, format, Map.of(), Decoded.all(EVERY_TYPE), messages);
        assertThat(kept(decoded.batch(), decoded.findings()))
                .allMatch(row ->
                        row.get(0) == null || Text.of(row.get(0).toString()).equals(row.get(0)));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aDamagedMessageSpoilsNoOtherAndNeverVanishes(RowFormat format) {
        for (int round = 0; round < EFFORT; round++) {
            List<byte[]> whole = messages(format, rows(EVERY_TYPE, 600), new Findings());
            List<byte[]> damaged = whole.stream()
                    .map(message -> random.nextBoolean() ? damaged(message) : message)
                    .toList();
            Decoded before = Decoded.of(EVERY_TYPE, format, Map.of(), Decoded.all(EVERY_TYPE), whole);
            Decoded after = Decoded.of(EVERY_TYPE, format, Map.of(), Decoded.all(EVERY_TYPE), damaged);
            for (int row = 0; row < whole.size(); row++) {
                String text = new String(damaged.get(row), UTF_8);
                if (Arrays.equals(whole.get(row), damaged.get(row))) {
                    assertThat(after.row(row)).as(text).isEqualTo(before.row(row));
                } else if (after.row(row).equals("removed")) {
                    assertThat(text).matches("[\\s\\p{Z}\\p{Cf}\\p{Cc}]*");
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aDamagedFileGivesRowsAndProblems(RowFormat format) throws IOException {
        for (int round = 0; round < 20 * EFFORT; round++) {
            Encoder encoder = TextFormat.forTable(EVERY_TYPE, format, Map.of()).encoder();
            Batch rows = rows(EVERY_TYPE, 30);
            ByteBuilder text = new ByteBuilder();
            IntStream.range(0, rows.size()).forEach(row -> encoder.encode(rows, row, text, new Findings()));
            ByteBuilder file = new ByteBuilder();
            // A file that begins as no text does is refused.
            file.append("\n");
            file.append(damaged(damaged(text.toByteArray())));
            file.append("\nthe end");
            assertThat(FileRows.of(EVERY_TYPE, format, 0, file.toByteArray()).problems())
                    .isNotEmpty()
                    .noneMatch(problem -> problem.contains("Exception"));
        }
    }

    @Test
    void utf8AgreesWithTheJdk() {
        int[] edges = {0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC2, 0xE0, 0xE4, 0xED, 0xF0, 0xF4, 0xF5};
        for (int round = 0; round < 100_000; round++) {
            byte[] bytes = new byte[random.nextInt(6)];
            IntStream.range(0, bytes.length)
                    .forEach(index -> bytes[index] = (byte) edges[random.nextInt(edges.length)]);
            assertThat(Utf8.isValid(bytes, 0, bytes.length))
                    .isEqualTo(Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes));
        }
    }

    private static List<byte[]> messages(RowFormat format, Batch rows, Findings findings) {
        Encoder encoder = TextFormat.forStream(EVERY_TYPE, format, Map.of()).encoder();
        List<byte[]> messages = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            ByteBuilder out = new ByteBuilder();
            if (encoder.encode(rows, row, out, findings)) {
                messages.add(out.toByteArray());
            }
        }
        return messages;
    }

    /** With a stretch dropped, repeated, or replaced by a random byte or by something that has a meaning. */
    private byte[] damaged(byte[] text) {
        int start = random.nextInt(text.length + 1);
        int end = random.nextInt(8) == 0 ? text.length : Math.min(start + random.nextInt(12), text.length);
        ByteBuilder out = new ByteBuilder();
        out.append(text, 0, start);
        switch (random.nextInt(4)) {
            case 0 -> out.append((byte) random.nextInt());
            case 1 -> out.append(text(PIECES, 3));
            case 2 -> out.append(text(DAMAGE, 4));
            default -> IntStream.range(0, random.nextInt(3) * 20).forEach(copy -> out.append(text, start, end));
        }
        out.append(text, end, text.length);
        return out.toByteArray();
    }

    private static List<List<Object>> kept(Batch rows, Findings findings) {
        return IntStream.range(0, rows.size())
                .filter(row -> !findings.isRemoved(row))
                .mapToObj(rows::row)
                .toList();
    }

    private String text(List<String> pieces, int most) {
        return random.ints(random.nextInt(most), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
    }

    private Batch rows(List<Column> columns, int count) {
        List<DataType> types = columns.stream().map(Column::type).toList();
        return Batch.ofRows(
                types,
                Stream.generate(() -> types.stream().map(this::valueOrNull).toList())
                        .limit(count)
                        .toList());
    }

    private Object valueOrNull(DataType type) {
        return random.nextInt(8) == 0 ? null : value(type);
    }

    private Object value(DataType type) {
        if (type instanceof DataType.ArrayOf array) {
            return Stream.generate(() -> value(array.element()))
                    .limit(1 + random.nextInt(2))
                    .toList();
        } else if (type instanceof DataType.StructOf struct) {
            return struct.fields().stream()
                    .map(field -> valueOrNull(field.type()))
                    .toList();
        } else if (type instanceof DataType.MapOf map) {
            return Collections.singletonMap(value(map.key()), valueOrNull(map.value()));
        } else if (type instanceof DataType.Decimal decimal) {
            return decimal.storage() == Storage.LONG
                    ? (Object) random.nextLong(-999_999_999, 999_999_999)
                    : BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), decimal.scale());
        }
        return switch ((DataType.Simple) type) {
            case STRING, BINARY -> Text.of(text(PIECES, 4));
            case DOUBLE ->
                random.nextBoolean() ? Double.longBitsToDouble(random.nextLong()) : random.nextInt() / 1000.0;
            case FLOAT -> (double) Float.intBitsToFloat(random.nextInt());
            case BOOLEAN -> random.nextLong(2);
            case DATE -> random.nextLong(-100_000, 100_000);
            case TIMESTAMP -> random.nextLong() >> 10;
            default -> random.nextLong() >> random.nextInt(64);
        };
    }
}
