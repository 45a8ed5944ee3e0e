package dev.millrace.connector.kafka;

import dev.millrace.connector.kerberos.Kerberos;
import dev.millrace.connector.kerberos.RealmFile;
import dev.millrace.core.error.MillraceException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;

/** Completes the SASL settings that scripts give, into those that Kafka's client needs. */
final class Sasl {
    private static final String KERBEROS_MODULE = "com.sun.security.auth.module.Krb5LoginModule";
    private static final String JAAS = SaslConfigs.SASL_JAAS_CONFIG;

    private Sasl() {}

    /** Call it where the client is made: it also chooses that process's krb5.conf. */
    static Map<String, Object> prepare(Map<String, String> given) {
        Map<String, Object> settings = new HashMap<>(given);
        settings.keySet().removeAll(Kerberos.KEYS);
        String protocol = given.getOrDefault(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "");
        if (!protocol.strip().toUpperCase(Locale.ROOT).startsWith("SASL_")) {
            return settings;
        }
        String mechanism = given.getOrDefault(SaslConfigs.SASL_MECHANISM, SaslConfigs.GSSAPI_MECHANISM);
        boolean gssapi = mechanism.strip().equals(SaslConfigs.GSSAPI_MECHANISM);
        Kerberos kerberos = Kerberos.of(given);
        String jaas = given.getOrDefault(JAAS, "").strip();
        if (gssapi) {
            RealmFile.use(kerberos.configuration());
            if (jaas.isEmpty() && kerberos.hasKeytab()) {
                jaas = KERBEROS_MODULE + " required useKeyTab=true keyTab=" + quoted(kerberos.keytab()) + " principal="
                        + quoted(kerberos.principal());
            }
        }
        if (!jaas.isEmpty()) {
            // Slipstream's scripts leave out the semicolon that Kafka demands.
            Password line = new Password(jaas.endsWith(";") ? jaas : jaas + ";");
            settings.put(JAAS, line);
            if (gssapi) {
                completeKerberos(
                        JaasContext.loadClientContext(Map.of(JAAS, line))
                                .configurationEntries()
                                .get(0),
                        settings);
            }
        }
        return settings;
    }

    private static void completeKerberos(AppConfigurationEntry entry, Map<String, Object> settings) {
        Map<String, ?> options = entry.getOptions();
        if (entry.getLoginModuleName().startsWith("org.apache.kafka.common.security.")) {
            throw new MillraceException(
                    "the login module in sasl.jaas.config is not for Kerberos, but sasl.mechanism is GSSAPI or is not set",
                    "Set sasl.mechanism to the broker's, such as PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.");
        }
        settings.putIfAbsent(
                SaslConfigs.SASL_KERBEROS_SERVICE_NAME,
                options.containsKey("serviceName") ? options.get("serviceName") : "kafka");
        if (entry.getLoginModuleName().equals(KERBEROS_MODULE)
                && Boolean.parseBoolean(String.valueOf(options.get("useKeyTab")))
                && options.keySet().containsAll(List.of(BrokerLogin.KEYTAB, BrokerLogin.PRINCIPAL))) {
            settings.putIfAbsent(SaslConfigs.SASL_LOGIN_CLASS, BrokerLogin.class);
        }
    }

    private static String quoted(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}
