package dev.millrace.connector.jdbc.database;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * A server, and how to log in to it.
 *
 * @param properties for the driver, {@code user} and {@code password} among them
 */
public record Database(JdbcUrl url, Map<String, String> properties) implements Serializable {
    private static final int CONNECT_SECONDS = 10;

    /** A server that has gone without a word would otherwise be waited for for ever. */
    private static final int SILENCE_SECONDS = 600;

    /**
     * Each yields to the URL. Asking for the server's public key lets a caching_sha2_password user log in without TLS. It
     * trusts the server no more than the default, TLS without a checked certificate, does; and it plays no part once
     * the URL requires TLS or names a key file.
     */
    private static final Map<String, String> MYSQL_DEFAULTS = Map.of(
            "connectTimeout", "" + CONNECT_SECONDS * 1000,
            "allowPublicKeyRetrieval", "true",
            "rewriteBatchedStatements", "true",
            "useLocalSessionState", "true");

    /** Values arrive as the server holds them, and text as UTF-8, whatever the URL says. */
    private static final Map<String, String> MYSQL_FIXED = Map.of(
            "characterSetResults",
            "UTF-8",
            "tinyInt1isBit",
            "false",
            "yearIsDateType",
            "false",
            "autoReconnect",
            "false",
            "processEscapeCodesForPrepStmts",
            "false");

    private static final Map<String, String> POSTGRESQL_DEFAULTS = Map.of(
            "connectTimeout", "" + CONNECT_SECONDS,
            "ApplicationName", "Millrace",
            "tcpKeepAlive", "true",
            "reWriteBatchedInserts", "true",
            // So that a STRING goes into a column of uuid, json or an enum.
            "stringtype", "unspecified");

    public Database {
        properties = Map.copyOf(properties);
    }

    public Dialect dialect() {
        return url.dialect();
    }

    /** One attempt. {@link Session} makes more, and explains a failure. */
    public Connection connect() throws SQLException {
        boolean mysql = dialect() == Dialect.MYSQL;
        Properties all = new Properties();
        Map<String, String> defaults = new HashMap<>(mysql ? MYSQL_DEFAULTS : POSTGRESQL_DEFAULTS);
        defaults.put("socketTimeout", "" + CONNECT_SECONDS * (mysql ? 1000 : 1));
        defaults.keySet().removeIf(name -> url.parameter(name).isPresent());
        all.putAll(defaults);
        all.putAll(properties);
        all.putAll(mysql ? MYSQL_FIXED : Map.of());
        Connection connection = dialect().driver().connect(url.text(), all);
        if (connection == null) {
            throw new SQLException("the driver cannot read the url");
        }
        if (defaults.containsKey("socketTimeout") && !properties.containsKey("socketTimeout")) {
            connection.setNetworkTimeout(Runnable::run, SILENCE_SECONDS * 1000);
        }
        return connection;
    }

    /**
     * A statement whose results are not all held in memory. PostgreSQL sends {@code fetchRows} at a time, and only
     * inside a transaction.
     */
    public Statement streaming(Connection connection, int fetchRows) throws SQLException {
        Statement statement = connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY);
        statement.setEscapeProcessing(false);
        statement.setFetchSize(dialect() == Dialect.MYSQL ? Integer.MIN_VALUE : fetchRows);
        return statement;
    }

    /**
     * The cause and the remedy. It has no Java cause, since a driver's messages may quote the URL.
     *
     * @param action completes "cannot …", such as "read orders"
     */
    public MillraceException explain(String action, SQLException failure) {
        return new MillraceException(
                "cannot " + action + " in " + this + ": " + reason(failure),
                Fault.of(failure).remedy());
    }

    /** What the server or the driver said, without any password. */
    public String reason(SQLException failure) {
        String reason = Fault.message(failure);
        List<String> secrets = new ArrayList<>(url.secrets());
        properties.forEach((name, value) -> secrets.add(Secrets.isSecret(name) ? value : ""));
        secrets.removeIf(String::isEmpty);
        secrets.sort(Comparator.comparing(String::length).reversed());
        reason = reason.replace(url.text(), url.toString());
        for (String secret : secrets) {
            reason = reason.replace(secret, Secrets.MASK);
        }
        return reason;
    }

    @Override
    public String toString() {
        return dialect() + " at " + String.join(",", url.addresses());
    }
}
