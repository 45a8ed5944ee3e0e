package dev.millrace.connector.jdbc.cdc;

import dev.millrace.connector.jdbc.cdc.binlog.Collations;
import dev.millrace.connector.jdbc.cdc.binlog.Event;
import dev.millrace.connector.jdbc.cdc.binlog.EventStream;
import dev.millrace.connector.jdbc.cdc.binlog.Place;
import dev.millrace.connector.jdbc.cdc.binlog.Replica;
import dev.millrace.connector.jdbc.cdc.schema.FollowedTables;
import dev.millrace.connector.jdbc.cdc.schema.LoggedStatement;
import dev.millrace.core.error.MillraceException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The part of the binlog between a startup position and the present.
 *
 * @param statements those in it that did something to the followed tables, other than change rows
 */
record History(Place start, List<LoggedStatement> statements) {
    /** Reads it all, since only the tables' present columns can be asked for. */
    static History read(
            Server server, Replica replica, Startup startup, Collations collations, FollowedTables tables, Place end)
            throws SQLException {
        long firstSecond = startup instanceof Startup.AtTime time ? time.epochSeconds() : 0;
        boolean seeks = startup instanceof Startup.AtTime || startup instanceof Startup.AfterGtids;
        List<LoggedStatement> statements = new ArrayList<>();
        try (EventStream events = open(server, replica, startup, end)) {
            Event event = events.take();
            Place start = seeks ? null : event.end();
            do {
                Place reached = event.end();
                event = events.take();
                boolean isTransaction = event.type() == Event.Type.TRANSACTION;
                if (start == null) {
                    start = isTransaction && event.seconds() >= firstSecond ? event.start() : null;
                } else if (skipsAhead(event, reached)) {
                    throw new MillraceException(
                            "the GTID set has transactions that were logged after " + start + ", which it lacks",
                            "Give a set that was once this server's gtid_executed.");
                } else if (event.type() == Event.Type.QUERY && !event.start().isBefore(start)) {
                    LoggedStatement statement = collations.statementOf(event);
                    if (tables.isAffectedBy(statement)) {
                        statements.add(statement);
                    }
                }
            } while (event.end().isBefore(end));
            return new History(start == null || end.isBefore(start) ? end : start, statements);
        }
    }

    /** The server sends a heartbeat in place of the transactions that it leaves out. */
    private static boolean skipsAhead(Event event, Place reached) {
        return event.type() == Event.Type.HEARTBEAT && reached.isBefore(event.end());
    }

    private static EventStream open(Server server, Replica replica, Startup startup, Place end) throws SQLException {
        if (startup instanceof Startup.AfterGtids after) {
            return EventStream.after(replica, after.gtids());
        } else if (startup instanceof Startup.At at) {
            return EventStream.from(replica, at.place());
        } else if (startup instanceof Startup.AtTime time) {
            return EventStream.from(replica, fileAt(server, replica, time.epochSeconds()));
        }
        return EventStream.from(
                replica,
                startup == Startup.Plain.LATEST
                        ? end
                        : Place.startOf(server.binlogFiles().get(0)));
    }

    /** The start of the last file that was begun before a time. */
    private static Place fileAt(Server server, Replica replica, long epochSeconds) throws SQLException {
        String time = "'" + Startup.TIME + "' is " + Instant.ofEpochSecond(epochSeconds);
        if (epochSeconds > Long.parseLong(server.value("UNIX_TIMESTAMP()"))) {
            throw new MillraceException(
                    time + ", which is still to come for " + server.database(),
                    "Give milliseconds since 1970, or set 'scan.startup.mode' to 'latest-offset'.");
        }
        List<String> files = server.binlogFiles();
        int low = 0;
        int high = files.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (secondBegun(replica, files.get(middle)) < epochSeconds) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Place start = Place.startOf(files.get(Math.max(low - 1, 0)));
        if (low == 0 && start.fileNumber() > 1 && secondBegun(replica, start.file()) > epochSeconds) {
            throw new MillraceException(
                    time + ", but the binlog of " + server.database() + " from then has been purged",
                    "Give a later time, or set 'scan.startup.mode' to 'initial' or 'earliest-offset'.");
        }
        return start;
    }

    private static long secondBegun(Replica replica, String file) {
        try (EventStream events = EventStream.from(replica, Place.startOf(file))) {
            return Stream.generate(events::take)
                    .filter(event -> event.type() == Event.Type.FORMAT)
                    .findFirst()
                    .orElseThrow()
                    .seconds();
        }
    }
}
