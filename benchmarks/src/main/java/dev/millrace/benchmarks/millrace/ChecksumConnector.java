package dev.millrace.benchmarks.millrace;

import dev.millrace.catalog.Definition;
import dev.millrace.connector.Connector;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Gives Millrace tables with {@code 'connector'='checksum'}, which keep only the checksum of their rows. */
public final class ChecksumConnector implements Connector.ForTables {
    private static final String PROPERTY = "connector";

    @Override
    public boolean serves(Definition.Stored definition) {
        return definition instanceof Definition.Table
                && "checksum".equals(definition.properties().get(PROPERTY));
    }

    @Override
    public Set<String> check(Definition.Stored definition) {
        Set<String> unknown = new TreeSet<>(definition.properties().keySet());
        unknown.removeAll(knownProperties());
        return unknown;
    }

    @Override
    public Set<String> knownProperties() {
        return Set.of(PROPERTY);
    }

    @Override
    public Target target(Definition.Stored definition, Map<String, String> settings) {
        return context -> new ChecksumWriter(Changes.APPEND);
    }

    @Override
    public void create(Definition.Table table) {}

    @Override
    public void drop(Definition.Table table) {}

    @Override
    public void truncate(Definition.Table table) {}

    @Override
    public Target insertion(Definition.Table table) {
        return target(table, Map.of());
    }

    @Override
    public void scan(Definition.Table table, List<Integer> columns, ZoneId zone, Consumer<Batch> consumer) {
        throw new MillraceException(table.name() + " keeps no rows");
    }
}
