package dev.millrace.connector.keyed;

import dev.millrace.catalog.Definition;
import dev.millrace.connector.Connector;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.FlushPolicy;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** All that keyed tables have in common. A subclass says which tables it serves, and where each one is. */
public abstract class KeyedConnector implements Connector.ForKeyedTables {
    /** Checks the table's location and properties, without connecting. */
    protected abstract KeyedStore.Address address(Definition.Table table);

    /** The property keys that the store reads. */
    protected abstract Set<String> storeProperties();

    /** A subclass adds those of its store. */
    @Override
    public List<String> taskLibraries(Definition.Stored definition) {
        return List.of(KeyedConnector.class.getName(), Connector.class.getName(), Definition.class.getName());
    }

    @Override
    public final Set<String> knownProperties() {
        Set<String> known = new HashSet<>(storeProperties());
        known.addAll(FlushPolicy.KEYS);
        return known;
    }

    @Override
    public final Set<String> check(Definition.Stored definition) {
        Definition.Table table = (Definition.Table) definition;
        Column key = table.columns().get(0);
        if (!(key.type() instanceof DataType.Simple || key.type() instanceof DataType.Decimal)) {
            throw new MillraceException(
                    "the key of " + table.name() + " cannot be " + key.name() + ", which is " + key.type(),
                    "The first column is the key. Put a string, a number or a time first.");
        }
        target(table, Map.of());
        Set<String> known = knownProperties();
        Set<String> unknown = new LinkedHashSet<>(table.properties().keySet());
        unknown.removeIf(property -> known.stream().anyMatch(property::equalsIgnoreCase));
        return unknown;
    }

    /** A table's own flush properties come before the job's settings. */
    @Override
    public final Target target(Definition.Stored definition, Map<String, String> settings) {
        return target((Definition.Table) definition, settings, Patience.JOB, List.of());
    }

    @Override
    public final Target insertion(Definition.Table table) {
        return target(table, Map.of(), Patience.STATEMENT, List.of());
    }

    @Override
    public final Target update(Definition.Table table, List<Integer> columns) {
        return target(table, Map.of(), Patience.STATEMENT, List.copyOf(columns));
    }

    @Override
    public final Target upsertTarget(Definition.Table table, Map<String, String> settings) {
        return new UpsertTarget(target(table, settings, Patience.JOB, List.of()));
    }

    private KeyedTarget target(
            Definition.Table table, Map<String, String> settings, Patience patience, List<Integer> assigned) {
        return new KeyedTarget(
                address(table),
                table.columns().get(0),
                FlushPolicy.of(settings, table.properties()),
                patience,
                assigned);
    }

    @Override
    public final Lookup lookup(Definition.Table table, List<Integer> columns) {
        return lookup(table, columns, Patience.JOB);
    }

    @Override
    public final Lookup statementLookup(Definition.Table table, List<Integer> columns) {
        return lookup(table, columns, Patience.STATEMENT);
    }

    private Lookup lookup(Definition.Table table, List<Integer> columns, Patience patience) {
        List<DataType> types = table.columns().stream().map(Column::type).toList();
        return new KeyedLookup(address(table), types, List.copyOf(columns), patience);
    }

    @Override
    public final void create(Definition.Table table) throws IOException {
        try (PatientStore store = open(table)) {
            store.order(open -> open.create(mark(table)));
        }
    }

    /** The rows go only if they are in a table that this definition made. */
    @Override
    public final void drop(Definition.Table table) throws IOException {
        if (table.external()) {
            return;
        }
        try (PatientStore store = open(table)) {
            store.order(open -> {
                if (open.owner().equals(mark(table))) {
                    open.drop();
                }
            });
        }
    }

    @Override
    public final void truncate(Definition.Table table) throws IOException {
        if (table.external()) {
            throw new MillraceException(
                    "cannot truncate " + table.name() + ", which is EXTERNAL",
                    "If its rows are yours to delete, write DELETE FROM " + table.name() + ".");
        }
        try (PatientStore store = open(table)) {
            store.order(KeyedStore::truncate);
        }
    }

    @Override
    public final void scan(Definition.Table table, List<Integer> columns, ZoneId zone, Consumer<Batch> consumer)
            throws IOException {
        try (PatientStore store = open(table)) {
            store.scan(columns, consumer);
        }
    }

    @Override
    public final void delete(Definition.Table table, Consumer<Consumer<Vector>> keys) throws IOException {
        DataType type = table.columns().get(0).type();
        try (PatientStore store = open(table)) {
            keys.accept(some -> delete(store, type, Keys.canonical(some)));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static void delete(PatientStore store, DataType type, Vector keys) {
        int[] possible = Keys.possible(type, keys);
        int[] distinct = Keys.lastOfEach(keys, possible, possible.length);
        try {
            if (distinct.length > 0) {
                store.order(open -> open.delete(keys.gather(distinct, distinct.length)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private PatientStore open(Definition.Table table) throws IOException {
        return new PatientStore(address(table), Patience.STATEMENT);
    }

    private static Optional<String> mark(Definition.Table table) {
        return table.external() ? Optional.empty() : Optional.of(table.name().toString());
    }
}
