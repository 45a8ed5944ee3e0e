package dev.millrace.cli.session;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.thread.Daemons;
import dev.millrace.engine.Engine;
import dev.millrace.engine.cluster.Polling;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the commands that attach to a home that this process owns. Close it before the engine. */
public final class Guests implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Guests.class);

    private final Engine engine;
    private final boolean sandbox;
    private final Path home;
    private final Function<Throwable, String> explain;
    private final HomeSocket socket;
    private final Map<Long, HomeSession> sessions = new ConcurrentHashMap<>();
    private final Set<Wire> wires = new HashSet<>();
    private final Random ids = new Random();
    private @Nullable ServerSocketChannel listener;
    /** The connections but those of idle shells. */
    private final Set<Wire> busy = new HashSet<>();

    private boolean closed;

    private Guests(Engine engine, Path home, boolean sandbox, Function<Throwable, String> explain) {
        this.engine = engine;
        this.home = home;
        this.sandbox = sandbox;
        this.explain = explain;
        this.socket = new HomeSocket(home);
    }

    /**
     * Begins to listen. Where the home's file system has no sockets, the owner goes on alone.
     *
     * @param explain words a failure for the user, and logs it
     */
    public static Guests admit(Engine engine, Path home, boolean sandbox, Function<Throwable, String> explain) {
        Guests guests = new Guests(engine, home, sandbox, explain);
        try {
            ServerSocketChannel listener = guests.socket.listen();
            guests.listener = listener;
            start(() -> guests.accept(listener));
        } catch (IOException | UnsupportedOperationException e) {
            LOG.warn("No other command can attach to this home", e);
        }
        return guests;
    }

    /** Turns new guests away, unless one is busy or a job is running. */
    synchronized boolean closeIfIdle() {
        if (busy.isEmpty() && engine.runningJobs().isEmpty()) {
            close();
        }
        return closed;
    }

    /** Ends the guests' scripts and connections. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (ServerSocketChannel last = listener) {
            socket.remove();
        } catch (IOException e) {
            LOG.warn("Cannot remove the home's socket", e);
        }
        wires.forEach(Wire::close);
        sessions.values().forEach(HomeSession::close);
    }

    private void accept(ServerSocketChannel listener) {
        // Accepting fails for a while when the process is out of descriptors.
        Polling.until(
                () -> {
                    try {
                        while (true) {
                            Wire wire = new Wire(listener.accept());
                            start(() -> serve(wire));
                        }
                    } catch (IOException e) {
                        return !listener.isOpen();
                    }
                },
                Polling.FOR_EVER);
    }

    private void serve(Wire wire) {
        try (wire) {
            if (enter(wire)) {
                answer(wire);
            }
        } catch (Wire.BrokenException e) {
            // The guest has gone.
        } finally {
            leave(wire);
        }
    }

    private void answer(Wire wire) {
        try {
            Object first = wire.receive();
            if (first instanceof Terms terms) {
                host(wire, terms);
            } else if (first instanceof Wire.Request request) {
                HomeSession session = sessions.get(request.session());
                if (session != null) {
                    wire.send(new Wire.Reply(request.call().on(session, wire::send)));
                }
            }
        } catch (Wire.BrokenException e) {
            // The version on any frame tells such a guest what is wrong.
            if (e.isOtherVersion()) {
                wire.send(new Wire.Refusal(""));
            }
        } catch (RuntimeException | Error e) {
            wire.send(new Wire.Refusal(explain.apply(e)));
        }
    }

    /** Returns when the guest has gone, however it went. */
    private void host(Wire wire, Terms terms) {
        if (terms.sandbox() != sandbox && terms.purpose() != Terms.Purpose.TOPICS) {
            throw new MillraceException(
                    "the home " + home + " is in use by process "
                            + ProcessHandle.current().pid() + ", which is " + (sandbox ? "" : "not ") + "a sandbox",
                    sandbox
                            ? "Add --sandbox to attach to it."
                            : "A sandbox cannot share its jobs and connections. Give --home another directory, or none.");
        }
        // A shell that outlives one owner must not meet its own id in the next.
        long id = ids.nextLong();
        try (HomeSession session = new LocalSession(engine, terms, false, wire::send)) {
            sessions.put(id, session);
            wire.send(new Wire.Reply(new Wire.Welcome(
                    id,
                    ProcessHandle.current().pid(),
                    Path.of("").toAbsolutePath().toString())));
            if (terms.purpose() == Terms.Purpose.SHELL) {
                rest(wire);
            }
            var unused = wire.receive();
        } finally {
            sessions.remove(id);
        }
    }

    private synchronized boolean enter(Wire wire) {
        return !closed && wires.add(wire) && busy.add(wire);
    }

    private synchronized void rest(Wire wire) {
        busy.remove(wire);
    }

    private synchronized void leave(Wire wire) {
        wires.remove(wire);
        busy.remove(wire);
    }

    private static void start(Runnable work) {
        Daemons.start("attached", work);
    }
}
