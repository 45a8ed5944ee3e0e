package dev.millrace.benchmarks.parity;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Queries that work a row at a time: expressions over all types, UNNEST and set operations. */
record RowQueries(Dice dice) {
    private static final List<String> EXPRESSIONS = List.of("""
            k / 2; n * k - tiny; MOD(n, 4); -small; tiny + tiny; price * price; price / 3; wide + price; wide * 2.5; ROUND(wide, 2);
            CAST(price AS INT); CAST(f AS DECIMAL(12, 1)); f / 4 + r; r * r; ABS(r); FLOOR(f); POWER(k, 2); SIGN(price);
            UPPER(s) || '!'; CHAR_LENGTH(s); SUBSTRING(s FROM 2 FOR 9); TRIM(s); s LIKE 'more%1'; TRY_CAST(s AS INT); LPAD(s, 3, '*');
            REGEXP_REPLACE(s, '[aeiou]', ''); SPLIT_INDEX(s, ' ', 1); MD5(s); CAST(s AS CHAR(3)); CONCAT_WS('-', s, CAST(k AS STRING));
            flag AND k > 3; flag OR n IS NULL; flag IS NOT TRUE; k IN (1, 7, 9); n BETWEEN 0 AND 5; NULLIF(k, 7); COALESCE(price, wide, 0);
            CASE WHEN k > 10 THEN s WHEN flag THEN 'yes' END; IF(k > 3, price, 1); GREATEST(k, n);
            dt + INTERVAL '1' MONTH; EXTRACT(DOY FROM dt); CAST(dt AS TIMESTAMP(3)); HOUR(tm); tm + INTERVAL '1' MINUTE;
            micro + INTERVAL '1' DAY; CAST(micro AS TIMESTAMP(3)); DATE_FORMAT(micro, 'yyyy/MM/dd HH');
            TIMESTAMPDIFF(HOUR, micro, CAST(dt AS TIMESTAMP(6))); CAST(instant AS TIMESTAMP(3)); CAST(instant AS DATE);
            CAST(micro AS TIMESTAMP_LTZ(6)); FLOOR(micro TO HOUR); TO_TIMESTAMP_LTZ(n, 3); FROM_UNIXTIME(n); nano > micro;
            tags[1]; CARDINALITY(tags); ARRAY_CONTAINS(tags, 7); ARRAY[k, 1]; ARRAY[price, wide]; ARRAY[s, 'x']; ARRAY[nano]; attributes['a'];
            CARDINALITY(attributes); MAP['key', s]; pair.x; pair.y; ROW(k, s, micro); ARRAY[pair]; JSON_OBJECT('k' VALUE k); ENCODE(s, 'UTF-8')
            """.strip().split(";\\s+"));
    private static final List<String> FILTERS =
            List.of("k > 3", "s <> ''", "flag", "price < f", "tags[1] IS NOT NULL", "dt > DATE '2000-01-01'");

    List<Query> draw() {
        return Stream.of(expressions(), expressions(), everyType(), unnest(), setOperation())
                .map(Query::new)
                .toList();
    }

    private String expressions() {
        return "SELECT id, " + String.join(", ", dice.some(24, EXPRESSIONS)) + " FROM " + table()
                + dice.sometimes(2, " WHERE " + dice.pick(FILTERS));
    }

    private String everyType() {
        return Field.ALL.stream()
                .map(field -> dice.oneIn(4) && !field.type().startsWith("MAP")
                        ? "CAST(" + field.name() + " AS STRING)"
                        : field.name())
                .collect(Collectors.joining(", ", "SELECT ", " FROM " + table()));
    }

    private String unnest() {
        return "SELECT id, s, e.* FROM " + table()
                + dice.pick(
                        " CROSS JOIN UNNEST(tags) AS e (tag)",
                        " LEFT JOIN UNNEST(tags) AS e (tag) ON TRUE",
                        " CROSS JOIN UNNEST(attributes) AS e (label, amount)",
                        " CROSS JOIN UNNEST(tags) WITH ORDINALITY AS e (tag, place)");
    }

    private String setOperation() {
        String select = "SELECT k, " + dice.pick(Field.SCALARS).name() + " AS z FROM ";
        return select + table() + dice.pick(" UNION ALL ", " UNION ", " INTERSECT ", " EXCEPT ") + select + table();
    }

    private String table() {
        return dice.pick("a", "bag", "keyed", "upserts");
    }
}
