package dev.millrace.benchmarks.parity;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A column that every input table has. Values come from few choices, so that any scalar can be a key, and floating
 * ones are quarters, so that their sums do not depend on order.
 *
 * @param json draws a value that is not NULL
 */
record Field(String name, String type, Function<Dice, String> json) {
    static final List<Field> SCALARS = List.of(
            new Field("k", "INT", dice -> dice.oneIn(5) ? "7" : Integer.toString(dice.between(-2, 25))),
            quoted(
                    "s",
                    "STRING",
                    "",
                    "a",
                    "A",
                    "a ",
                    "b",
                    "订单",
                    "12",
                    "eight by",
                    "more than sixteen bytes, 1",
                    "more than sixteen bytes, 2"),
            new Field("n", "BIGINT", dice -> dice.oneIn(20) ? "5000000000" : Integer.toString(dice.between(-5, 12))),
            plain("tiny", "TINYINT", "-128", "-1", "0", "3", "100", "127"),
            plain("small", "SMALLINT", "-300", "0", "1", "7", "32000"),
            plain("price", "DECIMAL(10, 2)", "-0.01", "0", "1.5", "7", "19.99", "99999999.99"),
            plain("wide", "DECIMAL(30, 6)", "-1.000001", "0", "1.5", "7", "123456789012345678901.123456"),
            plain("f", "DOUBLE", "-2.25", "0", "0.5", "1.5", "7", "1048576.75"),
            plain("r", "FLOAT", "-0.75", "0", "1.5", "7", "100.25"),
            plain("flag", "BOOLEAN", "true", "false"),
            quoted("dt", "DATE", "1969-12-31", "1970-01-01", "2024-02-29", "2025-12-31"),
            quoted("tm", "TIME(0)", "00:00:00", "09:30:15", "23:59:59"),
            quoted(
                    "micro",
                    "TIMESTAMP(6)",
                    "1969-12-31 23:59:59.999999",
                    "2025-01-01 00:00:00",
                    "2025-01-01 00:00:00.000001"),
            quoted(
                    "nano",
                    "TIMESTAMP(9)",
                    "1960-01-01 00:00:00.5",
                    "2025-01-01 00:00:00.000000001",
                    "2025-01-01 00:00:00.000000002"),
            quoted(
                    "instant",
                    "TIMESTAMP_LTZ(3)",
                    "1969-12-31 23:59:59.999Z",
                    "2025-03-09 10:00:00Z",
                    "2025-06-30 20:00:00.123Z"));

    static final List<Field> ALL = Stream.concat(
                    SCALARS.stream(),
                    Stream.of(
                            quoted("raw_bytes", "BYTES", "", "AA==", "/wAB", "aGVsbG8gd29ybGQ="),
                            plain("tags", "ARRAY<INT>", "[]", "[1]", "[7,null,7]", "[3,2,1,0]"),
                            plain("attributes", "MAP<STRING, INT>", "{}", "{\"a\":1}", "{\"b\":null,\"a\":2}"),
                            plain(
                                    "pair",
                                    "ROW<x INT, y STRING>",
                                    "{\"x\":1,\"y\":\"a\"}",
                                    "{\"x\":null,\"y\":\"\"}",
                                    "{\"x\":7}")))
            .toList();

    private static Field plain(String name, String type, String... values) {
        return new Field(name, type, dice -> dice.pick(values));
    }

    private static Field quoted(String name, String type, String... values) {
        return new Field(name, type, dice -> '"' + dice.pick(values) + '"');
    }
}
