package dev.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableChangesTest extends HomeFixture {
    @ParameterizedTest
    @ValueSource(strings = {"TEXTFILE", "ORC", "PARQUET", "ES", "HBASE"})
    void anOverwriteMayReadItsTableAndLosesNothingIfItFails(String storage) {
        user.run("CREATE TABLE t STORED AS " + storage + " AS SELECT 1 AS id, 'a' AS v UNION ALL SELECT 2, 'b';"
                + "INSERT OVERWRITE TABLE t SELECT id + 1, v FROM t");
        assertThat(user.error("INSERT OVERWRITE t SELECT 9, 'z' UNION ALL SELECT (SELECT id FROM t), 'y'"))
                .contains("more than one row");
        assertThat(user.run("SELECT * FROM t ORDER BY id")).containsExactly("2|a", "3|b");
        assertThat(user.run("INSERT OVERWRITE t SELECT * FROM t WHERE false; SELECT * FROM t"))
                .isEmpty();
    }

    @Test
    void partitionsAreStaticDynamicOrMixed() {
        user.run("""
                CREATE TABLE t (v STRING, w INT) PARTITIONED BY (a INT, b STRING);
                INSERT INTO t PARTITION (b = 'x', a = '1') VALUES ('static', 1);
                INSERT INTO TABLE t PARTITION (a = 1, b) (w) VALUES (2, 'y');
                INSERT INTO t PARTITION (a, b) VALUES ('dynamic', 3, 2, 'x');
                INSERT INTO t VALUES ('bare', 4, 2, 'y');
                INSERT OVERWRITE t PARTITION (a = 2, b) VALUES ('new', 5, 'y');
                CREATE TABLE u PARTITIONED BY (w) AS SELECT w, v FROM t WHERE b = 'x'""");
        assertThat(user.run("SELECT * FROM t ORDER BY w"))
                .containsExactly("static|1|1|x", "NULL|2|1|y", "dynamic|3|2|x", "new|5|2|y");
        assertThat(user.run("SHOW PARTITIONS t PARTITION (b = 'x')")).containsExactly("a=1/b=x", "a=2/b=x");
        assertThat(user.run("SELECT * FROM u ORDER BY w")).containsExactly("static|1", "dynamic|3");
        assertThat(user.run("INSERT OVERWRITE t PARTITION (a = 1, b = 'x') SELECT v, w FROM t WHERE false;"
                        + "SELECT w FROM t ORDER BY w"))
                .containsExactly("2", "3", "5");
    }

    @Test
    void aQueryOpensOnlyThePartitionsThatItNeeds() throws IOException {
        user.run("CREATE TABLE t (v INT) PARTITIONED BY (p INT); INSERT INTO t VALUES (10, 1), (20, 2), (30, 3)");
        Files.writeString(directory.resolve("home/warehouse/default.db/t/p=2/damaged"), "twenty\n");

        assertThat(user.error("SELECT sum(v) FROM t")).contains("damaged");
        assertThat(user.run("SELECT sum(v) FROM t WHERE p % 2 = 1 AND v > 0")).containsExactly("40");
        assertThat(user.run("WITH w AS (SELECT * FROM t) SELECT a.v, b.v FROM w a, w b WHERE a.p = 1 AND b.p = 3"))
                .containsExactly("10|30");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id = 2                            | Look up 1 key in  | 2
            '2' = id AND v = 'b'              | Look up 1 key in  | 2
            id = 2 AND v = 'a'                | Look up 1 key in  | 0
            id IN (1, 1, 3, 7, NULL)          | Look up 3 keys in | 4
            id = 1 OR id <=> 1 + 1            | Look up 2 keys in | 3
            id = 1 OR v = 'c'                 | Scan              | 4
            id NOT IN (1, 2)                  | Scan              | 3
            id IN (1, length(v) + 1)          | Scan              | 3
            id = 1.5                          | Scan              | 0
            """)
    void aConditionOnTheKeyIsALookup(String condition, String read, int sumOfKeys) {
        user.run(
                "CREATE TABLE t (id BIGINT, v STRING) STORED AS ES; INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
        for (String statement : List.of("SELECT * FROM t", "UPDATE t SET v = ''", "DELETE FROM t")) {
            assertThat(user.run("EXPLAIN " + statement + " WHERE " + condition))
                    .anyMatch(line -> line.startsWith(read + " default.t"));
        }
        assertThat(user.run("SELECT nvl(sum(id), 0) FROM t WHERE " + condition)).containsExactly("" + sumOfKeys);
        assertThat(user.run("DELETE FROM t WHERE " + condition + "; SELECT 6 - sum(id) FROM t"))
                .containsExactly("" + sumOfKeys);
    }

    @Test
    void anUpdateSeesTheRowsAsTheyWere() {
        user.run("""
                CREATE TABLE t (id INT, a INT, b INT) STORED AS HBASE;
                INSERT INTO t VALUES (1, 10, 11), (2, 20, 21), (3, 30, NULL);
                UPDATE t SET a = b, t.b = a WHERE b > 0;
                UPDATE t x SET b = (SELECT max(a) FROM t) WHERE EXISTS (SELECT 1 FROM t y WHERE y.id = x.id + 2);
                DELETE FROM t WHERE a = (SELECT max(a) FROM t)""");
        assertThat(user.run("SELECT * FROM t ORDER BY id")).containsExactly("1|11|30", "2|21|20");
    }

    @Test
    void aKeyedTableGetsNoRowOfAStatementWithABadKey() {
        user.run("CREATE TABLE t (id STRING) STORED AS ES; INSERT INTO t VALUES ('old')");
        assertThat(user.error("INSERT OVERWRITE t VALUES ('new'), (NULL)")).contains("is NULL");
        assertThat(user.error("INSERT INTO t VALUES ('new'), ('')")).contains("is empty");
        assertThat(user.run("SELECT * FROM t")).containsExactly("old");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TEXTFILE", "ES"})
    void loadsText(String storage) throws IOException {
        Path good = Files.writeString(directory.resolve("my rows.csv"), "\uFEFFid,v\r\n1,a\r\n2,b\r\n");
        user.run("CREATE TABLE t (id INT, v STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS " + storage
                + " TBLPROPERTIES ('skip.header.line.count'='1'); INSERT INTO t VALUES (3, 'c')");
        String load = "LOAD DATA LOCAL INPATH '%s' %s INTO TABLE t; SELECT * FROM t ORDER BY id";

        assertThat(user.run(load.formatted(good, ""))).containsExactly("1|a", "2|b", "3|c");
        assertThat(user.error(load.formatted(directory.resolve("missing"), "OVERWRITE")))
                .contains("missing");
        assertThat(user.run("SELECT count(*) FROM t")).containsExactly("3");
        assertThat(user.run(load.formatted(good, "OVERWRITE"))).containsExactly("1|a", "2|b");
        assertThat(directory.resolve("home/loading").toFile().list()).isNullOrEmpty();
    }

    @Test
    void aSandboxNeverMovesWhatItLoads() throws IOException {
        Path file = Files.writeString(directory.resolve("rows"), "1\n");
        String load = "CREATE TABLE t (v INT) PARTITIONED BY (p INT);" + "LOAD DATA INPATH '" + file
                + "' INTO TABLE t PARTITION (p = 7); SELECT * FROM t";
        try (User sandboxed =
                new User(EngineOptions.of(directory.resolve("other")).withSandbox(true))) {
            assertThat(sandboxed.run(load)).containsExactly("1|7");
        }
        assertThat(file).exists();
        assertThat(user.run(load)).containsExactly("1|7");
        assertThat(file).doesNotExist();
    }

    @Test
    void createTableAsLeavesTheRowsOfADroppedExternalTable() {
        user.run("CREATE EXTERNAL TABLE t (n INT); INSERT INTO t VALUES (1); DROP TABLE t");
        assertThat(user.error("CREATE TABLE t AS SELECT 2 AS n")).contains("already has rows");
        assertThat(user.run("CREATE EXTERNAL TABLE t (n INT); SELECT * FROM t")).containsExactly("1");
    }
}
