package dev.millrace.benchmarks.interfaces;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.benchmarks.trial.Checksum;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The messages that pipelines read, and how each dialect declares them. All are sales, with the {@link #SALE} columns
 * first. A message depends only on the seed and on its own number.
 */
enum Input {
    DELIMITED,
    /** Strings are quoted, and hold commas. */
    QUOTED_CSV,
    JSON,
    /** A quarter of the messages are updates. */
    DEBEZIUM_JSON,
    CANAL_JSON,
    /** 100 columns, half of them strings. */
    WIDE,
    /** The channel is 4 KB long. */
    LONG_STRINGS,
    /** The user is three objects deep, and the channel in an array of objects. */
    NESTED_JSON,
    /** Users and channels have Chinese names. */
    GBK,
    /** One user has half the rows. */
    SKEWED,
    MANY_PARTITIONS,
    /** Each time is up to 4 s behind its place, which is within the watermark's delay. */
    OUT_OF_ORDER;

    static final String SALE = "id BIGINT, ts BIGINT, user_id STRING, channel STRING, amount BIGINT";

    private static final long START_MILLIS = 1_735_689_600_000L;
    private static final int ROWS_PER_MILLI = 25;
    private static final int USERS = 10_000;
    private static final int MORE_COLUMNS = 95;
    private static final int LONG_STRING_BYTES = 4096;
    private static final List<String> CHANNELS = List.of("web", "mobile", "store", "phone");
    private static final List<String> CHINESE_CHANNELS = List.of("网上商城", "手机客户端", "实体门店", "电话订购");
    private static final Charset GBK_CHARSET = Charset.forName("GBK");

    /** One row of {@link #SALE}. */
    record Sale(long id, long ts, String user, String channel, long amount) {
        private String delimited() {
            return id + "," + ts + "," + user + "," + channel + "," + amount;
        }

        private String json() {
            return "{\"id\":" + id + ",\"ts\":" + ts + ",\"user_id\":\"" + user + "\",\"channel\":\"" + channel
                    + "\",\"amount\":" + amount + "}";
        }
    }

    /** How many messages of the usual length one of these stands for. */
    int weight() {
        return switch (this) {
            case DEBEZIUM_JSON, CANAL_JSON, NESTED_JSON -> 3;
            case WIDE -> 12;
            case LONG_STRINGS -> 50;
            default -> 1;
        };
    }

    int partitions() {
        return this == MANY_PARTITIONS ? 64 : 2;
    }

    String slipstreamColumns() {
        return switch (this) {
            case WIDE ->
                IntStream.range(0, MORE_COLUMNS)
                        .mapToObj(column -> "c" + column + (column % 2 == 0 ? " STRING" : " BIGINT"))
                        .collect(Collectors.joining(", ", SALE + ", ", ""));
            case NESTED_JSON ->
                "id BIGINT, ts BIGINT, buyer STRUCT<account:STRUCT<name:STRING, grade:BIGINT>, city:STRING>,"
                        + " steps ARRAY<STRUCT<channel:STRING, millis:BIGINT>>, totals MAP<STRING, BIGINT>";
            default -> SALE;
        };
    }

    String slipstreamFormat() {
        return switch (this) {
            case QUOTED_CSV -> "ROW FORMAT SERDE 'OpenCSVSerde'";
            case JSON, NESTED_JSON -> "ROW FORMAT SERDE 'JsonSerDe'";
            case GBK ->
                "ROW FORMAT SERDE 'LazySimpleSerDe' WITH SERDEPROPERTIES ('field.delim'=',', 'serialization.encoding'='GBK')";
            default -> "";
        };
    }

    /** Of Flink's formats only {@code raw} has a charset. */
    String flinkColumns() {
        return switch (this) {
            case NESTED_JSON -> slipstreamColumns().replace("STRUCT", "ROW").replace(':', ' ');
            case GBK -> "line STRING";
            default -> slipstreamColumns();
        };
    }

    Map<String, String> flinkFormat() {
        return switch (this) {
            case QUOTED_CSV -> Map.of("format", "csv");
            case JSON, NESTED_JSON -> Map.of("format", "json");
            case DEBEZIUM_JSON, CANAL_JSON -> Map.of("format", InterfacesBench.nameOf(this));
            case GBK -> Map.of("format", "raw", "raw.charset", "GBK");
            default -> Map.of("format", "csv", "csv.disable-quote-character", "true");
        };
    }

    Sale sale(long seed, long row) {
        SplittableRandom random = random(seed, row);
        int user = this == SKEWED && random.nextBoolean() ? 0 : random.nextInt(USERS);
        int channel = random.nextInt(CHANNELS.size());
        return new Sale(
                row,
                START_MILLIS + row / ROWS_PER_MILLI - (this == OUT_OF_ORDER ? random.nextInt(4000) : 0),
                (this == GBK ? "用户" : "user") + user,
                this == GBK
                        ? CHINESE_CHANNELS.get(channel)
                        : this == LONG_STRINGS ? words(random) : CHANNELS.get(channel),
                random.nextInt(1, 10_000));
    }

    byte[] message(long seed, long row) {
        Sale sale = sale(seed, row);
        // An update is of the row that came last in its partition.
        boolean update = row / partitions() % 4 == 3;
        String text = switch (this) {
            case QUOTED_CSV ->
                sale.id + "," + sale.ts + ",\"" + sale.user + "\",\"" + sale.channel + ", retail\"," + sale.amount;
            case JSON -> sale.json();
            case DEBEZIUM_JSON ->
                debezium(update ? sale(seed, row - partitions()).json() : "null", sale, update);
            case CANAL_JSON ->
                canal(update ? "[" + sale(seed, row - partitions()).json() + "]" : "null", sale, update);
            case WIDE -> wide(sale, random(seed + 1, row));
            case NESTED_JSON -> nested(sale);
            default -> sale.delimited();
        };
        return text.getBytes(this == GBK ? GBK_CHARSET : UTF_8);
    }

    private static String debezium(String before, Sale after, boolean update) {
        return "{\"before\":" + before + ",\"after\":" + after.json()
                + ",\"source\":{\"connector\":\"mysql\",\"db\":\"shop\",\"table\":\"sales\",\"pos\":" + after.id
                + "},\"op\":\"" + (update ? "u" : "c") + "\",\"ts_ms\":" + after.ts + "}";
    }

    private static String canal(String old, Sale data, boolean update) {
        return "{\"data\":[" + data.json() + "],\"database\":\"shop\",\"es\":" + data.ts + ",\"isDdl\":false,\"old\":"
                + old
                + ",\"pkNames\":[\"id\"],\"table\":\"sales\",\"ts\":" + data.ts + ",\"type\":\""
                + (update ? "UPDATE" : "INSERT") + "\"}";
    }

    private static String wide(Sale sale, SplittableRandom random) {
        StringBuilder line = new StringBuilder(sale.delimited());
        for (int column = 0; column < MORE_COLUMNS; column++) {
            line.append(column % 2 == 0 ? ",tag" : ",").append(random.nextInt(100_000));
        }
        return line.toString();
    }

    private static String nested(Sale sale) {
        return "{\"id\":" + sale.id + ",\"ts\":" + sale.ts + ",\"buyer\":{\"account\":{\"name\":\"" + sale.user
                + "\",\"grade\":" + sale.amount % 5 + "},\"city\":\"Hangzhou\"},\"steps\":[{\"channel\":\""
                + sale.channel
                + "\",\"millis\":" + sale.amount % 700 + "},{\"channel\":\"cart\",\"millis\":" + sale.amount % 90
                + "}],\"totals\":{\"net\":" + sale.amount + ",\"tax\":" + sale.amount / 10 + "}}";
    }

    private static String words(SplittableRandom random) {
        StringBuilder text = new StringBuilder();
        while (text.length() < LONG_STRING_BYTES) {
            text.append(' ').append(Long.toHexString(random.nextLong()));
        }
        return text.substring(1);
    }

    private static SplittableRandom random(long seed, long row) {
        return new SplittableRandom(Checksum.scramble(Checksum.scramble(seed) + row));
    }
}
