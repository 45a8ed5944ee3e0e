package dev.millrace.connector.kerberos.server;

import dev.millrace.connector.server.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.security.UserGroupInformation;

/** The process of the secured HDFS. The keytabs lie beside its directory. */
final class HdfsMain {
    private HdfsMain() {}

    public static void main(String[] arguments) {
        ServerProcess.serve(() -> start(Path.of(arguments[0])));
    }

    private static String start(Path directory) throws IOException {
        Configuration settings = new Configuration();
        settings.set("hadoop.security.authentication", "kerberos");
        for (String role : List.of("namenode", "datanode")) {
            settings.set("dfs." + role + ".kerberos.principal", Realm.principal("hdfs"));
            settings.set(
                    "dfs." + role + ".keytab.file",
                    directory.resolveSibling("hdfs.keytab").toString());
        }
        settings.set("dfs.web.authentication.kerberos.principal", Realm.principal("HTTP"));
        settings.set(
                "dfs.web.authentication.kerberos.keytab",
                directory.resolveSibling("HTTP.keytab").toString());
        settings.setBoolean("dfs.block.access.token.enable", true);
        settings.set("dfs.data.transfer.protection", "authentication");
        // Else the DataNode wants HTTPS for its web pages, or ports that only root may open.
        settings.setBoolean("ignore.secure.ports.for.testing", true);
        settings.setInt("dfs.heartbeat.interval", 1);
        UserGroupInformation.setConfiguration(settings);
        MiniDFSCluster cluster =
                new MiniDFSCluster.Builder(settings, directory.resolve("data").toFile()).build();
        cluster.waitActive();
        cluster.getFileSystem().setPermission(new org.apache.hadoop.fs.Path("/"), new FsPermission("777"));
        return "hdfs://" + Realm.HOST + ":" + cluster.getNameNodePort();
    }
}
