package dev.millrace.connector.jdbc.cdc.binlog;

import dev.millrace.connector.jdbc.cdc.row.Projection;
import dev.millrace.connector.jdbc.cdc.row.RowChanges;
import dev.millrace.connector.jdbc.cdc.row.TableReading;
import dev.millrace.connector.jdbc.cdc.schema.FollowedTables;
import dev.millrace.connector.jdbc.cdc.schema.LoggedStatement;
import dev.millrace.connector.jdbc.cdc.schema.StoredDefinitions;
import dev.millrace.connector.jdbc.cdc.schema.TableName;
import dev.millrace.core.error.MillraceException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns events into the changes of the followed tables, and knows where to go on after any of them.
 *
 * <p>Rows cannot be read without the table maps before them, so reading always goes on from the start of a transaction,
 * and passes over as many of its events as have been read. That, and the tables' definitions, make a <em>bookmark</em>.
 */
public final class ChangeReader {
    private static final byte BOOKMARK_VERSION = 1;
    private static final int MOST_CACHED_MAPS = 10_000;

    /** A table map. One of a table that is not followed has no name here. */
    private static final class Mapping {
        final Event event;
        final @Nullable TableName followed;

        @Nullable
        MappedTable table;

        Mapping(Event event, @Nullable TableName followed) {
            this.event = event;
            this.followed = followed;
        }
    }

    private final Projection projection;
    private final Collations collations;
    private final FollowedTables tables;
    private final Transactions transactions;
    private final Map<Long, Mapping> mappings = new HashMap<>();
    private Place restart;
    private long fileStamp;
    private long eventsRead;
    private long eventsToRepeat;
    private boolean hasMetDefinitions;
    private byte[] writtenTables = new byte[0];
    private int writtenRevision = -1;

    /** @param start the start of a transaction, or the end of one */
    public ChangeReader(Projection projection, Collations collations, FollowedTables tables, Place start) {
        this.projection = projection;
        this.collations = collations;
        this.tables = tables;
        transactions = new Transactions(projection.followsSnapshot());
        restart = start;
    }

    public static ChangeReader resume(Projection projection, Collations collations, byte[] bookmark) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bookmark))) {
            if (in.readByte() != BOOKMARK_VERSION) {
                throw new MillraceException(
                        "a later release of Millrace stored the job's place in the binlog",
                        "Resume the job with that release.");
            }
            Place restart = new Place(in.readUTF(), in.readLong());
            long fileStamp = in.readLong();
            long eventsRead = in.readLong();
            List<String> prepared = StoredDefinitions.readTexts(in);
            ChangeReader reader =
                    new ChangeReader(projection, collations, FollowedTables.read(in, projection.interest()), restart);
            reader.fileStamp = fileStamp;
            reader.eventsRead = eventsRead;
            reader.transactions.prepared().addAll(prepared);
            return reader;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public byte[] bookmark() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            if (writtenRevision != tables.revision()) {
                tables.write(out);
                writtenTables = bytes.toByteArray();
                writtenRevision = tables.revision();
                bytes.reset();
            }
            out.writeByte(BOOKMARK_VERSION);
            out.writeUTF(restart.file());
            out.writeLong(restart.offset());
            out.writeLong(fileStamp);
            out.writeLong(eventsRead);
            StoredDefinitions.writeTexts(transactions.prepared(), out);
            out.write(writtenTables);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Where a new connection has to start. The next events must be that connection's. */
    public Place reconnect() {
        eventsToRepeat = eventsRead;
        mappings.clear();
        return restart;
    }

    /** Whether the server has shown which file it is reading. */
    public boolean knowsFile() {
        return fileStamp != 0;
    }

    /** Whether a statement has done anything to the followed tables, other than change rows. */
    public boolean hasMetDefinitions() {
        return hasMetDefinitions;
    }

    public void read(Event event, RowChanges changes) {
        switch (event.type()) {
            case HEARTBEAT -> {}
            case ROTATE -> enterFile(event.end());
            case FORMAT -> checkFile(event);
            default -> readLogged(event, changes);
        }
    }

    private void enterFile(Place start) {
        if (!start.file().equals(restart.file())) {
            restart = start;
            fileStamp = 0;
            eventsRead = 0;
            eventsToRepeat = 0;
        }
    }

    private void checkFile(Event format) {
        if (knowsFile() && fileStamp != format.fileStamp()) {
            throw new MillraceException(
                    "the server's " + restart.file() + " is not the file that the job was reading",
                    "The binlog has been reset, or another server has taken this one's address. "
                            + FollowedTables.START_AFRESH);
        }
        fileStamp = format.fileStamp();
    }

    private void readLogged(Event event, RowChanges changes) {
        boolean isRepeated = eventsToRepeat > 0;
        if (event.type() == Event.Type.TRANSACTION) {
            transactions.begin();
            if (mappings.size() > MOST_CACHED_MAPS) {
                mappings.clear();
            }
            if (!isRepeated) {
                restart = event.start();
                eventsRead = 0;
            }
        }
        eventsToRepeat -= isRepeated ? 1 : 0;
        eventsRead += isRepeated ? 0 : 1;
        switch (event.type()) {
            case TABLE_MAP -> map(event);
            case WRITE_ROWS, UPDATE_ROWS, DELETE_ROWS, PARTIAL_UPDATE_ROWS, OLD_ROWS ->
                readRows(event, isRepeated, changes);
            case QUERY, LOAD_QUERY -> readStatement(collations.statementOf(event), isRepeated);
            case XA_PREPARE -> transactions.prepare(event.fields().oneByte() != 0);
            case INCIDENT ->
                throw new MillraceException(
                        "the server has noted at " + event.start() + " that its binlog lacks some changes",
                        FollowedTables.START_AFRESH);
            default -> {}
        }
    }

    private void readStatement(LoggedStatement statement, boolean isRepeated) {
        if (!transactions.read(statement.sql(), isRepeated) && !isRepeated && tables.follow(statement)) {
            hasMetDefinitions = true;
            mappings.clear();
        }
    }

    /** Every statement repeats its table maps, so one that has not changed is not read again. */
    private void map(Event event) {
        Mapping known = mappings.get(tableId(event));
        if (known == null
                || !Arrays.equals(known.event.body(), 0, known.event.length(), event.body(), 0, event.length())) {
            TableName name = MappedTable.readName(event.fields());
            mappings.put(tableId(event), new Mapping(event, tables.follows(name) ? name : null));
        }
    }

    private void readRows(Event event, boolean isRepeated, RowChanges changes) {
        Mapping mapping = mappings.get(tableId(event));
        if (mapping == null) {
            throw new MillraceException(
                    restart + " is in the middle of a transaction",
                    "Start at a position where SHOW BINLOG EVENTS has a Gtid or Anonymous_Gtid event.");
        }
        TableName name = mapping.followed;
        if (name == null) {
            return;
        }
        transactions.noteRows(name);
        if (event.type() == Event.Type.PARTIAL_UPDATE_ROWS || event.type() == Event.Type.OLD_ROWS) {
            throw new MillraceException(
                    "a change of " + name + " was logged as "
                            + (event.type() == Event.Type.OLD_ROWS ? "an event of version 1" : "a partial JSON update"),
                    "Keep binlog_row_value_options empty in every session, and log_bin_use_v1_row_events off. "
                            + FollowedTables.START_AFRESH);
        } else if (!isRepeated) {
            if (mapping.table == null) {
                Fields map = mapping.event.fields();
                mapping.table = new MappedTable(
                        map, new TableReading(projection, MappedTable.readName(map), tables.definitionOf(name)));
                tables.noteRows(name);
            }
            mapping.table.read(event, changes);
        }
    }

    private static long tableId(Event event) {
        return event.fields().unsigned(MappedTable.TABLE_ID_BYTES);
    }
}
