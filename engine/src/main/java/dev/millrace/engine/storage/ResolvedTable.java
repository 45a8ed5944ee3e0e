package dev.millrace.engine.storage;

import dev.millrace.catalog.Definition;
import dev.millrace.connector.Connector;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.connect.Target;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table with its connector. Where it is was fixed when it was resolved, whatever is written after that. */
public final class ResolvedTable {
    private static final int KEYS_PER_REQUEST = 1000;

    private final Connector.ForTables connector;
    private final Definition.Table table;
    private final ZoneId zone;

    ResolvedTable(Connector.ForTables connector, Definition.Table table, ZoneId zone) {
        this.connector = connector;
        this.table = table;
        this.zone = zone;
    }

    /** Hands over the given columns of every row. */
    public void scan(List<Integer> columns, Consumer<Batch> consumer) {
        attempt("read", () -> connector.scan(table, columns, zone, consumer));
    }

    /** The same, of those partitions of a table of files that pass a test. */
    public void scan(List<Integer> columns, Predicate<List<@Nullable Object>> partitions, Consumer<Batch> consumer) {
        attempt("read", () -> files().scan(table, columns, zone, partitions, consumer));
    }

    /** The same, of the rows of a keyed table that have the given boxed keys, which are distinct. */
    public void find(List<Integer> columns, List<Object> keys, Consumer<Batch> consumer) {
        attempt("read", () -> {
            try (Lookup.Client client = keyed().statementLookup(table, columns).connect()) {
                for (int start = 0; start < keys.size(); start += KEYS_PER_REQUEST) {
                    List<Object> some = keys.subList(start, Math.min(start + KEYS_PER_REQUEST, keys.size()));
                    Vector asked = Vector.create(table.columns().get(0).type().storage(), some.size());
                    some.forEach(asked::appendBoxed);
                    Lookup.Found found = client.find(new Batch(List.of(asked), some.size()));
                    int[] rows = IntStream.of(found.rowOfKey())
                            .filter(row -> row != Lookup.Found.MISSING)
                            .toArray();
                    consumer.accept(found.rows().gather(rows, rows.length));
                }
            }
        });
    }

    /** A job's lookup of the given columns of a keyed table. */
    public Lookup lookup(List<Integer> columns) {
        return keyed().lookup(table, columns);
    }

    /** The boxed values of each partition of a table of files. */
    public List<List<@Nullable Object>> partitions() {
        List<List<@Nullable Object>> partitions = new ArrayList<>();
        attempt("list the partitions of", () -> partitions.addAll(files().partitions(table)));
        return partitions;
    }

    public boolean hasLogs(String job) {
        AtomicBoolean found = new AtomicBoolean();
        attempt("list the files of", () -> found.set(files().hasLogs(table, job)));
        return found.get();
    }

    void create() {
        attempt("create", () -> connector.create(table));
    }

    void drop() {
        attempt("drop", () -> connector.drop(table));
    }

    void truncate() {
        attempt("truncate", () -> connector.truncate(table));
    }

    Definition.Table definition() {
        return table;
    }

    Connector.ForFiles files() {
        return (Connector.ForFiles) connector;
    }

    Connector.ForKeyedTables keyed() {
        return (Connector.ForKeyedTables) connector;
    }

    Target insertion() {
        return connector.insertion(table);
    }

    void attempt(String verb, Access access) {
        Access.attempt(verb, table.name(), access);
    }
}
