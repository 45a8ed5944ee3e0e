package dev.millrace.connector.jdbc.cdc;

import dev.millrace.connector.jdbc.cdc.binlog.ChangeReader;
import dev.millrace.connector.jdbc.cdc.binlog.Event;
import dev.millrace.connector.jdbc.cdc.binlog.EventStream;
import dev.millrace.connector.jdbc.cdc.binlog.Place;
import dev.millrace.connector.jdbc.cdc.row.RowChanges;
import dev.millrace.connector.jdbc.cdc.row.TableReading;
import dev.millrace.connector.jdbc.cdc.schema.TableName;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.error.MillraceException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The changes that were logged while a read view was being opened. The view may see any of them or none, so a row with
 * one of their keys is taken from here, as the last of them left it.
 */
final class Overlap implements RowChanges {
    /** More of the binlog than this is not held in memory. It takes a very large transaction to log it in so short a time. */
    private static final long MOST_BYTES = 32 << 20;

    private final Map<TableName, Map<List<@Nullable Object>, Optional<@Nullable Object[]>>> rows = new HashMap<>();
    private final Set<TableName> keyless = new LinkedHashSet<>();

    /** Reads up to a place. Fails if what is there keeps the view from being used, which another view may not. */
    void read(EventStream events, ChangeReader reader, Place end) {
        long bytes = 0;
        Event event;
        do {
            event = events.take();
            reader.read(event, this);
            bytes += rows.isEmpty() ? 0 : event.length();
            if (reader.hasMetDefinitions() || bytes > MOST_BYTES) {
                throw new MillraceException(
                        "the table was being altered, or written in very large transactions, each time its snapshot began",
                        "Try again when that has ended.");
            }
        } while (event.end().isBefore(end) || !reader.knowsFile());
    }

    @Override
    public void add(TableReading reading, @Nullable Object[] row, int kind, long millis) {
        if (reading.hasKey()) {
            rows.computeIfAbsent(reading.table(), table -> new LinkedHashMap<>())
                    .put(reading.keyOf(row), Changes.withdraws(kind) ? Optional.empty() : Optional.of(row.clone()));
        } else {
            keyless.add(reading.table());
        }
    }

    /** The tables that were changed and have no key to go by. */
    Set<TableName> keyless() {
        return keyless;
    }

    /** The row that each changed key has, if it has one. */
    Map<List<@Nullable Object>, Optional<@Nullable Object[]>> of(TableName table) {
        return rows.getOrDefault(table, Map.of());
    }
}
