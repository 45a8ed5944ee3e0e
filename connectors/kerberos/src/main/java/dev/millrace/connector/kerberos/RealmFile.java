package dev.millrace.connector.kerberos;

import dev.millrace.core.error.MillraceException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Chooses the process's krb5.conf. Java has one for all logins, so it cannot be changed under those that are open. */
public final class RealmFile {
    private static final String PROPERTY = "java.security.krb5.conf";

    private static @Nullable String chosenHere;
    private static int openLogins;

    private RealmFile() {}

    /** With an empty path, that in use stays; with none in use, {@code KRB5_CONFIG} names it, or else Java finds it. */
    public static synchronized void use(String path) {
        String current = System.getProperty(PROPERTY);
        String wanted = path.isEmpty() && current == null ? System.getenv().getOrDefault("KRB5_CONFIG", "") : path;
        if (wanted.isEmpty()) {
            return;
        }
        Path file = Path.of(wanted).toAbsolutePath().normalize();
        requireReadable("Kerberos configuration", file);
        if (current != null && file.equals(Path.of(current).toAbsolutePath().normalize())) {
            return;
        } else if (openLogins > 0 || (current != null && !current.equals(chosenHere))) {
            throw new MillraceException(
                    "cannot use " + file + ": this process already uses " + describe(),
                    "Java reads one Kerberos configuration for each process. List every realm in that one.");
        }
        chosenHere = file.toString();
        System.setProperty(PROPERTY, chosenHere);
    }

    static String describe() {
        return System.getProperty(PROPERTY, "the system's krb5.conf");
    }

    static synchronized void countLogins(int change) {
        openLogins += change;
    }

    static void requireReadable(String role, Path file) {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new MillraceException(
                    "the " + role + " " + file.toAbsolutePath()
                            + (Files.exists(file) ? " cannot be read" : " does not exist"),
                    "Put a file there that the user " + System.getProperty("user.name")
                            + " can read, on every machine that runs the job.");
        }
    }
}
