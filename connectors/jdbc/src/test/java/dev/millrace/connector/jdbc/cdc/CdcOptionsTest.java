package dev.millrace.connector.jdbc.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connector.flink.DeclaredTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CdcOptionsTest {
    private final MySqlCdcConnector connector = new MySqlCdcConnector();
    private final List<String> notices = new ArrayList<>();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            hostname | 127.0.0.1:3306 | The port goes in 'port'
            hostname | 127.0.0.1/db?allowLoadLocalInfile=true | name or address alone
            port | 70000 | from 1 to 65535
            table-name | orders_( | a regular expression
            server-id | 5408-5400 | a range such as
            server-id | 0 | a number from 1
            server-time-zone | Mars/Olympus | a time zone
            connect.timeout | 10 ms | from 250 ms
            scan.startup.mode | newest | latest-offset
            scan.startup.mode | timestamp | needs the option 'scan.startup.timestamp-millis'
            scan.startup.mode | specific-offset | needs the option 'scan.startup.specific-offset.file'
            scan.startup.specific-offset.skip-rows | 2 | only where a transaction does
            scan.read-changelog-as-append-only.enabled | true | only as a changelog
            debezium.snapshot.mode | schema_only | 'scan.startup.mode'
            debezium.skipped.operations | d | one of none, t
            debezium.column.mask.with.12.chars | a.b.c | may change the results
            """)
    void refusesWhatCannotWorkOrWouldChangeResults(String key, String value, String words) {
        OnMySql.assertThatError(() -> connector.check(table(Map.of(key, value)), notices::add))
                .contains(words);
    }

    @Test
    void knowsTheHostsInTheDriversProperties() {
        assertThat(connector.hosts(table(Map.of("hostname", "localhost", "jdbc.properties.socksProxyHost", "a"))))
                .containsExactly("localhost", "a");
    }

    @Test
    void tellsOfOptionsThatHaveNoEffect() {
        connector.check(
                table(Map.of(
                        "scan.incremental.snapshot.chunk.size", "100",
                        "debezium.snapshot.locking.mode", "none",
                        "scan.startup.timestamp-millis", "1",
                        "server-idd", "1",
                        "jdbc.properties.useSSL", "false",
                        "heartbeat.interval", "0s")),
                notices::add);

        assertThat(notices).hasSize(4);
        assertThat(String.join("\n", notices))
                .contains("chunk.size", "locking.mode", "timestamp-millis", "Did you mean 'server-id'?");
    }

    @Test
    void drawsAServerIdForEachScanAndShowsNoPassword() {
        DeclaredTable table = table(Map.of("hostname", "::1"));
        List<CdcOptions> parsed = Stream.generate(() -> CdcOptions.parse(table, notices::add))
                .limit(3)
                .toList();

        assertThat(parsed.stream().map(options -> options.replica().serverId()).distinct())
                .hasSizeGreaterThan(1);
        assertThat(parsed + " " + connector.identity(table) + connector.source(table))
                .contains("[::1]:3306")
                .doesNotContain(OnMySql.PASSWORD);
    }

    private static DeclaredTable table(Map<String, String> options) {
        Map<String, String> all = new HashMap<>(Map.of(
                "hostname",
                "127.0.0.1",
                "username",
                "u",
                "password",
                OnMySql.PASSWORD,
                "database-name",
                "d",
                "table-name",
                "t"));
        all.putAll(options);
        return Follower.declare("id INT", all);
    }
}
