package dev.millrace.connector.kerberos;

import dev.millrace.core.error.MillraceException;
import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a user has said about Kerberos, under the names that Flink gives these settings. Each part is empty if it is not
 * set. The paths are read on whichever machine logs in.
 */
public record Kerberos(String keytab, String principal, String configuration) implements Serializable {
    public static final String KEYTAB = "security.kerberos.login.keytab";
    public static final String PRINCIPAL = "security.kerberos.login.principal";
    public static final String CONFIGURATION = "security.kerberos.krb5-conf.path";
    public static final Set<String> KEYS = Set.of(KEYTAB, PRINCIPAL, CONFIGURATION);

    public static Kerberos of(Map<String, String> settings) {
        return new Kerberos(
                settings.getOrDefault(KEYTAB, "").strip(),
                settings.getOrDefault(PRINCIPAL, "").strip(),
                settings.getOrDefault(CONFIGURATION, "").strip());
    }

    /** Those of the settings that are about Kerberos. */
    public static Map<String, String> among(Map<String, String> settings) {
        return KEYS.stream().filter(settings::containsKey).collect(Collectors.toMap(key -> key, settings::get));
    }

    /** Whether there is a login to make. Half of one is an error. */
    public boolean hasKeytab() {
        if (keytab.isEmpty() != principal.isEmpty()) {
            throw new MillraceException(
                    "a Kerberos login needs both " + KEYTAB + " and " + PRINCIPAL, "Set the missing one, or neither.");
        }
        return !keytab.isEmpty();
    }
}
