package dev.millrace.benchmarks.scale;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.benchmarks.server.BenchServer;
import dev.millrace.benchmarks.server.ConsoleClient;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/**
 * The people who use a server while its jobs run. Each visit is a new connection, and leaves nothing behind that the
 * server has to keep. Queries have constants of their own, so none finds its code compiled.
 */
final class Visitors {
    /** Each takes its turn, with the visit's number in place of {@code #}. */
    private static final List<String> ERRANDS = List.of(
            "SELECT id, amount + # FROM orders LIMIT 3",
            "STOP STREAMJOB sliding; START STREAMJOB sliding; LIST STREAMJOBS",
            "SELECT id, amount + # FROM flink_orders LIMIT 3",
            """
            CREATE TABLE copy_# STORED AS ORC AS SELECT digit + # AS digit FROM rates;
            SET stream.id=visit_#;
            INSERT INTO copy_# SELECT id FROM orders WHERE amount <> #;
            STOP STREAMJOB visit_#; DROP TABLE copy_#; SHOW TABLES""",
            "STOP STREAMJOB spending; START STREAMJOB spending; DESCRIBE STREAMJOB spending");

    private final BenchServer server;
    private final ConsoleClient console;
    private int visits;

    Visitors(BenchServer server) {
        this.server = server;
        console = new ConsoleClient(server.console());
    }

    /** Runs the next errand over JDBC, and then queries in a tab of the console. */
    void visit() throws SQLException, IOException, InterruptedException {
        String number = Integer.toString(++visits);
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            requireRows(connection.getMetaData().getColumns(null, "default", "%", "%"));
            String errand = ERRANDS.get(visits % ERRANDS.size());
            requireRows(statement.executeQuery(errand.replace("#", number)));
            requireRows(statement.executeQuery("SELECT max(rate) + " + number + " FROM rates"));
        }
        String session = console.post("sessions", Map.of()).path("id").asText();
        console.post("complete", Map.of("session", session, "sql", "SELECT * FROM or", "cursor", 16));
        console.post("queries", Map.of("session", session, "sql", "SELECT mistake_" + number + " FROM rates"));
        console.post("queries", Map.of("session", session, "sql", "SELECT digit * " + number + " FROM rates"));
        console.delete("sessions/" + session);
    }

    /** What an open page and Prometheus ask for. */
    JsonNode poll() throws IOException, InterruptedException {
        console.get("/metrics");
        return console.jobs();
    }

    int visits() {
        return visits;
    }

    private static void requireRows(ResultSet rows) throws SQLException {
        try (rows) {
            if (!rows.next()) {
                throw new MillraceException("a visitor's query gave no rows");
            }
        }
    }
}
