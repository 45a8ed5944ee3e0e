package dev.millrace.benchmarks.scale;

import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;

/** One dimension's steps at one size, in a database and an application of their own, and what each step cost. */
final class Trial {
    /** The server's CPU time during a step, and its heap after it. */
    record Cost(double cpuSeconds, double heapMib) {}

    interface Work {
        void run() throws IOException, SQLException, InterruptedException;
    }

    final Rig rig;
    final Connection connection;
    final String name;
    final int size;

    private final Map<String, Cost> costs = new LinkedHashMap<>();

    Trial(Rig rig, Connection connection, String name, int size) {
        this.rig = rig;
        this.connection = connection;
        this.name = name;
        this.size = size;
    }

    /** Leaves the server with no table or job. */
    Map<String, Cost> run(Dimension dimension) throws IOException, SQLException, InterruptedException {
        execute("CREATE DATABASE #; USE #; CREATE APPLICATION #; USE APPLICATION #".replace("#", name));
        dimension.steps.run(this);
        execute("DROP APPLICATION " + name + " CASCADE");
        step("DROP DATABASE", () -> execute("DROP DATABASE " + name + " CASCADE"));
        return costs;
    }

    void step(String label, Work work) throws IOException, SQLException, InterruptedException {
        double before = rig.cpuSeconds();
        work.run();
        double cpuSeconds = rig.cpuSeconds() - before;
        costs.put(label, new Cost(cpuSeconds, Footprint.of(rig.server()).amount(Resource.HEAP)));
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Runs a statement for each number below the count, with that number in place of {@code #}. */
    void executeEach(int count, String sql) throws SQLException {
        for (int number = 0; number < count; number++) {
            execute(sql.replace("#", Integer.toString(number)));
        }
    }

    void expectValue(long expected, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            expect(expected, rows.next() ? rows.getLong(1) : -1);
        }
    }

    void expectRows(long expected, String query) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            expectRows(expected, statement.executeQuery(query));
        }
    }

    void expectRows(long expected, ResultSet rows) throws SQLException {
        try (rows) {
            long count = 0;
            while (rows.next()) {
                count++;
            }
            expect(expected, count);
        }
    }

    void expect(long expected, long found) {
        if (found != expected) {
            throw new MillraceException(
                    "step " + (costs.size() + 1) + " of " + name + " gave " + found + ", not " + expected);
        }
    }
}
