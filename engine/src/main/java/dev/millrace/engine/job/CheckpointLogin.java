package dev.millrace.engine.job;

import dev.millrace.connector.kerberos.HadoopLogin;
import dev.millrace.connector.kerberos.Kerberos;
import dev.millrace.engine.cluster.FlinkFailures;
import dev.millrace.engine.setting.Settings;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.Locale;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Logs this process in to the secured HDFS that holds a job's checkpoints. Flink keeps one client for each NameNode, and
 * a client keeps the user that made it, so making it first also serves embedded Flink.
 */
final class CheckpointLogin {
    private static final String HADOOP = "millrace.hadoop.";

    private static boolean configured;

    private CheckpointLogin() {}

    /** Returns the directory, which is null for the home's own. */
    static synchronized @Nullable String open(@Nullable String directory, Settings settings) {
        Kerberos kerberos = Kerberos.of(settings.values());
        if (directory == null || !directory.toLowerCase(Locale.ROOT).startsWith("hdfs:") || !kerberos.hasKeytab()) {
            return directory;
        }
        try {
            var user = HadoopLogin.user(kerberos);
            if (!configured) {
                // Doing this again would drop the clients that Flink has.
                FileSystem.initialize(forFlink(settings, kerberos), null);
                configured = true;
            }
            user.doAs((PrivilegedExceptionAction<FileSystem>) new Path(directory)::getFileSystem);
        } catch (IOException e) {
            throw FlinkFailures.explain("cannot use the checkpoint directory " + directory, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
        return directory;
    }

    private static Configuration forFlink(Settings settings, Kerberos kerberos) {
        var hadoop = new org.apache.hadoop.conf.Configuration(false);
        settings.values().forEach((key, value) -> {
            if (key.startsWith(HADOOP)) {
                hadoop.set(key.substring(HADOOP.length()), value);
            }
        });
        HadoopLogin.configure(hadoop, kerberos);
        Configuration flink = new Configuration();
        hadoop.forEach(setting -> flink.setString("flink.hadoop." + setting.getKey(), setting.getValue()));
        return flink;
    }
}
