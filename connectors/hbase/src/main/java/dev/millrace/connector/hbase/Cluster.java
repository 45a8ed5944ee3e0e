package dev.millrace.connector.hbase;

import dev.millrace.connector.kerberos.HadoopLogin;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.ipc.NettyRpcClientConfigHelper;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.provider.SaslClientAuthenticationProviders;

/**
 * A connection whose every request ends in time. It is HBase's asynchronous client, since the blocking one applies its
 * timeouts to each step of a request and not to the whole.
 */
final class Cluster implements Closeable {
    private static final String KERBEROS = "kerberos";

    /** hbase-default.xml and any hbase-site.xml, which take longer to parse than a request takes. */
    private static final Configuration FILES = HBaseConfiguration.create();

    static {
        // HBase keeps, for all connections, the first configuration that chooses how to log in. Plain ones never ask
        // it.
        Configuration secured = new Configuration(FILES);
        secured.set(User.HBASE_SECURITY_CONF_KEY, KERBEROS);
        SaslClientAuthenticationProviders.getInstance(secured);
    }

    private final AsyncConnection connection;
    private final Duration timeout;

    private Cluster(AsyncConnection connection, Duration timeout) {
        this.connection = connection;
        this.timeout = timeout;
    }

    static Cluster connect(HBaseAddress address, Duration timeout) throws IOException {
        long deadline = System.nanoTime() + timeout.toNanos();
        User user = address.kerberos().hasKeytab() ? User.create(HadoopLogin.user(address.kerberos())) : null;
        Configuration configuration = configuration(address, timeout);
        CompletableFuture<AsyncConnection> connecting = user == null
                ? ConnectionFactory.createAsyncConnection(configuration)
                : ConnectionFactory.createAsyncConnection(configuration, user);
        try {
            return new Cluster(await(connecting, Duration.ofNanos(deadline - System.nanoTime())), timeout);
        } catch (IOException failure) {
            var unused = connecting.thenAccept(Cluster::closeLate);
            throw Failures.ofConnecting(failure, configuration.get(HConstants.ZOOKEEPER_ZNODE_PARENT));
        }
    }

    AsyncConnection connection() {
        return connection;
    }

    /** Throws what the request failed with, as HBase's client reports it. */
    <T> T await(CompletableFuture<T> request) throws IOException {
        return await(request, timeout);
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }

    private static <T> T await(CompletableFuture<T> request, Duration timeout) throws IOException {
        try {
            return request.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } catch (TimeoutException e) {
            throw new IOException(new TimeoutException("no answer within " + timeout.toSeconds() + " s"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    private static void closeLate(AsyncConnection connection) {
        try {
            connection.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Configuration configuration(HBaseAddress address, Duration timeout) {
        Configuration configuration = new Configuration(FILES);
        // The client gives up first, so that no abandoned put is still being retried when a later one is sent.
        long millis = timeout.toMillis() * 9 / 10;
        for (String key : List.of(
                HConstants.HBASE_RPC_TIMEOUT_KEY,
                HConstants.HBASE_CLIENT_OPERATION_TIMEOUT,
                HConstants.HBASE_CLIENT_META_OPERATION_TIMEOUT,
                HConstants.HBASE_CLIENT_SCANNER_TIMEOUT_PERIOD,
                HConstants.ZK_SESSION_TIMEOUT)) {
            configuration.setLong(key, millis);
        }
        // About two seconds in all, which covers a region that moves or splits. The caller waits out the rest.
        configuration.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 8);
        configuration.setLong(HConstants.HBASE_CLIENT_PAUSE, 20);
        // One attempt for each ZooKeeper server, and a spare.
        configuration.setInt(
                "zookeeper.recovery.retry", address.quorum().servers().split(",").length);
        configuration.setInt("zookeeper.recovery.retry.intervalmill", 50);
        // The shared event loop would never end.
        NettyRpcClientConfigHelper.createEventLoopPerClient(configuration);
        configuration.setInt("hbase.netty.eventloop.rpcclient.thread.count", 2);
        if (address.kerberos().hasKeytab()) {
            configuration.set(User.HBASE_SECURITY_CONF_KEY, KERBEROS);
            for (String role : List.of("master", "regionserver")) {
                configuration.setIfUnset(
                        "hbase." + role + ".kerberos.principal",
                        "hbase/_HOST@" + HadoopLogin.realm(address.kerberos()));
            }
        }
        address.settings().forEach(configuration::set);
        configuration.set(HConstants.ZOOKEEPER_QUORUM, address.quorum().servers());
        if (address.quorum().parent() != null) {
            configuration.set(
                    HConstants.ZOOKEEPER_ZNODE_PARENT, address.quorum().parent());
        }
        return configuration;
    }
}
