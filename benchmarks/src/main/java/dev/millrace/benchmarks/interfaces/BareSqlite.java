package dev.millrace.benchmarks.interfaces;

import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.benchmarks.trial.Measurement;
import dev.millrace.core.batch.Batch;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * One thread that upserts sales into SQLite, a batch to each transaction and as durably as the embedded keyed table does,
 * and then looks each up. It makes its rows itself, where a job reads them from Kafka.
 */
final class BareSqlite {
    private static final String DURABLE = "?journal_mode=WAL&synchronous=FULL&jdbc.get_generated_keys=false";

    private interface Step {
        Checksum take() throws SQLException;
    }

    private BareSqlite() {}

    /** The measurements of writing and of reading. */
    static List<Measurement> run(Path directory, long seed, long rows) throws SQLException {
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:sqlite:" + directory.resolve("sales.db").toUri() + DURABLE);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE sales (%s, PRIMARY KEY (id)) WITHOUT ROWID"
                    .formatted(Input.SALE.replace("STRING", "TEXT")));
            connection.setAutoCommit(false);
            return List.of(measure(() -> write(connection, seed, rows)), measure(() -> lookUp(connection, rows)));
        }
    }

    private static Checksum write(Connection connection, long seed, long rows) throws SQLException {
        try (PreparedStatement upsert =
                connection.prepareStatement("INSERT OR REPLACE INTO sales VALUES (?, ?, ?, ?, ?)")) {
            for (long row = 0; row < rows; row++) {
                Input.Sale sale = Input.DELIMITED.sale(seed, row);
                upsert.setLong(1, sale.id());
                upsert.setLong(2, sale.ts());
                upsert.setString(3, sale.user());
                upsert.setString(4, sale.channel());
                upsert.setLong(5, sale.amount());
                upsert.addBatch();
                if ((row + 1) % Batch.PREFERRED_SIZE == 0 || row + 1 == rows) {
                    upsert.executeBatch();
                    connection.commit();
                }
            }
        }
        return new Checksum(0, 0);
    }

    private static Checksum lookUp(Connection connection, long rows) throws SQLException {
        long found = 0;
        long sum = 0;
        try (PreparedStatement select = connection.prepareStatement("SELECT * FROM sales WHERE id = ?")) {
            for (long id = 0; id < rows; id++) {
                select.setLong(1, id);
                try (ResultSet row = select.executeQuery()) {
                    if (row.next()) {
                        long hash = Checksum.withCell(Checksum.withCell(0, row.getLong(1)), row.getLong(2));
                        hash = withText(withText(hash, row.getBytes(3)), row.getBytes(4));
                        sum += Checksum.scramble(Checksum.withCell(hash, row.getLong(5)));
                        found++;
                    }
                }
            }
        }
        return new Checksum(found, sum);
    }

    private static long withText(long hash, byte[] text) {
        return Checksum.withCell(hash, Checksum.textCell(text, 0, text.length));
    }

    private static Measurement measure(Step step) throws SQLException {
        long cpuBefore = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        long start = System.nanoTime();
        Checksum output = step.take();
        long cpuNanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - cpuBefore;
        return new Measurement((System.nanoTime() - start) / 1e9, cpuNanos / 1e9, 0, 0, output);
    }
}
