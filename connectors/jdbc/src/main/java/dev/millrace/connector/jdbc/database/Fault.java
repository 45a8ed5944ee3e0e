package dev.millrace.connector.jdbc.database;

import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a failure means, from its SQLSTATE and, where MySQL's is vague, its error number. */
public enum Fault {
    UNREACHABLE(
            "Check the host and the port, and that the server is running and accepts connections from this machine."),
    /** A deadlock, a lock that is held too long, too many connections, or a server that has become a replica. */
    BUSY("Try again when the server is less busy, and check that it takes writes if the job makes any."),
    LOGIN("Check 'username' and 'password', and that the user may log in from this machine."),
    PUBLIC_KEY(
            "Connect with TLS, or name the server's key in serverRSAPublicKeyFile, or take allowPublicKeyRetrieval=false out of the url."),
    TLS("Make the url's TLS parameters and certificates agree with the server's."),
    NO_DATABASE("Create the database, or correct its name."),
    NO_TABLE("Create the table there, or correct 'table-name'. Declaring a table does not create it."),
    NO_COLUMN("Declare only columns that the table has, under the names that it has for them."),
    PRIVILEGE("Have the privilege granted to the user, or connect as a user who has it."),
    /** The values of a row are at fault, and other rows may be taken. */
    BAD_ROW(null),
    OTHER(null);

    private final @Nullable String remedy;

    Fault(@Nullable String remedy) {
        this.remedy = remedy;
    }

    public static Fault of(SQLException failure) {
        SQLException first = original(failure);
        if (String.valueOf(first.getMessage()).contains("Public Key Retrieval")) {
            return PUBLIC_KEY;
        }
        if (causes(first).anyMatch(cause -> cause instanceof GeneralSecurityException)
                || String.valueOf(first.getMessage())
                        .matches("(?s).*(SSL Connection required|does not support SSL).*")) {
            return TLS;
        }
        return switch (first.getErrorCode()) {
            case 1044, 1142, 1143, 1227 -> PRIVILEGE;
            case 1045, 1130, 1698, 1820, 1862, 3118 -> LOGIN;
            case 1046, 1049 -> NO_DATABASE;
            case 1040, 1203, 1205, 1226, 1290, 1836 -> BUSY;
            case 1053, 1317, 4031 -> UNREACHABLE;
            case 3159 -> TLS;
            case 1153, 1265, 1267, 1366, 1525, 1526, 1644, 3819, 3988 -> BAD_ROW;
            default -> ofState(Objects.toString(first.getSQLState(), ""));
        };
    }

    /** Whether the same request may succeed later, on a new connection. */
    public boolean passes() {
        return this == UNREACHABLE || this == BUSY;
    }

    @Nullable
    String remedy() {
        return remedy;
    }

    /** One line. A connection's failure is best told by what the socket said. */
    static String message(SQLException failure) {
        Throwable telling = original(failure);
        Fault fault = of(failure);
        if (fault == UNREACHABLE || fault == TLS) {
            telling = causes(telling)
                    .filter(cause -> cause.getMessage() != null)
                    .reduce(telling, (outer, inner) -> inner);
        }
        String line = String.valueOf(telling.getMessage()).lines().findFirst().orElse("");
        return telling instanceof UnknownHostException ? "unknown host " + line : line;
    }

    private static Fault ofState(String state) {
        return switch (state) {
            case "3D000" -> NO_DATABASE;
            case "42S02", "42P01", "3F000" -> NO_TABLE;
            case "42S22", "42703" -> NO_COLUMN;
            case "42501" -> PRIVILEGE;
            // PostgreSQL's driver says so when the server wants a password and there is none.
            case "08004" -> LOGIN;
            case "53300", "55P03", "25006" -> BUSY;
            case "57P01", "57P02", "57P03", "57P05", "25P03" -> UNREACHABLE;
            case "P0001", "54000", "21000" -> BAD_ROW;
            default ->
                switch (state.substring(0, Math.min(2, state.length()))) {
                    case "08" -> UNREACHABLE;
                    case "22", "23" -> BAD_ROW;
                    case "28" -> LOGIN;
                    case "40" -> BUSY;
                    default -> OTHER;
                };
        };
    }

    /** A batch's own message may quote all its rows. */
    private static SQLException original(SQLException failure) {
        return failure instanceof BatchUpdateException && failure.getCause() instanceof SQLException cause
                ? cause
                : failure;
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }
}
