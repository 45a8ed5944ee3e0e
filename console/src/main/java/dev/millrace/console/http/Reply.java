package dev.millrace.console.http;

import java.nio.ByteBuffer;
import java.util.Map;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** A whole answer. */
public record Reply(int status, String type, byte[] body) {
    /** Nothing but the console's own files may load or run, and no script may make markup of a string. */
    private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    /** A value as JSON. */
    public static Reply ok(Object value) {
        return json(HttpStatus.OK_200, value);
    }

    private static Reply json(int status, Object value) {
        return new Reply(status, "application/json", Json.write(value));
    }

    static Reply error(int status, ErrorView error) {
        return json(status, Map.of("error", error));
    }

    void send(Response response, Callback callback) {
        response.setStatus(status);
        response.getHeaders()
                .put(HttpHeader.CONTENT_TYPE, type)
                .put(HttpHeader.CACHE_CONTROL, "no-store")
                .put("Content-Security-Policy", CONTENT_POLICY)
                .put("X-Content-Type-Options", "nosniff")
                .put("Cross-Origin-Resource-Policy", "same-origin")
                .put("Cross-Origin-Opener-Policy", "same-origin")
                .put("Referrer-Policy", "same-origin");
        if (status == HttpStatus.UNAUTHORIZED_401) {
            // For Basic, a browser would ask for a password itself, and then send it with any site's requests.
            response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
        }
        response.write(true, ByteBuffer.wrap(body), callback);
    }
}
