package dev.millrace.flinkformat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.format.Encoder;
import dev.millrace.format.Lines;
import dev.millrace.rowdata.BatchBuilder;
import dev.millrace.rowdata.BatchRow;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the plain paths with Flink's own schemas, on seeded random tables of tidy and untidy values. */
class SameAsFlinkTest {
    private static final int TABLES = Integer.getInteger("tables", 40);
    private static final int MESSAGES = 60;

    private static final List<String> WHOLE = List.of("0", "7", "-5", "100", "-0", "127");
    private static final List<String> POINTED =
            List.of("0", "1.5", "-0.25", "100", "1200.00", "0.1", "-0.0", "0.0000001");
    private static final List<String> TIMES = List.of(
            "2024-02-29 23:59:59",
            "1969-12-31 23:59:59.9995",
            "2020-01-01 00:00:00.120",
            "0001-01-01 01:02:03.123456789");
    static final Map<String, List<String>> TIDY = new TreeMap<>(Map.ofEntries(
            Map.entry(
                    "STRING",
                    List.of(
                            "a",
                            "文科六班",
                            "two words",
                            "x".repeat(24),
                            "y".repeat(25),
                            "文".repeat(24),
                            "😀".repeat(13),
                            "z".repeat(70))),
            Map.entry("BOOLEAN", List.of("true", "false")),
            Map.entry("TINYINT", WHOLE),
            Map.entry("SMALLINT", WHOLE),
            Map.entry("INT", WHOLE),
            Map.entry("BIGINT", List.of("1", "1500100001", "1234567890123456789", "-9223372036854775808")),
            Map.entry("FLOAT", POINTED),
            Map.entry("DOUBLE", POINTED),
            Map.entry("DECIMAL(6, 2)", POINTED),
            Map.entry("DECIMAL(18, 9)", POINTED),
            Map.entry("DECIMAL(30, 8)", POINTED),
            Map.entry("DATE", List.of("2024-02-29", "1969-12-31", "9999-12-31")),
            Map.entry("TIMESTAMP(0)", TIMES),
            Map.entry("TIMESTAMP(3)", TIMES),
            Map.entry("TIMESTAMP(6)", TIMES),
            Map.entry("TIMESTAMP_LTZ(3)", TIMES.stream().map(time -> time + "Z").toList())));
    static final List<String> UNTIDY = List.of(
            "",
            " ",
            " 1",
            "1 ",
            "+1",
            "007",
            "1.",
            ".5",
            "-",
            "-.5",
            "1e2",
            "1E-3",
            "1e400",
            "1e-400",
            "1.0",
            "1d",
            "0x1p3",
            "NaN",
            "nan",
            "Infinity",
            "-inf",
            "128",
            "-128",
            "-129",
            "32768",
            "-2147483648",
            "2147483648",
            "9223372036854775808",
            "9999.995",
            "0.005",
            "16777217",
            "１２",
            "TRUE",
            "yes",
            "null",
            "NULL",
            "\\N",
            "a\"b",
            "\"",
            "a,b",
            "a|b",
            "a\tb",
            "a'b",
            "a\\b",
            "#c",
            "a\nb",
            "a\rb",
            "\u0000",
            "\u0001",
            "\u007f",
            "\b",
            "\uFFFF",
            "é",
            "2023-02-29",
            "2024-2-9",
            "1582-10-10",
            "0000-01-01",
            "2024-02-29T23:59:59",
            "2024-02-29T23:59:59.5Z",
            "2024-02-29 24:00:00",
            "2024-02-29 23:59",
            "2024-02-29 23:59:59.",
            "2024-02-29 23:59:59.1234567891",
            "2024-02-29 23:59:59z",
            "2024-02-29 23:59:59+08:00",
            "0000-01-01 00:00:00",
            "[1]",
            "{\"c0\":1}",
            "{}");

    static Stream<Arguments> formats() {
        return Stream.of(
                Arguments.of("csv", Map.of()),
                Arguments.of("csv", Map.of("ignore-parse-errors", "true", "allow-comments", "true")),
                Arguments.of("csv", Map.of("field-delimiter", "|", "null-literal", "NULL", "quote-character", "'")),
                Arguments.of(
                        "csv", Map.of("field-delimiter", "\\t", "null-literal", "", "disable-quote-character", "true")),
                Arguments.of(
                        "csv", Map.of("field-delimiter", "\\u0001", "write-bigdecimal-in-scientific-notation", "true")),
                Arguments.of("csv", Map.of("field-delimiter", " ", "null-literal", "0")),
                Arguments.of("csv", Map.of("escape-character", "\\")),
                Arguments.of("json", Map.of()),
                Arguments.of("json", Map.of("ignore-parse-errors", "true", "encode.ignore-null-fields", "true")),
                Arguments.of("json", Map.of("fail-on-missing-field", "true", "encode.decimal-as-plain-number", "true")),
                Arguments.of("json", Map.of("timestamp-format.standard", "ISO-8601")));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void readsAndWritesWhatFlinkDoes(String identifier, Map<String, String> options) {
        FlinkFormat format = FlinkFormat.of(identifier, "", options);
        Configuration configuration = Configuration.fromMap(options);
        Schemas flink = new Schemas(identifier, configuration);
        int plainCount = 0;
        for (int seed = 0; seed < TABLES; seed++) {
            Random random = new Random(31L * seed + options.hashCode());
            List<String> types = Stream.generate(() -> pick(random, List.copyOf(TIDY.keySet())))
                    .limit(1 + random.nextInt(5))
                    .toList();
            RowType columns = (RowType) LogicalTypeParser.parse(
                    IntStream.range(0, types.size())
                            .mapToObj(column -> "c" + column + " " + types.get(column))
                            .collect(Collectors.joining(", ", "ROW<", ">")),
                    getClass().getClassLoader());
            List<Integer> all = IntStream.range(0, types.size()).boxed().toList();
            BytesVector messages = new BytesVector(MESSAGES);
            while (messages.size() < MESSAGES) {
                byte[] message = (identifier.equals("csv")
                                ? csv(random, types, configuration)
                                : json(random, types, configuration))
                        .getBytes(UTF_8);
                if (message.length > 0 && random.nextInt(20) == 0) {
                    message[random.nextInt(message.length)] = (byte) random.nextInt(256);
                }
                // Blank messages and line ends are cleaned on purpose.
                if (!new String(message, UTF_8).isBlank()
                        && message[message.length - 1] != '\n'
                        && message[message.length - 1] != '\r') {
                    messages.append(Text.of(message));
                }
            }

            Findings findings = new Findings();
            Batch rows = format.decoder(columns, all, List.of()).create().decode(messages, findings);
            compareReading(flink.deserializer(columns, List.of()), columns, false, messages, rows, findings);
            compareWriting(flink.serializer(columns), format.encoder(columns).create(), columns, rows);

            BitSet doubtful = new BitSet();
            PlainReader plain = format.plainReader(columns, all);
            plain.read(new Lines(messages.bytes(), messages.starts(), messages.ends(), MESSAGES), doubtful);
            plainCount += MESSAGES - doubtful.cardinality();
        }
        assertThat(plainCount).as("messages that took the plain path").isGreaterThan(TABLES * MESSAGES / 4);
    }

    /** Values are also compared as text, which shows the order of a map's entries. */
    static void compareReading(
            DeserializationSchema<RowData> flink,
            RowType columns,
            boolean withKinds,
            BytesVector messages,
            Batch rows,
            Findings findings) {
        int row = 0;
        for (int message = 0; message < messages.size(); message++) {
            List<Object> actual = new ArrayList<>();
            for (; row < rows.size() && findings.messageOf(row) == message; row++) {
                if (findings.byRow().containsKey(row)) {
                    actual.add("failed");
                } else if (!findings.isRemoved(row)) {
                    actual.add(rows.row(row));
                }
            }
            List<?> expected =
                    read(flink, columns, withKinds, messages.get(message).toByteArray());
            assertThat(actual)
                    .as("%s as %s", messages.get(message), columns)
                    .isEqualTo(expected)
                    .hasToString(expected.toString());
        }
        assertThat(row).isEqualTo(rows.size());
    }

    private static List<?> read(
            DeserializationSchema<RowData> flink, RowType columns, boolean withKinds, byte[] message) {
        List<RowData> rows = new ArrayList<>();
        try {
            flink.deserialize(message, new ListCollector<>(rows) {
                @Override
                public void collect(RowData row) {
                    super.collect(requireNonNull(row));
                }
            });
        } catch (IOException e) {
            return List.of("failed");
        }
        BatchBuilder builder = new BatchBuilder(columns.getChildren(), withKinds);
        rows.forEach(builder::add);
        Batch batch = builder.take();
        return IntStream.range(0, batch.size()).mapToObj(batch::row).toList();
    }

    static void compareWriting(SerializationSchema<RowData> flink, Encoder encoder, RowType columns, Batch rows) {
        BatchRow view = new BatchRow(columns.getChildren());
        view.load(rows);
        for (int row = 0; row < rows.size(); row++) {
            ByteBuilder out = new ByteBuilder();
            assertThat(encoder.encode(rows, row, out, new Findings())).isTrue();
            assertThat(out.toString())
                    .as("%s of %s", rows.row(row), columns)
                    .isEqualTo(new String(flink.serialize(view.at(row)), UTF_8));
        }
    }

    private static String csv(Random random, List<String> types, Configuration options) {
        CsvMarks marks = CsvMarks.of(options);
        String quote = marks.quote() == CsvMarks.NONE ? "" : Character.toString(marks.quote());
        int count = types.size() + (random.nextInt(12) == 0 ? random.nextInt(3) - 1 : 0);
        return IntStream.range(0, count)
                .mapToObj(column -> value(random, types.get(column % types.size())))
                .map(value -> random.nextInt(value.contains(" ") ? 2 : 5) == 0 ? quote + value + quote : value)
                .collect(Collectors.joining(Character.toString(marks.delimiter())));
    }

    private static String json(Random random, List<String> types, Configuration options) {
        List<String> members = new ArrayList<>();
        for (int column = 0; column < types.size(); column++) {
            String type = types.get(column);
            for (int times = random.nextInt(12) == 0 ? random.nextInt(3) : 1; times > 0; times--) {
                String value = value(random, type);
                value = type.startsWith("TIME") ? value.replace(' ', PlainJsonWriter.timeSeparator(options)) : value;
                boolean isText = type.equals("STRING") || type.equals("DATE") || type.startsWith("TIME");
                members.add("\"c" + column + "\":" + (random.nextInt(9) == 0 ? " " : "")
                        + (isText == (random.nextInt(10) != 0) ? '"' + value + '"' : value));
            }
        }
        if (random.nextInt(5) == 0) {
            members.add(pick(
                    random, List.of("\"C0\":1", "\"other\":{\"c0\":[1,{}]}", "\"c0\":null", "\"\\u0063\\u0030\":1")));
            Collections.shuffle(members, random);
        }
        String object = "{" + String.join(",", members) + "}";
        return random.nextInt(15) == 0
                ? pick(random, List.of("[" + object + "," + object + "]", "[]", object + " x", " " + object))
                : object;
    }

    private static String value(Random random, String type) {
        if (random.nextInt(7) == 0) {
            return pick(random, UNTIDY);
        } else if (TIDY.get(type).equals(POINTED) && random.nextBoolean()) {
            return BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(19))
                    .toPlainString();
        }
        return pick(random, TIDY.get(type));
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
