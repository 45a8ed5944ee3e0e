package dev.millrace.connector.kerberos.server;

import dev.millrace.connector.server.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.server.KdcConfigKey;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/** The KDC's process. */
final class KdcMain {
    private KdcMain() {}

    public static void main(String[] arguments) {
        ServerProcess.serve(() -> start(Path.of(arguments[0])));
    }

    private static String start(Path directory) throws IOException, KrbException {
        SimpleKdcServer kdc = new SimpleKdcServer();
        kdc.setWorkDir(Files.createDirectories(directory.resolve("kdc")).toFile());
        kdc.setKdcRealm(Realm.NAME);
        kdc.setKdcHost(Realm.HOST);
        kdc.setAllowUdp(false);
        kdc.setKdcTcpPort(Integer.getInteger(Realm.PORT));
        long seconds = Long.getLong(Realm.TICKET_SECONDS);
        kdc.getKdcConfig().setLong(KdcConfigKey.MINIMUM_TICKET_LIFETIME, 1L);
        kdc.getKdcConfig().setLong(KdcConfigKey.MAXIMUM_TICKET_LIFETIME, seconds);
        kdc.getKdcConfig().setLong(KdcConfigKey.MAXIMUM_RENEWABLE_LIFETIME, 2 * seconds);
        kdc.init();
        for (String name :
                Stream.concat(Realm.USERS.stream(), Realm.SERVICES.stream()).toList()) {
            // Keys that come from a password are the same after a restart.
            kdc.createPrincipal(Realm.principal(name), name);
            Path keytab = directory.resolve(name + ".keytab");
            if (!Files.exists(keytab)) {
                kdc.exportPrincipal(Realm.principal(name), keytab.toFile());
            }
        }
        kdc.start();
        return Realm.HOST + ":" + kdc.getKdcTcpPort();
    }
}
