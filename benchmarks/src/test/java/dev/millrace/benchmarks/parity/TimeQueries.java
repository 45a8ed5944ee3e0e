package dev.millrace.benchmarks.parity;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Queries by event time: interval, window and temporal joins, windows, OVER and patterns. */
record TimeQueries(Dice dice) {
    static final List<String> AGGREGATES = List.of(
            "COUNT(*)",
            "COUNT(s)",
            "SUM(n)",
            "SUM(k)",
            "SUM(tiny)",
            "SUM(small)",
            "SUM(price)",
            "SUM(wide)",
            "SUM(f)",
            "SUM(r)",
            "SUM(n * k)",
            "AVG(n)",
            "AVG(k)",
            "AVG(tiny)",
            "AVG(price)",
            "AVG(wide)",
            "AVG(f)",
            "AVG(r)");
    private static final List<String> WINDOW_AGGREGATES = List.of(
            "COUNT(DISTINCT s)",
            "COUNT(DISTINCT k)",
            "SUM(DISTINCT n)",
            "COUNT(*) FILTER (WHERE flag)",
            "SUM(n) FILTER (WHERE k > 5)",
            "MAX(price) FILTER (WHERE s = 'a')",
            "COUNT(DISTINCT n) FILTER (WHERE flag)",
            "VAR_POP(f)",
            "COUNT(tags)");

    List<Query> draw() {
        List<String> queries = new ArrayList<>();
        JoinQueries.KINDS.forEach(kind -> queries.add(intervalJoin(kind)));
        Stream.of("TUMBLE", "HOP", "CUMULATE").forEach(function -> queries.add(aggregate(window(function))));
        queries.addAll(
                List.of(windowJoin(), windowSemiJoin(), windowRank(), stacked(), over(), pattern(), temporalJoin()));
        queries.addAll(List.of(sessionAggregate(), sessionRows()));
        return queries.stream().map(Query::new).toList();
    }

    private String intervalJoin(String kind) {
        return "SELECT l.id, r.id, l.%s, r.%s, CAST(l.ts AS STRING), CAST(r.ts AS TIMESTAMP(3))%s"
                .formatted(anyColumn(), anyColumn(), intervalFrom(kind));
    }

    private String intervalFrom(String kind) {
        int least = dice.between(-6, 2);
        return " FROM a l %s %s r ON %s AND l.ts %s %s AND l.ts %s %s%s"
                .formatted(
                        kind,
                        dice.pick("b", "b", "a"),
                        key(),
                        dice.pick(">=", ">"),
                        shifted(least),
                        dice.pick("<=", "<"),
                        shifted(least + dice.between(1, 8)),
                        JoinQueries.extraCondition(dice));
    }

    private static String shifted(int seconds) {
        return "r.ts " + (seconds < 0 ? "- " : "+ ") + seconds(Math.abs(seconds));
    }

    private String key() {
        String column = dice.oneIn(2) ? "k" : scalar();
        return "l." + column + " = r." + column + dice.sometimes(5, " AND l.flag = r.flag");
    }

    /** A call of a window function, with a place for its table. */
    private String window(String function) {
        int step = dice.pick(List.of(2, 3, 5, 7));
        String spans = function.equals("TUMBLE")
                ? seconds(step * 2)
                : seconds(step) + ", " + seconds(step * dice.between(1, 4));
        return "TABLE(" + function + "(TABLE %s, DESCRIPTOR(ts), " + spans
                + dice.sometimes(4, ", " + seconds(dice.pick(List.of(-1, 1)))) + "))";
    }

    String anyWindow() {
        return window(dice.pick("TUMBLE", "HOP", "CUMULATE"));
    }

    private String aggregate(String window) {
        String keys = dice.pick("", ", k", ", s", ", " + scalar(), ", flag, dt");
        String functions = functions();
        return "SELECT window_start, window_end%s%s, %s FROM %s%s GROUP BY window_start, window_end, window_time%s%s"
                .formatted(
                        dice.sometimes(3, ", window_time"),
                        keys,
                        functions,
                        window.formatted(events()),
                        dice.sometimes(3, " WHERE n > 0"),
                        keys,
                        dice.sometimes(4, " HAVING COUNT(*) > 1"));
    }

    private String functions() {
        List<String> functions = new ArrayList<>(dice.some(4, AGGREGATES));
        functions.add(dice.pick("MIN(", "MAX(") + scalar() + ")");
        if (dice.oneIn(2)) {
            functions.addAll(dice.some(2, WINDOW_AGGREGATES));
        }
        return String.join(", ", functions);
    }

    private String sessionAggregate() {
        String key = dice.pick("k", "s", "flag", scalar());
        String gap = seconds(dice.between(1, 5));
        if (dice.oneIn(3)) {
            return "SELECT SESSION_START(ts, %1$s), SESSION_END(ts, %1$s), %2$s, %3$s FROM %4$s GROUP BY SESSION(ts, %1$s), %2$s"
                    .formatted(gap, key, functions(), events());
        }
        return "SELECT window_start, window_end, window_time, %2$s, %3$s FROM SESSION(TABLE %4$s PARTITION BY %2$s, DESCRIPTOR(ts), %1$s) GROUP BY window_start, window_end, window_time, %2$s"
                .formatted(gap, key, functions(), events());
    }

    /** Sessions that no aggregate takes at once. */
    private String sessionRows() {
        String rows = "SESSION(TABLE %s%s, DESCRIPTOR(ts), %s)"
                .formatted(events(), dice.sometimes(2, " PARTITION BY flag"), seconds(dice.between(1, 3)));
        return dice.oneIn(2)
                ? "SELECT id, %s, window_start, window_end, window_time FROM %s WHERE n > 0"
                        .formatted(anyColumn(), rows)
                : "SELECT window_start, window_end, s, COUNT(*) FROM %s GROUP BY window_start, window_end, s"
                        .formatted(rows);
    }

    private String windowJoin() {
        String window = anyWindow();
        String side = dice.oneIn(3)
                ? "(SELECT window_start, window_end, k, MAX(id) AS id, MIN(s) AS s, SUM(n) AS n FROM " + window
                        + " GROUP BY window_start, window_end, k)"
                : "(SELECT * FROM " + window + ")";
        return "SELECT l.id, r.id, l.s, r.n, l.window_start, r.window_end FROM %s l %s %s r ON %s"
                .formatted(side.formatted("a"), dice.pick(JoinQueries.KINDS), side.formatted("b"), sameWindowAndKey());
    }

    private String windowSemiJoin() {
        String window = anyWindow();
        return "SELECT l.id, l.%s, l.window_end FROM (SELECT * FROM %s) l WHERE %sEXISTS (SELECT * FROM (SELECT * FROM %s) r WHERE %s)"
                .formatted(
                        anyColumn(),
                        window.formatted("a"),
                        dice.sometimes(2, "NOT "),
                        window.formatted("b"),
                        sameWindowAndKey());
    }

    private String sameWindowAndKey() {
        return "l.window_start = r.window_start AND l.window_end = r.window_end AND l.k = r.k"
                + JoinQueries.extraCondition(dice);
    }

    private String windowRank() {
        String rows = anyWindow().formatted(events());
        String ranked =
                "SELECT id, n, window_end, place FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end%s ORDER BY %s) AS place FROM %s) WHERE place <= %s";
        return switch (dice.below(3)) {
            case 0 ->
                ranked.formatted(
                        dice.sometimes(2, ", flag"),
                        scalar() + dice.pick(" ASC", " DESC") + ", id",
                        rows,
                        dice.between(1, 3));
            case 1 -> ranked.formatted(", k", "ts" + dice.pick(" ASC", " DESC"), rows, 1);
            default ->
                ranked.formatted(
                        "",
                        "n DESC, id",
                        "(SELECT window_start, window_end, k AS id, SUM(n) AS n FROM " + rows
                                + " GROUP BY window_start, window_end, k)",
                        2);
        };
    }

    /** One operation by time on the results of another, and the windows that have other spellings. */
    private String stacked() {
        String recount =
                "WITH earlier AS (%s) SELECT window_start, window_end, COUNT(*), SUM(n) FROM %s GROUP BY window_start, window_end";
        String counts = "SELECT window_time AS ts, k, SUM(n) AS n FROM "
                + anyWindow().formatted(events()) + " GROUP BY window_start, window_end, window_time, k";
        return switch (dice.below(6)) {
            case 0 -> recount.formatted(counts, anyWindow().formatted("earlier"));
            case 1 ->
                recount.formatted(
                        "SELECT %s.ts, r.n%s".formatted(dice.pick("l", "r"), intervalFrom("JOIN")),
                        anyWindow().formatted("earlier"));
            case 2 ->
                "SELECT l.k, l.n, r.s FROM (SELECT k, n FROM (%s)) l %s upserts r ON l.k = r.id"
                        .formatted(counts, dice.pick(JoinQueries.KINDS));
            case 3 ->
                "SELECT window_start, window_end, k, COUNT(*) FROM TABLE(SESSION(TABLE %s PARTITION BY k, DESCRIPTOR(ts), %s)) GROUP BY window_start, window_end, k"
                        .formatted(events(), seconds(dice.between(1, 5)));
            case 4 ->
                "SELECT TUMBLE_END(ts, %1$s), s, SUM(n) FROM %2$s GROUP BY TUMBLE(ts, %1$s), s"
                        .formatted(seconds(dice.between(1, 9)), events());
            default ->
                "SELECT window_end, flag, s, SUM(n) FROM %s GROUP BY window_start, window_end, ROLLUP (flag, s)"
                        .formatted(anyWindow().formatted(events()));
        };
    }

    private String over() {
        String frame = dice.pick(
                "ROWS BETWEEN 2", "ROWS BETWEEN UNBOUNDED", "RANGE BETWEEN UNBOUNDED", "RANGE BETWEEN " + seconds(4));
        return "SELECT id, %s FROM %s WINDOW w AS (%sORDER BY ts %s PRECEDING AND CURRENT ROW)"
                .formatted(
                        dice.some(3, AGGREGATES).stream()
                                .map(call -> call + " OVER w")
                                .collect(Collectors.joining(", ")),
                        events(),
                        dice.pick("", "PARTITION BY k ", "PARTITION BY s "),
                        frame);
    }

    private String pattern() {
        return ("SELECT * FROM %s MATCH_RECOGNIZE (PARTITION BY %s ORDER BY ts MEASURES x.id AS opening, y.id AS closing, SUM(m.n) AS total"
                        + " AFTER MATCH SKIP %s PATTERN (x m%s y)%s DEFINE x AS x.n > 0, m AS m.n <= x.n, y AS y.n > x.n)")
                .formatted(
                        events(),
                        dice.pick("flag", "s"),
                        dice.pick("PAST LAST ROW", "TO NEXT ROW"),
                        dice.pick("*", "+", "?"),
                        dice.sometimes(2, " WITHIN " + seconds(10)));
    }

    private String temporalJoin() {
        return "SELECT l.id, r.n, r.%s FROM %s l %s versions FOR SYSTEM_TIME AS OF l.ts AS r ON l.k = r.id"
                .formatted(anyColumn(), events(), dice.pick("JOIN", "LEFT JOIN"));
    }

    private String events() {
        return dice.pick("a", "b");
    }

    private String scalar() {
        return dice.pick(Field.SCALARS).name();
    }

    private String anyColumn() {
        return dice.pick(Field.ALL).name();
    }

    static String seconds(int count) {
        return "INTERVAL '" + count + "' SECOND";
    }
}
