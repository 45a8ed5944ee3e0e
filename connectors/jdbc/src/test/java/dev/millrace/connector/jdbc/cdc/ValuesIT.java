package dev.millrace.connector.jdbc.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The snapshot and the binlog give the same, right value of each type. The server is at +08:00, and the session in UTC. */
class ValuesIT extends OnMySql {
    /** A column, and pairs of a literal and what it should give. */
    private record Case(String mysqlType, String declaredType, String... literalsAndValues) {}

    private static final List<Case> CASES = List.of(
            new Case("TINYINT", "TINYINT", "-128", "-128", "127", "127"),
            new Case("TINYINT UNSIGNED", "SMALLINT", "255", "255"),
            new Case("BOOLEAN", "BOOLEAN", "TRUE", "true", "0", "false"),
            new Case("SMALLINT UNSIGNED ZEROFILL", "INT", "65535", "65535", "7", "7"),
            new Case("MEDIUMINT", "INT", "-8388608", "-8388608", "8388607", "8388607"),
            new Case("MEDIUMINT UNSIGNED", "INT", "16777215", "16777215"),
            new Case("INT", "STRING", "-2147483648", "-2147483648"),
            new Case("INT UNSIGNED", "BIGINT", "4294967295", "4294967295"),
            new Case("BIGINT", "BIGINT", "-9223372036854775808", "-9223372036854775808"),
            new Case("BIGINT UNSIGNED", "DECIMAL(20, 0)", "18446744073709551615", "18446744073709551615", "1", "1"),
            new Case(
                    "FLOAT",
                    "FLOAT",
                    "1.2345678",
                    "1.2345678",
                    "-3.4e38",
                    "-3.4E38",
                    "-0e0",
                    "0.0",
                    "1e-45",
                    "1.4E-45"),
            new Case("FLOAT(7, 3)", "DOUBLE", "1234.567", "1234.567"),
            new Case("FLOAT(30)", "DOUBLE", "0.1", "0.1"),
            new Case(
                    "DOUBLE",
                    "DOUBLE",
                    "0.30000000000000004",
                    "0.30000000000000004",
                    "1.7976931348623157e308",
                    "1.7976931348623157E308"),
            new Case("DOUBLE(30, 2) ZEROFILL", "DOUBLE", "1234.567", "1234.57"),
            new Case("DECIMAL(10, 4)", "DECIMAL(10, 4)", "-123.45", "-123.4500", "0", "0.0000", "-0.0001", "-0.0001"),
            new Case("DECIMAL(8, 2) ZEROFILL", "STRING", "1.5", "1.50"),
            new Case("DECIMAL(18, 18)", "DECIMAL(18, 18)", "-0.000000000000000001", "-0.000000000000000001"),
            new Case("NUMERIC", "BIGINT", "1000000000", "1000000000"),
            new Case(
                    "DECIMAL(65, 30)",
                    "STRING",
                    "-10000000000000000000000000000000001.5",
                    "-10000000000000000000000000000000001.500000000000000000000000000000"),
            new Case("BIT", "BOOLEAN", "1", "true", "0", "false"),
            new Case("BIT(12)", "BINARY(2)", "b'101000000001'", "010a"),
            new Case("BIT(64)", "DECIMAL(20, 0)", "0xFFFFFFFFFFFFFFFE", "18446744073709551614"),
            new Case("YEAR", "INT", "2155", "2155", "1901", "1901", "0", "0"),
            new Case(
                    "DATE",
                    "DATE",
                    "'1000-01-01'",
                    "1000-01-01",
                    "'9999-12-31'",
                    "9999-12-31",
                    "'0000-00-00'",
                    "NULL",
                    "'2024-02-00'",
                    "NULL",
                    "'2023-02-30'",
                    "NULL"),
            new Case("DATE", "INT", "'1970-01-03'", "2"),
            new Case("TIME", "TIME(0)", "'23:59:59'", "86399000"),
            new Case("TIME", "STRING", "'-838:59:59'", "-838:59:59", "'24:00:00'", "24:00:00"),
            new Case(
                    "TIME(1)",
                    "STRING",
                    "'-00:00:00.1'",
                    "-00:00:00.1",
                    "'-01:02:03.9'",
                    "-01:02:03.9",
                    "'01:02:03.4'",
                    "01:02:03.4"),
            new Case("TIME(4)", "STRING", "'-100:00:01.0001'", "-100:00:01.0001"),
            new Case("TIME(6)", "BIGINT", "'-00:00:01.000001'", "-1000001", "'00:00:00.999999'", "999999"),
            new Case(
                    "DATETIME",
                    "TIMESTAMP(0)",
                    "'2024-03-10 02:30:00'",
                    "2024-03-10 02:30:00",
                    "'0000-00-00'",
                    "NULL",
                    "'1582-10-10'",
                    "1582-10-10 00:00:00"),
            new Case("DATETIME(3)", "TIMESTAMP(3)", "'1969-12-31 23:59:59.999'", "1969-12-31 23:59:59.999"),
            new Case("DATETIME(6)", "TIMESTAMP(6)", "'9999-12-31 23:59:59.999999'", "9999-12-31 23:59:59.999999"),
            new Case("DATETIME(1)", "TIMESTAMP_LTZ(3)", "'1970-01-01 08:00:01.5'", "1500000"),
            new Case("DATETIME", "BIGINT", "'1970-01-01 00:00:01'", "1000"),
            new Case("TIMESTAMP", "TIMESTAMP(0)", "'2024-01-01 00:00:00'", "2024-01-01 00:00:00", "0", "NULL"),
            new Case("TIMESTAMP(5)", "TIMESTAMP_LTZ(6)", "'1970-01-01 08:00:01.00001'", "1000010"),
            new Case("CHAR(5)", "STRING", "' a  '", " a", "''", ""),
            new Case("CHAR(255)", "STRING", "'宽😀'", "宽😀"),
            new Case("CHAR(4) CHARSET gbk", "STRING", "'中文 '", "中文"),
            new Case("CHAR(4) CHARSET utf16", "STRING", "'😀 '", "😀"),
            new Case("VARCHAR(10) CHARSET latin1", "STRING", "'é€ '", "é€ "),
            new Case("VARCHAR(10) COLLATE gb18030_bin", "STRING", "'𠀀'", "𠀀"),
            new Case("NATIONAL VARCHAR(100)", "STRING", "'文'", "文"),
            new Case("VARCHAR(5)", "INT", "'12'", "12", "'x'", "NULL"),
            new Case("TINYTEXT", "STRING", "'a'", "a"),
            new Case("MEDIUMTEXT CHARSET big5", "STRING", "'繁'", "繁"),
            new Case("BINARY(4)", "BINARY(4)", "0x0100", "01000000", "0x20202020", "20202020", "''", "00000000"),
            new Case("VARBINARY(300)", "BYTES", "0xFF0020", "ff0020"),
            new Case("LONGBLOB", "BYTES", "0x00", "00"),
            new Case(
                    "ENUM('a', 'it''s', 'b\\\\c', '中,文')",
                    "STRING",
                    "2",
                    "it's",
                    "3",
                    "b\\c",
                    "4",
                    "中,文",
                    "'none'",
                    ""),
            new Case("ENUM('😀', 'why?', 'x')", "STRING", "1", "😀", "2", "why?"),
            new Case("SET('a', '😀', '?')", "STRING", "7", "a,😀,?"),
            new Case("SET('a', 'b', 'c')", "ARRAY<STRING>", "'c,a'", "[\"a\",\"c\"]", "''", "[]"),
            new Case(
                    "SET("
                            + IntStream.range(0, 64)
                                    .mapToObj(bit -> "'" + bit + "'")
                                    .collect(Collectors.joining(",")) + ")",
                    "STRING",
                    "'0,63'",
                    "0,63"),
            new Case(
                    "JSON",
                    "STRING",
                    "'{\"bb\": [1, 2.0, null], \"c\": \"x \\\\\" y\"}'",
                    "{\"c\":\"x \\\" y\",\"bb\":[1,2.0,null]}",
                    "'null'",
                    "null"),
            new Case("POINT", "BYTES", "POINT(1, 0)", "000000000101000000000000000000f03f0000000000000000"));

    private static final int ROWS = 6;

    @Test
    void bothGiveTheRightValueOfEveryType() throws IOException {
        String create = "CREATE TABLE t (id INT PRIMARY KEY, "
                + each(index -> "c" + index + " " + CASES.get(index).mysqlType()) + ")";
        String declared =
                "id INT, " + each(index -> "c" + index + " " + CASES.get(index).declaredType());
        String insert = IntStream.range(0, ROWS)
                .mapToObj(row -> "(" + row + ", " + each(index -> part(index, 2 * row)) + ")")
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", ""));
        List<String> expected = IntStream.range(0, ROWS)
                .mapToObj(row -> row + "," + each(index -> part(index, 2 * row + 1)))
                .toList();
        sql("SET GLOBAL time_zone = '+08:00'");
        try {
            sql(create);
            Follower fromBinlog = follow(declared);
            sql("DROP TABLE t", create, "SET sql_mode = 'ALLOW_INVALID_DATES'", insert);
            Follower fromSnapshot = follow(declared);
            fromBinlog.catchUp();
            fromSnapshot.catchUp();

            assertThat(fromBinlog.rows()).containsExactlyElementsOf(expected);
            assertThat(fromSnapshot.rows()).containsExactlyElementsOf(expected);
            assertThat(fromSnapshot.problems).singleElement().asString().contains("is declared INT", "'x'");
            sql("DELETE FROM t");
            assertThat(fromSnapshot.catchUp()).hasSize(ROWS);
            assertThat(fromSnapshot.rows()).isEmpty();
        } finally {
            sql("SET GLOBAL time_zone = DEFAULT");
        }
    }

    @Test
    void printsJsonAsTheServerDoes() throws IOException {
        Random random = new Random(5);
        List<String> values = new ArrayList<>(List.of(
                "JSON_ARRAY(1.50, -0.001, 0e0, -0e0, 5e-324, 2e23, 18446744073709551615, -9223372036854775808, 65535, 4294967295, -32769, TRUE)",
                "JSON_ARRAY(DATE '2024-02-29', TIME '-838:59:59', TIME '01:02:03.04', TIMESTAMP '2024-01-02 03:04:05.000006')",
                "JSON_ARRAY(0xCAFE, CAST(REPEAT('x', 200) AS BINARY), b'101')",
                "JSON_OBJECT('', CHAR(1, 8, 9, 10, 12, 13, 31, 34, 47, 92, 127 USING utf8mb4), '键😀', JSON_OBJECT(), 'e', JSON_ARRAY())",
                "JSON_OBJECT('big', REPEAT('y', 70000), 'n', 70000, 'in', JSON_ARRAY(1, JSON_ARRAY(NULL)))",
                "'\"text\"'",
                "'7'"));
        for (int exponent = -25; exponent <= 25; exponent++) {
            values.add("JSON_ARRAY(1e" + exponent + ", -1.25e" + exponent + ", " + (1 + random.nextDouble()) + "e"
                    + exponent + ", -" + (1 + random.nextDouble()) + "e" + exponent + ", "
                    + Math.scalb(1.0, 7 * exponent) + " + 0e0)");
        }
        sql("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, j JSON)");
        Follower follower = follow("j STRING", "use.legacy.json.format", "false");
        sql(values.stream().collect(Collectors.joining("), (", "INSERT INTO t (j) VALUES (", ")")));
        sql("UPDATE t SET j = JSON_REMOVE(JSON_SET(j, '$.big', 'short'), '$.in[0]') WHERE id = 5");
        follower.catchUp();

        assertThat(follower.rows()).containsExactlyElementsOf(sorted("SELECT j FROM t"));
    }

    @Test
    void honoursTheOptionsForZonesAndBytes() throws IOException {
        sql(
                "CREATE TABLE t (at TIMESTAMP, raw BLOB)",
                "SET time_zone = '+00:00'",
                "INSERT INTO t VALUES ('2024-07-01 12:00:00', 0xFF00)");
        Follower follower = follow(
                "`at` TIMESTAMP(3), `raw` STRING",
                "server-time-zone",
                "America/New_York",
                "debezium.binary.handling.mode",
                "base64");
        sql("UPDATE t SET at = at + INTERVAL 6 MONTH");

        assertThat(follower.catchUp())
                .containsExactly(
                        "+I 2024-07-01 08:00:00,/wA=", "-U 2024-07-01 08:00:00,/wA=", "+U 2025-01-01 07:00:00,/wA=");
    }

    private static String each(IntFunction<String> text) {
        return IntStream.range(0, CASES.size()).mapToObj(text).collect(Collectors.joining(","));
    }

    private static String part(int column, int index) {
        String[] parts = CASES.get(column).literalsAndValues();
        return index < parts.length ? parts[index] : "NULL";
    }
}
