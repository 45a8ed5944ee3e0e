package dev.millrace.benchmarks;

import java.util.List;
import java.util.Locale;

/** The same question, as a user of each engine would write it. Where there is one query, both run it as Flink SQL. */
enum Workload implements Subject {
    FILTER(
            List.of(Source.SALES),
            "ts BIGINT, user_id STRING, total BIGINT",
            "SELECT ts, user_id, amount * quantity FROM sales WHERE channel = 'mobile' AND amount > 5000",
            "SELECT ts, user_id, amount * quantity FROM sales WHERE channel = 'mobile' AND amount > 5000"),
    TUMBLE(List.of(Source.SALES), "closed TIMESTAMP, user_id STRING, sales BIGINT, total BIGINT", """
            SELECT window_end, user_id, count(*), sum(amount)
            FROM sales STREAMWINDOW (SEPARATED BY ts INTERVAL '10' SECOND)
            GROUP BY user_id""", """
            SELECT window_end, user_id, COUNT(*), SUM(amount)
            FROM TUMBLE(TABLE sales, DESCRIPTOR(event_time), INTERVAL '10' SECOND)
            GROUP BY window_start, window_end, user_id"""),
    SLIDE(List.of(Source.SALES), "closed TIMESTAMP, user_id STRING, sales BIGINT, total BIGINT", """
            SELECT window_end, user_id, count(*), sum(amount)
            FROM sales STREAMWINDOW (SEPARATED BY ts LENGTH '5' MINUTE SLIDE '5' SECOND)
            GROUP BY user_id""", """
            SELECT window_end, user_id, COUNT(*), SUM(amount)
            FROM HOP(TABLE sales, DESCRIPTOR(event_time), INTERVAL '5' SECOND, INTERVAL '5' MINUTE)
            GROUP BY window_start, window_end, user_id"""),
    SLIDE_MAX(
            List.of(Source.SALES),
            "closed TIMESTAMP, user_id STRING, lowest BIGINT, highest BIGINT, mean DOUBLE",
            """
            SELECT window_end, user_id, min(amount), max(amount), avg(amount)
            FROM sales STREAMWINDOW (SEPARATED BY ts LENGTH '5' MINUTE SLIDE '5' SECOND)
            GROUP BY user_id""",
            // Flink's average of integers is an integer.
            """
            SELECT window_end, user_id, MIN(amount), MAX(amount), AVG(CAST(amount AS DOUBLE))
            FROM HOP(TABLE sales, DESCRIPTOR(event_time), INTERVAL '5' SECOND, INTERVAL '5' MINUTE)
            GROUP BY window_start, window_end, user_id"""),
    INFINITE(List.of(Source.SALES), "closed TIMESTAMP, user_id STRING, sales BIGINT, total BIGINT", """
            SELECT window_end, user_id, count(*), sum(amount)
            FROM sales STREAMWINDOW (SEPARATED BY ts LENGTH INFINITE SLIDE '10' SECOND)
            GROUP BY user_id""", """
            SELECT window_end, user_id, COUNT(*), SUM(amount)
            FROM CUMULATE(TABLE sales, DESCRIPTOR(event_time), INTERVAL '10' SECOND, %s, %s)
            GROUP BY window_start, window_end, user_id"""),
    WINDOW_JOIN(
            List.of(Source.ORDERS, Source.ORDER_LINES),
            "closed TIMESTAMP, order_id STRING, user_id STRING, amount BIGINT",
            """
            SELECT window_end, o.order_id, o.user_id, l.amount
            FROM orders STREAMWINDOW (SEPARATED BY ts LENGTH '10' SECOND SLIDE '5' SECOND) o
            JOIN order_lines STREAMWINDOW (SEPARATED BY ts LENGTH '10' SECOND SLIDE '5' SECOND) l
            ON o.order_id = l.order_id""",
            """
            SELECT o.window_end, o.order_id, o.user_id, l.amount
            FROM (SELECT window_start, window_end, order_id, user_id
                  FROM HOP(TABLE orders, DESCRIPTOR(event_time), INTERVAL '5' SECOND, INTERVAL '10' SECOND)) o
            JOIN (SELECT window_start, window_end, order_id, amount
                  FROM HOP(TABLE order_lines, DESCRIPTOR(event_time), INTERVAL '5' SECOND, INTERVAL '10' SECOND)) l
            ON o.order_id = l.order_id AND o.window_start = l.window_start AND o.window_end = l.window_end"""),

    // Flink's regular join would keep every row of the stream for ever, so it gets a cached lookup.
    MAP_JOIN(
            List.of(Source.ITEM_SALES),
            "ts BIGINT, user_id STRING, title STRING, category STRING, total BIGINT",
            """
            SELECT s.ts, s.user_id, i.title, i.category, s.quantity * i.price
            FROM item_sales s JOIN items i ON s.item_id = i.id""",
            """
            SELECT s.ts, s.user_id, i.title, i.category, s.quantity * i.price
            FROM item_sales s JOIN items FOR SYSTEM_TIME AS OF s.arrival AS i ON s.item_id = i.id"""),

    ETL_ORC(
            List.of(Source.CLICKS),
            "ts BIGINT, user_id STRING, item_id BIGINT, channel STRING, page STRING",
            "SELECT ts, user_id, item_id, channel, page FROM clicks",
            "SELECT ts, user_id, item_id, channel, page FROM clicks"),

    // Flink joins rows that are exactly its gap apart, so a millisecond less makes the same sessions.
    SESSION(List.of(Source.SALES), "opened TIMESTAMP, user_id STRING, sales BIGINT, total BIGINT", """
            SELECT window_start, user_id, count(*), sum(amount)
            FROM sales SESSIONWINDOW (GAP '1' SECOND KEYEDBY(user_id))
            GROUP BY user_id""", """
            SELECT window_start, user_id, COUNT(*), SUM(amount)
            FROM SESSION(TABLE sales PARTITION BY user_id, DESCRIPTOR(event_time), INTERVAL '0.999' SECOND)
            GROUP BY window_start, window_end, user_id"""),

    // Rows of one millisecond may come in either order, so neither the condition nor the result depends on that.
    PATTERN(List.of(Source.SALES), "user_id STRING, browsed BIGINT, amount BIGINT, bought BIGINT", """
            SELECT a.user_id, a.ts, a.amount, b.ts
            FROM PATTERN (a=sales[a.channel = 'web']
                FOLLOWEDBY b=sales[b.channel = 'store' AND b.user_id = a.user_id AND b.ts > a.ts])
            WITHIN ('10' SECOND)""", """
            SELECT user_id, browsed, spent, bought
            FROM (SELECT user_id, channel, ts, amount, event_time FROM sales WHERE channel = 'web' OR channel = 'store')
            MATCH_RECOGNIZE (PARTITION BY user_id ORDER BY event_time
                MEASURES a.ts AS browsed, a.amount AS spent, b.ts AS bought
                AFTER MATCH SKIP TO NEXT ROW
                PATTERN (a other*? b) WITHIN INTERVAL '10' SECOND
                DEFINE a AS a.channel = 'web', b AS b.channel = 'store' AND b.ts > a.ts)"""),

    OVER(List.of(Source.SALES), "ts BIGINT, user_id STRING, total BIGINT", """
            SELECT ts, user_id, sum(amount) OVER (PARTITION BY user_id ORDER BY ts RANGE '1' MINUTE PRECEDING)
            FROM sales""", """
            SELECT ts, user_id, SUM(amount) OVER (
                PARTITION BY user_id ORDER BY event_time RANGE BETWEEN INTERVAL '1' MINUTE PRECEDING AND CURRENT ROW)
            FROM sales"""),

    REGULAR_JOIN(List.of(Source.ORDERS, Source.SHIPMENTS), Shipped.COLUMNS, Shipped.query("JOIN shipments")),
    REGULAR_JOIN_LEFT(List.of(Source.ORDERS, Source.SHIPMENTS), Shipped.COLUMNS, Shipped.query("LEFT JOIN shipments")),
    SKEWED_JOIN(
            List.of(Source.ORDERS, Source.SKEWED_SHIPMENTS), Shipped.COLUMNS, Shipped.query("JOIN skewed_shipments")),
    INTERVAL_JOIN(
            List.of(Source.ORDERS, Source.SHIPMENTS),
            Shipped.COLUMNS,
            Shipped.query("JOIN shipments") + " AND s.event_time"
                    + " BETWEEN o.event_time - INTERVAL '5' SECOND AND o.event_time + INTERVAL '5' SECOND"),
    CDC_JOIN(List.of(Source.PRODUCT_SALES), Products.SOLD_COLUMNS, """
            SELECT s.ts, s.user_id, p.title, p.category, s.quantity * p.price
            FROM product_sales s LEFT JOIN products p ON s.item_id = p.id"""),
    LOOKUP_JOIN(List.of(Source.PRODUCT_SALES), Products.SOLD_COLUMNS, """
            SELECT s.ts, s.user_id, p.title, p.category, s.quantity * p.price
            FROM product_sales s JOIN products FOR SYSTEM_TIME AS OF s.arrival AS p ON s.item_id = p.id"""),

    // Every column is selected, so that all of each row is kept.
    LARGE_JOIN(
            List.of(Source.LARGE_ORDERS, Source.LARGE_SHIPMENTS),
            "order_id STRING, ordered BIGINT, user_id STRING, wish STRING, shipped BIGINT, item_id BIGINT, remark STRING",
            """
            SELECT o.order_id, o.ts, o.user_id, o.remark, s.ts, s.item_id, s.remark
            FROM large_orders o JOIN large_shipments s ON o.order_id = s.order_id""");

    /** What the joins of orders to shipments have in common. */
    private static final class Shipped {
        static final String COLUMNS = "order_id STRING, user_id STRING, shipped BIGINT, item_id BIGINT, amount BIGINT";

        static String query(String join) {
            return "SELECT o.order_id, o.user_id, s.ts, s.item_id, s.amount FROM orders o " + join
                    + " s ON o.order_id = s.order_id";
        }
    }

    @SuppressWarnings("ImmutableEnumChecker") // List.of makes an immutable list.
    final List<Source> sources;

    final String resultColumns;
    final String millraceQuery;
    final String flinkQuery;

    Workload(List<Source> sources, String resultColumns, String millraceQuery, String flinkQuery) {
        this.sources = sources;
        this.resultColumns = resultColumns;
        this.millraceQuery = millraceQuery;
        this.flinkQuery = flinkQuery;
    }

    Workload(List<Source> sources, String resultColumns, String query) {
        this(sources, resultColumns, query, query);
    }

    /** Whether Millrace runs Flink's tables and query, and not its Slipstream dialect. */
    boolean isFlinkSqlOnBothSides() {
        return keepsEveryRowOnHeap() || this == INTERVAL_JOIN || this == LOOKUP_JOIN || this == LARGE_JOIN;
    }

    /** Whether Flink's state grows with the input, and is on its heap. */
    boolean keepsEveryRowOnHeap() {
        return this == REGULAR_JOIN || this == REGULAR_JOIN_LEFT || this == SKEWED_JOIN || this == CDC_JOIN;
    }

    boolean readsMySql() {
        return this == CDC_JOIN || this == LOOKUP_JOIN;
    }

    /** Enough to hide a job's start, and few enough that Flink ends in about a minute. */
    long defaultRows() {
        return switch (this) {
            case FILTER, TUMBLE, INFINITE -> 40_000_000;
            case SLIDE, SLIDE_MAX, MAP_JOIN -> 20_000_000;
            case ETL_ORC -> 15_000_000;
            case WINDOW_JOIN, INTERVAL_JOIN, SESSION, PATTERN -> 10_000_000;
            case REGULAR_JOIN, REGULAR_JOIN_LEFT, SKEWED_JOIN -> 5_000_000;
            case CDC_JOIN, OVER -> 4_000_000;
            case LOOKUP_JOIN -> 2_000_000;
            case LARGE_JOIN -> 50_000_000;
        };
    }

    /** The name on the command line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
