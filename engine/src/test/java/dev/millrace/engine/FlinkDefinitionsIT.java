package dev.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.error.Script;
import dev.millrace.core.error.Secrets;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Flink SQL's statements that start no job. Loading Flink's planner takes too long for a unit test. */
class FlinkDefinitionsIT {
    private static final String ORDERS = """
            CREATE TABLE Orders (
              id INT COMMENT 'it''s', Shop STRING, doubled AS id * 2, placed TIMESTAMP(3) METADATA FROM 'timestamp',
              WATERMARK FOR placed AS placed - INTERVAL '5' SECOND
            ) COMMENT 'all' WITH (
              'connector' = 'kafka', 'topic' = 'orders', 'format' = 'csv', 'scan.startup.mode' = 'earliest-offset',
              'properties.ssl.key.password' = 'hunter2', 'properties.ssl.keystore.password' = '${env:PASS}');
            """;

    @TempDir
    private Path home;

    private User user;

    @BeforeEach
    void open() {
        user = new User(EngineOptions.of(home).withEnvironment(Map.of("PASS", "hunter3")));
        user.run(ORDERS);
    }

    @AfterEach
    void close() {
        user.close();
    }

    @Test
    void anOptionThatLikeWouldOverwriteKeepsItsSecret() {
        assertThat(user.error(
                        "CREATE TABLE b WITH ('properties.ssl.key.password' = 'new') LIKE orders (INCLUDING ALL)"))
                .contains("already exists an option")
                .doesNotContain("hunter2");
    }

    @Test
    void definitionsLastAndTheSameOneAgainIsANotice() {
        String view = "CREATE VIEW recent (shop, `at`, blank) AS SELECT Shop, placed, '' FROM orders;";
        user.run(view);
        user.reopen(Engine::close);

        user.run(ORDERS + view);
        assertThat(user.notices)
                .hasSize(2)
                .allMatch(notice -> notice.endsWith("already exists, with this definition."));
        assertThat(user.run("SHOW TABLES; SHOW VIEWS")).containsExactly("orders", "recent", "recent");
        assertThat(user.run("DESCRIBE recent").get(1)).startsWith("at|TIMESTAMP(3) *ROWTIME*|");
        assertThat(user.error(ORDERS.replace("'5'", "'6'"))).contains("already exists, with another definition");
    }

    @Test
    void showCreateMakesTheSameTableButForItsSecrets() throws IOException {
        String shown = String.join("\n", user.run("SHOW CREATE TABLE orders"));
        assertThat(shown + user.run("DESCRIBE FORMATTED orders"))
                .doesNotContain("hunter")
                .contains("${env:PASS}");

        user.run(shown.replace(Secrets.MASK, "hunter2"));
        assertThat(user.notices).containsExactly("default.orders already exists, with this definition.");
        assertThat(Files.readString(home.resolve("catalog.db"), StandardCharsets.ISO_8859_1))
                .doesNotContain("hunter3");
    }

    @Test
    void aTemporaryTableHidesADurableOneAndEndsWithItsSession() {
        user.run(
                "CREATE VIEW ids AS SELECT id FROM orders; CREATE TEMPORARY TABLE orders (other INT) WITH ('connector' = 'datagen')");
        assertThat(user.run("DESCRIBE orders")).singleElement().asString().startsWith("other|");
        assertThat(user.error("EXPLAIN SELECT * FROM ids")).contains("in view default.ids: column 'id' not found");

        user.engine.newSession().execute(new Script("other.sql", "EXPLAIN SELECT * FROM ids"), outcome -> {});
        assertThat(user.run("DROP TEMPORARY TABLE orders; DROP TEMPORARY TABLE orders; DESCRIBE orders"))
                .hasSize(4);
        assertThat(user.notices).containsExactly("There is no temporary table default.orders to drop.");
    }

    @Test
    void altersCopiesAndDrops() {
        user.run("""
                CREATE DATABASE shop; USE CATALOG default_catalog; USE default_catalog.shop;
                CREATE TABLE copy (extra INT) WITH ('topic' = 'copy') LIKE default_database.orders (EXCLUDING GENERATED);
                ALTER TABLE copy RENAME Shop TO store; ALTER TABLE copy DROP extra; ALTER TABLE copy SET ('format' = 'json');
                ALTER TABLE copy RENAME TO moved; ALTER TABLE IF EXISTS copy SET ('a' = 'b');
                USE default_database; DROP TABLE orders""");

        assertThat(user.run("SHOW TABLES; SHOW TABLES IN shop")).containsExactly("moved");
        assertThat(user.run("DESCRIBE FORMATTED shop.moved"))
                .startsWith("id|int|", "store|string|", "placed|timestamp|", "# kind|table|")
                .contains("# option format|json|", "# option topic|copy|");
        assertThat(user.error("ALTER TABLE shop.moved SET ('format' = 'xml')")).contains("xml");
        assertThat(user.run("DESCRIBE FORMATTED shop.moved")).contains("# option format|json|");
    }

    @Test
    void aViewCannotBeMadeToReadItself() {
        user.run("CREATE VIEW a AS SELECT id FROM orders; CREATE VIEW b AS SELECT id FROM a");
        assertThat(user.error("ALTER VIEW a AS SELECT id FROM b; EXPLAIN SELECT * FROM b"))
                .contains("in terms of itself");
        assertThat(user.run("DROP VIEW a; DROP VIEW b; SHOW VIEWS")).isEmpty();
    }

    @Test
    void explainNamesTheDialectAndSettingsReachThePlanner() {
        String query = "EXPLAIN SELECT id FROM orders /*+ OPTIONS('topic' = 'other') */";
        assertThat(user.run(query)).startsWith("Dialect: Flink SQL");
        assertThat(user.run("SET millrace.dialect=slipstream; EXPLAIN SELECT id FROM orders"))
                .startsWith("Dialect: Slipstream");
        assertThat(user.error("RESET; SET 'table.dynamic-table-options.enabled' = 'false'; " + query))
                .contains("table.dynamic-table-options.enabled");
        assertThat(home.resolve("broker")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', quoteCharacter = '~', textBlock = """
        SELECT shop FROM orders                                     > 1:8: column 'shop' not found in any table; did you mean 'Shop'?
        SELECT 1;/SELECT id,/\tShopp FROM orders                    > 3:2: column 'Shopp' not found in any table
        SELECT * FROM ordrs                                         > 1:15: there is no table or view ordrs
        SELECT id FROM orders/SELECT id FROM orders                 > 2:1: a semicolon is missing before this statement
        SELECT id FROM orders WHERE                                 > 1:28: the statement ends too early
        SELECT id FROM orders WHERE Shop = "a"                      > 1:36: unexpected double quote
        SELECT id FROM orders WHERE id =                            > 1:33: the statement ends too early
        SELECT id→Shop FROM orders                                  > 1:10: unexpected character →
        SET v=1234567;SELECT ${v}, nope FROM orders                 > 1:28: column 'nope' not found
        BEGIN STATEMENT SET;/INSERT INTO orders SELECT na FROM orders;/END > 2:27: column 'na'
        CREATE TABLE t (a INT, time INT) WITH ('connector'='print') > 1:24: unexpected 'time'
        CREATE TABLE t (a INT PRIMARY KEY) WITH ('connector'='print') > 1:31: Flink doesn't support ENFORCED mode
        CREATE TABLE t (a INT) WITH ('connector'='kafak')           > 1:1: there is no connector 'kafak'
        CREATE TABLE t (a INT) WITH ('connector.type'='kafka')      > 1:1: default.t needs the option 'connector'
        CREATE TABLE t (a INT) WITH ('password'=hunter2)            > 1:41: expected a string
        CREATE TABLE t (a INT) WITH ('password'='x'hunter2')        > 1:44: unexpected text straight after a string
        CREATE TABLE t (a INT) WITH ('a'='b' 'password'='hunter2')  > 1:48: expected
        CREATE TABLE hive.db.t (a INT) WITH ('connector'='print')   > 1:1: there is no catalog hive
        CREATE TABLE `system`.t (a INT) WITH ('connector'='print')  > 1:1: the database system is read-only
        CREATE CATALOG h WITH ('type'='jdbc', 'password'='hunter2') > 1:1: other catalogs are not supported
        LOAD MODULE hive                                            > 1:1: modules are not supported
        DROP VIEW orders                                            > 1:1: default.orders is a table, not a view
        TRUNCATE TABLE orders                                       > 1:16: this statement does not apply to default.orders
        INSERT INTO orders VALUES (1)                               > 1:1: column types of query result and sink
        CREATE VIEW v AS SELECT 1 a; SELECT * FROM v, system.dual   > 1:44: a Slipstream query cannot use default.v
        SET millrace.dialect=flink; SELECT * FROM `system`.dual     > 1:29: Flink SQL cannot read system.dual
        """)
    void placesAMistakeAndShowsNoSecret(String sql, String report) {
        assertThat(user.error(sql.replace('/', '\n')))
                .startsWith("test.sql:" + report)
                .doesNotContain("hunter", "Exception");
    }
}
