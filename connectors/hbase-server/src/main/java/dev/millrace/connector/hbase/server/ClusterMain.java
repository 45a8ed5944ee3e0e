package dev.millrace.connector.hbase.server;

import dev.millrace.connector.server.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hadoop.security.UserGroupInformation;

/** The child process. */
final class ClusterMain {
    private static final String HOST = "127.0.0.1";

    private ClusterMain() {}

    public static void main(String[] arguments) {
        ServerProcess.serve(() -> start(Path.of(arguments[0])));
    }

    private static String start(Path directory) throws IOException, InterruptedException {
        Configuration settings = settings(directory);
        int port = new MiniZooKeeperCluster(settings)
                .startup(directory.resolve("zookeeper").toFile());
        settings.setInt("hbase.zookeeper.property.clientPort", port);
        new LocalHBaseCluster(settings, 1, 1).startup();
        return HOST + ":" + port;
    }

    private static Configuration settings(Path directory) {
        Configuration settings = HBaseConfiguration.create();
        settings.set("hbase.rootdir", directory.resolve("data").toUri().toString());
        settings.set("hbase.tmp.dir", directory.resolve("tmp").toString());
        settings.set("hadoop.tmp.dir", directory.resolve("tmp").toString());
        settings.set("hbase.zookeeper.quorum", HOST);
        settings.set("hbase.master.hostname", HOST);
        settings.set("hbase.unsafe.regionserver.hostname", HOST);
        for (String role : List.of("master", "regionserver")) {
            settings.set("hbase." + role + ".ipc.address", HOST);
            settings.setInt("hbase." + role + ".port", 0);
            settings.setInt("hbase." + role + ".info.port", -1);
        }
        // The local file system cannot sync as HDFS does.
        settings.setBoolean("hbase.unsafe.stream.capability.enforce", false);
        settings.set("hbase.wal.provider", "filesystem");
        // These only shorten the start, and the making and dropping of tables.
        settings.setInt("hbase.master.wait.on.regionservers.mintostart", 1);
        settings.setInt("hbase.master.wait.on.regionservers.maxtostart", 1);
        settings.setInt("hbase.regionserver.msginterval", 200);
        settings.setInt("hbase.procedure.remote.dispatcher.delay.msec", 1);
        settings.setInt("hbase.assignment.dispatch.wait.msec", 1);
        System.getProperties().stringPropertyNames().stream()
                .filter(key -> key.startsWith("hbase.") || key.startsWith("hadoop."))
                .forEach(key -> settings.set(key, System.getProperty(key)));
        UserGroupInformation.setConfiguration(settings);
        return settings;
    }
}
