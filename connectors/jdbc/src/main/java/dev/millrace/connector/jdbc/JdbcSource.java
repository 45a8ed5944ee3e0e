package dev.millrace.connector.jdbc;

import dev.millrace.connector.flink.TableSource;
import dev.millrace.core.batch.Changes;
import dev.millrace.operator.table.LookupTable;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads a table once, or asks it by key. */
record JdbcSource(JdbcOptions options) implements TableSource {
    private static final int KEYS_PER_REQUEST = 2048;

    @Override
    public Changes changes() {
        return Changes.APPEND;
    }

    @Override
    public boolean ends() {
        return true;
    }

    @Override
    public boolean loadsFirst() {
        return true;
    }

    @Override
    public Scan scan(List<Integer> columns, List<String> metadata, OptionalLong limit) {
        return new JdbcScan(options, List.copyOf(columns), limit);
    }

    @Override
    public Optional<LookupTable> lookup(List<Integer> keys, List<Integer> columns) {
        return Optional.of(new LookupTable(
                new JdbcLookup(options.table(), List.copyOf(keys), List.copyOf(columns)),
                KEYS_PER_REQUEST,
                options.cache()));
    }
}
