package dev.millrace.connector.jdbc.server;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/**
 * Servers for JUnit tests. On a machine that cannot get one, the test is skipped with a line that says why, unless the
 * property {@value #REQUIRED} is set, which makes it fail.
 */
public final class TestDatabases {
    public static final String REQUIRED = "millrace.requireServers";

    private static @Nullable MySqlServer mysql;
    private static @Nullable PostgresServer postgres;

    private TestDatabases() {}

    /** The one that this JVM's tests share. Each test class keeps to a database of its own. */
    public static synchronized MySqlServer mysql() {
        if (mysql == null) {
            mysql = closedAtExit(newMysql());
        }
        return mysql;
    }

    public static synchronized PostgresServer postgres() {
        if (postgres == null) {
            postgres = closedAtExit(start("PostgreSQL", PostgresServer::start));
        }
        return postgres;
    }

    /** One that the caller closes, for a test that stops it or needs other options. */
    public static MySqlServer newMysql(String... options) {
        return start("MySQL", () -> MySqlServer.start(options));
    }

    /** The directory that holds a conda-forge package, for a test that starts some other server from it. */
    public static Path installed(String condaPackage, String version) {
        return start(condaPackage, () -> Installation.fromConda(condaPackage, version, condaPackage));
    }

    private static <S> S start(String name, Callable<S> start) {
        try {
            return start.call();
        } catch (NotInstalledException e) {
            if (Boolean.getBoolean(REQUIRED)) {
                throw new UncheckedIOException(e);
            }
            String reason = "NOT RUN: tests that need " + name + ", because " + e.getMessage();
            System.err.println(reason);
            throw new TestAbortedException(reason);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static <S extends DatabaseServer> S closedAtExit(S server) {
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        return server;
    }
}
