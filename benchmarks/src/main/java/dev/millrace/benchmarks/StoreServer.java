package dev.millrace.benchmarks;

import dev.millrace.benchmarks.store.Account;
import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.benchmarks.trial.Tally;
import dev.millrace.connector.elasticsearch.server.ElasticsearchServer;
import dev.millrace.connector.hbase.server.HBaseServer;
import dev.millrace.core.error.Script;
import dev.millrace.engine.Engine;
import dev.millrace.engine.EngineOptions;
import dev.millrace.engine.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real store in its own process. Millrace makes and reads back both sides' tables, so that they are alike. */
final class StoreServer implements AutoCloseable {
    private static final List<String> JVM_OPTIONS = List.of("-Xms1g", "-Xmx1g", "-XX:+UseParallelGC");

    private final StorePair.Store store;
    private final String address;
    private final Runnable stop;
    private final Engine engine;
    private final Session session;

    StoreServer(StorePair.Store store, Path directory) throws IOException {
        this.store = store;
        if (store == StorePair.Store.HBASE) {
            HBaseServer server = HBaseServer.start(directory.resolve("server"), JVM_OPTIONS);
            address = server.quorum();
            stop = server::close;
        } else {
            ElasticsearchServer server = ElasticsearchServer.start(directory.resolve("server"), JVM_OPTIONS);
            address = server.url();
            stop = server::close;
        }
        engine = Engine.open(EngineOptions.of(directory.resolve("home")).withSettings(Map.of(store.setting, address)));
        session = engine.newSession();
        execute(MillraceScript.results(Account.COLUMNS));
    }

    String address() {
        return address;
    }

    /** The statement that gives the server's table of that name a name in SQL. */
    String declaration(String name, String table) {
        return "CREATE TABLE " + name + " (" + Account.COLUMNS + ") " + store.storage.formatted(table);
    }

    void create(String table) {
        execute(declaration(table, table));
    }

    Checksum checksum(String table) {
        execute("INSERT INTO results SELECT * FROM " + table);
        return Tally.take();
    }

    void drop(String table) {
        execute("DROP TABLE " + table);
    }

    @Override
    public void close() {
        try {
            engine.close();
        } finally {
            stop.run();
        }
    }

    private void execute(String statement) {
        session.execute(new Script("benchmark", statement), outcome -> {});
    }
}
