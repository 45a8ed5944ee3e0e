package dev.millrace.benchmarks.parity;

import java.util.ArrayList;
import java.util.List;

/** Queries with no window whose results update: GROUP BY, top-N and deduplication. */
record UpdatingQueries(Dice dice) {
    private static final List<String> DISTINCT = List.of(
            "COUNT(DISTINCT s)",
            "COUNT(DISTINCT s) FILTER (WHERE flag)",
            "SUM(DISTINCT n)",
            "AVG(DISTINCT price)",
            "COUNT(DISTINCT wide) FILTER (WHERE k > 5)",
            "SUM(n) FILTER (WHERE flag)",
            "VAR_POP(f)");

    List<Query> draw() {
        return List.of(
                new Query(grouped(events())),
                new Query(grouped(dice.pick("bag", "keyed", "upserts"))),
                dice.oneIn(2)
                        ? new Query(
                                "SELECT n, COUNT(*), AVG(top) FROM (SELECT k, COUNT(*) AS n, MAX(price) AS top FROM "
                                        + events() + " GROUP BY k) GROUP BY n")
                        : new Query("SELECT id / 9, COUNT(DISTINCT s), SUM(n) FROM keyed GROUP BY id / 9", 1),
                new Query(ranked(events())),
                new Query(dice.oneIn(2) ? ranked(dice.pick("keyed", "upserts")) : rankedGroups()));
    }

    private String grouped(String table) {
        List<String> functions = new ArrayList<>(dice.some(5, TimeQueries.AGGREGATES));
        functions.addAll(dice.some(2, DISTINCT));
        functions.addAll(List.of("MIN(" + scalar() + ")", "MAX(" + scalar() + ")"));
        String keys = dice.pick("k", "s, flag", scalar(), "ROLLUP (flag, dt)", "()");
        return "SELECT %s%s FROM %s GROUP BY %s"
                .formatted(keys.contains("(") ? "" : keys + ", ", String.join(", ", functions), table, keys);
    }

    /** Rows with the same id or the same time are the same in all else, so ties do not show. */
    private String ranked(String table) {
        String order = scalar() + dice.pick(" ASC", " DESC") + dice.pick("", " NULLS FIRST", " NULLS LAST") + ", id";
        String columns = "id, " + dice.pick(Field.ALL).name();
        String places =
                "SELECT %s FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY %s ORDER BY %s) AS place FROM %s) WHERE %s";
        boolean grows = List.of("a", "b").contains(table);
        // With an offset, Flink leaves rows behind when its input withdraws them.
        return switch (dice.between(grows ? 0 : 1, 3)) {
            case 0 -> places.formatted(columns, scalar(), "ts DESC", table, "place = 1");
            case 1 ->
                "SELECT %s FROM %s ORDER BY %s LIMIT %s%s"
                        .formatted(
                                columns, table, order, dice.between(2, 9), grows ? dice.sometimes(2, " OFFSET 3") : "");
            default ->
                places.formatted(
                        columns + dice.sometimes(2, ", place"),
                        dice.pick("flag", "s"),
                        order,
                        table,
                        grows && dice.oneIn(2) ? "place BETWEEN 2 AND 3" : "place <= 4");
        };
    }

    /** A count only rises, which has a plan of its own. */
    private String rankedGroups() {
        return """
                SELECT flag, k, score%s FROM (
                  SELECT *, ROW_NUMBER() OVER (PARTITION BY flag ORDER BY score DESC, k) AS place
                  FROM (SELECT flag, k, %s AS score FROM %s GROUP BY flag, k))
                WHERE place <= %s""".formatted(
                dice.sometimes(2, ", place"), dice.pick("COUNT(*)", "SUM(price)"), events(), dice.between(1, 5));
    }

    private String events() {
        return dice.pick("a", "b");
    }

    private String scalar() {
        return dice.pick(Field.SCALARS).name();
    }
}
