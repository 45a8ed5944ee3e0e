package dev.millrace.connector.kafka;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import java.io.Serializable;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Utils;

/** The address of a Kafka cluster. It words what goes wrong there for users, and keeps secrets out of those words. */
record Endpoint(String brokers) implements Serializable {
    /** How long a question may go unanswered. */
    static final Duration PATIENCE = Duration.ofSeconds(8);

    private static final Pattern HOST_AND_PORT = Pattern.compile("(?:\\w+://)?(?:[\\w.-]+|\\[[\\w:.%]+]):\\d{1,5}");

    private static final Pattern UNREADABLE_STORE =
            Pattern.compile("Failed to load (?:PEM )?SSL keystore (.+?)(?: of type \\w+)?$");

    Endpoint {
        check(brokers);
    }

    static void check(String brokers) {
        if (brokers.contains("@")) {
            throw new MillraceException(
                    "a Kafka broker's address cannot hold a user name or password",
                    "Give them in transwarp.consumer.sasl.jaas.config, or in Flink SQL in properties.sasl.jaas.config.");
        }
        for (String broker : brokers.split(",", -1)) {
            if (!HOST_AND_PORT.matcher(broker.strip()).matches()) {
                throw new MillraceException(
                        "'" + broker.strip() + "' is not the address of a Kafka broker",
                        "Write HOST:PORT, such as localhost:9092, with commas between brokers.");
            }
        }
    }

    List<String> hosts() {
        return Arrays.stream(brokers.split(","))
                .map(broker -> Utils.getHost(broker.strip()))
                .toList();
    }

    /** Calls a Kafka client. Its failures become {@link MillraceException}s. */
    <T> T call(Callable<T> call) {
        try {
            return call.call();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (InterruptException e) {
            throw e;
        } catch (KafkaException | ExecutionException | java.util.concurrent.TimeoutException e) {
            throw explain(e);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** The failure is not kept as the cause: it would reach logs, and may quote a secret. */
    MillraceException explain(Throwable failure) {
        List<Throwable> chain =
                Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
        Throwable root = chain.get(chain.size() - 1);
        String reason = Secrets.maskText(Objects.requireNonNullElse(root.getMessage(), root.toString()));
        for (Throwable link : chain) {
            Optional<MillraceException> refusal = refusal(link, reason);
            if (refusal.isPresent()) {
                return refusal.get();
            }
        }
        if (comesFromJaasParser(root)) {
            return new MillraceException(
                    "the sasl.jaas.config for Kafka at " + brokers + " is missing or cannot be read",
                    "Write it as: LOGIN_MODULE_CLASS required name=\"value\" name=\"value\";");
        }
        if (root instanceof TimeoutException || root instanceof java.util.concurrent.TimeoutException) {
            return new MillraceException(
                    "cannot reach Kafka at " + brokers,
                    "Check that the broker is running, that the addresses it advertises can be reached from here,"
                            + " and that security.protocol is the one it uses.");
        }
        if (root instanceof ConfigException && reason.startsWith("No resolvable bootstrap urls")) {
            return new MillraceException(
                    "cannot reach Kafka at " + brokers + ": unknown host", "Check the spelling of the host name.");
        }
        return new MillraceException("cannot use Kafka at " + brokers + ": " + reason);
    }

    /** What one of a failure's causes says about security, if anything. {@code reason} is the words of the last. */
    private Optional<MillraceException> refusal(Throwable link, String reason) {
        String message = String.valueOf(link.getMessage());
        Matcher store = UNREADABLE_STORE.matcher(message);
        if (link instanceof MillraceException worded) {
            return Optional.of(worded);
        } else if (store.lookingAt()) {
            return Optional.of(new MillraceException(
                    "cannot open the TLS store " + store.group(1) + " for Kafka at " + brokers + ": "
                            + (link.getCause() instanceof FileSystemException ? "it is missing or unreadable" : reason),
                    "Check the location, type and password of ssl.truststore and ssl.keystore."));
        } else if (link instanceof SslAuthenticationException) {
            return Optional.of(
                    new MillraceException(
                            "the TLS handshake with Kafka at " + brokers + " failed: " + reason,
                            "Check that ssl.truststore.location holds the authority of the broker's certificate, that the"
                                    + " certificate names this host, and that ssl.keystore.location is set if the broker asks for one."));
        } else if (link instanceof AuthenticationException) {
            return Optional.of(new MillraceException(
                    "cannot log in to Kafka at " + brokers + ": " + reason,
                    message.contains("GSS")
                            ? "Check that sasl.kerberos.service.name and the broker's host name make up its principal,"
                                    + " and that the KDC is running."
                            : "Check sasl.mechanism, and the user name and password in sasl.jaas.config."));
        } else if (link instanceof AuthorizationException) {
            return Optional.of(new MillraceException(
                    "Kafka at " + brokers + " refused access: " + message,
                    "Ask the cluster's administrator for an ACL that allows it to this user."));
        }
        return Optional.empty();
    }

    /** That parser's messages quote the word that it stumbled on, which is often part of the password. */
    private static boolean comesFromJaasParser(Throwable failure) {
        return Arrays.stream(failure.getStackTrace())
                .anyMatch(frame -> frame.getClassName().startsWith("org.apache.kafka.common.security.Jaas"));
    }
}
