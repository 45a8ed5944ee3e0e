package dev.millrace.format;

import static dev.millrace.core.type.DataType.INT;
import static dev.millrace.core.type.DataType.STRING;
import static dev.millrace.core.type.DataType.TIMESTAMP;
import static dev.millrace.format.Decoded.columns;
import static dev.millrace.format.Decoded.delimited;
import static dev.millrace.format.Decoded.serDe;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Text as people type and save it gives the right value, or a reason that says what to do. */
class UntidyTextTest {
    private static final List<Column> ORDERS = List.of(new Column("order_id", INT), new Column("shop", STRING));
    private static final RowFormat COMMAS = delimited(",", null, null);
    private static final RowFormat CSV = serDe("OpenCSVSerde");
    private static final RowFormat JSON = serDe("JsonSerDe");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            number | １２．５                       | 12.50
            number | '\u00A012\u3000'             | 12.00
            number | '\u200B−7'                   | -7.00
            number | '\u00A0'                     | NULL
            number | 1,234.5                      | 1234.50
            number | -1,234,567                   | -1234567.00
            number | '1\u202F234'                 | 1234.00
            time   | ２０２０－０９－１７\u00A0１５：１２ | 2020-09-17 15:12:00
            time   | 2020年9月17日 15时12分30秒       | 2020-09-17 15:12:30
            time   | 4-MAR-2024                   | 2024-03-04 00:00:00
            time   | Sept. 4th, 2024, 3:12 PM     | 2024-09-04 15:12:00
            time   | Mon, 04 Mar 2024 10:15:00 +0800 | 2024-03-04 02:15:00
            """)
    void readsAValueThatHasOneMeaning(String kind, String text, String value) {
        assertThat(value(kind, text).rows()).containsExactly(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            number | 1,200       | a comma may mark thousands or a fraction
            number | 1.234,50    | a comma may mark thousands or a fraction
            number | 0,123.5     | a comma may mark thousands or a fraction
            number | 10²         | cannot read
            number | 12 34       | cannot read
            number | 50%         | write the number alone
            number | ￥12        | write the number alone
            number | N/A         | NULL DEFINED AS 'N/A'
            number | "12"        | OpenCSVSerde
            time   | 04/03/2024  | order of day, month and year
            time   | 17/09/2020  | order of day, month and year
            time   | 17-Sep-20   | order of day, month and year
            time   | 31 Feb 2024 | cannot read
            time   | 4 Mat 2024  | cannot read
            time   | 1600326720  | unit of a count
            """)
    void explainsAValueThatHasNoneOrTwo(String kind, String text, String remedy) {
        Decoded decoded = value(kind, text);
        assertThat(decoded.rows()).containsExactly("NULL unparsable");
        assertThat(decoded.reason(0)).contains("'" + text + "'", remedy);
    }

    @ParameterizedTest
    @ValueSource(strings = {"order_id,shop", "\uFEFFORDER_ID, Shop\r\n", "\"Order ID\",\"Shop\"", "orderId,shop,note"})
    void setsAHeaderAsideWhereverItIsAndWhateverIsRead(String header) {
        for (RowFormat format : List.of(COMMAS, CSV)) {
            Decoded decoded = onlyTheShop(format, header, "1,north", header, "2,shop");
            assertThat(decoded.rows()).containsExactly("removed unparsable", "north", "removed unparsable", "shop");
            assertThat(decoded.reason(2)).contains("is a header", "--skip-header");
            assertThat(Decoded.of(ORDERS, format, "1,north", header).rows())
                    .containsExactly("1|north", "removed unparsable");
        }
    }

    @Test
    void notesAFirstRowThatOnlyLooksLikeAHeader() {
        Decoded decoded = onlyTheShop(COMMAS, "", "订单,门店", "x,north");
        assertThat(decoded.rows()).containsExactly("removed", "门店 unparsable", "north");
        assertThat(decoded.reason(1)).contains("may be a header");
        assertThat(Decoded.of(List.of(new Column("word", STRING)), RowFormat.UNSPECIFIED, "word", "word")
                        .rows())
                .containsExactly("word unparsable", "word");
    }

    @Test
    void takesLettersForValues() {
        List<Column> letters = List.of(new Column("a", STRING), new Column("b", STRING));
        assertThat(Decoded.of(letters, COMMAS, "a,b", "b,a").rows()).containsExactly("a|b", "b|a");
    }

    @Test
    void objectsToAHeaderInAnotherOrderEvenIfItIsSkipped() throws IOException {
        assertThat(FileRows.of(ORDERS, COMMAS, 2, "Orders\nShop,Order ID\n7,1\n")
                        .problems())
                .singleElement()
                .asString()
                .startsWith("2: the row is a header that has the columns in another order");
        assertThat(FileRows.of(ORDERS, COMMAS, 2, "Orders\nOrder ID,Shop\n7,1,\n"))
                .isEqualTo(new FileRows(List.of("7|1"), List.of()));
    }

    @Test
    void explainsRowsOfTheWrongShape() throws IOException {
        FileRows read = FileRows.of(ORDERS, COMMAS, 0, "1,a\n\t\u00A0\n2;b\n3,\"c, d\"\n4,\"e\",f\n,\n\032");
        assertThat(read.problems())
                .satisfiesExactly(
                        problem -> assertThat(problem).startsWith("3: ").contains("if ';' separates them"),
                        problem -> assertThat(problem).startsWith("4: ").contains("OpenCSVSerde"),
                        problem -> assertThat(problem).startsWith("6: ").contains("only delimiters"));
        assertThat(read.rows()).hasSize(5);
    }

    @Test
    void aQuoteLeftOpenInAFileSpoilsOnlyItsLine() throws IOException {
        assertThat(FileRows.of(ORDERS, CSV, 0, "1,\"a\n2,b\n3, \"c\r\nd\"\n4,\"e\n5,f")
                        .rows())
                .containsExactly("removed unparsable", "2|b", "3|c\r\nd", "removed unparsable", "5|f");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'order_id':1,'shop':'}['}\n\n{'ORDER_ID ':2}",
                "{\r\n  'order_id': 1,\r\n  'shop': '}['\r\n}\r\n{'order_id':\r\n2}\r\n",
                "[{'order_id':1,'shop':'}['},{'order_id':2,'x':[{},'\\'']}]",
                "\uFEFF[\n  {\n    'order_id': 1, 'shop': '}['\n  }, {\n    'order_id': 2\n  },\n]\n[]\n"
            })
    void readsJsonHoweverItIsLaidOut(String text) throws IOException {
        assertThat(FileRows.of(ORDERS, JSON, 0, text.replace('\'', '"')))
                .isEqualTo(new FileRows(List.of("1|}[", "2|NULL"), List.of()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'order_id':1", "{'order_id':1,", "{'order_id':", "{'shop':'no", "{'x':[", "{"})
    void jsonThatIsCutShortSpoilsOnlyItsLine(String broken) throws IOException {
        FileRows read =
                FileRows.of(ORDERS, JSON, 0, (broken + "\n{'order_id':2}\n{'order_id':3}\n").replace('\'', '"'));
        assertThat(read.rows()).containsExactly("removed unparsable", "2|NULL", "3|NULL");
    }

    @Test
    void namesAKeyThatIsNearlyAColumn() {
        Decoded decoded = Decoded.of(
                ORDERS,
                JSON,
                "{\"orderId\":1,\"shop\":\"a\"}",
                "{\"order-id\":2,\"shop\":\"\\n\"}",
                "{\"orderId\":3,\"order_id\":4,\"_shop\":\"b\"}");
        assertThat(decoded.rows()).containsExactly("NULL|a short", "NULL|\n short", "4|NULL");
        assertThat(decoded.reason(0)).contains("column order_id", "'orderId'");
    }

    @Test
    void readsJsonToItsStatedDepth() {
        String deepest = "[".repeat(999) + "]".repeat(999);
        Decoded decoded = Decoded.of(ORDERS, JSON, "{\"shop\":" + deepest + "}", "{\"shop\":[" + deepest + "]}");
        assertThat(decoded.rows()).containsExactly("NULL|" + deepest, "removed unparsable");
    }

    @Test
    void refusesAFileThatIsNoText() {
        assertThatThrownBy(() -> FileRows.of(ORDERS, COMMAS, 1, "a\n1,b\n".getBytes(UTF_16)))
                .hasMessageContaining("UTF-16");
        assertThatThrownBy(() -> FileRows.of(ORDERS, COMMAS, 0, "PK\3\4")).hasMessageContaining("workbook");
        assertThatThrownBy(() ->
                        FileRows.of(ORDERS, serDe("OpenCSVSerde", "serialization.encoding", "GBK"), 0, "\uFEFF1,北"))
                .hasMessageContaining("says UTF-8");
    }

    private static Decoded value(String kind, String text) {
        DataType type = kind.equals("time") ? TIMESTAMP : new DataType.Decimal(12, 2);
        return Decoded.of(columns(type), RowFormat.UNSPECIFIED, text);
    }

    private static Decoded onlyTheShop(RowFormat format, String... messages) {
        return Decoded.of(
                ORDERS,
                format,
                Map.of(),
                List.of(1),
                Stream.of(messages).map(text -> text.getBytes(UTF_8)).toList());
    }
}
