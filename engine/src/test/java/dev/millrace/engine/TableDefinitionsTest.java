package dev.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableDefinitionsTest extends HomeFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            STORED AS TEXTFILE                                                                  | TEXTFILE
            ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS orcfile                     | ORC
            PARTITIONED BY (day DATE COMMENT 'when', n INT) STORED AS PARQUET                   | PARQUET
            ROW FORMAT SERDE 'a.OrcSerde' STORED AS INPUTFORMAT 'a.OrcInputFormat' OUTPUTFORMAT 'a.OrcOutputFormat' | ORC
            STORED AS ES WITH SHARD NUMBER 8 REPLICATION 1                                      | ES
            STORED BY 'io.transwarp.esdrive.ElasticSearchStorageHandler'                        | ES
            ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS HYPERDRIVE                  | HBASE
            STORED BY 'a.HBaseStorageHandler' WITH SERDEPROPERTIES ('hbase.columns.mapping'=':key,f:v') | HBASE
            """)
    void showCreateGivesTheSameTable(String clauses, String storage) {
        user.run("CREATE TABLE t (id INT, data STRING) " + clauses);
        assertThat(user.notices).isEmpty();
        assertThat(user.run("DESCRIBE EXTENDED t")).contains("# stored as|" + storage + "|");

        user.run(String.join("\n", user.run("SHOW CREATE TABLE t")));
        assertThat(user.notices).containsExactly("default.t already exists, with this definition.");
    }

    @Test
    void tellsOfWhatIsStoredInAnotherWay() {
        user.run("""
                CREATE TABLE t (id INT) CLUSTERED BY (id) SORTED BY (id DESC) INTO 4 BUCKETS
                STORED AS HOLODESK WITH TABLESIZE 1GB REPLICATION 3 TBLPROPERTIES ('transactional'='true')""");
        assertThat(user.notices).hasSize(3);
        assertThat(String.join(" ", user.notices)).contains("as ORC", "without buckets", "without transactions");
        assertThat(user.run("SHOW CREATE TABLE t")).endsWith("  `id` int)", "STORED AS ORC");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CREATE TABLE t (a INT) PARTITIONED BY (a INT)                   | column a is declared twice
            CREATE TABLE t (a INT) PARTITIONED BY (b ARRAY<INT>)            | cannot be partitioned by b
            CREATE TABLE t (a INT) CLUSTERED BY (b) INTO 2 BUCKETS          | there is no column b
            CREATE TABLE t PARTITIONED BY (a) AS SELECT 1 AS a              | every column
            CREATE TABLE t STORED AS ES AS SELECT NULL AS a                 | its key a is NULL
            CREATE TABLE t (a INT) STORED AS ES TBLPROPERTIES ('millrace.es.url'='x') | is a setting
            INSERT INTO k PARTITION (v = 1) VALUES (1)                      | default.k has no partitions
            INSERT INTO p PARTITION (v = 1) VALUES (1, 2)                   | there is no partition column v
            INSERT INTO p PARTITION (a = 1, a = 2) VALUES (1, 2)            | a is listed twice
            INSERT INTO p PARTITION (b, a) VALUES (1, 2, 3)                 | out of order
            INSERT INTO p PARTITION (a = 'one', b) VALUES (1, 2)            | no value for a, whose type is int
            INSERT INTO p PARTITION (a = rand(), b) VALUES (1, 2)           | must be a literal
            INSERT INTO p PARTITION (a = 1, b) (a, v) VALUES (1, 2, 3)      | already has a value
            INSERT INTO p PARTITION (a = 1, b) VALUES (1)                   | in order: v, b.
            INSERT OVERWRITE k SELECT * FROM s                              | Write INSERT INTO, after TRUNCATE
            INSERT OVERWRITE s SELECT * FROM k                              | which is a stream
            LOAD DATA INPATH 'x' INTO TABLE p PARTITION (a = 1)             | needs a value for b
            UPDATE k SET id = 2                                             | which is the key
            UPDATE k SET v = 1, v = 2                                       | v is listed twice
            UPDATE p SET v = 2                                              | INSERT OVERWRITE TABLE p
            DELETE FROM p                                                   | DELETE needs a keyed table
            DELETE FROM s                                                   | is a stream, not a table
            DELETE FROM system.stream_errors                                | read-only
            SHOW PARTITIONS k                                               | has no partitions
            """)
    void refuses(String statement, String message) {
        user.run("""
                CREATE TABLE p (v INT) PARTITIONED BY (a INT, b INT);
                CREATE TABLE k (id INT, v INT) STORED AS ES;
                CREATE STREAM s (id INT, v INT) TBLPROPERTIES ('topic'='s')""");
        assertThat(user.error(statement)).contains(message);
        assertThat(user.run("SHOW TABLES")).containsExactly("k", "p");
    }

    @Test
    void aTableStaysWhereItWasCreated() {
        Path warehouse = directory.resolve("lake");
        String create = "CREATE TABLE k (id INT) STORED AS ES;";
        user.run(create + "SET hive.metastore.warehouse.dir=file://" + warehouse + ";"
                + "CREATE DATABASE d; CREATE TABLE d.t AS SELECT 1 AS n; CREATE TABLE `../t` AS SELECT 2 AS n;"
                + "SET hive.metastore.warehouse.dir=''; SET millrace.es.url=http://127.0.0.1:1;" + create);
        assertThat(user.notices).singleElement().asString().contains("stays in the embedded store");
        assertThat(warehouse.toFile().list()).containsExactlyInAnyOrder("d.db", "%2e%2e%2ft");
        assertThat(user.run("INSERT INTO k SELECT * FROM d.t UNION ALL SELECT * FROM `../t`; SELECT * FROM k"))
                .containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void createTableAsRefusesAPlaceThatHoldsRows() {
        String location = " LOCATION '" + directory.resolve("data") + "'";
        user.run("CREATE TABLE t" + location + " AS SELECT 1 AS n");
        assertThat(user.error("CREATE TABLE u" + location + " AS SELECT 2 AS n"))
                .contains("already has rows");
        assertThat(user.run("SELECT * FROM t")).containsExactly("1");
    }

    @Test
    void theFilesOfATransactionalHiveTableAreNotTakenForNoRows() throws IOException {
        Path location = directory.resolve("acid");
        Files.createDirectories(location.resolve("day=mon/delta_0000001_0000001_0000"));
        user.run("CREATE TABLE t (n INT) PARTITIONED BY (day STRING) STORED AS ORC LOCATION '" + location + "'");
        assertThat(user.error("SELECT count(*) FROM t")).contains("transactional Hive table");
        assertThat(user.run("DROP TABLE t; SHOW TABLES")).isEmpty();
    }

    @Test
    void aServersUrlHoldsNoPassword() {
        assertThat(user.error("SET millrace.es.url=http://ann:hunter2@127.0.0.1:1"))
                .contains("millrace.es.password")
                .doesNotContain("hunter2");
    }

    @Test
    void aClusterElsewhereCannotUseTheEmbeddedStore() {
        // In a sandbox, the address would be refused unread even if this check let it pass.
        try (User sandboxed =
                new User(EngineOptions.of(directory.resolve("other")).withSandbox(true))) {
            assertThat(sandboxed.error("""
                    CREATE TABLE k (id INT) STORED AS HBASE; CREATE STREAM s (id INT) TBLPROPERTIES ('topic'='s');
                    SET millrace.flink.address=flink.invalid:8081; INSERT INTO k SELECT * FROM s""")).contains("cannot reach default.k", "millrace.hbase.quorum");
        }
    }
}
