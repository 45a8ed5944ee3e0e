package dev.millrace.planner.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.planner.logical.Plan;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded random queries give the same rows before optimisation, after it, and in SQLite. */
class SqliteAgreementTest {
    private static final int QUERIES_PER_SEED = 10;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 20));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agrees(int seed) throws SQLException {
        RandomQueries random = new RandomQueries(new Random(seed));
        TestTables tables = new TestTables();
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement sqlite = connection.createStatement()) {
            for (String name : RandomQueries.TABLES) {
                String rows = random.rows();
                tables.table(name, "a INT, b INT", rows);
                sqlite.execute("CREATE TABLE " + name + " (a INT, b INT)");
                if (!rows.isEmpty()) {
                    sqlite.execute("INSERT INTO " + name + " VALUES " + rows);
                }
            }
            for (int query = 0; query < QUERIES_PER_SEED; query++) {
                assertAgreement(tables, sqlite, random.query(2));
            }
        }
    }

    static void assertAgreement(TestTables tables, Statement sqlite, String sql) throws SQLException {
        List<String> expected = sorted(rows(sqlite, sql));
        Plan plan = tables.bind(sql).plan();
        assertThat(sorted(tables.run(plan))).as("as bound: %s", sql).isEqualTo(expected);
        assertThat(sorted(tables.runOptimized(plan))).as("optimised: %s", sql).isEqualTo(expected);
    }

    private static List<List<Object>> rows(Statement sqlite, String sql) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (ResultSet results = sqlite.executeQuery(sql)) {
            while (results.next()) {
                List<Object> row = new ArrayList<>();
                while (row.size() < results.getMetaData().getColumnCount()) {
                    row.add(results.getObject(row.size() + 1));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static List<String> sorted(List<List<Object>> rows) {
        return rows.stream().map(List::toString).sorted().toList();
    }
}
