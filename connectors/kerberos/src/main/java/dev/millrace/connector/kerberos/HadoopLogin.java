package dev.millrace.connector.kerberos;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.sasl.SaslException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;

/** Keytab logins as the clients of HDFS and HBase need them. Each is made once, and kept for the life of the process. */
public final class HadoopLogin {
    private static final Map<Kerberos, UserGroupInformation> USERS = new HashMap<>();
    private static final String AUTHENTICATION = "hadoop.security.authentication";
    private static final String KERBEROS = "kerberos";
    private static final String NAME_NODE_PRINCIPAL = "dfs.namenode.kerberos.principal";

    private HadoopLogin() {}

    /** The user of settings that have a keytab. */
    public static synchronized UserGroupInformation user(Kerberos kerberos) throws IOException {
        UserGroupInformation user = USERS.get(kerberos);
        if (user == null) {
            RealmFile.use(kerberos.configuration());
            KeytabLogin login = KeytabLogin.open(kerberos.keytab(), kerberos.principal());
            enableSecurity();
            user = UserGroupInformation.getUGIFromSubject(login.subject());
            USERS.put(kerberos, user);
        }
        return user;
    }

    /** The realm of a principal that has logged in. */
    public static String realm(Kerberos kerberos) {
        return new KerberosPrincipal(kerberos.principal()).getRealm();
    }

    /** Completes the configuration of an HDFS client. */
    public static void configure(Configuration client, Kerberos kerberos) {
        if (!kerberos.hasKeytab()) {
            // Once any table has logged in, Hadoop would refuse every cluster that has no Kerberos.
            if (!KERBEROS.equalsIgnoreCase(client.get(AUTHENTICATION))) {
                client.setBoolean("ipc.client.fallback-to-simple-auth-allowed", true);
            }
        } else if (client.get(NAME_NODE_PRINCIPAL) == null) {
            client.setIfUnset(NAME_NODE_PRINCIPAL + ".pattern", "*");
        }
    }

    /** If a request failed at its login, why and what to do, as the rest of a sentence about the server. */
    public static Optional<String> refusal(Throwable failure, Kerberos kerberos) {
        List<Throwable> chain =
                Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
        String reason = String.valueOf(chain.get(chain.size() - 1).getMessage());
        if (reason.contains("SIMPLE authentication is not enabled")
                || reason.contains("Client cannot authenticate via")
                || reason.contains("Authentication is required")) {
            return Optional.of("needs a Kerberos login; set " + Kerberos.KEYTAB + " and " + Kerberos.PRINCIPAL);
        } else if (reason.contains("fall back to SIMPLE")) {
            return Optional.of(
                    "does not use Kerberos; set " + Kerberos.KEYTAB + " and " + Kerberos.PRINCIPAL + " to '' for it");
        } else if (chain.stream().anyMatch(SaslException.class::isInstance)) {
            return Optional.of("could not be logged in to as " + kerberos.principal() + " ("
                    + reason.lines().findFirst().orElse("")
                    + "); check the server's own principal, and that the KDC is running");
        }
        return Optional.empty();
    }

    /** Hadoop keeps this for the whole process. Names matter only to servers, so any realm's are accepted. */
    private static void enableSecurity() {
        if (!UserGroupInformation.isSecurityEnabled()) {
            Configuration secured = new Configuration(false);
            secured.set(AUTHENTICATION, KERBEROS);
            secured.set("hadoop.security.auth_to_local", "RULE:[1:$1] RULE:[2:$1] DEFAULT");
            UserGroupInformation.setConfiguration(secured);
        }
    }
}
