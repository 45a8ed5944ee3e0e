package dev.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connector.jdbc.server.MySqlServer;
import dev.millrace.connector.jdbc.server.TestDatabases;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Slipstream queries on MySQL tables that were declared in Flink SQL. The key is not their first column. */
class SlipstreamOnJdbcIT extends JobFixture {
    private static int databases;

    private final MySqlServer mysql = TestDatabases.mysql();
    private String database;

    @BeforeEach
    void createPrices() {
        database = "market" + ++databases;
        mysql.execute("", "CREATE DATABASE " + database);
        mysql.execute(
                database,
                "CREATE TABLE prices (cents INT, item VARCHAR(20) PRIMARY KEY, opens TIME)",
                "INSERT INTO prices VALUES (7, 'tea', '08:30:00')");
    }

    @Test
    void aLookupSeesAnUpdateAndAMapJoinDoesNot() {
        createTopic("sales", 1);
        try (User user = new User(options())) {
            user.run(definitions(mysql.url(database)) + """
                    CREATE TABLE asked (cents INT, item STRING, opens STRING, half INT);
                    CREATE TABLE joined (half INT);
                    INSERT INTO asked SELECT p.* FROM sales s LEFT JOIN prices p ON p.item = s.item;
                    INSERT INTO joined SELECT /*+ MAPJOIN(p) */ p.half FROM sales s JOIN prices p ON p.item = s.item""");
            mysql.execute(database, "UPDATE prices SET cents = 9");
            produce("sales", "tea,1", "jam,1");

            assertThat(user.settled("SELECT * FROM asked"))
                    .containsExactlyInAnyOrder("9|tea|08:30:00|4", "NULL|NULL|NULL|NULL");
            assertThat(user.run("SELECT * FROM joined")).containsExactly("3");
        }
    }

    @Test
    void anInsertReplacesRowsByKeyAndSetsAsideThoseWithNone() {
        createTopic("sales", 1);
        try (User user = new User(options())) {
            user.run(definitions(mysql.url(database)) + """
                    INSERT INTO prices SELECT 1, 'jam', '10:00:00' FROM system.dual;
                    INSERT INTO prices (item, cents) SELECT item, cents FROM sales""");
            produce("sales", "tea,2", "\\N,3", "tea,4");

            assertThat(user.settled("SELECT kind FROM system.stream_errors")).containsExactly("unwritable");
            assertThat(mysql.query(database, "SELECT * FROM prices ORDER BY item"))
                    .containsExactly("1,jam,10:00:00", "4,tea,NULL");
        }
    }

    @Test
    void aSandboxRefusesAnotherMachineOnlyWhenRowsAreWanted() {
        try (User user = new User(options().withSandbox(true))) {
            user.run(definitions("jdbc:mysql://master:3306/market") + "EXPLAIN SELECT * FROM prices");
            for (String statement : List.of(
                    "SELECT * FROM prices",
                    "SELECT * FROM prices, system.dual",
                    "SELECT * FROM sales s JOIN prices p ON p.item = s.item",
                    "INSERT INTO prices (item) VALUES ('jam')",
                    "INSERT INTO prices (item) SELECT item FROM sales")) {
                assertThat(user.error(statement))
                        .contains("the server of default.prices, master, is outside the sandbox");
            }
        }
    }

    private String definitions(String url) {
        return """
                CREATE STREAM sales (item STRING, cents INT) TBLPROPERTIES ('topic' = '${prefix}sales');
                CREATE TABLE prices (cents INT, item STRING PRIMARY KEY NOT ENFORCED, opens TIME, half AS cents / 2)
                WITH ('connector' = 'jdbc', 'url' = '%s', 'username' = '%s', 'password' = '%s', 'table-name' = 'prices');
                """.formatted(url, mysql.user(), mysql.password());
    }
}
