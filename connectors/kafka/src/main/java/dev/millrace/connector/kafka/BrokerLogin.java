package dev.millrace.connector.kafka;

import static java.util.Objects.requireNonNull;

import dev.millrace.connector.kerberos.KeytabLogin;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import javax.security.sasl.SaslClient;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.internals.SecurityManagerCompatibility;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.auth.Login;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A {@link KeytabLogin} for Kafka's clients, which share one for each JAAS line. Kafka's own stops renewing for good
 * when a ticket has less than a minute left, and drops its tickets before it knows that it will get new ones.
 */
@SuppressWarnings("NullAway.Init") // Kafka makes it by reflection, and then configures it.
public final class BrokerLogin implements Login {
    static final String KEYTAB = "keyTab";
    static final String PRINCIPAL = "principal";

    private Map<String, ?> options;
    private String serviceName;
    private List<String> hosts;
    private @Nullable KeytabLogin login;

    @Override
    public void configure(
            Map<String, ?> settings, String context, Configuration jaas, AuthenticateCallbackHandler unused) {
        options = jaas.getAppConfigurationEntry(context)[0].getOptions();
        serviceName = String.valueOf(settings.get(SaslConfigs.SASL_KERBEROS_SERVICE_NAME));
        hosts = ((List<?>) requireNonNull(settings.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG)))
                .stream().map(broker -> Utils.getHost(broker.toString())).toList();
    }

    /** Kafka makes no use of the result. */
    @Override
    public @Nullable LoginContext login() {
        login = KeytabLogin.open(String.valueOf(options.get(KEYTAB)), String.valueOf(options.get(PRINCIPAL)));
        if (hosts.stream().allMatch(this::isUnknownToKdc)) {
            throw new MillraceException(
                    "cannot log in to Kafka: the KDC knows no principal " + serviceName + "/HOST for "
                            + String.join(", ", hosts),
                    "Check sasl.kerberos.service.name, and name the brokers by the host names in their principals.");
        }
        return null;
    }

    @Override
    public Subject subject() {
        return requireNonNull(login).subject();
    }

    @Override
    public String serviceName() {
        return serviceName;
    }

    @Override
    public void close() {
        if (login != null) {
            login.close();
        }
    }

    /** Asks for the ticket that the client will need. The client would take this refusal for a lost connection. */
    private boolean isUnknownToKdc(String host) {
        return SecurityManagerCompatibility.get().callAs(subject(), () -> {
            try {
                SaslClient client = javax.security.sasl.Sasl.createSaslClient(
                        new String[] {SaslConfigs.GSSAPI_MECHANISM},
                        null,
                        serviceName,
                        InetAddress.getByName(host).getHostName(),
                        null,
                        null);
                client.evaluateChallenge(new byte[0]);
                client.dispose();
                return false;
            } catch (IOException e) {
                return String.valueOf(e.getCause()).contains("Server not found");
            }
        });
    }
}
