package dev.millrace.connector.jdbc.cdc;

import dev.millrace.connector.jdbc.cdc.binlog.ChangeReader;
import dev.millrace.connector.jdbc.cdc.binlog.Collations;
import dev.millrace.connector.jdbc.cdc.binlog.EventStream;
import dev.millrace.connector.jdbc.cdc.binlog.Place;
import dev.millrace.connector.jdbc.cdc.binlog.Replica;
import dev.millrace.connector.jdbc.cdc.row.ChangeBuffer;
import dev.millrace.connector.jdbc.cdc.row.Projection;
import dev.millrace.connector.jdbc.cdc.row.Rendering;
import dev.millrace.connector.jdbc.cdc.row.TableReading;
import dev.millrace.connector.jdbc.cdc.schema.TableName;
import dev.millrace.connector.jdbc.database.Database;
import dev.millrace.connector.jdbc.database.Fault;
import dev.millrace.connector.jdbc.database.Session;
import dev.millrace.connector.jdbc.snapshot.StoredSnapshot;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stores what a scan begins with: its snapshot, if it takes one, and the place in the binlog that goes with it.
 *
 * <p>MySQL does not say at which place a read view was opened. So it is opened between two places, and the changes
 * between them are laid over it by key, which gives the tables exactly as they were at the second. Only a table that
 * has no key and is being written, or whose engine has no read views, has to be locked.
 */
final class Preparation {
    private static final int ATTEMPTS = 6;
    private static final int ATTEMPTS_BEFORE_LOCKING = 3;

    /** The server notices only at a heartbeat that a connection has been closed. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);

    private final CdcOptions options;
    private final Replica replica;
    private final Server server;
    private final Projection projection;
    private final Collations collations;
    private final StoredSnapshot stored;
    private final Set<TableName> locked = new LinkedHashSet<>();

    private Preparation(CdcOptions options, Server server, Projection projection, StoredSnapshot stored)
            throws SQLException {
        this.options = options;
        this.server = server;
        this.stored = stored;
        ZoneId zone = projection.rendering().serverZone();
        this.projection = projection.onServer(options.namesZone() ? zone : server.zone(zone), server.version());
        replica = options.replica().withHeartbeat(HEARTBEAT);
        collations = server.collations();
    }

    static void run(CdcOptions options, Projection projection, StoredSnapshot stored) throws IOException {
        Database database = options.replica().database();
        String action = "read " + options.tables();
        try (Session session = new Session(database, Duration.ZERO)) {
            // Once the server has answered, the session gives a connection that drops a second chance.
            session.run(action, connection -> connection);
            session.run(action, connection -> {
                new Preparation(options, new Server(connection, database), projection, stored).run();
                return connection;
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private void run() throws SQLException {
        if (options.startup() == Startup.Plain.SNAPSHOT) {
            store(ReadView.open(server, projection), new Overlap(), () -> new byte[0]);
            return;
        }
        server.checkBinlog();
        if (!options.startup().takesSnapshot()) {
            storeStartupPosition();
            return;
        }
        for (int attempt = 1; !storeSnapshot(attempt); attempt++) {
            server.execute("ROLLBACK");
        }
    }

    private void storeStartupPosition() throws SQLException {
        ReadView view = openView();
        Place end = server.endOfBinlog();
        server.execute("ROLLBACK");
        History history = History.read(server, replica, options.startup(), collations, view.tables(), end);
        view.tables().rewind(history.statements());
        ChangeReader reader = new ChangeReader(projection, collations, view.tables(), history.start());
        try (EventStream events = EventStream.from(replica, reader.reconnect())) {
            while (!reader.knowsFile()) {
                reader.read(events.take(), new Overlap());
            }
        }
        write(batches -> origin(history.start(), reader));
    }

    /** Says whether it could. */
    private boolean storeSnapshot(int attempt) throws SQLException {
        try (Session locker = new Session(server.database(), Duration.ZERO)) {
            lock(locker);
            Place low = server.committedPlace();
            ReadView view = openView();
            Place high = server.endOfBinlog();
            if (locked.addAll(view.needingLock())) {
                return false;
            } else if (view.needingLock().isEmpty()) {
                locker.close();
            }
            ChangeReader reader = new ChangeReader(projection, collations, view.tables(), low);
            Overlap overlap = new Overlap();
            try (EventStream events = EventStream.from(replica, reader.reconnect())) {
                overlap.read(events, reader, high);
            } catch (MillraceException e) {
                if (attempt >= ATTEMPTS || !reader.knowsFile()) {
                    throw e;
                }
                return false;
            }
            if (!overlap.keyless().isEmpty()) {
                if (attempt >= ATTEMPTS_BEFORE_LOCKING) {
                    view.readings().stream()
                            .filter(reading -> !reading.hasKey())
                            .forEach(reading -> locked.add(reading.table()));
                }
                return false;
            }
            store(view, overlap, () -> origin(low, reader));
            return true;
        }
    }

    private ReadView openView() throws SQLException {
        ReadView view = ReadView.open(server, projection);
        server.checkLogged(view.readings().stream()
                .map(reading -> reading.table().database())
                .toList());
        return view;
    }

    private void lock(Session locker) {
        if (locked.isEmpty()) {
            return;
        }
        locker.run("lock " + locked.iterator().next(), connection -> {
            Server locking = new Server(connection, server.database());
            locking.execute("SET SESSION lock_wait_timeout = 10, wait_timeout = 86400");
            try {
                locking.execute(locked.stream()
                        .map(table -> table.quoted() + " READ")
                        .collect(Collectors.joining(", ", "LOCK TABLES ", "")));
            } catch (SQLException e) {
                if (Fault.of(e) != Fault.PRIVILEGE) {
                    throw e;
                }
                throw new MillraceException(
                        "the snapshot of " + locked.iterator().next()
                                + " needs a lock, which the user may not take: the table is"
                                + " being written and has no primary key, or is not InnoDB's",
                        "Make it an InnoDB table with a primary key, or have LOCK TABLES on its database granted.");
            }
            return connection;
        });
    }

    private byte[] origin(Place first, ChangeReader reader) {
        Rendering rendering = projection.rendering();
        return new Origin(
                        first.fileNumber(),
                        rendering.serverZone(),
                        rendering.serverVersion(),
                        collations,
                        reader.bookmark())
                .toBytes();
    }

    private void store(ReadView view, Overlap overlap, Supplier<byte[]> note) throws SQLException {
        write(batches -> {
            for (TableReading reading : view.readings()) {
                copy(view, reading, overlap.of(reading.table()), batches);
            }
            return note.get();
        });
    }

    private void copy(
            ReadView view,
            TableReading reading,
            Map<List<@Nullable Object>, Optional<@Nullable Object[]>> changed,
            Consumer<Batch> batches)
            throws SQLException {
        ChangeBuffer buffer = new ChangeBuffer(projection);
        Consumer<@Nullable Object[]> add = row -> {
            if (buffer.isFull()) {
                batches.accept(buffer.take());
            }
            buffer.add(reading, row, Changes.INSERT, 0);
        };
        view.scan(reading, !changed.isEmpty(), row -> {
            if (changed.isEmpty() || !changed.containsKey(reading.keyOf(row))) {
                add.accept(row);
            }
        });
        changed.values().forEach(row -> row.ifPresent(add));
        if (buffer.size() > 0) {
            batches.accept(buffer.take());
            view.tables().noteRows(reading.table());
        }
    }

    /** Hands over rows, and returns the note to keep with them. */
    private interface Content {
        byte[] writeTo(Consumer<Batch> batches) throws SQLException;
    }

    private void write(Content content) throws SQLException {
        try {
            stored.write(batches -> {
                try {
                    return content.writeTo(batches);
                } catch (SQLException e) {
                    throw new UncheckedIOException(new IOException(e));
                }
            });
        } catch (IOException e) {
            if (e.getCause() instanceof SQLException cause) {
                throw cause;
            }
            throw new UncheckedIOException(e);
        }
    }
}
