package dev.millrace.benchmarks.nexmark;

import java.util.Locale;

/** The queries that Flink runs, over {@link Events#VIEWS}. It cannot run the sixth. */
public enum Query {
    /** Every bid, as it is. */
    Q0(Parts.BID + ", extra STRING", "SELECT auction, bidder, price, `dateTime`, extra FROM bid"),

    /** Prices in another currency. */
    Q1(
            "auction BIGINT, bidder BIGINT, price DECIMAL(23, 3), placed TIMESTAMP_LTZ(3), extra STRING",
            "SELECT auction, bidder, 0.908 * price, `dateTime`, extra FROM bid"),

    /** The bids for a few auctions. */
    Q2("auction BIGINT, price BIGINT", "SELECT auction, price FROM bid WHERE MOD(auction, 123) = 0"),

    /** Who sells in one category in three states. */
    Q3("name STRING, city STRING, state STRING, auction BIGINT", """
            SELECT p.name, p.city, p.state, a.id
            FROM auction a JOIN person p ON a.seller = p.id
            WHERE a.category = 10 AND p.state IN ('OR', 'ID', 'CA')"""),

    /** Each category's mean winning price. */
    Q4("category BIGINT, price BIGINT", """
            SELECT category, AVG(winning)
            FROM (SELECT a.category, MAX(b.price) AS winning FROM %s GROUP BY a.id, a.category)
            GROUP BY category""".formatted(Parts.BIDS_IN_TIME)),

    /** The auctions with the most bids in the last 10 seconds, every 2. */
    Q5("auction BIGINT, bids BIGINT", """
            SELECT c.auction, c.bids
            FROM (%1$s) c
            JOIN (SELECT window_start, window_end, MAX(bids) AS most FROM (%1$s) GROUP BY window_start, window_end) m
            ON c.window_start = m.window_start AND c.window_end = m.window_end AND c.bids >= m.most""".formatted("""
            SELECT window_start, window_end, auction, COUNT(*) AS bids
            FROM HOP(TABLE bid, DESCRIPTOR(`dateTime`), INTERVAL '2' SECOND, INTERVAL '10' SECOND)
            GROUP BY window_start, window_end, auction""")),

    /** The highest bids of each 10 seconds. */
    Q7(Parts.BID + ", extra STRING", """
            SELECT b.auction, b.bidder, b.price, b.`dateTime`, b.extra
            FROM bid b
            JOIN (SELECT window_end AS closed, MAX(price) AS highest
                  FROM TUMBLE(TABLE bid, DESCRIPTOR(`dateTime`), INTERVAL '10' SECOND)
                  GROUP BY window_start, window_end) w
            ON b.price = w.highest AND b.`dateTime` BETWEEN w.closed - INTERVAL '10' SECOND AND w.closed"""),

    /** People who opened an auction in the 10 seconds in which they joined. */
    Q8("id BIGINT, name STRING, opened TIMESTAMP(3)", """
            SELECT p.id, p.name, p.window_start
            FROM (SELECT window_start, window_end, id, name
                  FROM TUMBLE(TABLE person, DESCRIPTOR(`dateTime`), INTERVAL '10' SECOND)
                  GROUP BY window_start, window_end, id, name) p
            JOIN (SELECT window_start, window_end, seller
                  FROM TUMBLE(TABLE auction, DESCRIPTOR(`dateTime`), INTERVAL '10' SECOND)
                  GROUP BY window_start, window_end, seller) a
            ON p.id = a.seller AND p.window_start = a.window_start AND p.window_end = a.window_end"""),

    /** Each auction with its winning bid. */
    Q9("id BIGINT, " + Parts.AUCTION + ", " + Parts.BID + ", extra STRING", """
            SELECT id, itemName, description, initialBid, reserve, `dateTime`, expires, seller, category, extra,
                   auction, bidder, price, placed, bid_extra
            FROM (SELECT a.*, b.auction, b.bidder, b.price, b.`dateTime` AS placed, b.extra AS bid_extra,
                         ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.price DESC, b.`dateTime`) AS place
                  FROM %s)
            WHERE place <= 1""".formatted(Parts.BIDS_IN_TIME)),

    /** Every bid into files, with a directory for each minute. */
    Q10(Parts.BID + ", extra STRING, dt STRING, hm STRING", """
            SELECT auction, bidder, price, `dateTime`, extra,
                   DATE_FORMAT(`dateTime`, 'yyyy-MM-dd'), DATE_FORMAT(`dateTime`, 'HH:mm')
            FROM bid"""),

    /** The bids in each of a bidder's sessions. */
    Q11(Parts.BIDS_IN_WINDOW, """
            SELECT bidder, COUNT(*),
                   SESSION_START(`dateTime`, INTERVAL '10' SECOND), SESSION_END(`dateTime`, INTERVAL '10' SECOND)
            FROM bid
            GROUP BY bidder, SESSION(`dateTime`, INTERVAL '10' SECOND)"""),

    /** Each bidder's bids in 10 seconds of processing time. */
    Q12(Parts.BIDS_IN_WINDOW, """
            SELECT bidder, COUNT(*), window_start, window_end
            FROM TUMBLE((SELECT *, PROCTIME() AS arrival FROM bid), DESCRIPTOR(arrival), INTERVAL '10' SECOND)
            GROUP BY window_start, window_end, bidder"""),

    /** Each bid with a row of a small table. */
    Q13(Parts.BID + ", label STRING", """
            SELECT b.auction, b.bidder, b.price, b.`dateTime`, s.label
            FROM (SELECT *, PROCTIME() AS arrival FROM bid) b
            JOIN side_input FOR SYSTEM_TIME AS OF b.arrival AS s ON MOD(b.auction, 10000) = s.id"""),

    /** Repeated expressions, and a user's function. */
    Q14(
            "auction BIGINT, bidder BIGINT, price DECIMAL(23, 3), hours STRING, placed TIMESTAMP_LTZ(3), extra STRING,"
                    + " letters BIGINT",
            """
            SELECT auction, bidder, 0.908 * price,
                   CASE WHEN HOUR(`dateTime`) >= 8 AND HOUR(`dateTime`) <= 18 THEN 'dayTime'
                        WHEN HOUR(`dateTime`) <= 6 OR HOUR(`dateTime`) >= 20 THEN 'nightTime'
                        ELSE 'otherTime' END,
                   `dateTime`, extra, count_char(extra, 'c')
            FROM bid
            WHERE 0.908 * price > 1000000 AND 0.908 * price < 50000000"""),

    /** Each day's bids, bidders and auctions, by price band. */
    Q15("dt STRING, " + Parts.STATISTICS, """
            SELECT DATE_FORMAT(`dateTime`, 'yyyy-MM-dd'), %s
            FROM bid
            GROUP BY DATE_FORMAT(`dateTime`, 'yyyy-MM-dd')""".formatted(Parts.statistics())),

    /** The same for each channel. */
    Q16("channel STRING, dt STRING, hm STRING, " + Parts.STATISTICS, """
            SELECT channel, DATE_FORMAT(`dateTime`, 'yyyy-MM-dd'), MAX(DATE_FORMAT(`dateTime`, 'HH:mm')), %s
            FROM bid
            GROUP BY channel, DATE_FORMAT(`dateTime`, 'yyyy-MM-dd')""".formatted(Parts.statistics())),

    /** Each auction's bids and prices for each day. */
    Q17(
            "auction BIGINT, dt STRING, " + Parts.bandColumns("bids")
                    + ", lowest BIGINT, highest BIGINT, mean BIGINT, total BIGINT",
            """
            SELECT auction, DATE_FORMAT(`dateTime`, 'yyyy-MM-dd'), %s, MIN(price), MAX(price), AVG(price), SUM(price)
            FROM bid
            GROUP BY auction, DATE_FORMAT(`dateTime`, 'yyyy-MM-dd')""".formatted(Parts.byBand("COUNT(*)"))),

    /** Each bidder's last bid for each auction. */
    Q18(Parts.WHOLE_BID, """
            SELECT auction, bidder, price, channel, url, `dateTime`, extra
            FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY bidder, auction ORDER BY `dateTime` DESC) AS place FROM bid)
            WHERE place <= 1"""),

    /** Each auction's ten highest bids. */
    Q19(Parts.WHOLE_BID + ", place BIGINT", """
            SELECT *
            FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY auction ORDER BY price DESC) AS place FROM bid)
            WHERE place <= 10"""),

    /** The bids of one category, each with its auction. */
    Q20(Parts.WHOLE_BID + ", " + Parts.AUCTION, """
            SELECT b.*, itemName, description, initialBid, reserve, a.`dateTime`, expires, seller, category, a.extra
            FROM bid b JOIN auction a ON b.auction = a.id
            WHERE a.category = 10"""),

    /** A channel's id, from its name or its URL. */
    Q21("auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, channel_id STRING", """
            SELECT auction, bidder, price, channel,
                   CASE WHEN LOWER(channel) = 'apple' THEN '0' WHEN LOWER(channel) = 'google' THEN '1'
                        WHEN LOWER(channel) = 'facebook' THEN '2' WHEN LOWER(channel) = 'baidu' THEN '3'
                        ELSE %1$s END
            FROM bid
            WHERE %1$s IS NOT NULL OR LOWER(channel) IN ('apple', 'google', 'facebook', 'baidu')""".formatted(
                    "REGEXP_EXTRACT(url, '(&|^)channel_id=([^&]*)', 2)")),

    /** The directories of a URL. */
    Q22("auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, dir1 STRING, dir2 STRING, dir3 STRING", """
            SELECT auction, bidder, price, channel,
                   SPLIT_INDEX(url, '/', 3), SPLIT_INDEX(url, '/', 4), SPLIT_INDEX(url, '/', 5)
            FROM bid""");

    /** What several queries have in common. */
    private static final class Parts {
        static final String BID = "auction BIGINT, bidder BIGINT, price BIGINT, placed TIMESTAMP_LTZ(3)";
        static final String WHOLE_BID = "auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING,"
                + " placed TIMESTAMP_LTZ(3), extra STRING";
        static final String AUCTION = "item STRING, description STRING, initial_bid BIGINT, reserve BIGINT,"
                + " opened TIMESTAMP_LTZ(3), expires TIMESTAMP_LTZ(3), seller BIGINT, category BIGINT, remark STRING";
        static final String BIDS_IN_WINDOW = "bidder BIGINT, bids BIGINT, opened TIMESTAMP(3), closed TIMESTAMP(3)";
        static final String BIDS_IN_TIME =
                "auction a JOIN bid b ON a.id = b.auction AND b.`dateTime` BETWEEN a.`dateTime` AND a.expires";
        static final String STATISTICS =
                String.join(", ", bandColumns("bids"), bandColumns("bidders"), bandColumns("auctions"));

        static String statistics() {
            return String.join(
                    ", ", byBand("COUNT(*)"), byBand("COUNT(DISTINCT bidder)"), byBand("COUNT(DISTINCT auction)"));
        }

        static String byBand(String count) {
            return """
                    %1$s, %1$s FILTER (WHERE price < 10000), %1$s FILTER (WHERE price >= 10000 AND price < 1000000),
                    %1$s FILTER (WHERE price >= 1000000)""".formatted(count);
        }

        static String bandColumns(String counted) {
            return "%1$s BIGINT, low_%1$s BIGINT, middle_%1$s BIGINT, high_%1$s BIGINT".formatted(counted);
        }
    }

    private final String resultColumns;
    private final String sql;

    Query(String resultColumns, String sql) {
        this.resultColumns = resultColumns;
        this.sql = sql;
    }

    public String resultColumns() {
        return resultColumns;
    }

    public String sql() {
        return sql;
    }

    /** The name on the command line. */
    @Override
    public String toString() {
        return "nexmark-" + name().toLowerCase(Locale.ROOT);
    }
}
