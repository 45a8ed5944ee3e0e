package dev.millrace.benchmarks.parity;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Regular joins. A <em>relation</em> here is a subquery with the columns {@code id}, {@code k}, {@code s}, {@code n},
 * {@code z} and {@code p}. Within a query {@code z} has one random scalar type, and {@code p} may have any type.
 */
final class JoinQueries {
    static final List<String> KINDS = List.of("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN");

    private static final List<String> COLUMNS = List.of("id", "k", "s", "n", "z", "p");

    private final Dice dice;
    private String scalar;

    JoinQueries(Dice dice) {
        this.dice = dice;
    }

    List<Query> draw() {
        List<Supplier<Query>> families = new ArrayList<>();
        KINDS.forEach(kind -> families.add(() -> new Query(pairs(table(), kind, table()))));
        families.add(() -> new Query(exists("")));
        families.add(() -> new Query(exists("NOT ")));
        families.add(() -> new Query(in()));
        families.add(() -> new Query(pairs(derived(), dice.pick(KINDS), dice.oneIn(2) ? derived() : table())));
        families.add(() -> new Query(pairs(joined(), dice.pick(KINDS), table())));
        families.add(() -> new Query(dice.oneIn(2) ? grouped(joined()) : ranked(joined())));
        families.add(this::intoUpsertSink);
        List<Query> queries = new ArrayList<>();
        for (Supplier<Query> family : families) {
            scalar = dice.pick(Field.SCALARS).name();
            queries.add(family.get());
        }
        return queries;
    }

    /** A further condition on the columns {@code id}, {@code s} and {@code n} of {@code l} and {@code r}, or none. */
    static String extraCondition(Dice dice) {
        return dice.sometimes(
                2,
                " AND "
                        + dice.pick(
                                "l.n < r.n",
                                "l.id <> r.id",
                                "l.n > 2",
                                "r.s <> 'a'",
                                "(l.s < r.s OR r.n IS NULL)",
                                "MOD(l.id + r.id, 3) = 0"));
    }

    private String pairs(String left, String kind, String right) {
        List<String> all = COLUMNS.stream()
                .flatMap(column -> Stream.of("l." + column, "r." + column))
                .toList();
        return "SELECT " + String.join(", ", dice.oneIn(2) ? all : dice.some(4, all)) + from(left, kind, right)
                + dice.sometimes(5, dice.pick(" WHERE l.n IS NULL OR r.n > 0", " WHERE r.id IS NULL OR l.id > 20"));
    }

    private String joined() {
        return COLUMNS.stream()
                        .map(column -> dice.pick("l.", "r.") + column)
                        .collect(Collectors.joining(", ", "SELECT ", ""))
                + from(table(), dice.pick(KINDS), table());
    }

    private String from(String left, String kind, String right) {
        return " FROM (" + left + ") l " + kind + " (" + right + ") r ON " + keys(true) + extraCondition(dice);
    }

    private String keys(boolean mayBeNullSafe) {
        List<String> keys = new ArrayList<>(List.of(
                dice.pick("l.k %s r.k", "l.k %s r.k", "l.k %s r.id", "l.id %s r.id", "CAST(l.k AS BIGINT) %s r.n")));
        if (dice.oneIn(3)) {
            keys.add(dice.pick("l.z %s r.z", "l.s %s r.s"));
        } else if (dice.oneIn(4)) {
            keys = List.of("l.z %s r.z", "l.s %s r.s");
        }
        return keys.stream()
                .map(key -> key.formatted(mayBeNullSafe && dice.oneIn(4) ? "IS NOT DISTINCT FROM" : "="))
                .collect(Collectors.joining(" AND "));
    }

    private String exists(String not) {
        return "SELECT * FROM (%s) l WHERE %sEXISTS (SELECT 1 FROM (%s) r WHERE %s)"
                .formatted(table(), not, table(), keys(false) + extraCondition(dice));
    }

    private String in() {
        return "SELECT * FROM (%s) l WHERE l.k %sIN (SELECT r.k FROM (%s) r WHERE %s)"
                .formatted(table(), dice.sometimes(2, "NOT "), table(), dice.pick("r.n > 8", "r.k > 10", "l.s = r.s"));
    }

    private Query intoUpsertSink() {
        String left = dice.pick("keyed", "upserts");
        String right = dice.pick("keyed", "upserts");
        return switch (dice.below(3)) {
            case 0 ->
                new Query(
                        "SELECT l.id, l.s, r.n, r.%s FROM %s l %s %s r ON l.k = r.id%s"
                                .formatted(scalar, left, dice.pick("JOIN", "LEFT JOIN"), right, extraCondition(dice)),
                        1);
            case 1 ->
                new Query(
                        "SELECT l.id, r.id, l.s, r.n FROM %s l JOIN %s r ON l.k = r.k%s"
                                .formatted(left, right, extraCondition(dice)),
                        2);
            default ->
                new Query(
                        "SELECT l.id, l.k, r.s FROM %s l %s %s r ON l.id = r.id%s"
                                .formatted(left, dice.pick("JOIN", "LEFT JOIN"), right, extraCondition(dice)),
                        1);
        };
    }

    private String table() {
        return relation(dice.pick("a", "b", "bag", "keyed", "upserts"));
    }

    private String relation(String from) {
        return "SELECT id, k, s, n, %s AS z, %s AS p FROM %s"
                .formatted(scalar, dice.pick(Field.ALL).name(), from);
    }

    /** A relation that an aggregate or a rank makes. */
    private String derived() {
        return switch (dice.below(3)) {
            case 0 -> grouped(table());
            case 1 -> ranked(table());
            default ->
                relation(
                        "(SELECT *, ROW_NUMBER() OVER (PARTITION BY %s ORDER BY ts %s) AS place FROM %s) WHERE place = 1"
                                .formatted(dice.pick("k", "k, s"), dice.pick("ASC", "DESC"), dice.pick("a", "b")));
        };
    }

    private String grouped(String relation) {
        return dice.oneIn(2)
                ? "SELECT MAX(id) AS id, k, MIN(s) AS s, SUM(n) AS n, MAX(z) AS z, COUNT(*) AS p FROM (" + relation
                        + ") GROUP BY k"
                : "SELECT MIN(id) AS id, k, MAX(s) AS s, COUNT(DISTINCT n) AS n, z, AVG(n) AS p FROM (" + relation
                        + ") GROUP BY k, z";
    }

    /**
     * The order takes in every column that it yields, so ties do not show. There is no top-1, which Flink 2.2 plans as
     * if it only appended.
     */
    private String ranked(String relation) {
        return ("SELECT id, k, s, n, z, %s AS p FROM (SELECT id, k, s, n, z,"
                        + " ROW_NUMBER() OVER (PARTITION BY k ORDER BY n DESC, id, s, z) AS place FROM (%s)) WHERE place <= %s")
                .formatted(dice.pick("place", "n"), relation, dice.between(2, 3));
    }
}
