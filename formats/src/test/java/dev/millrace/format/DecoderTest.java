package dev.millrace.format;

import static dev.millrace.core.type.DataType.BINARY;
import static dev.millrace.core.type.DataType.INT;
import static dev.millrace.core.type.DataType.STRING;
import static dev.millrace.core.type.DataType.TIMESTAMP;
import static dev.millrace.format.Decoded.columns;
import static dev.millrace.format.Decoded.delimited;
import static dev.millrace.format.Decoded.serDe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What each format makes of tidy and untidy messages. */
class DecoderTest {
    private static final List<Column> ID_AND_NOTE = columns(INT, STRING);
    private static final Charset GBK = Charset.forName("GBK");

    @Test
    void untidyMessages() {
        Decoded decoded = Decoded.of(
                columns(STRING, INT, TIMESTAMP),
                RowFormat.UNSPECIFIED,
                "\uFEFFa, 2 , 2020/9/17 15:12\r\n",
                "",
                "\n",
                "\"c,two,",
                "d",
                "e,5,,extra",
                ",\\N,\\N");
        assertThat(decoded.rows())
                .containsExactly(
                        "a|2|2020-09-17 15:12:00",
                        "removed",
                        "removed",
                        "\"c|NULL|NULL unparsable",
                        "d|NULL|NULL short",
                        "e|5|NULL",
                        "|NULL|NULL");
        assertThat(decoded.reason(3)).isEqualTo("column c1 (int): cannot read 'two'");
        assertThat(decoded.reason(4)).isEqualTo("expected 3 fields but found 1");
        assertThat(decoded.findings().rowsWithExtraFields()).isEqualTo(1);
    }

    @Test
    void oneColumnTakesTheWholeMessage() {
        assertThat(Decoded.of(columns(STRING), RowFormat.UNSPECIFIED, "a,b\nc\n")
                        .rows())
                .containsExactly("a,b\nc");
        assertThat(Decoded.of(columns(BINARY), RowFormat.UNSPECIFIED, "abcd\n").rows())
                .containsExactly("abcd\n");
    }

    @Test
    void theTextForNullMayBeANumber() {
        assertThat(Decoded.of(ID_AND_NOTE, delimited(",", null, "-1"), "-1,-1", "-10,\\N")
                        .rows())
                .containsExactly("NULL|NULL", "-10|\\N");
    }

    @Test
    void nestedDelimitedValues() {
        List<Column> columns = columns(
                new DataType.ArrayOf(INT), new DataType.MapOf(STRING, STRING), new DataType.StructOf(ID_AND_NOTE));
        RowFormat format = new RowFormat.Delimited(",", "\\", ";", ":", "\n", null);
        assertThat(Decoded.of(columns, format, "1;\\N,a\\;b:x:y;c,7", "1;x,,\\N")
                        .rows())
                .containsExactly(
                        "[1,null]|{\"a;b\":\"x:y\",\"c\":null}|{\"c0\":7,\"c1\":null}", "NULL|NULL|NULL unparsable");
    }

    @Test
    void noQuoteOutlivesItsMessage() {
        Decoded decoded = Decoded.of(
                ID_AND_NOTE,
                serDe("OpenCSVSerde"),
                "1,\"abc",
                "2,ok",
                "\"3\", \"a,\"\"b\"\"\" ",
                "4,5\" C:\\",
                "5,\"\\N\"",
                "6,\\N",
                "7,\"a\"b");
        assertThat(decoded.rows())
                .containsExactly(
                        "removed unparsable",
                        "2|ok",
                        "3|a,\"b\"",
                        "4|5\" C:\\",
                        "5|\\N",
                        "6|NULL",
                        "removed unparsable");
        assertThat(decoded.reason(0)).isEqualTo("the quote that opens field 2 is never closed");
    }

    @Test
    void csvCharactersCanBeChosen() {
        RowFormat format = serDe("OpenCSVSerde", "separatorChar", "\t", "quoteChar", "'", "escapeChar", "\\");
        assertThat(Decoded.of(ID_AND_NOTE, format, "1\t'it\\'s\tC:\\x'").rows()).containsExactly("1|it's\tC:\\x");
    }

    @Test
    void jsonKeysMayDifferFromThoseOfTheFirstRow() {
        Decoded decoded = Decoded.of(
                columns(INT, STRING),
                serDe("JsonSerDe"),
                "{\"c0\":1,\"x\":0,\"C1\":\"a\",\"\\ud83d\":0,\"y\":0}",
                "{ \"c0\" : 2, \"x\":0, \"C1\":\"b\"}",
                "{\"c1\":\"c\",\"c0\":3}",
                "{\"c00\":4,\"c\\u0030\":5,\"C1\":\"d\",\"c1\":\"e\"}",
                "{\"c0\":6}",
                "{\"c0\":7,\"x\"}");
        assertThat(decoded.rows()).containsExactly("1|a", "2|b", "3|c", "5|e", "6|NULL", "removed unparsable");
    }

    @Test
    void json() {
        Decoded decoded = Decoded.of(
                columns(INT, STRING, new DataType.ArrayOf(new DataType.StructOf(ID_AND_NOTE))),
                serDe("JsonSerDe"),
                "{\"C1\": {\"a\": [1, \"}\"]}, \"c0\": \"7\", \"x\": {\"c0\": 1}}",
                "{\"c2\": [{\"C0\": 1, \"c1\": [2], \"y\": []}, null], \"c1\": 1.50, \"c0\": null}",
                "{\"c0\": 1.5, \"c1\": \"\\ud83d\\ude00\"}",
                "{\"c1\": \"\\ud83d\"}",
                "{\"c2\": 5}",
                "{\"other\": 1}",
                "{\"c0\": 1",
                "{\"c0\": 1} {}",
                "[1]",
                " ",
                "{\"x\":" + "[".repeat(100_000));
        assertThat(decoded.rows())
                .containsExactly(
                        "7|{\"a\": [1, \"}\"]}|NULL",
                        "NULL|1.50|[{\"c0\":1,\"c1\":\"[2]\"},null]",
                        "NULL|😀|NULL unparsable",
                        "NULL|NULL|NULL unparsable",
                        "NULL|NULL|NULL unparsable",
                        "NULL|NULL|NULL short",
                        "removed unparsable",
                        "removed unparsable",
                        "removed unparsable",
                        "removed",
                        "removed unparsable");
        assertThat(decoded.reason(6)).isEqualTo("not JSON: Unexpected end-of-input: expected close marker for Object");
        assertThat(decoded.reason(10)).startsWith("JSON past a limit").endsWith("(1000)");
    }

    @Test
    void halfOfAGbkCharacterIsNoDelimiter() {
        String tricky = new String(new byte[] {(byte) 0x81, '|', (byte) 0x81, '\\'}, GBK);
        List<byte[]> messages = List.of((tricky + "|1").getBytes(GBK), new byte[] {(byte) 0x81, ' ', '|', '2'});
        assertThat(Decoded.of(
                                columns(STRING, INT),
                                delimited("|", "\\", null),
                                Map.of("serialization.encoding", "GBK"),
                                List.of(0, 1),
                                messages)
                        .rows())
                .containsExactly(tricky + "|1", "NULL|2 unparsable");
    }

    @Test
    void theWrongEncodingIsNamedIfTheColumnIsUsed() {
        List<byte[]> messages = List.of("1,中文".getBytes(GBK));
        assertThat(Decoded.of(ID_AND_NOTE, RowFormat.UNSPECIFIED, Map.of(), List.of(1), messages)
                        .reason(0))
                .contains("column c1 (string)", "serialization.encoding");
        assertThat(Decoded.of(ID_AND_NOTE, RowFormat.UNSPECIFIED, Map.of(), List.of(0), messages)
                        .rows())
                .containsExactly("1");
    }

    @Test
    void declarationsThatCannotWorkAreRefused() {
        Map.of(
                        serDe("AvroSerDe"),
                        "unknown SerDe",
                        serDe("MultiDelimitSerDe"),
                        "needs its delimiter",
                        serDe("JsonSerDe", "serialization.encoding", "GBQ"),
                        "unknown encoding 'GBQ'",
                        serDe("OpenCSVSerde", "quoteChar", "''"),
                        "quoteChar takes one ASCII character",
                        delimited("", null, null),
                        "a delimiter is empty",
                        delimited(",", ",", null),
                        "cannot be escaped",
                        delimited(",", null, "a,b"),
                        "is part of the text for NULL",
                        new RowFormat.Delimited(",", null, ",", null, null, null),
                        "is used at two levels")
                .forEach((format, message) -> assertThatThrownBy(
                                () -> TextFormat.forStream(columns(new DataType.ArrayOf(INT)), format, Map.of()))
                        .isInstanceOf(MillraceException.class)
                        .hasMessageContaining(message));
    }
}
