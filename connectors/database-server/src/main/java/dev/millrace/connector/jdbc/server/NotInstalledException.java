package dev.millrace.connector.jdbc.server;

import java.io.IOException;

/** The machine has neither a server's programs nor a way to install them. */
public final class NotInstalledException extends IOException {
    NotInstalledException(String message) {
        super(message);
    }
}
