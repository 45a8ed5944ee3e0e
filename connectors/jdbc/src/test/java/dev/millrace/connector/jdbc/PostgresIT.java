package dev.millrace.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connector.jdbc.server.DatabaseServer;
import dev.millrace.connector.jdbc.server.TestDatabases;
import dev.millrace.core.connect.Lookup;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class PostgresIT extends JdbcContract {
    @Override
    DatabaseServer server() {
        return TestDatabases.postgres();
    }

    @Override
    void dropConnections() {
        server.execute(
                "", "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '" + database + "'");
    }

    @Override
    String createUser(String name, String password) {
        return "CREATE USER " + name + " PASSWORD '" + password + "'";
    }

    @Test
    void everyTypeComesBackAsItWas() throws IOException {
        sql(
                "CREATE TABLE t (a boolean, b numeric(30, 1), c real, d date, e time(3), f timestamp, g timestamptz, h timestamptz, i bytea,"
                        + " j jsonb, k uuid, l int[], m text[], \"Mixed\" smallint)",
                "INSERT INTO t VALUES (true, 1e20, 1.5, '1000-01-01', '01:00:00.5', '2024-03-10 02:30:00.000001', '1970-01-01 00:00:01Z',"
                        + " '1970-01-01 00:00:01Z', 'raw', '[\"é\"]', '00000000-0000-0000-0000-000000000001', '{1,NULL}', '{\"a,b\"}', 9)",
                "INSERT INTO t DEFAULT VALUES");
        assertRoundTrip(
                "a BOOLEAN, b DECIMAL(30, 1), c FLOAT, d DATE, e TIME(3), f TIMESTAMP(6), g TIMESTAMP_LTZ(6), h TIMESTAMP(6), i BYTES,"
                        + " j STRING, k STRING, l ARRAY<INT>, m ARRAY<STRING>, Mixed SMALLINT",
                "1|100000000000000000000.0|1.5|-354285|3600500|1710037800000001|1000000|28801000000|raw|[\"é\"]"
                        + "|00000000-0000-0000-0000-000000000001|[1, null]|[a,b]|9");
    }

    @Test
    void aKeyThatTheColumnCannotHoldFindsNothing() throws IOException {
        String id = "00000000-0000-0000-0000-000000000001";
        sql(
                "CREATE SCHEMA shop",
                "CREATE TABLE shop.\"Items\" (id uuid PRIMARY KEY, name text)",
                "INSERT INTO shop.\"Items\" VALUES ('" + id + "', 'a')");
        Declared table = declare("id STRING", NO_KEY, "table-name", "SHOP.\"Items\"");
        try (Lookup.Client client = table.lookup(0).connect()) {
            assertThat(table.find(client, "x", id, "")).containsExactly("", id, "");
        }
        Declared names = declare("name STRING", NO_KEY, "table-name", "shop.\"Items\"");
        try (Lookup.Client client = names.lookup(0).connect()) {
            assertThat(names.find(client, "\0", "a", "A")).containsExactly("", "a", "");
        }
    }

    @Test
    void aViewThatFailsIsAnErrorAndNotAMiss() throws IOException {
        sql(
                "CREATE TABLE u (id text, n int)",
                "INSERT INTO u VALUES ('a', 0)",
                "CREATE VIEW t AS SELECT id, 1 / n AS n FROM u");
        Declared table = declare("id STRING, n INT", NO_KEY);
        try (Lookup.Client client = table.lookup(0).connect()) {
            assertThat(error(() -> table.find(client, "a"))).contains("division by zero");
        }
    }
}
