package dev.millrace.connector.jdbc.cdc;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.connector.jdbc.cdc.binlog.Replica;
import dev.millrace.connector.jdbc.cdc.row.Rendering;
import dev.millrace.connector.jdbc.cdc.schema.TablePattern;
import dev.millrace.connector.jdbc.database.Database;
import dev.millrace.connector.jdbc.database.JdbcUrl;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * The options of a {@code mysql-cdc} table, checked.
 *
 * @param namesZone whether the rendering's zone is the server's. If not, it is the session's, and only a first guess
 * @param maxRetries how often a connection is tried again at least
 */
record CdcOptions(
        Replica replica,
        TablePattern tables,
        Startup startup,
        Rendering rendering,
        boolean namesZone,
        boolean skipsTruncates,
        long maxRetries) {
    static final String JDBC_PREFIX = "jdbc.properties.";
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration HEARTBEAT = Duration.ofSeconds(30);
    private static final Duration LONGEST_WAIT = Duration.ofDays(1);
    private static final long MOST_SERVER_ID = (1L << 32) - 1;

    /** Above the ids that people give to servers. */
    private static final long LEAST_DRAWN_SERVER_ID = 1 << 30;

    private static final List<String> SNAPSHOT_TUNING = List.of(
            "scan.incremental.snapshot.enabled",
            "scan.incremental.snapshot.chunk.size",
            "scan.incremental.snapshot.chunk.key-column",
            "scan.incremental.snapshot.backfill.skip",
            "scan.incremental.snapshot.unbounded-chunk-first.enabled",
            "scan.incremental.close-idle-reader.enabled",
            "scan.snapshot.fetch.size",
            "chunk-meta.group.size",
            "chunk-key.even-distribution.factor.lower-bound",
            "chunk-key.even-distribution.factor.upper-bound",
            "split-key.even-distribution.factor.lower-bound",
            "split-key.even-distribution.factor.upper-bound",
            "connection.pool.size");

    static CdcOptions parse(DeclaredTable table, Consumer<String> notices) {
        WithOptions options = new WithOptions(table);
        DebeziumOptions debezium = new DebeziumOptions(table, options);
        Optional<ZoneId> zone = options.parsed(
                "server-time-zone", "a time zone, such as 'Asia/Shanghai' or '+08:00'", CdcOptions::zone);
        CdcOptions parsed = new CdcOptions(
                replica(table, options, debezium),
                new TablePattern(pattern(options, "database-name"), pattern(options, "table-name")),
                Startup.parse(options, notices),
                new Rendering(
                        zone.orElse(table.zone()),
                        debezium.binaryMode(),
                        options.flag("use.legacy.json.format", true),
                        0),
                zone.isPresent(),
                debezium.skipsTruncates(),
                options.whole("connect.max-retries", 0, Integer.MAX_VALUE).orElse(3L));
        SNAPSHOT_TUNING.forEach(
                key -> options.noteIgnored(key, "the snapshot is one consistent read, with no chunks", notices));
        options.noteIgnored("scan.newly-added-table.enabled", "a table that is created later is always read", notices);
        refuse(
                options,
                "scan.read-changelog-as-append-only.enabled",
                "Millrace gives changes only as a changelog. Remove it.");
        refuse(
                options,
                "scan.parse.online.schema.changes.enabled",
                "Millrace cannot follow a table that is replaced by a copy. Remove it.");
        debezium.checkOthers(notices);
        options.noteUnknown(notices);
        return parsed;
    }

    private static Replica replica(DeclaredTable table, WithOptions options, DebeziumOptions debezium) {
        String host = options.required("hostname").strip();
        if (!host.matches("[\\w.-]+|\\[?\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*]?")) {
            throw options.wrong("hostname", "Set it to a host's name or address alone. The port goes in 'port'.");
        }
        int port = options.whole("port", 1, 65_535).orElse(3306L).intValue();
        Optional<Duration> timeout = wait(options, "connect.timeout", Duration.ofMillis(250));
        Map<String, String> properties = new HashMap<>();
        timeout.ifPresent(value -> properties.put("connectTimeout", "" + value.toMillis()));
        debezium.sslMode().ifPresent(mode -> properties.put("sslMode", mode));
        table.options().keySet().stream()
                .filter(key -> key.startsWith(JDBC_PREFIX))
                .forEach(key -> properties.put(key.substring(JDBC_PREFIX.length()), options.required(key)));
        properties.put("user", options.required("username"));
        properties.put("password", options.required("password"));
        String address = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
        return new Replica(
                new Database(JdbcUrl.parse("jdbc:mysql://" + address + ":" + port + "/"), properties),
                host,
                port,
                options.parsed(
                                "server-id",
                                "a number from 1 to " + MOST_SERVER_ID + ", or a range such as '5400-5408'",
                                CdcOptions::serverId)
                        .orElseGet(
                                () -> ThreadLocalRandom.current().nextLong(LEAST_DRAWN_SERVER_ID, Integer.MAX_VALUE)),
                timeout.orElse(CONNECT_TIMEOUT),
                wait(options, "heartbeat.interval", Duration.ZERO).orElse(HEARTBEAT));
    }

    private static Optional<Duration> wait(WithOptions options, String key, Duration least) {
        Optional<Duration> wait = options.duration(key);
        if (wait.filter(value -> value.compareTo(least) < 0 || value.compareTo(LONGEST_WAIT) > 0)
                .isPresent()) {
            throw options.wrong(key, "Set it to a duration from " + least.toMillis() + " ms to a day.");
        }
        return wait;
    }

    /** One reader needs one id, so it takes the first of a range. */
    private static long serverId(String text) {
        long[] ends = Arrays.stream(text.split("-", 2))
                .map(String::strip)
                .mapToLong(Long::parseLong)
                .toArray();
        long last = ends[ends.length - 1];
        if (ends[0] < 1 || last < ends[0] || last > MOST_SERVER_ID) {
            throw new IllegalArgumentException();
        }
        return ends[0];
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static String pattern(WithOptions options, String key) {
        options.required(key);
        return options.parsed(key, "a name or a regular expression", Pattern::compile)
                .orElseThrow()
                .pattern();
    }

    private static void refuse(WithOptions options, String flag, String remedy) {
        if (options.flag(flag, false)) {
            throw options.wrong(flag, remedy);
        }
    }
}
