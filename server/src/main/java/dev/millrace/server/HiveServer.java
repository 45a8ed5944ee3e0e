package dev.millrace.server;

import dev.millrace.core.thread.Daemons;
import dev.millrace.engine.access.ServerOptions;
import dev.millrace.engine.client.Clients;
import dev.millrace.engine.setting.ServerKeys;
import dev.millrace.server.wire.Handshake;
import dev.millrace.server.wire.KerberosService;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.thrift.protocol.TProtocolUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for HiveServer2's clients, and gives each a thread. */
public final class HiveServer implements AutoCloseable {
    /** Of connections with no session. One more pushes the oldest out, so those that say nothing keep nobody out. */
    static final int MAX_STRANGERS = 256;

    private static final Logger LOG = LoggerFactory.getLogger(HiveServer.class);
    private static final int BACKLOG = 512;
    private static final int MAX_NESTING = 32;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);

    /** What all of a server's connections share. */
    record Shared(
            ServerOptions options,
            Clients clients,
            Handshake handshake,
            Handles<HiveSession> sessions,
            Handles<Operation> operations) {}

    private final ServerSocket listener;
    private final Shared shared;
    private final Set<Peer> peers = ConcurrentHashMap.newKeySet();

    private HiveServer(ServerSocket listener, Shared shared) {
        this.listener = listener;
        this.shared = shared;
    }

    /** Returns once it listens. */
    public static HiveServer start(ServerOptions options, Clients clients) {
        TProtocolUtil.setMaxSkipDepth(MAX_NESTING);
        Shared shared = new Shared(
                options,
                clients,
                new Handshake(options.users(), KerberosService.of(options)),
                new Handles<>("session"),
                new Handles<>("statement"));
        HiveServer server;
        try {
            server = new HiveServer(new ServerSocket(options.port(), BACKLOG, options.address()), shared);
        } catch (IOException e) {
            throw options.cannotListen(ServerKeys.PORT, options.port(), e);
        }
        Daemons.start("hive-listener", server::accept);
        return server;
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) listener.getLocalSocketAddress();
    }

    /** Drops every connection, which cancels its statements. */
    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            LOG.warn("The port did not close", e);
        }
        peers.forEach(Peer::hangUp);
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                admit(listener.accept());
            } catch (IOException | OutOfMemoryError e) {
                // A process that is out of files or threads has them again when some connection ends.
                if (!listener.isClosed()) {
                    LOG.warn("Cannot accept a connection", e);
                    LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
                }
            }
        }
        peers.forEach(Peer::hangUp);
    }

    private void admit(Socket socket) {
        List<Peer> strangers = peers.stream().filter(Peer::isStranger).toList();
        if (strangers.size() >= MAX_STRANGERS) {
            Collections.min(strangers, Comparator.comparingLong(Peer::strangerSinceNanos))
                    .hangUp();
        }
        Peer peer = new Peer(socket, shared);
        peers.add(peer);
        Daemons.start("hive-connection", () -> {
            try {
                peer.serve();
            } finally {
                peers.remove(peer);
            }
        });
    }
}
