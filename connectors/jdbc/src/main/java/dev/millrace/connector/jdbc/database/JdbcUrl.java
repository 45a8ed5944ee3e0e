package dev.millrace.connector.jdbc.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import java.io.Serializable;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What Millrace must know of a JDBC URL, which the driver gets as it was written. It shows without its secrets. */
public record JdbcUrl(Dialect dialect, String text) implements Serializable {
    private static final Pattern PARAMETER = Pattern.compile("[?&(,;]\\s*([\\w.]+)\\s*=(?=([^&]*))");
    private static final Pattern PARTS =
            Pattern.compile("jdbc:[\\w:+]*?:(?://(?:([^?]*)@)?([^/?]*)/?|(?!.*//))([^?;&=]*).*", Pattern.DOTALL);
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[\\w:.%]+]|[\\w.-]*)(?::(\\d{1,5}))?");
    private static final Pattern BETWEEN_HOSTS = Pattern.compile(",(?![^()]*\\))");
    private static final Pattern HOST_BY_PROPERTIES = Pattern.compile("(?i)(?:address\\s*=\\s*)?\\((.*)\\)");
    private static final Pattern ENDS_A_HOST = Pattern.compile("[,/#(]");

    public static JdbcUrl parse(String url) {
        String text = url.strip();
        Dialect dialect = Stream.of(Dialect.values())
                .filter(each -> text.startsWith(each.urlPrefix()))
                .findFirst()
                .orElseThrow(() -> new MillraceException(
                        "the url is not one of MySQL or PostgreSQL, the databases that Millrace has drivers for",
                        "Write it as jdbc:mysql://host:3306/database or jdbc:postgresql://host:5432/database."));
        JdbcUrl parsed = new JdbcUrl(dialect, text);
        if (!PARTS.matcher(text).matches() || parsed.addresses().isEmpty()) {
            throw new MillraceException(
                    "the url's host and port cannot be read",
                    "Write it as " + dialect.urlPrefix() + "//host:" + dialect.defaultPort()
                            + "/database, and give the password in the option 'password'.");
        }
        return parsed;
    }

    /** Each as {@code host:port}. */
    public List<String> addresses() {
        List<String> addresses = new ArrayList<>();
        for (String address : BETWEEN_HOSTS.split(part(2), -1)) {
            Matcher named = HOST_BY_PROPERTIES.matcher(address.strip());
            Matcher parts = HOST_AND_PORT.matcher(address.strip());
            if (named.matches()) {
                addresses.add(address(hostProperty(named.group(1), "host"), hostProperty(named.group(1), "port")));
            } else if (parts.matches()) {
                addresses.add(address(parts.group(1), Objects.toString(parts.group(2), "")));
            } else {
                return List.of();
            }
        }
        return addresses;
    }

    /** All that the driver may connect to, with those that {@link PropertyHosts} finds. */
    public List<String> hosts() {
        List<String> hosts = new ArrayList<>();
        addresses().forEach(address -> hosts.add(address.substring(0, address.lastIndexOf(':'))));
        // The driver would find hosts in what looks like a user and a password, which must not be shown.
        if (ENDS_A_HOST.matcher(part(1)).find()) {
            hosts.add("the one before the url's @");
        }
        String query = text.contains("?") ? text.substring(text.indexOf('?') + 1) : "";
        Stream.concat(properties(part(2), "[(),]"), properties(query, "&"))
                .forEach(property -> hosts.addAll(PropertyHosts.of(property.getKey(), property.getValue())));
        return hosts.stream().distinct().toList();
    }

    public Optional<String> parameter(String name) {
        return PARAMETER
                .matcher(text)
                .results()
                .filter(parameter -> parameter.group(1).equalsIgnoreCase(name))
                .map(parameter -> parameter.group(2))
                .findFirst();
    }

    /** The passwords in it, as written and as decoded. */
    List<String> secrets() {
        Stream<String> written = Stream.concat(
                Stream.of(part(1).split(":", 2)).skip(1),
                PARAMETER
                        .matcher(text)
                        .results()
                        .filter(parameter -> Secrets.isSecret(parameter.group(1)))
                        .flatMap(parameter ->
                                Stream.of(parameter.group(2), parameter.group(2).split("[,)]", -1)[0])));
        return written.flatMap(secret -> Stream.of(secret, decoded(secret))).toList();
    }

    @Override
    public String toString() {
        return dialect.urlPrefix() + "//" + String.join(",", addresses()) + "/" + part(3);
    }

    private String address(String host, String port) {
        return (host.isEmpty() ? "localhost" : host) + ":" + (port.isEmpty() ? "" + dialect.defaultPort() : port);
    }

    private static String hostProperty(String properties, String name) {
        return properties(properties, "[(),]")
                .filter(property -> property.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("");
    }

    private static Stream<Map.Entry<String, String>> properties(String list, String separator) {
        return Stream.of(list.split(separator, -1))
                .map(pair -> pair.split("=", 2))
                .filter(pair -> pair.length == 2)
                .map(pair ->
                        Map.entry(decoded(pair[0]).strip(), decoded(pair[1]).strip()));
    }

    private String part(int group) {
        Matcher parts = PARTS.matcher(text);
        return parts.matches() ? Objects.toString(parts.group(group), "") : "";
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            return text;
        }
    }
}
