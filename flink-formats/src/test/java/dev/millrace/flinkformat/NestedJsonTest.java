package dev.millrace.flinkformat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.value.Text;
import dev.millrace.format.Lines;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.NullType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compares the plain path with Flink's own deserializers on seeded random nested tables, of which some fields are not
 * wanted, and on messages that are tidy, untidy or damaged. To fuzz, set the properties {@code tables} and {@code seed}.
 */
class NestedJsonTest {
    private static final int TABLES = Integer.getInteger("tables", 40);
    private static final long SEED = Long.getLong("seed", 0);
    private static final int MESSAGES = 40;
    private static final int BATCHES = 2;
    private static final List<String> NAMES = List.of(
            "a", "id", "price", "sixsix", "dateTime", "thirteenChars", "fourteen_chars", "a_long_name_of_a_field", "名");
    private static final List<String> ESCAPED = List.of(
            "a\\nb",
            "\\\"",
            "\\\\",
            "http:\\/\\/x",
            "\\u6587\\u79D1",
            "\\ud83d\\ude00!",
            "\\b\\f\\r\\t",
            "\\u0000",
            "\\u0031");
    private static final List<String> MISESCAPED =
            List.of("\\ud83d", "\\ude00\\ud83d", "\\ud83dx\\ude00", "\\x", "\\u12", "\\u12g4", "\\'");
    private static final List<String> SPARE = List.of(
            "1", "null", "\"x\"", "-1.5E+3", "[]", "{}", "[1,[true,null],{\"a\":\"\\n\"}]", "{\"a\":{\"id\":[false]}}");
    private static final byte[] SYNTAX = "{}[]\",:\\ \n0-.en".getBytes(UTF_8);

    private Random random = new Random(0);
    private char timeSeparator;

    /** One value in so many is untidy. */
    private int odds;

    static Stream<Arguments> formats() {
        return Stream.of(
                Arguments.of("json", Map.of()),
                Arguments.of("json", Map.of("ignore-parse-errors", "true", "encode.ignore-null-fields", "true")),
                Arguments.of("json", Map.of("fail-on-missing-field", "true", "timestamp-format.standard", "ISO-8601")),
                Arguments.of("json", Map.of("decode.json-parser.enabled", "false")),
                Arguments.of("debezium-json", Map.of()),
                Arguments.of("debezium-json", Map.of("schema-include", "true", "ignore-parse-errors", "true")),
                Arguments.of("canal-json", Map.of()),
                Arguments.of("canal-json", Map.of("table.include", "ord.*", "ignore-parse-errors", "true")));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void readsAndWritesWhatFlinkDoes(String identifier, Map<String, String> options) {
        FlinkFormat format = FlinkFormat.of(identifier, "", options);
        Configuration configuration = Configuration.fromMap(options);
        timeSeparator = PlainJsonWriter.timeSeparator(configuration);
        int plainCount = 0;
        for (int table = 0; table < TABLES; table++) {
            random = new Random(SEED + 31L * table + options.hashCode());
            RowType declared = row(3);
            RowType columns = new RowType(declared.getFields().stream()
                    .map(field -> new RowType.RowField(field.getName(), narrowed(field.getType())))
                    .toList());
            List<Integer> all =
                    IntStream.range(0, columns.getFieldCount()).boxed().toList();
            RowDecoder decoder = format.decoder(columns, all, List.of()).create();
            for (int batch = 0; batch < BATCHES; batch++) {
                BytesVector messages = new BytesVector(MESSAGES);
                while (messages.size() < MESSAGES) {
                    odds = random.nextBoolean() ? 25 : Integer.MAX_VALUE;
                    byte[] message = message(identifier, options, declared).getBytes(UTF_8);
                    messages.append(Text.of(random.nextInt(6) == 0 ? damaged(message) : message));
                }
                Findings findings = new Findings();
                Batch rows = decoder.decode(messages, findings);
                SameAsFlinkTest.compareReading(
                        new Schemas(identifier, configuration).deserializer(UnwantedFields.asText(columns), List.of()),
                        columns,
                        format.changes().hasKinds(),
                        messages,
                        rows,
                        findings);
                if (identifier.equals("json")) {
                    SameAsFlinkTest.compareWriting(
                            new Schemas(identifier, configuration).serializer(declared),
                            format.encoder(declared).create(),
                            declared,
                            rows);
                }
                BitSet doubtful = new BitSet();
                format.plainReader(columns, all)
                        .read(new Lines(messages.bytes(), messages.starts(), messages.ends(), MESSAGES), doubtful);
                plainCount += MESSAGES - doubtful.cardinality();
            }
        }
        assertThat(plainCount).as("messages that took the plain path").isGreaterThan(TABLES * BATCHES * MESSAGES / 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "debezium-json", "canal-json"})
    void refusesAMessageThatNestsTooDeep(String identifier) {
        String start = "{\"op\":\"c\",\"after\":{},\"type\":\"INSERT\",\"data\":[{}],\"text\":\"\\\"[[\",\"deep\":";
        List<String> messages = Stream.of(999, 1000, 1_000_000)
                .map(depth -> start + "[".repeat(depth) + "]".repeat(depth) + "}")
                .toList();
        for (String ignores : List.of("false", "true")) {
            Findings findings = decode(identifier, ignores, "ROW<deep STRING>", messages);

            assertThat(findings.isRemoved(0)).isFalse();
            assertThat(findings.byRow().values())
                    .extracting(Findings.Finding::reason)
                    .hasSize(2)
                    .containsOnly("its objects and arrays nest more than 1000 deep, which is the limit");
        }
    }

    @Test
    void endsOnAMessageThatFlinkWouldReadForEver() {
        Findings findings =
                decode("json", "false", "ROW<m ARRAY<MAP<STRING, BOOLEAN>>>", List.of("{\"m\":[{\"a\":[]}]}"));

        assertThat(findings.byRow().get(0).reason()).startsWith("cannot read column m as ARRAY");
    }

    private static Findings decode(String identifier, String ignoresErrors, String columns, List<String> texts) {
        BytesVector messages = new BytesVector(texts.size());
        texts.forEach(text -> messages.append(Text.of(text)));
        Findings findings = new Findings();
        FlinkFormat.of(identifier, "", Map.of("ignore-parse-errors", ignoresErrors))
                .decoder((RowType) type(columns), List.of(0), List.of())
                .create()
                .decode(messages, findings);
        return findings;
    }

    private static LogicalType type(String text) {
        return LogicalTypeParser.parse(text, NestedJsonTest.class.getClassLoader());
    }

    private RowType row(int depth) {
        List<String> names = new ArrayList<>(NAMES);
        Collections.shuffle(names, random);
        return new RowType(names.stream()
                .limit(1 + random.nextInt(4))
                .map(name -> new RowType.RowField(name, anyType(depth - 1)))
                .toList());
    }

    private LogicalType anyType(int depth) {
        return switch (depth == 0 ? -1 : random.nextInt(8)) {
            case 0, 1 -> row(depth);
            case 2 -> new ArrayType(anyType(depth - 1));
            case 3 -> new MapType(VarCharType.STRING_TYPE, anyType(depth - 1));
            case 4 -> VarCharType.STRING_TYPE;
            default -> type(pick(List.copyOf(SameAsFlinkTest.TIDY.keySet())));
        };
    }

    private LogicalType narrowed(LogicalType type) {
        return type instanceof RowType row
                ? new RowType(row.getFields().stream()
                        .map(field -> new RowType.RowField(
                                field.getName(), random.nextInt(3) == 0 ? new NullType() : narrowed(field.getType())))
                        .toList())
                : type;
    }

    private String message(String identifier, Map<String, String> options, RowType columns) {
        if (identifier.equals("json")) {
            return object(members(columns));
        } else if (identifier.equals("canal-json")) {
            return canal(columns);
        }
        String operation = isUntidy() ? pick(SPARE) : pick(List.of("\"c\"", "\"r\"", "\"u\"", "\"d\""));
        String envelope = object(List.of(
                "\"before\":" + value(columns), "\"after\":" + value(columns), "\"op\":" + operation, "\"ts_ms\":17"));
        return options.containsKey("schema-include")
                ? object(List.of("\"schema\":{}", "\"payload\":" + envelope))
                : envelope;
    }

    private String canal(RowType columns) {
        int count = 1 + random.nextInt(2);
        String data = Stream.generate(() -> isUntidy() ? "null" : object(members(columns)))
                .limit(isUntidy() ? 0 : count)
                .collect(Collectors.joining(",", "[", "]"));
        String old = Stream.generate(() -> object(members(columns).stream()
                        .filter(member -> random.nextBoolean())
                        .toList()))
                .limit(isUntidy() ? 3 : count)
                .collect(Collectors.joining(",", "[", "]"));
        return object(List.of(
                "\"data\":" + data,
                "\"old\":" + (isUntidy() ? "null" : old),
                "\"table\":" + (isUntidy() ? pick(SPARE) : "\"orders\""),
                "\"type\":\"" + (isUntidy() ? "CREATE" : pick(List.of("INSERT", "UPDATE", "DELETE"))) + '"'));
    }

    private List<String> members(RowType row) {
        List<String> members = new ArrayList<>();
        for (RowType.RowField field : row.getFields()) {
            for (int times = isUntidy() ? random.nextInt(3) : 1; times > 0; times--) {
                members.add('"' + field.getName() + '"' + blank() + ':' + blank() + value(field.getType()));
            }
        }
        if (random.nextInt(4) == 0) {
            members.add('"' + pick(List.of("A", "", "a_long_name_of_a_fielD", "dateTimes")) + "\":" + pick(SPARE));
        }
        if (random.nextInt(6) == 0) {
            Collections.shuffle(members, random);
        }
        return members;
    }

    private String value(LogicalType type) {
        if (random.nextInt(10) == 0) {
            return "null";
        } else if (isUntidy()) {
            String untidy = pick(pick(List.of(SameAsFlinkTest.UNTIDY, SPARE, MISESCAPED, ESCAPED)));
            return random.nextBoolean() ? untidy : '"' + untidy + '"';
        } else if (type instanceof RowType row) {
            return object(members(row));
        } else if (type instanceof ArrayType array) {
            return Stream.generate(() -> blank() + value(array.getElementType()))
                    .limit(random.nextInt(5))
                    .collect(Collectors.joining(",", "[", blank() + "]"));
        } else if (type instanceof MapType map) {
            return object(Stream.generate(() -> '"' + pick(NAMES) + "\":" + value(map.getValueType()))
                    .limit(random.nextInt(5))
                    .toList());
        } else if (type.is(LogicalTypeRoot.VARCHAR) && random.nextInt(3) == 0) {
            return random.nextInt(4) == 0
                    ? pick(List.of("12", "-0", "1.50", "1e2", "true"))
                    : '"' + pick(NAMES) + pick(ESCAPED) + pick(NAMES) + '"';
        } else if (type.is(LogicalTypeFamily.APPROXIMATE_NUMERIC) && random.nextInt(3) == 0) {
            return pick(List.of(Float.toString(random.nextFloat() * 1e8f), "1.0000000596046447754", "-0", "2e-3"));
        }
        String text = pick(SameAsFlinkTest.TIDY.get(type.asSummaryString()));
        boolean bare = type.is(LogicalTypeFamily.NUMERIC) || type.is(LogicalTypeRoot.BOOLEAN);
        return bare && random.nextInt(8) != 0
                ? text
                : '"' + (type.is(LogicalTypeFamily.TIMESTAMP) ? text.replace(' ', timeSeparator) : text) + '"';
    }

    private String object(List<String> members) {
        return "{" + blank() + String.join(blank() + "," + blank(), members) + blank() + "}";
    }

    private String blank() {
        return random.nextInt(12) == 0 ? pick(List.of(" ", "\n  ", "\t", "\r\n")) : "";
    }

    private boolean isUntidy() {
        return random.nextInt(odds) == 0;
    }

    /** Changes, drops or adds a byte, or cuts off the end. Line ends are cleaned on purpose, so it ends in none. */
    private byte[] damaged(byte[] message) {
        int at = 1 + random.nextInt(message.length - 1);
        int kind = random.nextInt(4);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(message, 0, at);
        if (kind < 2) {
            out.write(random.nextInt(3) == 0 ? random.nextInt(256) : SYNTAX[random.nextInt(SYNTAX.length)]);
        }
        int rest = kind == 3 ? message.length : kind == 0 ? at : at + 1;
        out.write(message, rest, message.length - rest);
        byte[] damaged = out.toByteArray();
        return Lines.isLineEnd(damaged[damaged.length - 1]) ? message : damaged;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
