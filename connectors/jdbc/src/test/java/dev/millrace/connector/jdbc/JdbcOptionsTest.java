package dev.millrace.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.table.LookupTable;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcOptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            url|jdbc:oracle:thin:scott/s3cret@db:1521|not one of MySQL or PostgreSQL
            url|jdbc:mysql://db:s3cret/shop|host and port cannot be read
            driver|org.postgresql.Driver|Set it to com.mysql.cj.jdbc.Driver
            table-name|(SELECT 1) t|create a view
            scan.partition.num|4|Set all of them, or none
            lookup.cache|PARTIAL|Bound the cache
            lookup.cache|FULL|one of none, partial
            """)
    void whatCannotWorkIsRefusedAndNoPasswordShows(String key, String value, String expected) {
        assertThat(JdbcContract.error(declare(key, value)::notices))
                .contains(expected)
                .doesNotContain("s3cret");
    }

    @Test
    void aTablesIdentityHoldsNoPassword() {
        assertThat(new JdbcConnector()
                        .identity(declare("url", "jdbc:mysql://root:s3cret/x@db/shop?password=s3cret")
                                .table()))
                .containsEntry("url", "jdbc:mysql://db:3306/shop");
    }

    @Test
    void optionsWithoutEffectAreToldOf() {
        assertThat(declare("scan.fetch-size", "-2147483648", "username", "u").notices())
                .isEmpty();
        assertThat(declare("sink.max-retries", "3", "usernam", "u").notices())
                .satisfiesExactly(
                        notice -> assertThat(notice).contains("'sink.max-retries'", "no effect"),
                        notice -> assertThat(notice).contains("Did you mean 'username'?"));
    }

    @Test
    void bothSpellingsOfTheCacheAreHonoured() {
        assertThat(cache()).isNull();
        assertThat(cache("lookup.cache.max-rows", "9")).isEqualTo(new LookupTable.Cache(Duration.ofSeconds(10), 9));
        assertThat(cache(
                        "lookup.cache",
                        "PARTIAL",
                        "lookup.partial-cache.max-rows",
                        "9",
                        "lookup.partial-cache.expire-after-write",
                        "1 min",
                        "lookup.partial-cache.expire-after-access",
                        "5 s",
                        "lookup.partial-cache.cache-missing-key",
                        "false"))
                .isEqualTo(new LookupTable.Cache(Duration.ofMinutes(1), Duration.ofSeconds(5), 9, false));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:mysql://a,b:3307/shop?password=x@y|a b
            jdbc:mysql:loadbalance://u:p@a:1,b:2/shop|a b
            jdbc:mysql://(host=a,port=1,password=x)/shop|a
            jdbc:postgresql://[::1]:5433/shop|[::1]
            jdbc:postgresql:shop|localhost
            jdbc:postgresql://localhost/shop?host=a,b|localhost a b
            jdbc:postgresql:shop?ssl=false&PGHOST=a|localhost a
            jdbc:mysql:///shop?%68ost=a|localhost a
            jdbc:mysql://a,(host=localhost,port=1),address=(HOST=b)(port=2)/shop|a localhost b
            jdbc:mysql://(host=localhost,socksProxyHost=a)/shop?socksProxyHost=b|localhost a b
            jdbc:mysql://localhost/shop?trustCertificateKeyStoreUrl=file:///keys|localhost
            jdbc:mysql://localhost/shop?trustCertificateKeyStoreUrl=file:/keys|localhost
            """)
    void everyHostOfAUrlIsKnown(String url, String hosts) {
        assertThat(new JdbcConnector().hosts(declare("url", url).table())).containsExactly(hosts.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://localhost/shop?service=a|the one that service leads to
            jdbc:mysql://localhost/?trustCertificateKeyStoreUrl=http://a/k|the one that trustCertificateKeyStoreUrl leads to
            jdbc:mysql://localhost/?clientCertificateKeyStoreUrl=file://a/k|the one that clientCertificateKeyStoreUrl leads to
            jdbc:mysql://a,u:p@localhost/shop|the one before the url's @
            """)
    void aHostThatCannotBeNamedIsDescribed(String url, String description) {
        assertThat(new JdbcConnector().hosts(declare("url", url).table())).containsExactly("localhost", description);
    }

    private static LookupTable.Cache cache(String... options) {
        return declare(options)
                .source()
                .lookup(List.of(0), List.of(0))
                .orElseThrow()
                .cache();
    }

    private static Declared declare(String... options) {
        return Declared.of(
                "id INT",
                List.of(),
                Stream.concat(Stream.of("url", "jdbc:mysql://db/shop", "table-name", "t"), Stream.of(options))
                        .toList());
    }
}
