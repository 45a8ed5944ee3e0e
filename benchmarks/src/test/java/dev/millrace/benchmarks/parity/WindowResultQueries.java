package dev.millrace.benchmarks.parity;

import java.util.List;
import java.util.stream.Stream;

/** Aggregates, joins and top-N on the results of windows, and the older GROUP BY HOP. */
record WindowResultQueries(Dice dice) {
    List<Query> draw() {
        return Stream.of(mostPopular(), rowsWithTotals(), ranked(), recut(), olderHop())
                .map(Query::new)
                .toList();
    }

    /** Results joined to an aggregate of themselves. */
    private String mostPopular() {
        return """
                WITH counts AS (%s)
                SELECT c.id, c.n, c.window_start, m.window_end, m.most, m.kinds
                FROM counts c %s (SELECT window_start, window_end, MAX(n) AS most, COUNT(DISTINCT s) AS kinds
                                  FROM counts%s GROUP BY window_start, window_end) m
                ON c.window_start = m.window_start AND c.window_end = m.window_end AND c.n >= m.most""".formatted(
                        totals(window()),
                        dice.pick("JOIN", "JOIN", "LEFT JOIN"),
                        dice.sometimes(2, " WHERE EXTRACT(SECOND FROM window_end) <> id"));
    }

    /** A window function's rows joined to results. */
    private String rowsWithTotals() {
        String window = window();
        List<String> sides = List.of("(SELECT * FROM " + window.formatted("a") + ") l", "(" + totals(window) + ") r");
        int first = dice.below(2);
        return ("SELECT l.id, l.window_start, r.n, r.s, r.window_end FROM %s %s %s"
                        + " ON l.window_start = r.window_start AND l.window_end = r.window_end AND l.k = r.id%s")
                .formatted(
                        sides.get(first),
                        dice.pick(JoinQueries.KINDS),
                        sides.get(1 - first),
                        dice.sometimes(2, " AND l.n < r.n"));
    }

    /** An aggregate of a top-N, of rows or of results. */
    private String ranked() {
        String window = window();
        int first = dice.between(1, 2);
        return """
                SELECT window_start, window_end, SUM(id * place), COUNT(*), MIN(s)
                FROM (SELECT window_start, window_end, id, s, ROW_NUMBER() OVER (
                          PARTITION BY window_start, window_end%s ORDER BY n %s, id) AS place FROM %s)
                WHERE place BETWEEN %s AND %s GROUP BY window_start, window_end""".formatted(
                        dice.sometimes(2, ", s"),
                        dice.pick("ASC", "DESC", "ASC NULLS LAST", "DESC NULLS FIRST"),
                        dice.oneIn(2) ? window.formatted("a") : "(" + totals(window) + ")",
                        first,
                        first + dice.below(3));
    }

    /** Other windows on the time of results. */
    private String recut() {
        String earlier = dice.oneIn(2)
                ? "SELECT window_time AS ts, id, n FROM (%s)".formatted(totals(window()))
                : "SELECT TUMBLE_ROWTIME(ts, %1$s) AS ts, k AS id, SUM(n) AS n FROM a GROUP BY TUMBLE(ts, %1$s), k"
                        .formatted(seconds(dice.between(1, 6)));
        return ("WITH earlier AS (%s) SELECT window_start, window_end, id, COUNT(*), MAX(n) FROM %s"
                        + " GROUP BY window_start, window_end, id")
                .formatted(earlier, window().formatted("earlier"));
    }

    /** Its size need not be a multiple of its slide, and may be less. */
    private String olderHop() {
        return "SELECT HOP_START(%1$s), HOP_END(%1$s), flag, %2$s FROM b GROUP BY HOP(%1$s), flag"
                .formatted(
                        "ts, " + seconds(dice.between(2, 5)) + ", " + seconds(dice.between(1, 12)),
                        String.join(", ", dice.some(3, TimeQueries.AGGREGATES)));
    }

    private String totals(String window) {
        return "SELECT window_start, window_end, window_time, k AS id, SUM(n) AS n, MIN(s) AS s FROM "
                + window.formatted(dice.pick("a", "b")) + " GROUP BY window_start, window_end, window_time, k";
    }

    private String window() {
        return new TimeQueries(dice).anyWindow();
    }

    private static String seconds(int count) {
        return TimeQueries.seconds(count);
    }
}
