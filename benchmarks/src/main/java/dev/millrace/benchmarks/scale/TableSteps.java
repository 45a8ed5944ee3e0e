package dev.millrace.benchmarks.scale;

import dev.millrace.benchmarks.server.ConsoleClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Map;

/** Statements on a table with many files or partitions, and on a database with many tables. */
final class TableSteps {
    private static final int COLUMNS = 6;

    private TableSteps() {}

    static void files(Trial trial) throws IOException, SQLException, InterruptedException {
        Path directory = rowPerFile(trial);
        trial.execute("CREATE EXTERNAL TABLE many (n INT) LOCATION '" + directory + "'; CREATE TABLE copied (n INT)");
        trial.step("SELECT", () -> trial.expectValue(trial.size, "SELECT count(n) FROM many"));
        trial.step("a job that reads them", () -> trial.execute("INSERT INTO copied SELECT n FROM scanned"));
        trial.expectValue(trial.size, "SELECT count(n) FROM copied");
        trial.step("LOAD DATA", () -> trial.execute("LOAD DATA LOCAL INPATH '" + directory + "' INTO TABLE copied"));
        trial.step("INSERT of a row", () -> trial.execute("INSERT INTO copied VALUES (0)"));
        trial.step("INSERT OVERWRITE", () -> trial.execute("INSERT OVERWRITE TABLE copied SELECT n FROM copied"));
        trial.expectValue(2L * trial.size + 1, "SELECT count(n) FROM copied");
    }

    static void partitions(Trial trial) throws IOException, SQLException, InterruptedException {
        trial.execute("CREATE EXTERNAL TABLE numbers (n INT) LOCATION '" + rowPerFile(trial) + "';"
                + "CREATE TABLE parted (n INT) PARTITIONED BY (p INT) STORED AS ORC");
        String into = " parted PARTITION (p) SELECT n, n FROM numbers";
        trial.step("INSERT", () -> trial.execute("INSERT INTO" + into));
        trial.step("SHOW PARTITIONS", () -> trial.expectRows(trial.size, "SHOW PARTITIONS parted"));
        trial.step("SELECT", () -> trial.expectValue(trial.size, "SELECT count(n) FROM parted"));
        trial.step("SELECT of one", () -> trial.expectValue(7, "SELECT n FROM parted WHERE p = 7"));
        trial.step("INSERT OVERWRITE", () -> trial.execute("INSERT OVERWRITE TABLE" + into));
        trial.step("a job that writes them", () -> trial.execute("INSERT INTO parted SELECT n, n FROM scanned"));
        trial.expectValue(2L * trial.size, "SELECT count(n) FROM parted");
    }

    static void tables(Trial trial) throws IOException, SQLException, InterruptedException {
        int size = trial.size;
        DatabaseMetaData metadata = trial.connection.getMetaData();
        ConsoleClient console = new ConsoleClient(trial.rig.server().console());
        trial.step("CREATE each", () -> trial.executeEach(size, """
                CREATE TABLE t# (id BIGINT, name STRING, price DECIMAL(10, 2), day DATE, tags ARRAY<STRING>, n INT)"""));
        trial.step("SHOW TABLES", () -> trial.expectRows(size, "SHOW TABLES"));
        trial.step("SELECT from each", () -> trial.executeEach(size, "SELECT * FROM t#"));
        trial.step("plan 1 in 100 in Flink SQL", () -> {
            trial.execute("CREATE TEMPORARY TABLE ids (id BIGINT) WITH ('connector'='datagen')");
            trial.executeEach(size / 100, "EXPLAIN INSERT INTO t# (id) SELECT id FROM ids");
            trial.execute("DROP TEMPORARY TABLE ids");
        });
        trial.step("JDBC: all tables and columns", () -> {
            trial.expectRows(size, metadata.getTables(null, trial.name, "%", null));
            trial.expectRows((long) size * COLUMNS, metadata.getColumns(null, trial.name, "%", "%"));
        });
        trial.step("JDBC: columns and key of 1 in 25", () -> {
            for (int table = 0; table < size; table += 25) {
                trial.expectRows(COLUMNS, metadata.getColumns(null, trial.name, "t" + table, "%"));
                trial.expectRows(0, metadata.getPrimaryKeys(null, trial.name, "t" + table));
            }
        });
        trial.step("console: catalog and completion", () -> {
            console.get("catalog");
            String session = console.post("sessions", Map.of()).path("id").asText();
            String typed = "SELECT * FROM " + trial.name + ".t";
            console.post("complete", Map.of("session", session, "sql", typed, "cursor", typed.length()));
            console.post("queries", Map.of("session", session, "sql", typed + "misspelt"));
            console.delete("sessions/" + session);
        });
    }

    /** Writes the files, and declares them to Flink SQL as {@code scanned}. */
    private static Path rowPerFile(Trial trial) throws IOException, SQLException {
        Path directory = trial.rig.newDirectory();
        for (int file = 0; file < trial.size; file++) {
            Files.writeString(directory.resolve(file + ".csv"), file + "\n");
        }
        trial.execute("CREATE TABLE scanned (n INT) WITH ('connector'='filesystem', 'format'='csv', 'path'='%s')"
                .formatted(directory));
        return directory;
    }
}
