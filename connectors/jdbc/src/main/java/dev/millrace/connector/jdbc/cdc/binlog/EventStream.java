package dev.millrace.connector.jdbc.cdc.binlog;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.protocol.command.QueryCommand;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.thread.Daemons;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The events that one connection to the binlog gives. A thread of its own reads a few megabytes ahead. The client
 * library logs in and asks for the log; events are left as bytes, since most belong to other tables.
 */
public final class EventStream implements AutoCloseable {
    private static final int AHEAD_BYTES = 4 << 20;
    private static final int EVENT_OVERHEAD_BYTES = 128;
    private static final int MISSED_HEARTBEATS = 2;

    /** The library would write to standard error. They are kept here because a logger that is collected forgets its level. */
    private static final List<Logger> LIBRARY_LOGS =
            List.of(Logger.getLogger("com.github.shyiko.mysql.binlog"), Logger.getLogger(Client.class.getName()));

    private static final Event END =
            new Event(Event.Type.CLOSED, 0, 0, new byte[0], 0, Place.startOf(""), Place.startOf(""));

    private final Replica replica;
    private final String from;
    private final Runnable onArrival;
    private final Socket socket = new Socket();
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(AHEAD_BYTES);
    private final AtomicReference<@Nullable IOException> failure = new AtomicReference<>();
    private final Thread thread;

    private EventStream(Replica replica, String from, Consumer<Client> position, Runnable onArrival) {
        LIBRARY_LOGS.forEach(log -> log.setLevel(Level.OFF));
        this.replica = replica;
        this.from = from;
        this.onArrival = onArrival;
        thread = Daemons.unstarted("millrace-binlog-" + replica.host(), () -> run(position));
    }

    /** Does not wait for the connection. {@code onArrival} is called when there may be news after a time with none. */
    public static EventStream from(Replica replica, Place place, Runnable onArrival) {
        Consumer<Client> position = client -> {
            client.setBinlogFilename(place.file());
            client.setBinlogPosition(place.offset());
        };
        return new EventStream(replica, place.toString(), position, onArrival).started();
    }

    public static EventStream from(Replica replica, Place place) {
        return from(replica, place, () -> {});
    }

    /** Leaves out the transactions of a GTID set. */
    public static EventStream after(Replica replica, String gtids) {
        return new EventStream(replica, "the GTID set " + gtids, client -> client.setGtidSet(gtids), () -> {})
                .started();
    }

    /** Null if none comes in time. Fails once the connection has, after the events that came before. */
    public @Nullable Event poll(long timeoutNanos) throws IOException {
        try {
            Event event = events.poll(timeoutNanos, TimeUnit.NANOSECONDS);
            if (event != null && event.type() == Event.Type.CLOSED) {
                throw requireNonNull(failure.get());
            } else if (event != null) {
                room.release(weight(event));
            }
            return event;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** For a statement that reads a part of the log which is known to be there. It makes no second attempt. */
    public Event take() {
        try {
            return requireNonNull(poll(Long.MAX_VALUE));
        } catch (IOException e) {
            throw explain(e);
        }
    }

    public MillraceException explain(IOException cause) {
        return replica.explain(cause, from);
    }

    @Override
    public void close() {
        fail(new InterruptedIOException());
        thread.interrupt();
    }

    private EventStream started() {
        thread.start();
        return this;
    }

    private void run(Consumer<Client> position) {
        try {
            Client client = new Client();
            position.accept(client);
            socket.setSoTimeout(Math.toIntExact(replica.connectTimeout().toMillis()));
            client.connect();
        } catch (IOException | RuntimeException e) {
            fail(e);
        } finally {
            fail(new EOFException());
            events.add(END);
            onArrival.run();
        }
    }

    private void receive(Event event) throws IOException {
        try {
            room.acquire(weight(event));
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
        events.add(event);
        if (events.size() <= 1) {
            onArrival.run();
        }
    }

    private static int weight(Event event) {
        return Math.min(event.length() + EVENT_OVERHEAD_BYTES, AHEAD_BYTES);
    }

    /** The first failure stands. */
    private void fail(Exception cause) {
        failure.compareAndSet(null, cause instanceof IOException io ? io : new IOException(cause));
        try {
            socket.close();
        } catch (IOException e) {
            // It is of no more use either way.
        }
    }

    private final class Client extends BinaryLogClient {
        Client() throws IOException {
            super(
                    replica.host(),
                    replica.port(),
                    replica.property("user").orElse(""),
                    replica.property("password").orElse(""));
            setServerId(replica.serverId());
            setKeepAlive(false);
            setConnectTimeout(replica.connectTimeout().toMillis());
            setSocketFactory(() -> socket);
            ReplicaTls.configure(this, replica);
            setEventDeserializer(new Handover());
            registerLifecycleListener(new AbstractLifecycleListener() {
                @Override
                public void onCommunicationFailure(BinaryLogClient client, Exception cause) {
                    fail(cause);
                }

                @Override
                public void onEventDeserializationFailure(BinaryLogClient client, Exception cause) {
                    fail(cause);
                }
            });
        }

        /**
         * The server ends an older connection with the same UUID, and compares server ids only where there is none. With
         * one of its own, no reader ends another. Each variable has two names, of which a server knows one or both.
         */
        @Override
        protected void setupConnection() throws IOException {
            channel.write(new QueryCommand("SET @replica_uuid = '" + UUID.randomUUID()
                    + "', @slave_uuid = @replica_uuid,"
                    + " @source_binlog_checksum = 'NONE', @master_binlog_checksum = 'NONE',"
                    + " @source_heartbeat_period = " + replica.heartbeat().toNanos() + ","
                    + " @master_heartbeat_period = @source_heartbeat_period"));
            checkError(channel.read());
            Duration silence =
                    replica.heartbeat().multipliedBy(MISSED_HEARTBEATS).plus(replica.connectTimeout());
            socket.setSoTimeout(replica.heartbeat().isZero() ? 0 : Math.toIntExact(silence.toMillis()));
        }
    }

    /** Takes each event from the library, and gives it a blank to keep its own books with. */
    private final class Handover extends EventDeserializer {
        private final EventCutter cutter = new EventCutter(EventStream.this::receive);
        private final EventHeaderV4 blank = new EventHeaderV4();

        Handover() {
            blank.setEventType(EventType.UNKNOWN);
        }

        @Override
        public com.github.shyiko.mysql.binlog.event.Event nextEvent(ByteArrayInputStream input) throws IOException {
            // After a failure the library reads on from its buffer, in which the next event's start is lost.
            if (failure.get() != null) {
                throw new EOFException();
            }
            cutter.read(new DataInputStream(input));
            return new com.github.shyiko.mysql.binlog.event.Event(blank, null);
        }
    }
}
