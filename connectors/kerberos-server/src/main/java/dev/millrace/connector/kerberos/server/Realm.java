package dev.millrace.connector.kerberos.server;

import dev.millrace.connector.server.ServerProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The realm {@value #NAME}: its KDC, and the keytabs of two users and of the services kafka, hdfs and hbase. */
public final class Realm implements AutoCloseable {
    public static final String NAME = "MILLRACE.TEST";
    public static final List<String> USERS = List.of("ingest", "report");

    static final List<String> SERVICES = List.of("kafka", "hdfs", "hbase", "HTTP");
    static final String HOST = "127.0.0.1";
    static final String PORT = "kdc.port";
    static final String TICKET_SECONDS = "kdc.ticket.seconds";

    private final Path directory;
    private final int port;
    private final Duration ticketLife;
    private @Nullable ServerProcess kdc;

    /** Tickets last for {@code ticketLife}, and can be renewed for twice that. */
    public Realm(Path directory, Duration ticketLife) throws IOException {
        this.directory = Files.createDirectories(directory);
        this.port = freePort();
        this.ticketLife = ticketLife;
        Files.writeString(configuration(), configuration(port));
        // The servers' own renewal is not what is tested.
        Files.writeString(
                directory.resolve("servers.conf"),
                configuration(port).replace("renewable = true", "ticket_lifetime = 1d"));
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            return socket.getLocalPort();
        }
    }

    /** The principal of a user, or of a service on this machine. */
    public static String principal(String name) throws IOException {
        String host = InetAddress.getByAddress(new byte[] {127, 0, 0, 1})
                .getCanonicalHostName()
                .toLowerCase(Locale.ROOT);
        return name + (SERVICES.contains(name) ? "/" + host : "") + "@" + NAME;
    }

    /** The text of a krb5.conf that looks for the KDC at a port. */
    public static String configuration(int port) {
        return """
                [libdefaults]
                default_realm = %1$s
                udp_preference_limit = 1
                dns_lookup_kdc = false
                dns_lookup_realm = false
                renewable = true
                [realms]
                %1$s = {
                  kdc = %2$s:%3$d
                }
                """.formatted(NAME, HOST, port);
    }

    public Path configuration() {
        return directory.resolve("krb5.conf");
    }

    public Path keytab(String name) {
        return directory.resolve(name + ".keytab");
    }

    /** For the JVM of a server that trusts this realm. */
    public List<String> javaOptions() {
        return with("-Djava.security.krb5.conf=" + directory.resolve("servers.conf"));
    }

    /** Returns when the KDC answers. After a {@link #close} it starts again with the same keys. */
    public void start() throws IOException {
        kdc = ServerProcess.start(
                Realm.class,
                "KdcMain",
                with("-D" + PORT + "=" + port, "-D" + TICKET_SECONDS + "=" + ticketLife.toSeconds()),
                directory);
    }

    /** A NameNode and a DataNode that demand Kerberos. Anyone may write at the root. Its address is a URL. */
    public ServerProcess startHdfs() throws IOException {
        return ServerProcess.start(Realm.class, "HdfsMain", javaOptions(), directory.resolve("hdfs"));
    }

    @Override
    public void close() {
        if (kdc != null) {
            kdc.close();
        }
    }

    private static List<String> with(String... options) {
        return Stream.concat(ServerProcess.FOR_TESTS.stream(), Stream.of(options))
                .toList();
    }
}
