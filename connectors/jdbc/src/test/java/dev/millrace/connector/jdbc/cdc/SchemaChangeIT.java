package dev.millrace.connector.jdbc.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A change of a table's definition is followed, or stops the reader with its cause. */
class SchemaChangeIT extends OnMySql {
    private static final String COLUMNS = "id INT, a STRING, b STRING";
    private static final String TABLE =
            "CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(9), unread INT, b ENUM('x', 'y')) CHARSET gbk PARTITION BY HASH (id) PARTITIONS 2";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void followsChangesThatLeaveItsValuesAlone(boolean whileDown) throws IOException {
        sql(TABLE, "INSERT INTO t VALUES (0, '甲', 0, 'y')");
        Follower follower = follow(COLUMNS);
        List<List<String>> steps = List.of(
                List.of("ALTER TABLE t ADD n1 VARCHAR(19) DEFAULT 'no, AFTER b' AFTER id"),
                List.of("/* why */ alter table " + database
                        + " . `t` add column `first` int first, ADD (n2 JSON, `key` BIT(3)) -- done"),
                List.of("ALTER TABLE t DROP unread, ADD unread DATETIME(3) AFTER `first`, ADD INDEX i (a)"),
                List.of("ALTER TABLE t MODIFY a VARCHAR(300) AFTER b, RENAME COLUMN n1 TO n3, ADD n4 INT AFTER n3"),
                List.of(
                        "ALTER TABLE t CHANGE b B ENUM('w', 'y', 'x') FIRST, MODIFY id BIGINT NOT NULL COMMENT 'FIRST'"),
                List.of(
                        "CREATE INDEX e ON t ((id + 1))",
                        "ALTER TABLE t ADD INDEX m ((CAST(n2->'$.k' AS CHAR(9) ARRAY)))"),
                List.of(
                        "ALTER TABLE t ADD v INT AS (id * 2) AFTER id, ADD hidden INT /*!80023 INVISIBLE */ /*!99999 FIRST */"),
                List.of(
                        "SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'",
                        "ALTER TABLE \"t\" ADD \"列\" TEXT COMMENT '\\' FIRST"),
                List.of(
                        "ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4",
                        "OPTIMIZE TABLE t",
                        "ALTER TABLE t REMOVE PARTITIONING"),
                List.of("CREATE TABLE IF NOT EXISTS t (z INT)", "CREATE TABLE u LIKE t", "TRUNCATE u", "DROP TABLE u"),
                List.of("ALTER TABLE t DROP PRIMARY KEY, ADD serial_id SERIAL FIRST"));
        int id = 0;
        for (List<String> step : steps) {
            sql(step.toArray(String[]::new));
            sql("INSERT INTO t (id, a, b) VALUES (" + ++id + ", '乙', 'x')", "UPDATE t SET a = CONCAT('丙', " + id + ")");
            if (!whileDown) {
                follower.catchUp();
                follower.restart();
            }
        }
        follower.catchUp();

        assertThat(follower.rows()).hasSize(steps.size() + 1).isEqualTo(sorted("SELECT id, a, b FROM t"));
        Follower later = follow(COLUMNS);
        sql("UPDATE t SET n2 = '{\"k\": [\"p\"]}'", "DELETE FROM t");
        later.catchUp();
        assertThat(later.rows()).isEmpty();
    }

    /** Every column is an INT, so no check of types would catch a value that is taken from the wrong one. */
    @Test
    void placesColumnsAsTheServerDoesThroughRandomAlterations() throws IOException {
        sql("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)", "INSERT INTO t VALUES (1, 2, 3)");
        Follower follower = follow(COLUMNS);
        Random random = new Random(11);
        int added = 0;
        for (int step = 0; step < 30; step++) {
            List<String> untouched = new ArrayList<>(sorted("SELECT COLUMN_NAME FROM information_schema.COLUMNS"
                    + " WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 't'"));
            Collections.shuffle(untouched, random);
            List<String> anchors = new ArrayList<>(List.of("id", "a", "b"));
            List<String> clauses = new ArrayList<>();
            for (String column : untouched.subList(0, 1 + random.nextInt(3))) {
                String anchor = anchors.get(random.nextInt(anchors.size()));
                String place = List.of("", " FIRST", anchor.equals(column) ? "" : " AFTER " + anchor)
                        .get(random.nextInt(3));
                String fresh = "n" + ++added;
                int choice = random.nextInt(column.startsWith("n") ? 4 : 2);
                clauses.add(
                        switch (choice) {
                            case 0 -> "ADD " + fresh + " INT DEFAULT -" + added + place;
                            case 1 -> "MODIFY " + column + " INT" + place;
                            case 2 -> "CHANGE " + column + " " + fresh + " INT" + place;
                            default -> "DROP " + column;
                        });
                anchors.addAll(choice % 2 == 0 ? List.of(fresh) : List.of());
            }
            sql("ALTER TABLE t " + String.join(", ", clauses), "UPDATE t SET a = a + 10, b = b + 100");
        }
        follower.catchUp();

        assertThat(follower.rows()).containsExactly("1,302,3003");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            TRUNCATE t | was truncated
            DROP TABLE t | was dropped
            RENAME TABLE t TO old | renamed to
            ALTER TABLE t TRUNCATE PARTITION p0 | emptied of a partition
            ALTER TABLE t DROP a | the column a of
            ALTER TABLE t CHANGE a c VARCHAR(9) | was renamed
            ALTER TABLE t MODIFY a VARCHAR(2) | may change its values
            SET sql_log_bin = 0; ALTER TABLE t ADD n INT FIRST; SET sql_log_bin = 1; DELETE FROM t | sql_log_bin
            SET binlog_format = STATEMENT; UPDATE t SET a = 'b' | logged as text
            SET binlog_row_image = MINIMAL; UPDATE t SET a = 'b' | binlog_row_image
            XA START 'x'; DELETE FROM t; XA END 'x'; XA PREPARE 'x'; XA ROLLBACK 'x' | XA transaction
            ALTER TABLE t ADD j JSON; UPDATE t SET j = JSON_ARRAY(1, REPEAT('x', 99)); SET binlog_row_value_options = PARTIAL_JSON; UPDATE t SET j = JSON_SET(j, '$[0]', 2) | partial JSON
            """)
    void stopsAtWhatItCannotFollow(String statements, String cause) throws IOException {
        sql(TABLE, "INSERT INTO t VALUES (0, 'a', 0, 'y')");
        Follower follower = follow(COLUMNS);
        sql(statements.split("; "));

        assertThatError(follower::catchUp).contains(cause, database + ".t", "afresh");
    }

    @Test
    void passesOverOtherTablesXaTransactionsButNotOneThatItDidNotSee() throws IOException {
        sql(
                TABLE,
                "CREATE TABLE other (id INT)",
                "XA START 'early'",
                "INSERT INTO t (id) VALUES (1)",
                "XA END 'early'",
                "XA PREPARE 'early'");
        Follower follower = follow(COLUMNS);
        sql("XA START 'late'", "INSERT INTO other VALUES (1)", "XA END 'late'", "XA PREPARE 'late'");
        follower.catchUp();
        follower.restart();
        sql("XA COMMIT 'late'");
        follower.catchUp();
        follower.restart();
        sql("XA COMMIT 'early'");

        assertThatError(follower::catchUp).contains("prepared before the snapshot");
    }

    @Test
    void goesOnPastATruncateWhenToldTo() throws IOException {
        sql(TABLE, "INSERT INTO t VALUES (0, 'a', 0, 'y')");
        Follower follower = follow(COLUMNS, "debezium.skipped.operations", "t");
        sql("TRUNCATE t", "INSERT INTO t (id) VALUES (1)");

        assertThat(follower.catchUp()).containsExactly("+I 0,a,y", "+I 1,NULL,NULL");
    }
}
