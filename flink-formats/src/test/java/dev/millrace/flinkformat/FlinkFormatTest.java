package dev.millrace.flinkformat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.format.Encoder;
import dev.millrace.rowdata.FlinkTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each format makes of given messages and rows. */
class FlinkFormatTest {
    private static final RowType PEOPLE = columns("id INT, name STRING");

    @Test
    void aRowThatLacksItsLastFieldIsSetAsideWhicheverColumnsAreUsed() {
        for (List<Integer> wanted : List.of(List.<Integer>of(), List.of(0))) {
            assertThat(read(format("csv"), PEOPLE, wanted, List.of(), "1").get(0))
                    .isEqualTo("0 short: Row length mismatch. 2 fields expected but was 1");
        }
    }

    @Test
    void aColumnThatIsNotUsedIsNotJudged() {
        assertThat(read(format("csv"), PEOPLE, List.of(1), List.of(), "x,plain", "x,\"not \"\"plain\"\"\""))
                .containsExactly("0 plain", "1 not \"plain\"");
    }

    @Test
    void noParserStateOutlivesAMessage() {
        assertThat(read(format("csv"), PEOPLE, "1,\"abc", "2,\"o\"\"k\"", "x,y"))
                .containsExactly(
                        "0 unparsable: Missing closing quote for value",
                        "1 2|o\"k",
                        "2 unparsable: cannot read column id as INT");
    }

    @Test
    void marksLineEndsAndEmptyMessagesGiveTheCleanResult() {
        assertThat(read(format("csv"), PEOPLE, "\uFEFF1,a", "", "2,b\r\n", "\r\n", null, "\uFEFF+3,c\n", "  "))
                .containsExactly("0 1|a", "2 2|b", "5 3|c");
        assertThat(read(format("json"), PEOPLE, "\uFEFF{\"id\":1}\r\n", "", null))
                .containsExactly("0 1|NULL");
    }

    @Test
    void aProblemSaysHowTheValueIsWritten() {
        assertThat(read(format("csv"), columns("price DECIMAL(4, 2), sold DATE"), ",2026-01-31", "1,31/01/2026"))
                .containsExactly(
                        "0 unparsable: cannot read column price as DECIMAL(4, 2): it is empty, which in CSV is NULL only"
                                + " with 'csv.null-literal' = ''",
                        "1 unparsable: cannot read column sold as DATE, which is written like 2026-01-31");
        assertThat(read(
                        format("canal-json"),
                        columns("sold TIMESTAMP(3)"),
                        "{\"type\":\"INSERT\",\"data\":[{\"sold\":1}]}"))
                .containsExactly(
                        "0 unparsable: cannot read column sold as TIMESTAMP(3), which is written like 2026-01-31 23:59:59");
    }

    @Test
    void ignoredErrorsGiveNullsOrNothing() {
        assertThat(read(format("csv", "ignore-parse-errors", "true"), PEOPLE, "x,a", "2", "3,\"open"))
                .containsExactly("0 NULL|a", "1 2|NULL");
    }

    @Test
    void theRowsOfAnArrayAreTracedToTheirMessage() {
        assertThat(read(
                        format("json"),
                        PEOPLE,
                        "{\"id\":1}",
                        "[{\"id\":2},{\"id\":3}]",
                        "[{\"id\":4},{\"id\":\"x\"}]",
                        "{\"id\":5}"))
                .containsExactly(
                        "0 1|NULL", "1 2|NULL", "1 3|NULL", "2 unparsable: cannot read column id as INT", "3 5|NULL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            csv  | a ARRAY<INT>, r ROW<x INT, y STRING>, b BYTES, t TIME(0), n TIMESTAMP(9) | 1;2,3;z,AQI=,01:02:03,"2024-01-01 00:00:00.123456789"
            json | m MAP<STRING, ARRAY<DATE>>, s MULTISET<STRING>, r ROW<b BYTES>           | {"m":{"k":["2024-01-01",null]},"s":{"a":2},"r":{"b":"AQI="}}
            """)
    void everyKindOfTypeIsWrittenAsItWasRead(String identifier, String declaration, String message) {
        RowType columns = columns(declaration);
        Batch rows = format(identifier)
                .decoder(columns, all(columns), List.of())
                .create()
                .decode(messages(message), new Findings());
        assertThat(write(format(identifier), columns, rows)).containsExactly(message);
    }

    @Test
    void aMapWithANullKeyIsSetAsideUnlessTheTableSaysHowToWriteIt() {
        RowType columns = columns("m MAP<STRING, INT>");
        Batch rows = Batch.ofRows(FlinkTypes.held(columns), List.of(List.of(Collections.singletonMap(null, 1L))));
        assertThat(write(format("json"), columns, rows).get(0))
                .startsWith("unwritable: ")
                .contains("map-null-key.mode");
        assertThat(write(format("json", "map-null-key.mode", "LITERAL", "map-null-key.literal", "none"), columns, rows))
                .containsExactly("{\"m\":{\"none\":1}}");
    }

    @Test
    void rawKeepsEveryByte() {
        assertThat(read(format("raw"), columns("s STRING"), "a\r\n", "", null))
                .containsExactly("0 a\r\n", "1 ", "2 NULL");
        assertThat(read(format("raw", "charset", "UTF-16LE"), columns("s STRING"), "a\0"))
                .containsExactly("0 a");
        assertThat(read(format("raw", "endianness", "little-endian"), columns("n SMALLINT"), "\1\2", "\1"))
                .containsExactly(
                        "0 513", "1 unparsable: Size of data received for deserializing SMALLINT type is not 2");
    }

    @Test
    void debeziumGivesChangesAndItsOwnMetadata() {
        String update = """
                {"before":{"id":1,"name":"a"},"after":{"id":1,"name":"b"},"op":"u","source":{"table":"t"}}""";
        assertThat(format("debezium-json").changes()).isEqualTo(Changes.RETRACT);
        assertThat(read(format("debezium-json"), PEOPLE, List.of(1), List.of("source.table"), null, update))
                .containsExactly("1 a|t|1", "1 b|t|2");
        assertThat(read(format("debezium-json", "schema-include", "true"), PEOPLE, "{\"payload\":" + update + "}"))
                .containsExactly("0 1|a|1", "0 1|b|2");
        assertThat(read(format("debezium-json"), PEOPLE, "{\"op\":\"d\"}").get(0))
                .contains("REPLICA IDENTITY");
    }

    @Test
    void aMessageInTheOtherDebeziumEnvelopeNamesTheOption() {
        assertThat(read(format("debezium-json"), PEOPLE, "{\"payload\":{\"op\":\"c\"}}")
                        .get(0))
                .contains("schema-include");
    }

    @Test
    void canalFillsOldRowsAndKeepsToItsTables() {
        String update = """
                {"database":"d","table":"%s","type":"UPDATE","data":[{"id":"1","name":"b"}],"old":[{"name":"a"}]}""";
        assertThat(read(
                        format("canal-json", "table.include", "t\\d"),
                        PEOPLE,
                        update.formatted("u"),
                        update.formatted("t1")))
                .containsExactly("1 1|a|1", "1 1|b|2");
    }

    @Test
    void changesAreWrittenWithTheirKinds() {
        Batch delete = Batch.ofRows(
                List.of(DataType.INT, DataType.STRING, Changes.TYPE),
                List.of(List.of(1L, Text.of("a"), (long) Changes.DELETE)));
        assertThat(write(format("debezium-json"), PEOPLE, delete))
                .containsExactly("{\"before\":{\"id\":1,\"name\":\"a\"},\"after\":null,\"op\":\"d\"}");
        assertThat(write(format("canal-json"), PEOPLE, delete))
                .containsExactly("{\"data\":[{\"id\":1,\"name\":\"a\"}],\"type\":\"DELETE\"}");
    }

    @Test
    void whatCannotWorkIsRefusedBeforeAJobRuns() {
        assertThatThrownBy(() -> format("avro")).hasMessage("there is no format 'avro'");
        assertThatThrownBy(() -> format("csv", "field-delimiter", "||"))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining("'csv.field-delimiter' must be a string with single character");
        assertThatThrownBy(() -> format("raw").decoder(PEOPLE, List.of(0), List.of()))
                .hasMessageContaining("only supports single physical column");
        assertThatThrownBy(() -> format("csv").encoder(columns("m MAP<INT, INT>")))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining("MAP<INT, INT>");
    }

    private static FlinkFormat format(String identifier, String... options) {
        Map<String, String> named = new HashMap<>();
        for (int index = 0; index < options.length; index += 2) {
            named.put(identifier + "." + options[index], options[index + 1]);
        }
        return FlinkFormat.of(identifier, identifier + ".", named);
    }

    private static RowType columns(String declaration) {
        return (RowType) LogicalTypeParser.parse("ROW<" + declaration + ">", FlinkFormatTest.class.getClassLoader());
    }

    private static List<Integer> all(RowType columns) {
        return IntStream.range(0, columns.getFieldCount()).boxed().toList();
    }

    private static BytesVector messages(String... texts) {
        BytesVector messages = new BytesVector(texts.length);
        Stream.of(texts).forEach(text -> messages.appendBoxed(text == null ? null : Text.of(text)));
        return messages;
    }

    private static List<String> read(FlinkFormat format, RowType columns, String... texts) {
        return read(format, columns, all(columns), List.of(), texts);
    }

    /** Each row's message, then its values or its problem. */
    private static List<String> read(
            FlinkFormat format, RowType columns, List<Integer> wanted, List<String> metadata, String... texts) {
        Findings findings = new Findings();
        Batch rows = format.decoder(columns, wanted, metadata).create().decode(messages(texts), findings);
        List<String> lines = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            Findings.Finding finding = findings.byRow().get(row);
            if (finding != null) {
                lines.add(findings.messageOf(row) + " " + finding.kind().label() + ": " + finding.reason());
            } else if (!findings.isRemoved(row)) {
                lines.add(findings.messageOf(row) + " "
                        + rows.row(row).stream()
                                .map(value -> Objects.toString(value, "NULL"))
                                .collect(Collectors.joining("|")));
            }
        }
        return lines;
    }

    private static List<String> write(FlinkFormat format, RowType columns, Batch rows) {
        Encoder encoder = format.encoder(columns).create();
        List<String> lines = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            ByteBuilder out = new ByteBuilder();
            Findings findings = new Findings();
            lines.add(
                    encoder.encode(rows, row, out, findings)
                            ? out.toString()
                            : "unwritable: " + findings.byRow().get(row).reason());
        }
        return lines;
    }
}
