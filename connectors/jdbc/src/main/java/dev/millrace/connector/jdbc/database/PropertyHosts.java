package dev.millrace.connector.jdbc.database;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Knows the drivers' properties that lead to a host other than the URL's own, so that a sandbox can refuse it. */
public final class PropertyHosts {
    /** Java fetches a file URL that has a host from that host. */
    private static final Pattern LOCAL_FILE = Pattern.compile("(?is)file:(?://(?:localhost)?/)?(?![/\\\\]{2}).*");

    private PropertyHosts() {}

    /** Where a property chooses a host without naming it, a description stands for that host, and is never local. */
    public static List<String> of(String property, String value) {
        List<String> unnamed = List.of("the one that " + property + " leads to");
        return switch (property.strip().toLowerCase(Locale.ROOT)) {
            case "host", "pghost", "socksproxyhost", "ldapserverhostname" ->
                Stream.of(value.split(",", -1))
                        .map(String::strip)
                        .filter(host -> !host.isEmpty())
                        .toList();
            case "service", "socketfactory", "propertiestransform" -> unnamed;
            case "dnssrv" -> value.equalsIgnoreCase("false") ? List.of() : unnamed;
            case "trustcertificatekeystoreurl", "clientcertificatekeystoreurl" ->
                value.isEmpty() || LOCAL_FILE.matcher(value).matches() ? List.of() : unnamed;
            default -> List.of();
        };
    }
}
