package dev.millrace.benchmarks.interfaces;

import org.jspecify.annotations.Nullable;

/** A job from a topic, {@code sales}, to a checksum or to a store, {@code results}. */
enum Pipeline {
    DELIMITED(Input.DELIMITED),
    QUOTED_CSV(Input.QUOTED_CSV),
    JSON(Input.JSON),
    FLINK_CSV(Input.QUOTED_CSV),
    FLINK_JSON(Input.JSON),
    FLINK_NESTED_JSON(Input.NESTED_JSON),
    DEBEZIUM_JSON(Input.DEBEZIUM_JSON),
    CANAL_JSON(Input.CANAL_JSON),

    WIDE_ROWS(Input.WIDE),
    LONG_STRINGS(Input.LONG_STRINGS),
    NESTED_JSON(Input.NESTED_JSON),
    GBK(Input.GBK),
    SKEWED_KEYS(Input.SKEWED),
    PARTITIONS_64(Input.MANY_PARTITIONS),
    OUT_OF_ORDER(Input.OUT_OF_ORDER),

    TOPIC(Store.TOPIC),
    TEXT(Store.TEXT),
    ORC(Store.ORC),
    PARQUET(Store.PARQUET),
    KEYED(Store.KEYED),
    MYSQL(Store.MYSQL);

    static final String COPY = "SELECT * FROM sales";

    final Input input;
    /** Null if the results go straight to a checksum. */
    final @Nullable Store store;

    Pipeline(Input input) {
        this.input = input;
        this.store = null;
    }

    Pipeline(Store store) {
        this.input = Input.DELIMITED;
        this.store = store;
    }

    /** How many messages of the usual cost one of its own stands for. */
    int weight() {
        return this == KEYED || this == MYSQL ? 6 : input.weight();
    }

    /** Otherwise Millrace is given Slipstream's dialect. */
    boolean isFlinkSqlOnBothSides() {
        return switch (this) {
            case FLINK_CSV, FLINK_JSON, FLINK_NESTED_JSON, DEBEZIUM_JSON, CANAL_JSON, MYSQL -> true;
            default -> false;
        };
    }

    /** Keys, partitions and order matter only to a query that groups by time. */
    boolean hasWindows() {
        return this == SKEWED_KEYS || this == PARTITIONS_64 || this == OUT_OF_ORDER;
    }

    String resultColumns() {
        if (hasWindows()) {
            return "closed TIMESTAMP, user_id STRING, sales BIGINT, total BIGINT";
        }
        return this == WIDE_ROWS ? input.slipstreamColumns() : Input.SALE;
    }

    String slipstreamQuery() {
        if (hasWindows()) {
            return """
                    SELECT window_end, user_id, count(*), sum(amount)
                    FROM sales STREAMWINDOW (SEPARATED BY ts LENGTH '10' SECOND SLIDE '10' SECOND)
                    GROUP BY user_id""";
        }
        return input == Input.NESTED_JSON
                ? "SELECT id, ts, buyer.account.name, steps[0].channel, totals['net'] FROM sales"
                : COPY;
    }

    String flinkQuery() {
        if (hasWindows()) {
            return """
                    SELECT window_end, user_id, COUNT(*), SUM(amount)
                    FROM TUMBLE(TABLE sales, DESCRIPTOR(event_time), INTERVAL '10' SECOND)
                    GROUP BY window_start, window_end, user_id""";
        }
        return switch (input) {
            case NESTED_JSON -> "SELECT id, ts, buyer.account.name, steps[1].channel, totals['net'] FROM sales";
            case GBK -> """
                    SELECT CAST(f[1] AS BIGINT), CAST(f[2] AS BIGINT), f[3], f[4], CAST(f[5] AS BIGINT)
                    FROM (SELECT SPLIT(line, ',') AS f FROM sales)""";
            default -> COPY;
        };
    }
}
