package dev.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connector.jdbc.server.MySqlServer;
import dev.millrace.connector.jdbc.server.TestDatabases;
import dev.millrace.engine.job.StreamingQuery;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A stream of loans is joined to a MySQL table of books, and summed into another. */
class JdbcIT extends JobFixture {
    private static int databases;

    private final MySqlServer mysql = TestDatabases.mysql();
    private String database;

    @BeforeEach
    void createBooks() {
        database = "library" + ++databases;
        mysql.execute("", "CREATE DATABASE " + database);
        mysql.execute(
                database,
                "CREATE TABLE books (id INT PRIMARY KEY, title VARCHAR(20), shelf VARCHAR(3))",
                "INSERT INTO books VALUES (1, '边城', 'a'), (2, 'Emma', 'A')",
                "CREATE TABLE totals (title VARCHAR(20) PRIMARY KEY, days INT CHECK (days < 100))");
    }

    @Test
    void aJoinKeepsTheRowsOfItsStartAndALookupSeesAnUpdate() {
        produce("loans", "1,10");
        try (User user = new User(options())) {
            user.run(definitions(mysql.password()));
            try (StreamingQuery scanned =
                            user.watch("SELECT l.days, b.title FROM loans l LEFT JOIN books b ON b.id = l.book");
                    StreamingQuery asked = user.watch(
                            "SELECT l.days, b.title FROM loans l LEFT JOIN books FOR SYSTEM_TIME AS OF l.arrived b ON b.id = l.book");
                    StreamingQuery shelved = user.watch(
                            "SELECT l.days, b.title FROM loans l JOIN books FOR SYSTEM_TIME AS OF l.arrived b ON b.shelf = l.book")) {
                assertThat(rows(user, scanned)).containsExactly("10|边城");
                assertThat(rows(user, asked)).containsExactly("10|边城");

                mysql.execute(database, "UPDATE books SET title = '长河' WHERE id = 1");
                produce("loans", "1,20", "a,30");

                assertThat(rows(user, scanned)).containsExactlyInAnyOrder("20|边城", "30|NULL");
                assertThat(rows(user, asked)).containsExactly("20|长河", "30|NULL");
                assertThat(rows(user, shelved)).containsExactlyInAnyOrder("30|长河", "30|Emma");
            }
        }
    }

    @Test
    void aRestoredJobKeepsItsSnapshotAndUpdatesItsTarget() {
        produce("loans", "2,10");
        try (User user = new User(options())) {
            user.start(
                    definitions(mysql.password())
                            + "INSERT INTO totals SELECT b.title, SUM(l.days) FROM loans l JOIN books b ON b.id = l.book GROUP BY b.title");
            user.engine.settle();
            user.engine.checkpointJobs();
            mysql.execute(database, "DELETE FROM books");
            user.crashAndResume(2);
            produce("loans", "2,5", "1,500");

            assertThat(user.settled("SELECT kind FROM system.stream_errors")).containsExactly("unwritable");
            assertThat(mysql.query(database, "SELECT * FROM totals")).containsExactly("Emma,15");
        }
    }

    @Test
    void aWrongPasswordFailsTheStatement() {
        createTopic("loans", 1);
        try (User user = new User(options())) {
            user.run(definitions("s3cret"));
            for (String statement : List.of(
                    "SELECT * FROM books",
                    "SELECT title FROM loans l JOIN books FOR SYSTEM_TIME AS OF l.arrived b ON b.id = l.book",
                    "INSERT INTO totals SELECT book, days FROM loans")) {
                assertThat(user.error(statement))
                        .contains("Access denied", "Check 'username'")
                        .doesNotContain("s3cret");
            }
        }
    }

    private String definitions(String password) {
        String connection = "'connector' = 'jdbc', 'url' = '%s', 'username' = '%s', 'password' = '%s'"
                .formatted(mysql.url(database), mysql.user(), password);
        return """
                CREATE TABLE books (id STRING, title STRING, shelf STRING) WITH (%1$s, 'table-name' = 'books');
                CREATE TABLE totals (title STRING PRIMARY KEY NOT ENFORCED, days INT) WITH (%1$s, 'table-name' = 'totals');
                CREATE TABLE loans (book STRING, days INT, arrived AS PROCTIME()) WITH (
                  'connector' = 'kafka', 'topic' = '${prefix}loans', 'format' = 'csv', 'scan.startup.mode' = 'earliest-offset');
                """.formatted(connection);
    }

    private static List<String> rows(User user, StreamingQuery query) {
        user.engine.settle();
        return query.drain().stream()
                .flatMap(batch -> User.show(query.columns(), batch).stream())
                .toList();
    }
}
