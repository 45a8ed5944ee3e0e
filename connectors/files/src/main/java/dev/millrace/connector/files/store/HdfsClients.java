package dev.millrace.connector.files.store;

import dev.millrace.connector.kerberos.HadoopLogin;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Keeps one client for each cluster and set of settings. Hadoop's own cache would ignore the settings, and would close
 * its clients at Ctrl-C, while jobs are still taking their last checkpoint.
 */
final class HdfsClients {
    private static final String USER = "user";
    private static final Map<HdfsStore, DistributedFileSystem> CLIENTS = new HashMap<>();

    private HdfsClients() {}

    static synchronized DistributedFileSystem of(HdfsStore store) throws IOException {
        DistributedFileSystem client = CLIENTS.get(store);
        if (client == null) {
            client = create(store);
            CLIENTS.put(store, client);
        }
        return client;
    }

    private static DistributedFileSystem create(HdfsStore store) throws IOException {
        Configuration configuration = configuration(store);
        DistributedFileSystem client = new DistributedFileSystem();
        URI server = URI.create(store.authority().isEmpty() ? configuration.get("fs.defaultFS") : store.show(""));
        if (!"hdfs".equals(server.getScheme())) {
            throw new IOException("hdfs:/// names no NameNode, and fs.defaultFS is " + server
                    + "; write hdfs://host:port/, or set HADOOP_CONF_DIR");
        }
        try {
            return identity(store).doAs((PrivilegedExceptionAction<DistributedFileSystem>) () -> {
                client.initialize(server, configuration);
                return client;
            });
        } catch (IllegalArgumentException e) {
            // This is how Hadoop reports an unknown host.
            throw store.unreachable(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    private static UserGroupInformation identity(HdfsStore store) throws IOException {
        if (store.kerberos().hasKeytab()) {
            return HadoopLogin.user(store.kerberos());
        }
        String user = store.settings().get(USER);
        return user == null ? UserGroupInformation.getCurrentUser() : UserGroupInformation.createRemoteUser(user);
    }

    /** Settings come before the files in HADOOP_CONF_DIR, and those before Millrace's defaults. */
    private static Configuration configuration(HdfsStore store) {
        Configuration configuration = new HdfsConfiguration();
        configuration.setClassLoader(HdfsClients.class.getClassLoader());
        configuration.addResource(defaults(store.isPatient()));
        String directory = System.getenv("HADOOP_CONF_DIR");
        if (directory != null) {
            for (String name : List.of("core-site.xml", "hdfs-site.xml")) {
                configuration.addResource(
                        new org.apache.hadoop.fs.Path(Path.of(directory, name).toUri()));
            }
        }
        store.settings().forEach(configuration::set);
        HadoopLogin.configure(configuration, store.kerberos());
        return configuration;
    }

    /** Hadoop's own would wait a quarter of an hour for a host that does not answer. */
    private static Configuration defaults(boolean patient) {
        Configuration defaults = new Configuration(false);
        defaults.setInt("ipc.client.connect.timeout", 3000);
        defaults.setInt("ipc.client.connect.max.retries", patient ? 30 : 1);
        defaults.setInt("ipc.client.connect.max.retries.on.timeouts", patient ? 10 : 1);
        defaults.setInt("ipc.client.rpc-timeout.ms", patient ? 60_000 : 8_000);
        defaults.setInt("dfs.client.failover.max.attempts", patient ? 7 : 2);
        // Else a cluster with no spare DataNode could not append to a log.
        defaults.setBoolean("dfs.client.block.write.replace-datanode-on-failure.best-effort", true);
        return defaults;
    }
}
