package dev.millrace.benchmarks.trial;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** A database of the MySQL server that the benchmark has started for itself. */
public record Database(String host, int port, String name, String user, String password) {
    public String url() {
        return "jdbc:mysql://" + host + ":" + port + "/" + name + "?useSSL=false&allowPublicKeyRetrieval=true";
    }

    /** Each statement is a transaction. */
    public void execute(Iterable<String> statements) {
        try (Connection connection = DriverManager.getConnection(url(), user, password);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException("MySQL at " + this + " failed", e);
        }
    }

    @Override
    public String toString() {
        return url();
    }
}
