package dev.millrace.connector.jdbc;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.connector.jdbc.database.Database;
import dev.millrace.connector.jdbc.database.Dialect;
import dev.millrace.connector.jdbc.database.JdbcUrl;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.error.MillraceException;
import dev.millrace.operator.table.LookupTable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The options of a {@code jdbc} table, checked.
 *
 * @param range the rows that a scan reads, or null for all
 */
record JdbcOptions(
        JdbcTable table,
        @Nullable Range range,
        int fetchRows,
        LookupTable.@Nullable Cache cache,
        int rowsPerTransaction) {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration OLD_CACHE_TIME = Duration.ofSeconds(10);
    private static final Duration FOR_EVER = Duration.ofMillis(Long.MAX_VALUE);

    /** Both bounds are included. */
    record Range(String column, long lower, long upper) {}

    static JdbcOptions of(DeclaredTable declared, Consumer<String> notices) {
        WithOptions options = new WithOptions(declared);
        Database database = database(options);
        checkTypes(declared, database.dialect());
        String name = options.required("table-name");
        JdbcTable table = new JdbcTable(
                database,
                name,
                TableNames.quote(database.dialect(), name)
                        .orElseThrow(() -> options.wrong(
                                "table-name",
                                "Give the name of a table or a view, such as"
                                        + " orders or shop.orders. For a query, create a view in the database.")),
                declared.columns(),
                declared.zone(),
                options.duration("connection.max-retry-timeout").orElse(PATIENCE));
        JdbcOptions checked = new JdbcOptions(
                table,
                range(declared, options),
                rows(options, "scan.fetch-size", Integer.MIN_VALUE),
                cache(options),
                rows(options, "sink.buffer-flush.max-rows", 0));
        for (String key : List.of("compatible-mode", "scan.query")) {
            if (options.text(key).isPresent()) {
                throw options.wrong(key, "Remove it: Millrace reads tables and views of MySQL and PostgreSQL only.");
            }
        }
        noteIgnored(options, notices);
        options.noteUnknown(notices);
        return checked;
    }

    private static Database database(WithOptions options) {
        JdbcUrl url = JdbcUrl.parse(options.required("url"));
        List<String> drivers = url.dialect().driverNames();
        options.parsed("driver", drivers.get(0) + ", or leave it out", name -> name, drivers::contains);
        Map<String, String> login = new HashMap<>();
        options.text("username").ifPresent(user -> login.put("user", user));
        options.text("password").ifPresent(password -> login.put("password", password));
        return new Database(url, login);
    }

    private static void noteIgnored(WithOptions options, Consumer<String> notices) {
        options.noteIgnored("scan.partition.num", "one query reads all the rows between the bounds", notices);
        options.noteIgnored("scan.auto-commit", "a scan always streams its rows", notices);
        options.noteIgnored("filter.handling.policy", "Millrace applies filters itself", notices);
        options.noteIgnored("sink.buffer-flush.interval", "rows are written as soon as they arrive", notices);
        options.noteIgnored("sink.parallelism", "the job's parallelism applies", notices);
        for (String key : List.of("lookup.max-retries", "sink.max-retries")) {
            options.noteIgnored(
                    key, "a request is retried for as long as 'connection.max-retry-timeout' says", notices);
        }
    }

    /** Less than one leaves it to us. */
    private static int rows(WithOptions options, String key, int least) {
        return options.whole(key, least, Integer.MAX_VALUE)
                .filter(rows -> rows > 0)
                .map(Long::intValue)
                .orElse(Batch.PREFERRED_SIZE);
    }

    private static @Nullable Range range(DeclaredTable declared, WithOptions options) {
        String column = "scan.partition.column";
        String lower = "scan.partition.lower-bound";
        String upper = "scan.partition.upper-bound";
        List<String> keys = List.of(column, "scan.partition.num", lower, upper);
        if (keys.stream().allMatch(key -> options.text(key).isEmpty())) {
            return null;
        }
        if (keys.stream().anyMatch(key -> options.text(key).isEmpty())) {
            throw new MillraceException(
                    declared.name() + " has only some of the options " + String.join(", ", keys),
                    "Set all of them, or none.");
        }
        long least = options.whole(lower, Long.MIN_VALUE, Long.MAX_VALUE).orElseThrow();
        return new Range(
                options.required(column),
                least,
                options.whole(upper, least, Long.MAX_VALUE).orElseThrow());
    }

    private static LookupTable.@Nullable Cache cache(WithOptions options) {
        boolean partial =
                options.choice("lookup.cache", List.of("none", "partial")).equals("partial");
        Optional<Long> rows = options.whole("lookup.partial-cache.max-rows", 1, Long.MAX_VALUE);
        Optional<Duration> afterWrite = options.duration("lookup.partial-cache.expire-after-write");
        Optional<Duration> afterAccess = options.duration("lookup.partial-cache.expire-after-access");
        boolean keepsMisses = options.flag("lookup.partial-cache.cache-missing-key", true);
        long oldRows =
                options.whole("lookup.cache.max-rows", -1, Long.MAX_VALUE).orElse(-1L);
        Duration oldTime = options.duration("lookup.cache.ttl").orElse(OLD_CACHE_TIME);
        boolean oldKeepsMisses = options.flag("lookup.cache.caching-missing-key", true);
        if (!partial) {
            return oldRows > 0 && !oldTime.isZero()
                    ? new LookupTable.Cache(oldTime, oldTime, capped(oldRows), oldKeepsMisses)
                    : null;
        }
        if (rows.isEmpty() && afterWrite.isEmpty() && afterAccess.isEmpty()) {
            throw options.wrong(
                    "lookup.cache",
                    "Bound the cache with 'lookup.partial-cache.max-rows' or 'lookup.partial-cache.expire-after-write'.");
        }
        return new LookupTable.Cache(
                afterWrite.orElse(FOR_EVER),
                afterAccess.orElse(FOR_EVER),
                capped(rows.orElse(Long.MAX_VALUE)),
                keepsMisses);
    }

    private static int capped(long rows) {
        return (int) Math.min(rows, Integer.MAX_VALUE);
    }

    private static void checkTypes(DeclaredTable declared, Dialect dialect) {
        for (RowType.RowField column : declared.columns().getFields()) {
            if (!hasType(dialect, column.getType())) {
                throw new MillraceException(
                        "column " + column.getName() + " of " + declared.name() + " is "
                                + column.getType().asSummaryString() + ", which a jdbc table in " + dialect
                                + " cannot hold",
                        "Declare it with the type that it has in the database, such as TIMESTAMP, or STRING for JSON.");
            }
        }
    }

    private static boolean hasType(Dialect dialect, LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR,
                    VARCHAR,
                    BINARY,
                    VARBINARY,
                    BOOLEAN,
                    TINYINT,
                    SMALLINT,
                    INTEGER,
                    BIGINT,
                    FLOAT,
                    DOUBLE,
                    DECIMAL,
                    DATE,
                    TIME_WITHOUT_TIME_ZONE,
                    TIMESTAMP_WITHOUT_TIME_ZONE -> true;
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> dialect == Dialect.POSTGRESQL;
            case ARRAY ->
                dialect == Dialect.POSTGRESQL
                        && type.getChildren().get(0).getChildren().isEmpty()
                        && hasType(dialect, type.getChildren().get(0));
            default -> false;
        };
    }
}
