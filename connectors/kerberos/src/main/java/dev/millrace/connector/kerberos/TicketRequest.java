package dev.millrace.connector.kerberos;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.thread.Daemons;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.security.auth.Subject;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import org.jspecify.annotations.Nullable;

/** One login at the KDC, with its failures put in a user's words. */
record TicketRequest(Path keytab, String principal) {
    /** Java itself would wait 90 seconds for each KDC that is silent. */
    private static final Duration PATIENCE = Duration.ofSeconds(8);

    /** Returns a new subject that holds a ticket-granting ticket. */
    Subject send() {
        RealmFile.requireReadable("keytab", keytab);
        FutureTask<Subject> answer = new FutureTask<>(this::logIn);
        Daemons.start("millrace-kerberos-login", answer);
        try {
            return answer.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw unreachable("no answer within " + PATIENCE.toSeconds() + " s");
        } catch (ExecutionException e) {
            throw explain(requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("it was interrupted", null);
        }
    }

    private Subject logIn() throws LoginException {
        AppConfigurationEntry entry = new AppConfigurationEntry(
                "com.sun.security.auth.module.Krb5LoginModule",
                AppConfigurationEntry.LoginModuleControlFlag.REQUIRED,
                Map.of(
                        "useKeyTab", "true",
                        "keyTab", keytab.toString(),
                        "principal", principal,
                        "doNotPrompt", "true",
                        "refreshKrb5Config", "true"));
        Subject subject = new Subject();
        new LoginContext("millrace", subject, null, new Configuration() {
                    @Override
                    public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
                        return new AppConfigurationEntry[] {entry};
                    }
                })
                .login();
        return subject;
    }

    /** Java exports neither the types of these failures nor their codes, only their words. */
    private MillraceException explain(Throwable failure) {
        Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
        String reason = Objects.requireNonNullElse(
                        cause.getMessage(), cause.getClass().getSimpleName())
                .strip();
        if (cause instanceof IOException) {
            return unreachable(reason);
        } else if (reason.startsWith("Unable to obtain password")) {
            return failure(
                    "the keytab " + keytab + " has no usable key for it",
                    "Write the principal as 'klist -kte " + keytab + "' shows it, with its realm and letter case.");
        } else if (reason.contains("Cannot locate")
                || reason.contains("Cannot get kdc")
                || reason.contains("krb5.conf")) {
            return failure(
                    "no KDC is known for its realm (" + reason + ")",
                    "Add the realm to " + RealmFile.describe() + ", or name another file in " + Kerberos.CONFIGURATION
                            + ".");
        } else if (reason.contains("Clock skew")) {
            return failure(reason, "Set this machine's clock to the KDC's.");
        }
        return failure(
                "the KDC did not accept the keytab " + keytab + " (" + reason + ")",
                "Check that the principal exists, and export the keytab again if its key has changed.");
    }

    private MillraceException unreachable(String reason) {
        return failure(
                "cannot reach the KDC (" + reason + ")",
                "Check that it is running, and its address in " + RealmFile.describe() + ".");
    }

    private MillraceException failure(String reason, @Nullable String remedy) {
        return new MillraceException("cannot log in to Kerberos as " + principal + ": " + reason, remedy);
    }
}
