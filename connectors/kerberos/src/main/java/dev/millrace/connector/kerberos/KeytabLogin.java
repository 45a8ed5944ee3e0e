package dev.millrace.connector.kerberos;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.thread.Daemons;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A subject whose tickets stay valid until it is closed. Halfway through a ticket's life it logs in anew, so the limit on
 * renewals does not matter, and a keytab that has been replaced takes effect. The old tickets stay until the new one has
 * come, and a KDC that is down is asked again for as long as it takes.
 */
public final class KeytabLogin implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KeytabLogin.class);
    private static final long SHORTEST_PAUSE_MILLIS = 500;
    private static final long RETRY_MILLIS = 2000;

    /** A sleeping thread does not count the time for which its machine is suspended. */
    private static final long LONGEST_PAUSE_MILLIS = 30_000;

    private final TicketRequest request;
    private final Subject subject;
    private final CountDownLatch closed = new CountDownLatch(1);

    private KeytabLogin(TicketRequest request, Subject subject) {
        this.request = request;
        this.subject = subject;
    }

    /** Logs in, or says within 10 seconds why it cannot. {@link RealmFile} has been told which realms there are. */
    public static KeytabLogin open(String keytab, String principal) {
        TicketRequest request = new TicketRequest(Path.of(keytab), principal);
        KeytabLogin login = new KeytabLogin(request, request.send());
        RealmFile.countLogins(1);
        long due = halfLife(login.subject);
        Daemons.start("millrace-kerberos-" + principal, () -> login.keepFresh(due));
        return login;
    }

    /** Always the same object. */
    public Subject subject() {
        return subject;
    }

    @Override
    public synchronized void close() {
        if (closed.getCount() > 0) {
            closed.countDown();
            RealmFile.countLogins(-1);
        }
    }

    private void keepFresh(long firstDueMillis) {
        long due = firstDueMillis;
        try {
            while (!closed.await(pauseUntil(due), TimeUnit.MILLISECONDS) && isStillLoaded()) {
                if (System.currentTimeMillis() >= due) {
                    due = renew();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns when to do it again. */
    private long renew() {
        Subject fresh;
        try {
            fresh = request.send();
        } catch (MillraceException e) {
            LOG.warn("A Kerberos ticket was not renewed, and will be asked for again: {}", e.getMessage());
            return System.currentTimeMillis() + RETRY_MILLIS;
        }
        Set<Object> credentials = subject.getPrivateCredentials();
        // Java searches the set under this lock, so no handshake finds it without a ticket.
        synchronized (credentials) {
            credentials.removeIf(KerberosTicket.class::isInstance);
            credentials.addAll(fresh.getPrivateCredentials(KerberosTicket.class));
        }
        return halfLife(fresh);
    }

    private static long halfLife(Subject fresh) {
        long end = fresh.getPrivateCredentials(KerberosTicket.class)
                .iterator()
                .next()
                .getEndTime()
                .toInstant()
                .toEpochMilli();
        return (System.currentTimeMillis() + end) / 2;
    }

    private static long pauseUntil(long dueMillis) {
        return Math.max(SHORTEST_PAUSE_MILLIS, Math.min(LONGEST_PAUSE_MILLIS, dueMillis - System.currentTimeMillis()));
    }

    /** A cluster closes a job's class loader when the job ends. Logins that nobody closes must not outlive it. */
    private static boolean isStillLoaded() {
        return KeytabLogin.class.getResource("KeytabLogin.class") != null;
    }
}
